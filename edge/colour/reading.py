"""Reads the light on the client's hair, so that any dye can be lit the same way."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from edge.colour import Lab
from edge.colour.space import ycbcr_to_lab
from edge.frame import Box, Frame, Image, ramp
from edge.vision.matte import Matte

SAMPLES = 4000
STEADINESS = 0.92  # How much of the last frame's range is kept, so that colour does not pump.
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
    contrast: float
    """Grey levels from tone -1 to tone 1."""
    own_colour: Lab


class HairReader:
    def __init__(self) -> None:
        self._steady: dict[str, Image] = {}
        self._own_ycbcr = [0.0] * 3
        self.own_colour: Lab | None = None

    def read(self, frame: Frame, matte: Matte) -> Reading | None:
        places, luma = _solid_places(frame, matte)
        if len(places) < 8:
            return None

        def sample(plane: Image) -> Image:
            return plane.take(places)

        old = [
            cv2.accumulateProduct(matte.purity, pixel - nearby, nearby.copy())
            for pixel, nearby in zip(matte.pixels, matte.nearby_hair, strict=True)
        ]
        darkest, y = self._percentiles("y", sample(old[0]), 0.05, 0.5)
        (cb,), (cr,) = (self._percentiles(f"c{i}", sample(old[i]), 0.5) for i in (1, 2))

        grain = min(max((y - darkest) / CLEAN_SHADOW, 0.45), 1)
        light = cv2.addWeighted(old[0], grain, cv2.GaussianBlur(old[0], (5, 5), 0), 1 - grain, 0)
        hairline = (1 - matte.depth) * ramp(matte.lie.from_face, 0.22, 0.05)
        shade = cv2.addWeighted(
            ramp(matte.lie.length, 0.3, 0), ROOT_SHADE, hairline, HAIRLINE_SHADE, 0
        )
        light = cv2.scaleAdd(shade, -min(y - darkest, 0.45 * y), light)

        # Single strands are finer than the grid, and they shift the median.
        seen = sample(light) + (luma - sample(matte.pixels[0])) * sample(matte.purity)
        shadow, median, shine = self._percentiles("light", seen, 0.075, 0.5, 0.93)
        down, up = max(median - shadow, LEAST_SHADOW), max(shine - median, LEAST_SHINE)
        light = light - median
        tone = cv2.addWeighted(light, 1 / up, light.clip(max=0), 1 / down - 1 / up, 0)
        return Reading(frame, matte, old, tone, down + up, self._own([y, cb, cr]))

    def _percentiles(self, name: str, values: Image, *shares: float) -> list[float]:
        seen = np.sort(values)[[int(share * len(values)) for share in shares]]
        self._steady[name] = seen + STEADINESS * (self._steady.get(name, seen) - seen)
        return [float(value) for value in self._steady[name]]

    def _own(self, ycbcr: list[float]) -> Lab:
        """Changes in steps, so that a palette made from it lasts."""
        if self.own_colour is None or math.dist(ycbcr, self._own_ycbcr) > 2:
            lightness, a, b = ycbcr_to_lab(ycbcr).tolist()
            self.own_colour, self._own_ycbcr = (lightness, a, b), ycbcr
        return self.own_colour


def _solid_places(frame: Frame, matte: Matte) -> tuple[Image, Image]:
    """An even sample of solid hair: its places on the grid, and the frame's own luma there."""
    grid, full = Box.of(matte.alpha), matte.box.scaled(2)
    every = max(round(math.sqrt(grid.area / SAMPLES)), 1)
    rows, columns = (every * index for index in np.nonzero(matte.alpha[::every, ::every] > 0.75))
    y = full.y + ((rows + 0.5) * (full.height / grid.height)).astype(int)
    x = full.x + ((columns + 0.5) * (full.width / grid.width)).astype(int)
    in_frame = (y >= 0) & (y < frame.y.shape[0]) & (x >= 0) & (x < frame.y.shape[1])
    return (rows * grid.width + columns)[in_frame], frame.y[y[in_frame], x[in_frame]]
