"""A head of hair in a few figures, and how different two of them are. Nothing of the face."""

import math
from dataclasses import dataclass
from typing import Self

ZONES = 7  # On each side.
# What one head's hair varies by from one view to the next. A difference of 1 is this much.
LIGHTNESS_TOLERANCE = 0.36  # In log luma, so light that changes by a quarter is within it.
TINT_TOLERANCE, TINT_TOLERANCE_SHARE = 0.032, 0.2
AMOUNT_TOLERANCE, AMOUNT_TOLERANCE_SHARE = 0.016, 0.19
# From another side, the light falls differently and the outline is another.
TURNED_COLOUR_FACTOR, TURNED_OUTLINE_FACTOR = 2.3, 3.0
SAME_POSE = 0.2  # In `facing`.
BALD, FULL_HEAD = 0.06, 0.3  # Amounts of hair.
THIN_HAIR_WEIGHT = 0.6  # The colour of thin hair is less certain, as the scalp shows through.
WHITE, WHITE_HAIR_WEIGHT = 5.3, 0.7  # The model finds more or less of white hair from pass to pass.
ONE_SIDE_WEIGHT = 0.75  # Hair swings from side to side, which evens out over both.


@dataclass(frozen=True, repr=False)
class Appearance:
    facing: float
    """1 head-on, less in profile, and 0 when there is no face to lay the zones out from."""
    lightness: float
    """The logarithm of the typical luma of the hair, or of the crown if it has none."""
    blueness: float
    redness: float
    """Chroma over luma, which brighter or dimmer light leaves as it is."""
    amounts: tuple[float, ...]
    """Hair in the left zones, then the right, in square face widths. A negative one means at
    least so much, as the frame or somebody else's head hides part of the zone."""

    @property
    def amount(self) -> float:
        return sum(map(abs, self.amounts))

    def as_floats(self) -> tuple[float, ...]:
        return self.facing, self.lightness, self.blueness, self.redness, *self.amounts

    @classmethod
    def from_floats(cls, floats: tuple[float, ...]) -> Self | None:
        if len(floats) != 4 + 2 * ZONES or not all(map(math.isfinite, floats)):
            return None
        return cls(floats[0], floats[1], floats[2], floats[3], floats[4:])


def difference(first: Appearance, second: Appearance) -> float:
    """Over 1, they are visibly different."""
    if not (first.facing and second.facing):
        # A bare crown looks the same from any side, and there is nothing else to go by.
        bare = min(first.amount, second.amount) < BALD
        factor = THIN_HAIR_WEIGHT if bare else TURNED_COLOUR_FACTOR
        return colour_difference(first, second) / factor
    # Two heads that are turned as far may be turned opposite ways.
    turn = _share(1 - min(first.facing, second.facing), SAME_POSE, 1)
    return max(
        colour_difference(first, second) / (1 + turn * (TURNED_COLOUR_FACTOR - 1)),
        outline_difference(first, second) / (1 + turn * (TURNED_OUTLINE_FACTOR - 1)),
    )


def colour_difference(first: Appearance, second: Appearance) -> float:
    tints = (first.blueness, first.redness), (second.blueness, second.redness)
    strongest = max(math.hypot(*tint) for tint in tints)
    tint = math.dist(*tints) / (TINT_TOLERANCE + TINT_TOLERANCE_SHARE * strongest)
    lightness = (first.lightness - second.lightness) / LIGHTNESS_TOLERANCE
    fullness = _share(min(first.amount, second.amount), BALD, FULL_HEAD)
    return math.hypot(tint, lightness) * (THIN_HAIR_WEIGHT + (1 - THIN_HAIR_WEIGHT) * fullness)


def outline_difference(first: Appearance, second: Appearance) -> float:
    def in_zone(zone: int) -> float:
        ones, others = first.amounts[zone::ZONES], second.amounts[zone::ZONES]
        if min(*ones, *others) >= 0:
            return _amount_difference(sum(ones), sum(others))
        sides = (_amount_difference(2 * a, 2 * b) for a, b in zip(ones, others, strict=True))
        return ONE_SIDE_WEIGHT * max(sides)

    weight = WHITE_HAIR_WEIGHT if min(first.lightness, second.lightness) > WHITE else 1
    return weight * math.hypot(*map(in_zone, range(ZONES))) / math.sqrt(ZONES)


def _amount_difference(one: float, other: float) -> float:
    less, more = sorted((one, other), key=abs)
    if less < 0:  # The rest may be hidden.
        return 0
    return (abs(more) - less) / (AMOUNT_TOLERANCE + AMOUNT_TOLERANCE_SHARE * abs(more))


def _share(value: float, low: float, high: float) -> float:
    return min(max((value - low) / (high - low), 0), 1)
