"""Every colour that one dye can give, as a table for the painter to look up."""

from functools import lru_cache

import numpy as np

from edge.shades import Lab
from edge.shades.dye import Dye
from edge.shades.space import Colours, lab_to_ycbcr
from edge.shades.technique import Technique
from edge.shades.tones import BRIGHTEST, DEEPEST, tones

TONES = np.linspace(DEEPEST, BRIGHTEST, 41)
SHARES = np.linspace(0, 1, 5)
GLOSS_DEPTH = 0.35


def palette(dye: Dye, own: Lab) -> Colours:
    """Y, Cb, Cr and cover: a column for each of TONES, a row for each share of the second shade."""
    if dye.shade is None or dye.technique is Technique.GLOSS:
        return _palette(dye, own)
    return _palette(dye, dye.shade)  # It does not depend on the client, so one table lasts.


@lru_cache(maxsize=8)
def _palette(dye: Dye, own: Lab) -> Colours:
    first, second = _ends(dye, np.array(own))
    share = SHARES[:, None, None]
    colours = lab_to_ycbcr(tones(first + share * (second - first), TONES))
    cover = dye.intensity * (share if dye.shade is None else np.ones_like(share))
    return np.dstack([colours, cover.repeat(len(TONES), axis=1)]).astype(np.float32)


def _ends(dye: Dye, own: Colours) -> tuple[Colours, Colours]:
    shade = own if dye.shade is None else np.array(dye.shade)
    if dye.technique is Technique.GLOSS:
        shade = _glossed(own, shade)
    if not dye.technique.takes_second:
        # No two locks take a colour quite alike.
        variation = np.array([0.025 * shade[0], -0.07 * shade[2], 0.07 * shade[1]])
        return shade - variation, shade + variation
    second = np.array(dye.second or dye.technique.companion(dye.shade or tuple(own)))
    return (second if dye.shade is None else shade), second


def _glossed(own: Colours, shade: Colours) -> Colours:
    """A gloss filters the light that the hair already gives back, so it shows less on dark hair."""
    lightness = own[0] - GLOSS_DEPTH * max(own[0] - shade[0], 0)
    showing = min(1.0, (lightness + 10) / (shade[0] + 10))
    return np.array([lightness, *(own[1:] + 0.6 * showing * (shade[1:] - own[1:]))])
