"""A picture with its labels, which can be drawn on so that both stay in step.

Places and lengths are in face widths from the face's middle, with y running toward the chin.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from edge.imaging.frame import Box, Image, ramp
from edge.imaging.vision.parts_model import Part

Point = tuple[float, float]


@dataclass
class Scene:
    rgb: Image
    """From 0 to 1."""
    parts: Image
    certainty: Image
    """For each part at each pixel: how much its label counts."""
    person: Image
    to_pixels: Image
    """The affine map from places to pixels."""
    turn: float
    """How far to one side the nose is."""

    @property
    def size(self) -> tuple[int, int]:
        return Box.of(self.rgb).size

    @property
    def face_width(self) -> float:
        """In pixels."""
        return float(np.sqrt(abs(np.linalg.det(self.to_pixels[:, :2]))))

    @property
    def hair(self) -> Image:
        return np.ascontiguousarray(self.parts[..., Part.HAIR])

    @property
    def figure(self) -> Image:
        """The sitter, as a cut-out."""
        return np.asarray(np.maximum(ramp(self.person, 0.3, 0.7), self.hair))

    @property
    def skull(self) -> Point:
        """Its middle, which lies behind the face."""
        return -1.2 * self.turn, -0.3

    @cached_property
    def places(self) -> tuple[Image, Image]:
        columns, rows = np.meshgrid(*(np.arange(n, dtype=np.float32) for n in self.size))
        back = cv2.invertAffineTransform(self.to_pixels).tolist()
        x, y = (a * columns + b * rows + c for a, b, c in back)
        return x, y

    def radius(self, centre: Point, axes: Point) -> Image:
        """1 on the ellipse."""
        x, y = self.places
        middle_x, middle_y, width, height = map(float, (*centre, *axes))
        return cv2.magnitude((x - middle_x) / width, (y - middle_y) / height)

    def ellipse(self, centre: Point, axes: Point, softness: float = 0.02) -> Image:
        return ramp(self.radius(centre, axes), 1 + softness, 1 - softness)

    def blurred(self, values: Image, length: float) -> Image:
        side = 2 * round(length * self.face_width) + 1
        return cv2.blur(cv2.blur(values, (side, side)), (side, side))

    def mapped(self, matrix: Image, size: tuple[int, int]) -> "Scene":
        """Through an affine map of pixels. Past the edge is what a frame has there: mid-grey."""

        def warp(values: Image, fill: float) -> Image:
            planes = cv2.split(values)
            return cv2.merge([cv2.warpAffine(p, matrix, size, borderValue=[fill]) for p in planes])

        return replace(
            self,
            rgb=warp(self.rgb, 0.5),
            parts=warp(self.parts, 0),
            certainty=warp(self.certainty, 1),
            person=warp(self.person, 0),
            to_pixels=matrix @ np.vstack([self.to_pixels, (0, 0, 1)]),
        )

    def draw(self, rgb: Image, opacity: Image, part: Part | None) -> None:
        """None is the room."""
        self.tint(rgb, opacity)
        self.label(opacity, part)
        self.person += opacity * ((part is not None) - self.person)

    def tint(self, rgb: Image, opacity: Image) -> None:
        self.rgb = blend(self.rgb, rgb, opacity)

    def label(self, share: Image, part: Part | None) -> None:
        kept = cv2.merge([1 - share.astype(np.float32)] * len(Part))
        self.parts *= kept
        if part is not None:
            self.parts[..., part] += share
        self.certainty = 1 - (1 - self.certainty) * kept

    def darken(self, amount: Image) -> None:
        self.rgb *= cv2.merge([1 - amount] * 3)


def noise(random: np.random.Generator, scene: Scene, length: float) -> Image:
    """Smooth, around 0 with a spread of about 1, in blobs of this length."""
    cells = [min(round(side / (length * scene.face_width)) + 2, side) for side in scene.size[::-1]]
    coarse = random.standard_normal(cells, np.float32)
    return cv2.resize(coarse, scene.size, interpolation=cv2.INTER_CUBIC)


def blend(under: Image, over: Image, opacity: Image) -> Image:
    under, over, opacity = (np.asarray(values, np.float32) for values in (under, over, opacity))
    return cv2.blendLinear(over, under, opacity, 1 - opacity)


def coloured(light: Image, colour: Image) -> Image:
    return cv2.merge([light * float(channel) for channel in colour])
