"""Recolours the hair in a frame.

Each pixel's place between the hair's shadow and its shine picks a colour from the dye's palette.
What is added is alpha × (new hair − old hair), so the background in a soft edge stays as it was.
"""

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, ramp
from edge.imaging.paint.palette import SHARES, TONES, palette
from edge.imaging.paint.patterns import PATTERNS
from edge.imaging.paint.reading import Reading
from edge.shades.dye import Dye
from edge.shades.technique import Technique

STRAND_GAIN = 1.7  # The most that detail one pixel wide is amplified; beyond it, noise shows.
_FRACTION_BITS = 5  # Leaves room in 16 bits for the largest detail at the largest gain.
_COLUMNS_PER_TONE = float(1 / (TONES[1] - TONES[0]))


def paint(reading: Reading, dye: Dye, from_column: int = 0, window: Box | None = None) -> Frame:
    """Left of `from_column`, the client keeps their own colour. Gives only `window`, if named."""
    matte, table = reading.matte, palette(dye, reading.own_colour)
    columns = (reading.tone - float(TONES[0])) * _COLUMNS_PER_TONE
    rows = PATTERNS[dye.technique](matte.layout, reading.tone) * (len(SHARES) - 1)
    colours = cv2.remap(table, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    *new, cover = cv2.split(colours)
    if max((lab[0] for lab in (dye.shade, dye.second) if lab), default=100) > reading.own_colour[0]:
        # The gaps in a fringe are in shadow. Lifted with its strands, they would smear.
        cover *= 1 - reading.hairline * (1 - matte.alpha)
    changes = [(colour - old) * cover for colour, old in zip(new, reading.old, strict=True)]

    steps = np.diff(np.interp((-1, 0, 1), TONES, table[len(SHARES) // 2, :, 0]))
    most = STRAND_GAIN * min(matte.coarseness, 3) ** 0.5
    in_shadow, in_light = np.minimum(steps / reading.contrast, most).tolist()
    if dye.technique is Technique.GLOSS:  # It only deposits, so nothing gets lighter.
        changes[0], in_shadow, in_light = changes[0].clip(max=0), 1, 1
    boost = ramp(reading.tone, -0.4, 0.4) * (in_light - in_shadow) + (in_shadow - 1)
    return _apply(reading, changes, boost * cover, from_column, window or reading.frame.box)


def _apply(
    reading: Reading, changes: list[Image], strand_boost: Image, first_column: int, window: Box
) -> Frame:
    """Brings the changes from the hair's grid up to the frame's own resolution."""
    matte, painted = reading.matte, reading.frame.cropped(window).copy()
    part = Box.bounding(matte.alpha > 0.004).grown(1).overlap(Box.of(matte.alpha))
    place = part.stretched(Box.of(matte.alpha), matte.box).relative_to(window)
    shown = place.overlap(painted.box.moved(max(first_column - window.x, 0), 0)).overlap(
        painted.box
    )
    if not shown.area:
        return painted

    def enlarged(values: Image, scale: int) -> Image:
        # 16 bits, because at this size the time goes on moving memory.
        small = np.rint(values[part.slices]).astype(np.int16)
        return cv2.resize(small, place.scaled(scale).size)[
            shown.relative_to(place).scaled(scale).slices
        ]

    for plane, change in zip(painted.planes[1:], changes[1:], strict=True):
        area = plane[shown.slices]
        _store(area, area + enlarged(matte.alpha * change, 1))

    # Detail finer than the grid is scaled as the coarse picture was: by the strands' gain inside
    # the hair, and at the edge by how the contrast with the background has changed.
    edge = (5 * matte.alpha).clip(max=1) - matte.purity
    edge *= (changes[0] * matte.colours.slopes[0]).clip(-0.7, 0.8)
    boost = cv2.accumulateProduct(matte.purity, strand_boost, edge)

    area = painted.y[shown.scaled(2).slices]
    luma = area.astype(np.int16)
    detail = luma - enlarged(matte.pixels[0], 2)
    detail *= enlarged(boost * (1 << _FRACTION_BITS), 2)
    detail >>= _FRACTION_BITS
    luma += detail
    luma += enlarged(matte.alpha * changes[0], 2)
    _store(area, luma)
    return painted


def _store(area: Image, values: Image) -> None:
    area[:] = values.clip(0, 255, out=values)
