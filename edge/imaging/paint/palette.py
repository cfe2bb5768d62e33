"""Every colour that one dye can give, as a table for the painter to look up."""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from edge.imaging.frame import Image
from edge.shades import Lab
from edge.shades.dye import Dye
from edge.shades.space import Colours, lab_to_ycbcr
from edge.shades.technique import Technique
from edge.shades.tones import BRIGHTEST, DEEPEST, tones

TONES = np.linspace(DEEPEST, BRIGHTEST, 41)
SHARES = np.linspace(0, 1, 5)
GLOSS_DEPTH = 0.35
_COLUMNS_PER_TONE = (len(TONES) - 1) / (BRIGHTEST - DEEPEST)
_MARGIN = 8  # OpenCV looks up much faster away from a table's edge.


class Palette:
    def __init__(self, table: Image) -> None:
        """A column for each of TONES, and a row for each of SHARES of the second shade."""
        self._table = cv2.copyMakeBorder(table, 0, _MARGIN, _MARGIN, _MARGIN, cv2.BORDER_REPLICATE)
        lumas = np.interp((-1, 0, 1), TONES, table[len(SHARES) // 2, :, 0])
        self.contrast: list[float] = np.diff(lumas).tolist()
        """Grey levels from tone -1 to 0, and from 0 to 1."""

    def look_up(self, tone: Image, share: Image) -> Sequence[Image]:
        """Y, Cb, Cr and cover."""
        middle = _MARGIN - DEEPEST * _COLUMNS_PER_TONE
        columns = cv2.addWeighted(tone, _COLUMNS_PER_TONE, tone, 0, middle)
        rows, edge = share * (len(SHARES) - 1), cv2.BORDER_REPLICATE
        return cv2.split(cv2.remap(self._table, columns, rows, cv2.INTER_LINEAR, borderMode=edge))


def palette(dye: Dye, own: Lab) -> Palette:
    if dye.shade is None or dye.technique is Technique.GLOSS:
        return _palette(dye, own)
    return _palette(dye, dye.shade)  # It does not depend on the client, so one table lasts.


@lru_cache(maxsize=8)
def _palette(dye: Dye, own: Lab) -> Palette:
    first, second = _ends(dye, np.array(own))
    share = SHARES[:, None, None]
    colours = lab_to_ycbcr(tones(first + share * (second - first), TONES))
    cover = dye.intensity * (share if dye.shade is None else np.ones_like(share))
    return Palette(np.dstack([colours, cover.repeat(len(TONES), axis=1)]).astype(np.float32))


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
