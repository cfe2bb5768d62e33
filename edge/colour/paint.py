"""Recolours the hair in a frame.

Each pixel's place between the hair's shadow and its shine picks a colour from the dye's palette.
What is added is alpha × (new hair − old hair), so the background in a soft edge stays as it was.
"""

import cv2
import numpy as np

from edge.colour.dye import Dye
from edge.colour.palette import SHARES, TONES, palette
from edge.colour.patterns import PATTERNS
from edge.colour.reading import Reading
from edge.colour.technique import Technique
from edge.frame import Frame, Image

STRAND_GAIN = 1.7  # The most that detail one pixel wide is amplified; beyond it, noise shows.
_COLUMNS_PER_TONE = float(1 / (TONES[1] - TONES[0]))


def paint(reading: Reading, dye: Dye, from_column: int = 0) -> Frame:
    """Left of `from_column`, the client keeps their own colour."""
    matte, table = reading.matte, palette(dye, reading.own_colour)
    columns = (reading.tone - float(TONES[0])) * _COLUMNS_PER_TONE
    rows = PATTERNS[dye.technique](matte.lie, reading.tone) * (len(SHARES) - 1)
    colours = cv2.remap(table, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    *new, cover = cv2.split(colours)
    cover[:, : max(from_column - matte.box.x, 0)] = 0
    changes = [(colour - old) * cover for colour, old in zip(new, reading.old, strict=True)]

    shadow, shine = np.interp((-1, 1), TONES, table[len(SHARES) // 2, :, 0])
    gain = min(float(shine - shadow) / reading.contrast, STRAND_GAIN)
    if dye.technique is Technique.GLOSS:  # It only deposits, so nothing gets lighter.
        changes[0], gain = changes[0].clip(max=0), 1
    return _apply(reading, changes, (gain - 1) * cover)


def _apply(reading: Reading, changes: list[Image], strand_boost: Image) -> Frame:
    matte, painted = reading.matte, reading.frame.copy()
    for plane, pixel, change in zip(painted.planes[1:], matte.pixels[1:], changes[1:], strict=True):
        cv2.add(pixel, matte.alpha * change, plane[matte.box.slices], dtype=cv2.CV_8U)

    # Luma has twice the resolution. Its finest detail is scaled as the half-size picture was:
    # by the strands' gain inside the hair, and at the edge by how the contrast has changed.
    edge = (5 * matte.alpha).clip(max=1) - matte.purity
    edge *= (changes[0] * matte.luma_slope).clip(-1.3, 0.8)
    boost = cv2.accumulateProduct(matte.purity, strand_boost, edge)

    full = matte.box.scaled(2)
    luma = painted.y[full.slices]
    detail = cv2.subtract(luma, cv2.resize(matte.pixels[0], full.size), dtype=cv2.CV_32F)
    change = cv2.resize(matte.alpha * changes[0], full.size)
    cv2.accumulateProduct(detail, cv2.resize(boost, full.size), change)
    cv2.add(luma, change, luma, dtype=cv2.CV_8U)
    return painted
