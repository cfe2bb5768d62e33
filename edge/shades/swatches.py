"""Shades as the pages show them."""

from collections.abc import Mapping
from dataclasses import dataclass

from edge.languages import Language
from edge.shades import notation
from edge.shades.catalogue import Catalogue, Shade
from edge.shades.space import lab_to_hex
from edge.shades.tones import tones

SWATCH_TONES = (-1.2, -0.6, 0, 0.6, 1.2)


@dataclass(frozen=True)
class Swatch:
    code: str
    label: str
    names: Mapping[Language, str]
    family: str
    level: int
    digits: tuple[int, int, int] | None
    """The level and both reflects, where the code is one that Mix can compose."""
    ramp: list[str]
    """From shadow to shine."""


def swatches(catalogue: Catalogue, shades: list[Shade]) -> list[Swatch]:
    if not shades:
        return []
    ramps = lab_to_hex(tones([[shade.lab] for shade in shades], SWATCH_TONES))
    steps = len(SWATCH_TONES)
    return [
        Swatch(
            shade.code,
            catalogue.label(shade),
            shade.names,
            shade.family,
            shade.level,
            notation.digits_of(shade.code) if catalogue.is_built_in else None,
            ramps[place * steps : (place + 1) * steps],
        )
        for place, shade in enumerate(shades)
    ]
