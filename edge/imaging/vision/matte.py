"""Turns the model's soft guess into a matte that follows single strands.

Near the edge a pixel is a mix of the hair's colour and its background's, both known from nearby,
so its colour says how much of it is hair. Where the two look alike, the model's guess stands.
"""

from dataclasses import dataclass
from typing import final

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, ramp, resize
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.layout import HairLayout

# Pairs are ramps: nothing at the first figure, all at the second.
# By the models' probability: hair for sure, its share of a pixel, and background for sure.
SOLID, MODEL_SHARE, BACKGROUND = (0.58, 0.85), (0.33, 0.68), (0.25, 0.03)
HINTED = 0.2, 0.5  # Colour alone never makes hair: the models must give at least a hint.
OPAQUE = 0.06, 0.94  # The dead zones keep noise off the background, and let hair take all the dye.
PURE = 0.7, 1  # By a pixel's share of hair.
EDGE_BAND, DEEP = 0.6, (0.6, 0.98)  # In cells each way; by the share of solid hair so near.
LEAST_SOLID_ALPHA = 0.65  # Gaps between strands are in shadow, and still take some dye.
# By the models' weight, which falls as the hair's colour and the background's draw apart.
STARK_CONTRAST, WEAK_CONTRAST = (0.16, 0.05), (0.06, 0.2)
STRAY_LOCK, STRAY_LOCK_GAIN = (0.3, 0.7), 6  # By how much of a hint is thinner than `_LOCK`.
FAR_WEIGHT, OVERALL_WEIGHT = 0.02, 1e-3  # Of colours further off, which count where none is near.
FAINTEST_HINT = 0.01
CELLS_PER_HEAD = 16
CHROMA_WEIGHT = 6  # Shading changes luma far more than chroma.
EVEN_LIGHT = 22.0  # The standard deviation of luma in hair that has few highlights.
ALIKE = 28.0**2  # The squared distance at which colour and model count the same.
STRAND_SHARPNESS = 1.0
FRAMES_PER_COLOUR_MODEL = 6
_LOCK = np.ones((7, 7), np.uint8)  # In cells: wider than any stray lock.


@dataclass(frozen=True, repr=False)
class ColourModel:
    """The smooth facts about the hair's surroundings. They hold for a few frames."""

    nearby_hair: list[Image]
    """The Y, Cb and Cr of solid hair close by."""
    depth: Image
    """0 at the hair's edge, 1 from a finger's width inside it."""
    slopes: list[Image]
    offset: Image
    model_weight: Image
    """With the last two: the hair's share of a pixel, from Y, Cb, Cr and the model's guess."""
    hint_gain: Image
    floor: Image


@final
@dataclass(frozen=True, repr=False)
class Matte:
    """Maps of floats that cover `box`, on the hair's grid."""

    box: Box
    alpha: Image
    purity: Image
    """1 where a pixel shows hair alone."""
    pixels: list[Image]
    """The frame's Y, Cb and Cr."""
    layout: HairLayout
    colours: ColourModel

    @property
    def coarseness(self) -> float:
        return self.box.width / Box.of(self.alpha).width

    def as_mask(self, frame: Frame) -> Image:
        """8 bits, at the frame's full size."""
        full = self.box.scaled(2)
        mask = cv2.resize(cv2.convertScaleAbs(self.alpha, alpha=255), full.size)
        return crop(mask, Box.of(frame.y).relative_to(full), fill=0)


