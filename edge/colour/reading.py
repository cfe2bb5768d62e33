"""Reads the light on the client's hair, so that any dye can be lit the same way."""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.colour import Lab
from edge.colour.space import ycbcr_to_lab
from edge.frame import Frame, Image, ramp
from edge.vision.matte import Matte

SAMPLES = 3000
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
        self.own_colour: Lab | None = None

    def read(self, frame: Frame, matte: Matte) -> Reading | None:
        every = max(round((matte.box.area / SAMPLES) ** 0.5), 1)
        solid = matte.alpha[::every, ::every] > 0.75
        if np.count_nonzero(solid) < 8:
            return None

        def sample(plane: Image, size: int = 1) -> Image:
            picked: Image = plane[:: every * size, :: every * size][solid]
            return picked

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

        # Single bright strands raise a half-size pixel's mean, and would pull the median off.
        fine = sample(frame.y[matte.box.scaled(2).slices], 2) - sample(matte.pixels[0])
        seen = sample(light) + 0.7 * fine * sample(matte.purity)
        shadow, median, shine = self._percentiles("light", seen, 0.07, 0.5, 0.94)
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
        seen = ycbcr_to_lab(ycbcr)
        if self.own_colour is None or np.abs(seen - self.own_colour).max() > 1:
            self.own_colour = float(seen[0]), float(seen[1]), float(seen[2])
        return self.own_colour
