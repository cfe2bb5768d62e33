"""What a shade asks of the hair that the client has. Trade rules of thumb: the stylist decides."""

from dataclasses import dataclass
from typing import Literal, final

from edge.shades import Lab, notation
from edge.shades.catalogue import Shade

MOST_LIFT = 3
# The pigment that lifting uncovers at each level, and its a* and b*.
_WARMTH = (
    *[("red", (16, 9))] * 2,
    *[("red-orange", (18, 18))] * 2,
    ("orange", (18, 26)),
    *[("orange-yellow", (14, 31))] * 2,
    ("yellow", (8, 34)),
    *[("pale-yellow", (3, 27))] * 2,
)
_CLEAN_BASE = 8  # Vivids and greys are see-through, so they need hair at least this light.


@final
@dataclass(frozen=True)
class Advice:
    process: Literal["deposit", "lift", "bleach"]
    lift: int
    warmth: str | None
    earlier_dye: bool
    """It needs bleach only because colour does not lift colour."""
    poor_grey_cover: bool
    without_bleach: Lab


def advise(shade: Shade, level: int, *, dyed: bool = False, grey: bool = False) -> Advice:
    direct = shade.family in ("vivid", "grey")
    needed = max(shade.level, _CLEAN_BASE) if direct else shade.level
    lift = max(needed - level, 0)
    possible = 0 if dyed or direct else MOST_LIFT  # A direct dye has no developer to lift with.
    bleach = lift > possible
    return Advice(
        process="bleach" if bleach else "lift" if lift else "deposit",
        lift=lift,
        warmth=_WARMTH[needed - 1][0] if lift else None,
        earlier_dye=dyed and not direct and 0 < lift <= MOST_LIFT,
        poor_grey_cover=grey and shade.level >= 8,
        without_bleach=_falling_short(shade, level + possible, possible) if bleach else shade.lab,
    )


def _falling_short(shade: Shade, level: int, lift: int) -> Lab:
    """The level that colour alone reaches, with the uncovered warmth and a trace of the shade."""
    lightness, *natural = notation.compose(level)
    base = _WARMTH[level - 1][1] if lift else natural
    trace = 0.5 * min(lightness / max(shade.lab[0], 1), 1)
    a, b = (own + trace * (wished - own) for own, wished in zip(base, shade.lab[1:], strict=True))
    return min(lightness, shade.lab[0]), a, b
