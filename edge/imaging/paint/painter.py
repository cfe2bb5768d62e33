"""Recolours the hair in a frame.

Each pixel's place between the hair's shadow and its shine picks a colour from the dye's palette.
What is added is alpha × (new hair − old hair), so the background in a soft edge stays as it was.
It runs on every frame, so it works in place and in as few sweeps over the maps as it can.
"""

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, ramp
from edge.imaging.paint.palette import Palette, palette
from edge.imaging.paint.patterns import PATTERNS
from edge.imaging.paint.reading import Reading
from edge.shades.dye import Dye
from edge.shades.technique import Technique

STRAND_GAIN = 1.7  # The most that detail one pixel wide is amplified; beyond it, noise shows.
FAINTEST_ALPHA = 0.004  # Less than one grey level.
_FRACTION_BITS = 5  # Leaves room in 16 bits for the largest detail at the largest gain.
_ONE = 1 << _FRACTION_BITS
_BLACK, _WHITE = np.int16(0), np.int16(255)


def paint(reading: Reading, dye: Dye, from_column: int = 0, window: Box | None = None) -> Frame:
    """Left of `from_column`, the client keeps their own colour. Gives only `window`, if named."""
    matte, window = reading.matte, window or reading.frame.box
    painted = reading.frame.cropped(window).copy()
    grid = Box.of(matte.alpha)
    part = Box.bounding(matte.alpha > FAINTEST_ALPHA).grown(1).overlap(grid)
    if window != reading.frame.box:
        part = part.overlap(window.relative_to(matte.box).stretched(matte.box, grid).grown(2))
    place = part.stretched(grid, matte.box).relative_to(window)
    shown = place.overlap(painted.box.moved(max(from_column - window.x, 0), 0)).overlap(painted.box)
    if not shown.area:
        return painted

    def enlarged(values: Image, scale: int) -> Image:
        size, within = place.scaled(scale).size, shown.relative_to(place).scaled(scale)
        return cv2.resize(values[part.slices], size)[within.slices]

    changes, gain = _changes(reading, dye)
    for plane, change in zip(painted.planes[1:], changes[1:], strict=True):
        area, values = plane[shown.slices], enlarged(change, 1)
        values += area
        _store(area, values)

    # The coarse picture is changed, and the detail that is finer than the grid is scaled to match.
    area, coarse = painted.y[shown.scaled(2).slices], matte.pixels[0].astype(np.int16)
    luma = enlarged(coarse, 2)
    np.subtract(area, luma, out=luma)
    luma *= enlarged(gain, 2)
    luma >>= _FRACTION_BITS
    luma += enlarged(coarse + changes[0], 2)
    _store(area, luma)
    return painted


def _changes(reading: Reading, dye: Dye) -> tuple[list[Image], Image]:
    """What to add to Y, Cb and Cr on the hair's grid, and the gain for finer detail.

    In 16 bits, because at the frame's own size the time goes on moving memory.
    """
    matte, colours = reading.matte, palette(dye, reading.own_colour)
    share = PATTERNS[dye.technique](matte.layout, reading.tone)
    *changes, cover = colours.look_up(reading.tone, share)
    if max((lab[0] for lab in (dye.shade, dye.second) if lab), default=100) > reading.own_colour[0]:
        # The gaps in a fringe are in shadow. Lifted with its strands, they would smear.
        cover *= cv2.accumulateProduct(reading.hairline, matte.alpha, 1 - reading.hairline)
    for change, old in zip(changes, reading.old, strict=True):
        change -= old
        change *= cover
    if dye.technique is Technique.GLOSS:  # It only deposits, so nothing gets lighter.
        changes[0] = changes[0].clip(max=0)

    # At the edge, detail is scaled by how the contrast with the background has changed.
    boost = ramp(matte.alpha, 0, 0.2)
    boost -= matte.purity
    boost *= (changes[0] * matte.colours.slopes[0]).clip(-0.7, 0.8)
    if dye.technique is not Technique.GLOSS:
        cover *= _strand_boost(reading, colours)
        cv2.accumulateProduct(matte.purity, cover, boost)
    gain = cv2.addWeighted(boost, _ONE, boost, 0, _ONE, dtype=cv2.CV_16S)
    return [cv2.multiply(matte.alpha, change, dtype=cv2.CV_16S) for change in changes], gain


def _strand_boost(reading: Reading, colours: Palette) -> Image:
    """How much more the strands stand out in the new colour than in the old."""
    most = STRAND_GAIN * min(reading.matte.coarseness, 3) ** 0.5
    pairs = zip(colours.contrast, reading.contrast, strict=True)
    in_shadow, in_light = (min(new / old, most) for new, old in pairs)
    lit = ramp(reading.tone, -0.4, 0.4)
    return cv2.addWeighted(lit, in_light - in_shadow, lit, 0, in_shadow - 1, lit)


def _store(area: Image, values: Image) -> None:
    area[:] = values.clip(_BLACK, _WHITE, out=values)