def refine(frame: Frame, hair: Hair, last: Matte | None = None) -> Matte | None:
    """`last` is the previous frame's matte."""
    if not hair.strength or not hair.box.overlap(frame.box).area:
        return None
    planes, probability = (frame.half_y, frame.cb, frame.cr), hair.probability
    pixels = [resize(crop(plane, hair.box), hair.grid).astype(np.float32) for plane in planes]
    solid = ramp(probability, *SOLID)
    if (
        last is not None
        and last.alpha.shape == probability.shape
        and hair.age % FRAMES_PER_COLOUR_MODEL
    ):
        colours = last.colours
    else:
        colours = _fit_colours(hair, pixels, solid)

    share = cv2.accumulateProduct(
        colours.model_weight, ramp(probability, *MODEL_SHARE), colours.offset.copy()
    )
    for slope, plane in zip(colours.slopes, pixels, strict=True):
        cv2.accumulateProduct(slope, plane, share)
    # Sharpened, as a single strand is thinner than the grid and the shadow between strands is not.
    share = cv2.addWeighted(
        share, 1 + STRAND_SHARPNESS, cv2.blur(share, (5, 5)), -STRAND_SHARPNESS, 0
    )
    alpha = ramp(share, *OPAQUE) * ramp(probability * colours.hint_gain, *HINTED)
    alpha = np.maximum(alpha, solid * colours.floor)
    if hair.strength < 1:
        alpha *= hair.strength
    purity = cv2.max(ramp(share, *PURE), colours.depth * colours.depth) * alpha
    return Matte(hair.box, alpha, purity, pixels, hair.layout, colours)


def _fit_colours(hair: Hair, pixels: list[Image], solid: Image) -> ColourModel:
    size = hair.grid
    cell = max(hair.head.size / CELLS_PER_HEAD * size[0] / hair.box.width, 2)
    cells = max(round(size[0] / cell), 1), max(round(size[1] / cell), 1)
    band = 2 * round(EDGE_BAND * cell) + 1
    depth = ramp(cv2.blur(solid, (band, band)), *DEEP)
    core = depth * depth
    hair_colour = _colour_nearby(pixels, cv2.scaleAdd(solid, FAR_WEIGHT, core), cells)
    background = _colour_nearby(pixels, ramp(hair.probability, *BACKGROUND), cells)

    # Bright hair has highlights as light as skin, so there its chroma must decide.
    spread_of_light = cv2.meanStdDev(pixels[0], mask=(depth == 1).view(np.uint8))[1].item()
    weights = min(1, (EVEN_LIGHT / max(spread_of_light, 1)) ** 2), CHROMA_WEIGHT, CHROMA_WEIGHT
    apart = [ours - theirs for ours, theirs in zip(hair_colour, background, strict=True)]
    scale = 1 / (ALIKE + sum(w * d * d for w, d in zip(weights, apart, strict=True)))
    slopes = [w * d * scale for w, d in zip(weights, apart, strict=True)]
    offset = -sum(slope * colour for slope, colour in zip(slopes, background, strict=True))
    model_weight = np.asarray(ALIKE * scale)

    # Against a very different background, a faint hint from the model is enough for a stray lock.
    # A broad faint patch is something else, such as dark clothes.
    hints = resize(hair.probability, cells)
    thin = cv2.morphologyEx(hints, cv2.MORPH_TOPHAT, _LOCK) / (hints + FAINTEST_HINT)
    hint_gain = 1 + STRAY_LOCK_GAIN * ramp(thin, *STRAY_LOCK) * ramp(model_weight, *STARK_CONTRAST)

    def spread(coarse: Image) -> Image:
        return cv2.resize(coarse, size)

    # Colour may thin out sure hair only at its edge, and only where the contrast is strong.
    unthinned = np.maximum(core, spread(ramp(model_weight, *WEAK_CONTRAST)))
    floor = LEAST_SOLID_ALPHA + (1 - LEAST_SOLID_ALPHA) * unthinned
    return ColourModel(
        [spread(channel) for channel in hair_colour],
        depth,
        [spread(slope) for slope in slopes],
        spread(np.asarray(offset)),
        spread(model_weight),
        spread(hint_gain),
        floor,
    )


def _colour_nearby(pixels: list[Image], weight: Image, cells: tuple[int, int]) -> list[Image]:
    """The weighted local mean on a coarse grid, reaching further where nothing is close."""
    sums = cv2.merge([resize(plane, cells) for plane in (*(p * weight for p in pixels), weight)])
    near = cv2.GaussianBlur(sums, (5, 5), 0)
    near = cv2.scaleAdd(cv2.blur(near, (9, 9)), FAR_WEIGHT, near)
    *totals, weights = (
        channel + OVERALL_WEIGHT * overall + 1e-9
        for channel, overall in zip(cv2.split(near), cv2.mean(sums), strict=True)
    )
    return [total / weights for total in totals]
