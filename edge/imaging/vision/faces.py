"""Faces in a frame, from MediaPipe's full-range detector."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop
from edge.imaging.vision.inference import FACES_INPUT, LiteRtModel

LIKELY_FACE = 0.45
SAME_BOX = 0.3  # IoU, as in MediaPipe's own graph for this model.
SAME_FACE, CLOSER_VIEW = 0.35, 3  # In face widths: between two middles, and a view's side.
_SIDE = FACES_INPUT[0]
_ANCHORS = np.stack(np.meshgrid(*[np.arange(2, _SIDE, 4)] * 2), axis=-1).reshape(-1, 2)


@dataclass(frozen=True)
class Face:
    """The box runs from the brows to the chin."""

    centre: Image
    size: float
    score: float
    eyes: Image
    nose: Image
    mouth: Image

    @property
    def down(self) -> Image:
        """The unit vector from the eyes to the mouth."""
        line: Image = self.mouth - self.eyes.mean(axis=0)
        return line / max(math.hypot(*line), 1e-6)

    @property
    def eye_distance(self) -> float:
        return math.dist(*self.eyes)

    def is_same(self, other: "Face") -> bool:
        return math.dist(self.centre, other.centre) < SAME_FACE * self.size

    def radius(self, x: Image, y: Image, centre: Image, axes: tuple[float, float]) -> Image:
        """1 on an ellipse that tilts with the face. `axes` is its half width and half length."""
        (down_x, down_y), (centre_x, centre_y) = self.down.tolist(), centre.tolist()
        x, y = x - centre_x, y - centre_y
        across, along = x * down_y - y * down_x, x * down_x + y * down_y
        radius: Image = cv2.magnitude(across / max(axes[0], 1), along / max(axes[1], 1))
        return radius

    def scaled(self, factor: float) -> "Face":
        return self._mapped((0, 0), factor)

    def within(self, view: Box, size: tuple[int, int]) -> "Face":
        """As it is in a crop of the frame, resized."""
        return self._mapped(view[:2], size[0] / view.width)

    def _mapped(self, origin: tuple[int, int], scale: float) -> "Face":
        centre, *features = (
            (point - origin) * scale for point in (self.centre, self.eyes, self.nose, self.mouth)
        )
        return Face(centre, self.size * scale, self.score, *features)


def look_closer(model: LiteRtModel, frame: Frame, face: Face) -> Face:
    """The same face from a crop around it, which gives its size and tilt more exactly."""
    view = Box.around(tuple(face.centre), CLOSER_VIEW * face.size, CLOSER_VIEW * face.size)
    for close in find_faces(model, frame.cropped(view)):
        found = close.within(Box(-view.x, -view.y, *view.size), view.size)
        if face.is_same(found):
            return replace(found, score=max(face.score, found.score))
    return face


def find_faces(model: LiteRtModel, frame: Frame, min_score: float = LIKELY_FACE) -> list[Face]:
    scale = max(frame.box.size) / _SIDE
    fitted = max(round(frame.box.width / scale), 1), max(round(frame.box.height / scale), 1)
    letterboxed = crop(frame.to_rgb(fitted), Box(0, 0, *FACES_INPUT), fill=0)
    rows, logits = model(letterboxed, scale=1 / 127.5, offset=-1)

    likely = np.flatnonzero(logits > math.log(min_score / (1 - min_score)))
    scores = 1 / (1 + np.exp(-logits[likely, 0]))
    pairs = rows[likely].reshape(-1, 8, 2)  # centre, size, eyes, nose, mouth, ears
    sizes = pairs[:, 1] * scale
    points = (pairs + _ANCHORS[likely, None]) * scale
    boxes = np.hstack([points[:, 0] - sizes / 2, sizes])
    return [
        Face(
            points[i, 0], float(sizes[i].mean()), float(scores[i]), points[i, 2:4], *points[i, 4:6]
        )
        for i in cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), 0, SAME_BOX)
    ]
