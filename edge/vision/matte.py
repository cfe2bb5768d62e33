"""Turns the model's soft guess into a matte that follows single strands.

Near the edge a pixel is a mix of the hair's colour and its background's, both known from nearby,
so its colour says how much of it is hair. Where the two look alike, the model's guess stands.
"""

from dataclasses import dataclass
from typing import final

import cv2
import numpy as np

from edge.frame import Box, Frame, Image, crop, ramp, resize
from edge.vision.hair import Hair
from edge.vision.lie import Lie

CELLS_PER_HEAD = 16
CHANNEL_WEIGHTS = 1, 4, 4  # Shading changes luma far more than chroma.
ALIKE = 22.0**2  # The squared distance at which colour and model count the same.
_LOCK = np.ones((7, 7), np.uint8)  # In cells: wider than any stray lock.


@final
@dataclass(frozen=True, repr=False)
class Matte:
    """Maps of floats that cover `box`, on the hair's grid."""

    box: Box
    alpha: Image
    purity: Image
    """1 where a pixel shows hair alone."""
    depth: Image
    """0 at the hair's edge, 1 from a finger's width inside it."""
    pixels: list[Image]
    """The frame's Y, Cb and Cr."""
    nearby_hair: list[Image]
    """The Y, Cb and Cr of solid hair close by."""
    lie: Lie
    luma_slope: Image
    """How alpha changes with Y at the edge."""

    @property
    def coarseness(self) -> float:
        return self.box.width / Box.of(self.alpha).width

    def as_mask(self, frame: Frame) -> Image:
        """8 bits, at the frame's full size."""
        full = self.box.scaled(2)
        mask = cv2.resize(cv2.convertScaleAbs(self.alpha, alpha=255), full.size)
        return crop(mask, Box.of(frame.y).relative_to(full), fill=0)


def refine(frame: Frame, hair: Hair) -> Matte | None:
    if not hair.strength or not hair.box.overlap(frame.box).area:
        return None
    chance, size = hair.chance, hair.grid
    planes = frame.half_y, frame.cb, frame.cr
    pixels = [resize(crop(plane, hair.box), size).astype(np.float32) for plane in planes]

    cell = max(hair.head.size / CELLS_PER_HEAD * size[0] / hair.box.width, 2)
    cells = max(round(size[0] / cell), 1), max(round(size[1] / cell), 1)
    band = 2 * round(0.6 * cell) + 1
    solid = ramp(chance, 0.45, 0.87)
    depth = ramp(cv2.blur(solid, (band, band)), 0.6, 0.98)
    core = depth * depth
    hair_colour = _colour_nearby(pixels, cv2.scaleAdd(solid, 0.01, core), cells)
    background = _colour_nearby(pixels, ramp(chance, 0.2, 0.02), cells)

    # On the coarse cells: alpha as a linear function of a pixel's colour and the model's guess.
    apart = [ours - theirs for ours, theirs in zip(hair_colour, background, strict=True)]
    scale = 1 / (ALIKE + sum(w * d * d for w, d in zip(CHANNEL_WEIGHTS, apart, strict=True)))
    slopes = [w * d * scale for w, d in zip(CHANNEL_WEIGHTS, apart, strict=True)]
    offset = -sum(slope * colour for slope, colour in zip(slopes, background, strict=True))
    doubt = np.asarray(ALIKE * scale)

    def spread(coarse: Image) -> Image:
        return cv2.resize(coarse, size)

    slopes = [spread(slope) for slope in slopes]
    share = cv2.accumulateProduct(
        spread(doubt), ramp(chance, 0.17, 0.52), spread(np.asarray(offset))
    )
    for slope, plane in zip(slopes, pixels, strict=True):
        cv2.accumulateProduct(slope, plane, share)

    # The dead zones keep noise off the background and let solid hair take the full colour.
    alpha = ramp(share, 0.06, 0.94)
    # Against a very different background, a faint hint from the model is enough for a stray lock.
    # A broad faint patch is something else, such as dark clothes.
    hints = resize(chance, cells)
    thin = cv2.morphologyEx(hints, cv2.MORPH_TOPHAT, _LOCK) / (hints + 0.01)
    alpha *= ramp(
        chance * spread(1 + 6 * ramp(thin, 0.3, 0.7) * ramp(doubt, 0.1, 0.03)), 0.16, 0.44
    )
    # Colour may thin out sure hair only at its edge, and only where the contrast is strong.
    sure = cv2.max(0.55 + 0.45 * core, spread(0.55 + 0.45 * ramp(doubt, 0.05, 0.16)))
    alpha = np.maximum(alpha, solid * sure)
    if hair.strength < 1:
        alpha *= hair.strength
    purity = cv2.max(ramp(share, 0.7, 1), core) * alpha
    nearby_hair = [spread(channel) for channel in hair_colour]
    return Matte(hair.box, alpha, purity, depth, pixels, nearby_hair, hair.lie, slopes[0])


def _colour_nearby(pixels: list[Image], weight: Image, cells: tuple[int, int]) -> list[Image]:
    """The weighted local mean on a coarse grid, reaching further where nothing is close."""
    sums = cv2.merge([resize(plane, cells) for plane in (*(p * weight for p in pixels), weight)])
    near = cv2.GaussianBlur(sums, (5, 5), 0)
    near = cv2.scaleAdd(cv2.blur(near, (9, 9)), 0.02, near)
    *totals, weights = (
        channel + 1e-3 * overall + 1e-9
        for channel, overall in zip(cv2.split(near), cv2.mean(sums), strict=True)
    )
    return [total / weights for total in totals]
