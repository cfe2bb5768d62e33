"""Which head is the client's."""

import math
from dataclasses import dataclass
from typing import final

import cv2
import numpy as np

from edge.imaging.frame import Box, Image, resize
from edge.imaging.vision.faces import Face

LIKELY = 0.3  # Hair regions are drawn at this probability, so faint braids stay joined to the head.
SOLID = 0.55
SURE_FACE = 0.7
GRID_CELLS = 20_000
# In head sizes: from a face's middle up to the head's, and the reach of one head.
ABOVE_FACE, SAME_PLACE = 0.2, 0.8
# From behind, a head's size is so many times its hair's greatest depth, or the root of its area.
THICKEST, SIZE_BY_DEPTH, SIZE_BY_AREA = 0.7, 1.2, 0.6
MOST_HAIR = 12  # Square face widths. A small face beside more is someone further back.
MOST_FACELESS, SMALLEST_FACELESS = 3, 25  # Heads, and cells.
FACELESS_CONFIDENCE = 0.7
FURTHER_BACK = 0.9  # Of the client's size.
GUESSED_SIZE = 0.35  # Of the frame's shorter side.
INCUMBENT_BIAS = 3.0  # How much better placed someone must be to take over from the client.


@final
@dataclass(frozen=True)
class Head:
    """`size` is a face's width, or what it would be if the head turned round."""

    centre: Image
    size: float
    face: Face | None = None

    @classmethod
    def of(cls, face: Face) -> "Head":
        return cls(face.centre - ABOVE_FACE * face.size * face.down, face.size, face)

    @property
    def clear_face(self) -> Face | None:
        return self.face if self.face is not None and self.face.score >= SURE_FACE else None

    def moved(self, shift: Image) -> "Head":
        return Head(self.centre + shift, self.size)

    def scaled(self, factor: float) -> "Head":
        face = None if self.face is None else self.face.scaled(factor)
        return Head(self.centre * factor, self.size * factor, face)

    def distance(self, x: Image, y: Image) -> Image:
        """From the centre, in head sizes."""
        distance: Image = np.hypot(x - self.centre[0], y - self.centre[1]) / self.size
        return distance


class Regions:
    """The separate patches of hair in a frame, on a coarse grid."""

    def __init__(self, probability: Image) -> None:
        box = Box.of(probability)
        self.step = max(1.0, math.sqrt(box.area / GRID_CELLS))
        size = max(round(box.width / self.step), 1), max(round(box.height / self.step), 1)
        self.probability = resize(probability, size)
        self.labels: Image
        self.count, self.labels = cv2.connectedComponents(
            (self.probability > LIKELY).view(np.uint8)
        )
        self.x = (np.arange(size[0], dtype=np.float32)[None, :] + 0.5) * self.step
        self.y = (np.arange(size[1], dtype=np.float32)[:, None] + 0.5) * self.step
        self.areas = self.cells(self.labels > 0)

    def cells(self, flags: Image) -> Image:
        """How many flagged cells each region has. Region 0, which is not hair, has none."""
        counts = np.bincount(self.labels[flags], minlength=self.count)
        counts[0] = 0
        return counts

    def near(self, head: Head, reach: float) -> Image:
        return self.cells(head.distance(self.x, self.y) < reach)

    def head_of(self, region: int) -> Head:
        """A head seen from behind: the thickest part of its hair."""
        inside = np.pad(self.labels == region, 1)
        depth = cv2.distanceTransform(inside.view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        rows, columns = np.nonzero(depth > THICKEST * depth.max())
        upper = rows <= rows.min() + depth.max()
        centre = (np.array([columns[upper].mean(), rows[upper].mean()]) + 0.5) * self.step
        solid = np.count_nonzero(self.probability[self.labels == region] > SOLID)
        cells = max(SIZE_BY_DEPTH * float(depth.max()), SIZE_BY_AREA * math.sqrt(solid))
        return Head(centre, self.step * cells)


def find_heads(faces: list[Face], regions: Regions) -> list[Head]:
    """Every face, and every solid patch of hair that has no face to go with it."""
    heads = [Head.of(face) for face in faces]
    faceless = regions.cells(regions.probability > SOLID)
    for head in heads:
        plausible = faceless * regions.step**2 < MOST_HAIR * head.size**2
        faceless[(regions.near(head, SAME_PLACE) > 0) & plausible] = 0
    largest = np.argsort(faceless)[::-1][:MOST_FACELESS]
    return heads + [
        regions.head_of(region) for region in largest if faceless[region] > SMALLEST_FACELESS
    ]


def guess_head(frame: Box) -> Head:
    """Where to look for a head that has neither a face nor hair that the hair model knows."""
    return Head(np.array(frame.centre), GUESSED_SIZE * min(frame.size))


def choose_client(heads: list[Head], frame: Box, before: Head | None) -> Head | None:
    """The large head near the middle, unless one is where the client just was."""

    def score(head: Head) -> float:
        off_centre = abs(head.centre[0] / frame.width - 0.5)
        confidence = (
            FACELESS_CONFIDENCE if head.face is None else min(1.0, head.face.score / SURE_FACE)
        )
        return float(head.size * (1 - off_centre) * confidence)

    def biased_score(head: Head) -> float:
        stayed = before is not None and before.distance(*head.centre) < SAME_PLACE
        return score(head) * (INCUMBENT_BIAS if stayed else 1)

    best = max(heads, key=biased_score, default=None)
    if best is None or before is None:
        return best
    # While the client is hidden, the stylist behind them does not take their place.
    elsewhere = before.distance(*best.centre) > SAME_PLACE
    return None if elsewhere and best.size < FURTHER_BACK * before.size else best
