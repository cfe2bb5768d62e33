"""The dotted level.reflect system: `6.34` is dark blonde, mostly gold, with some copper.

The colours are our own approximations of how such hair photographs; makers publish no table.
"""

import re
from typing import NamedTuple

import numpy as np

from edge.shades import Lab

CODE = re.compile(r"(10|[1-9])(?:\.([0-8]{1,2}))?")
LEVELS = range(1, 11)
REFLECT_DIGITS = range(9)


class Level(NamedTuple):
    natural: Lab
    strength: float
    """How much of a reflect shows: little on black, and paler on the lightest blondes."""


_LEVELS = (
    Level((8, 0.5, 0), 0.35),
    Level((13, 3, 3), 0.5),
    Level((18, 5, 6), 0.66),
    Level((24, 6.5, 9.5), 0.8),
    Level((31, 7.5, 13), 0.92),
    Level((39, 7.5, 16), 1),
    Level((47, 7, 18.5), 1),
    Level((56, 6.5, 20), 0.92),
    Level((65, 5, 20), 0.8),
    Level((74, 3.5, 18), 0.66),
)
# Each digit's family, and the a* and b* that it pulls toward.
_REFLECTS = {
    "1": ("ash", (0.5, 2)),
    "2": ("iridescent", (11, -9)),
    "3": ("gold", (10, 34)),
    "4": ("copper", (31, 38)),
    "5": ("mahogany", (28, 7)),
    "6": ("red", (46, 25)),
    "7": ("matt", (-1, 14)),
    "8": ("mocha", (11, 13)),
}


def parse(code: str) -> tuple[int, str] | None:
    """The level and the reflect digits."""
    match = CODE.fullmatch(code)
    return (int(match[1]), match[2] or "") if match else None


def code_of(level: int, first: int, second: int) -> str:
    """From a level and two reflects, where 0 is none."""
    reflects = f"{first}{second}".rstrip("0")
    return f"{level}.{reflects}" if reflects else str(level)


def digits_of(code: str) -> tuple[int, int, int] | None:
    if (parsed := parse(code)) is None:
        return None
    return parsed[0], *divmod(int(parsed[1].ljust(2, "0")), 10)


def family(reflects: str) -> str:
    leading = reflects.lstrip("0")[:1]
    return _REFLECTS[leading][0] if leading else "natural"


def compose(level: int, reflects: str = "") -> Lab:
    (lightness, *natural), strength = _LEVELS[level - 1]
    # The first reflect dominates. A 0 after it makes it purer; a 0 before it leaves a hint.
    weights = {1: (0.7,), 2: (0.82, 0) if reflects.endswith("0") else (0.66, 0.3)}
    a_b = np.array(natural, float)
    for digit, weight in zip(reflects, weights.get(len(reflects), ()), strict=True):
        if digit != "0":
            a_b += weight * (strength * np.array(_REFLECTS[digit][1]) - natural)
    return lightness, round(float(a_b[0]), 1), round(float(a_b[1]), 1)


def level_of(lightness: float) -> int:
    return min(LEVELS, key=lambda level: abs(_LEVELS[level - 1].natural[0] - lightness))
