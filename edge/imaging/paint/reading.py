"""Reads the light on the client's hair, so that any dye can be lit the same way."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, ramp
from edge.imaging.vision.matte import ColourModel, Matte
from edge.shades import Lab
from edge.shades.space import ycbcr_to_lab

SAMPLES = 4000
SMOOTHING = 0.75  # How much of the last measurement is kept, so that the colour does not pulse.
# In grey levels. Flatter hair is not stretched further, and in darker hair grain is mostly noise.
LEAST_SHADOW, LEAST_SHINE, CLEAN_SHADOW = 3.0, 7.0, 16.0
# In tones. Dyed hair is darkest at the scalp; without this the hairline looks like a wig's.
ROOT_SHADE, HAIRLINE_SHADE = 0.3, 0.75


@dataclass(frozen=True, repr=False)
class Reading:
    frame: Frame
    matte: Matte
    old: list[Image]
    """The hair's own Y, Cb and Cr, without the background that shows through its edge."""
    tone: Image
    """Each pixel's place between shadow and shine, on the scale of `tones`."""
    hairline: Image
    """1 at the edge of the hair around the face."""
    contrast: tuple[float, float]
    """Grey levels from tone -1 to 0, and from 0 to 1."""
    own_colour: Lab


@dataclass(frozen=True, repr=False)
class _ToneScale:
    """From the hair's luma to its tone. It is set anew with each colour model."""

    colours: ColourModel
    grain: float
    middle: Image
    """The luma that stands for tone 0. It is higher where the hair is to be shaded."""
    hairline: Image
    down: float
    up: float
    own_colour: Lab


class HairReader:
    def __init__(self) -> None:
        self._scale: _ToneScale | None = None
        self._steady: dict[str, Image] = {}
        self._own: tuple[list[float], Lab] | None = None

    @property
    def own_colour(self) -> Lab | None:
        return None if self._scale is None else self._scale.own_colour

    def read(self, frame: Frame, matte: Matte) -> Reading | None:
        old = []
        for pixel, nearby in zip(matte.pixels, matte.colours.nearby_hair, strict=True):
            own = pixel - nearby
            own *= matte.purity
            own += nearby
            old.append(own)
        if self._scale is None or self._scale.colours is not matte.colours:
            self._scale = self._measure(frame, matte, old)
        if (scale := self._scale) is None:
            return None
        light = _with_grain(old[0], scale.grain) - scale.middle
        shadow = cv2.threshold(light, 0, 0, cv2.THRESH_TRUNC)[1]
        tone = cv2.addWeighted(light, 1 / scale.up, shadow, 1 / scale.down - 1 / scale.up, 0, light)
        return Reading(
            frame, matte, old, tone, scale.hairline, (scale.down, scale.up), scale.own_colour
        )

    def _measure(self, frame: Frame, matte: Matte, old: list[Image]) -> _ToneScale | None:
        places, strands = _solid_places(frame, matte)
        if len(places) < 8:
            return None
        luma, cb, cr = (plane.take(places) for plane in old)
        darkest, middle = self._percentiles("y", luma, 0.05, 0.5)
        own = [middle, *self._percentiles("cb", cb, 0.5), *self._percentiles("cr", cr, 0.5)]
        # It changes in steps, so that a palette made from it lasts.
        if self._own is None or math.dist(own, self._own[0]) > 2:
            self._own = own, tuple(ycbcr_to_lab(own).tolist())

        rim = 1 - matte.colours.depth
        hairline = rim * ramp(matte.layout.from_face, 0.22, 0.05)
        shade = ROOT_SHADE * ramp(matte.layout.length, 0.3, 0) + HAIRLINE_SHADE * hairline
        shade *= min(middle - darkest, 0.45 * middle)
        # Thin hair at the rim is lighter for what shows through it, which is no shine.
        shade += (
            0.5
            * rim
            * (matte.colours.nearby_hair[0] - middle).clip(0)
            * (matte.colours.slopes[0] < 0)
        )

        grain = min(max((middle - darkest) / CLEAN_SHADOW, 0.45), 1)
        light = _with_grain(old[0], grain).take(places) - shade.take(places)
        # Single strands are finer than the grid, and they shift the median.
        light += (strands - matte.pixels[0].take(places)) * matte.purity.take(places)
        shadow, median, shine = self._percentiles("light", light, 0.075, 0.5, 0.93)
        down, up = max(median - shadow, LEAST_SHADOW), max(shine - median, LEAST_SHINE)
        return _ToneScale(matte.colours, grain, shade + median, hairline, down, up, self._own[1])

    def _percentiles(self, name: str, values: Image, *shares: float) -> list[float]:
        seen = np.sort(values)[[int(share * len(values)) for share in shares]]
        self._steady[name] = seen + SMOOTHING * (self._steady.get(name, seen) - seen)
        return [float(value) for value in self._steady[name]]


def _with_grain(luma: Image, grain: float) -> Image:
    """Keeps this share of its finest detail."""
    if grain == 1:
        return luma
    return cv2.addWeighted(luma, grain, cv2.GaussianBlur(luma, (5, 5), 0), 1 - grain, 0)


def _solid_places(frame: Frame, matte: Matte) -> tuple[Image, Image]:
    """An even sample of solid hair: its places on the grid, and the frame's own luma there."""
    grid, full = Box.of(matte.alpha), matte.box.scaled(2)
    every = max(round(math.sqrt(grid.area / SAMPLES)), 1)
    rows, columns = (every * index for index in np.nonzero(matte.alpha[::every, ::every] > 0.75))
    y = full.y + ((rows + 0.5) * (full.height / grid.height)).astype(int)
    x = full.x + ((columns + 0.5) * (full.width / grid.width)).astype(int)
    in_frame = (y >= 0) & (y < frame.y.shape[0]) & (x >= 0) & (x < frame.y.shape[1])
    return (rows * grid.width + columns)[in_frame], frame.y[y[in_frame], x[in_frame]]
