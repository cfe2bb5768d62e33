"""One chair session's colour consultation: the look, the favourites and the advice."""

from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from edge.errors import RefusalError
from edge.imaging.view import View
from edge.shades import notation
from edge.shades.advice import Advice, advise
from edge.shades.catalogue import Catalogue, Shade
from edge.shades.look import OWN_COLOUR, Look
from edge.shades.space import lab_to_hex
from edge.shades.tones import tones

MOST_FAVOURITES = 8
PANELS = 4
SWATCH_TONES = (-1.2, -0.6, 0, 0.6, 1.2)
LEVEL_HYSTERESIS = (
    2.0  # In L*, so that hair between two levels does not flip from one to the other.
)


class Comparison(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    mode: Literal["off", "split", "favourites", "without-bleach"] = "off"
    split: float = Field(0.5, ge=0, le=1)


class StartingPoint(BaseModel):
    """What the stylist says of the hair. With no level, the camera's estimate stands."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    level: int | None = Field(None, ge=1, le=10)
    dyed: bool = False
    grey: bool = False


class ColourBar:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._lightness: float | None = None
        self.look = OWN_COLOUR
        self.favourites: list[Look] = []
        self.comparison = Comparison()
        self.starting_point = StartingPoint()

    def set_favourites(self, looks: list[Look]) -> None:
        if len(looks) > MOST_FAVOURITES:
            raise RefusalError("too_many", f"There is room for {MOST_FAVOURITES} favourites.")
        self.favourites = list(dict.fromkeys(looks))

    def see(self, lightness: float | None) -> None:
        if lightness is not None and abs(lightness - (self._lightness or -100)) > LEVEL_HYSTERESIS:
            self._lightness = lightness

    @property
    def level(self) -> int | None:
        estimate = None if self._lightness is None else notation.level_of(self._lightness)
        return self.starting_point.level or estimate

    def view(self) -> View:
        dye = self.look.dye(self._catalogue)
        match self._mode():
            case "split":
                return View((dye,), self.comparison.split)
            case "favourites":
                return View(tuple(look.dye(self._catalogue) for look in self._compared()))
            case "without-bleach":
                first, second = (a and a.without_bleach for a in self._advice())
                return View((dye, replace(dye, shade=first, second=second)))
        return View((dye,))

    def state(self) -> dict[str, Any]:
        advice = self._hardest()
        looks = [self.look, *self.favourites]
        used = (shade for look in looks for shade in look.shades(self._catalogue) if shade)
        return {
            "look": self.look.model_dump(),
            "favourites": [look.model_dump() for look in self.favourites],
            "shades": {shade["code"]: shade for shade in describe(list(used))},
            "comparison": {"mode": self._mode(), "split": self.comparison.split},
            "compared": [look.model_dump() for look in self._compared()],
            "hair": self.starting_point.model_dump() | {"estimate": self.level},
            "advice": advice and {k: v for k, v in vars(advice).items() if k != "without_bleach"},
        }

    def _compared(self) -> list[Look]:
        """The latest favourites, filled up with the present look and the client's own colour."""
        return list(dict.fromkeys([*self.favourites[-PANELS:], self.look, OWN_COLOUR]))[:PANELS]

    def _mode(self) -> str:
        advice = self._hardest()
        if self.comparison.mode == "without-bleach" and not (advice and advice.process == "bleach"):
            return "off"
        if self.comparison.mode == "favourites" and len(self._compared()) < 2:
            return "off"
        return self.comparison.mode

    def _advice(self) -> tuple[Advice | None, Advice | None]:
        """For the shade, and for the second shade."""
        level, hair = self.level, self.starting_point
        if level is None:
            return None, None
        first, second = self.look.applied(self._catalogue, level)
        return (
            first and advise(first, level, dyed=hair.dyed, grey=hair.grey),
            second and advise(second, level, dyed=hair.dyed, grey=hair.grey),
        )

    def _hardest(self) -> Advice | None:
        given = filter(None, self._advice())
        return max(
            given, key=lambda advice: (advice.process == "bleach", advice.lift), default=None
        )


def describe(shades: list[Shade]) -> list[dict[str, Any]]:
    """Shades as the pages show them. `ramp` runs from shadow to shine, for drawing a swatch."""
    if not shades:
        return []
    ramps = lab_to_hex(tones([[shade.lab] for shade in shades], SWATCH_TONES))
    steps = len(SWATCH_TONES)
    return [
        {
            "code": s.code,
            "names": s.names,
            "family": s.family,
            "level": s.level,
            "ramp": ramps[i * steps : (i + 1) * steps],
        }
        for i, s in enumerate(shades)
    ]
