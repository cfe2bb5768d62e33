"""The ways to apply colour."""

from enum import StrEnum

from edge.shades import Lab


class Technique(StrEnum):
    ALL_OVER = "all-over"
    ROOT_SHADOW = "root-shadow"
    OMBRE = "ombre"
    BALAYAGE = "balayage"
    HIGHLIGHTS = "highlights"
    FACE_FRAMING = "face-framing"
    GLOSS = "gloss"

    @property
    def takes_second(self) -> bool:
        return self not in (Technique.ALL_OVER, Technique.GLOSS)

    def companion(self, shade: Lab) -> Lab:
        """A second shade about three levels away: darker for roots, else lighter and golden."""
        lightness, a, b = shade
        if self is Technique.ROOT_SHADOW:
            return 0.5 * lightness, 0.8 * a + 1, 0.6 * b
        return max(min(lightness + 26, 84), lightness), 0.75 * a + 2, 0.75 * b + 9
