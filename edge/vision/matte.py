"""Turns the model's soft guess into a matte that follows single strands.

Near the edge a pixel is a mix of the hair's colour and its background's, both known from nearby,
so its colour says how much of it is hair. Where the two look alike, the model's guess stands.
"""

from dataclasses import dataclass
from typing import final

import cv2
import numpy as np

from edge.frame import Box, Frame, Image, ramp, resize
from edge.vision.lie import Lie
from edge.vision.tracking import Hair

FAINT = 0.04
CELLS_PER_HEAD = 16
CHANNEL_WEIGHTS = np.array([1, 4, 4], np.float32)  # Shading changes luma far more than chroma.
ALIKE = 22.0**2  # The squared distance at which colour and model count the same.


@final
@dataclass(frozen=True, repr=False)
class Matte:
    """All maps cover `box`, as floats."""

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

    def as_mask(self, frame: Frame) -> Image:
        """8 bits, at the frame's full size."""
        mask = np.zeros_like(frame.y)
        full = self.box.scaled(2)
        mask[full.slices] = cv2.convertScaleAbs(cv2.resize(self.alpha, full.size), alpha=255)
        return mask


def refine(frame: Frame, hair: Hair) -> Matte | None:
    extent = Box.bounding(hair.chance > FAINT)
    if not extent.area or not hair.strength:
        return None
    extent = extent.grown(round(0.08 * hair.head.size) + 1).overlap(Box.of(hair.chance))
    box, chance = extent.moved(*hair.box[:2]), hair.chance[extent.slices]
    pixels = [plane[box.slices].astype(np.float32) for plane in (frame.half_y, frame.cb, frame.cr)]

    cell = max(hair.head.size / CELLS_PER_HEAD, 2)
    grid = max(round(box.width / cell), 1), max(round(box.height / cell), 1)
    solid, clear = ramp(chance, 0.5, 0.9), ramp(chance, 0.2, 0.02)
    band = 2 * round(0.6 * cell) + 1
    deep = ramp(cv2.blur(solid, (band, band)), 0.6, 0.98)
    hair_colour = _colour_nearby(pixels, deep * deep + 0.01 * solid, grid)
    background = _colour_nearby(pixels, clear, grid)

    difference = hair_colour - background
    scale = 1 / (ALIKE + difference**2 @ CHANNEL_WEIGHTS)
    slopes = difference * CHANNEL_WEIGHTS * scale[..., None]
    offset = -(slopes * background).sum(axis=2)

    def spread(coarse: Image) -> Image:
        return cv2.resize(coarse, box.size)

    slope_maps = [spread(slope) for slope in cv2.split(slopes)]
    alpha, doubt = spread(offset), spread(ALIKE * scale)
    cv2.accumulateProduct(doubt, ramp(chance, 0.2, 0.55), alpha)
    for slope, plane in zip(slope_maps, pixels, strict=True):
        cv2.accumulateProduct(slope, plane, alpha)
    # The dead zones keep noise off the background and let solid hair take the full colour.
    purity = cv2.max(ramp(alpha, 0.7, 1), deep * deep)
    alpha = ramp(alpha, 0.06, 0.94)
    # Against a very different background, a faint hint from the model is enough for a stray lock.
    alpha *= ramp(chance * (1 + 5 * ramp(doubt, 0.1, 0.03)), 0.14, 0.42)
    # Colour may thin out sure hair only at its edge, and only where the contrast is strong.
    sure = cv2.max(deep * deep, ramp(doubt, 0.05, 0.16))
    alpha = cv2.max(alpha, solid * (0.55 + 0.45 * sure))
    if hair.strength < 1:
        alpha = alpha * hair.strength
    nearby_hair = [spread(channel) for channel in cv2.split(hair_colour)]
    lie = Lie(*(values[extent.slices] for values in hair.lie))
    return Matte(box, alpha, purity * alpha, deep, pixels, nearby_hair, lie, slope_maps[0])


def _colour_nearby(pixels: list[Image], weight: Image, grid: tuple[int, int]) -> Image:
    """The weighted local mean on a coarse grid, reaching further where nothing is close."""
    sums = cv2.merge([resize(plane, grid) for plane in (*(p * weight for p in pixels), weight)])
    near = cv2.GaussianBlur(sums, (5, 5), 0)
    near += 0.02 * cv2.blur(near, (9, 9)) + np.array(cv2.mean(sums), np.float32) * 1e-3
    colour: Image = near[..., :3] / (near[..., 3:] + 1e-9)
    return colour
