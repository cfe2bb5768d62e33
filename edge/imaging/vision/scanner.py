"""Decides which models look at what in each pass, and joins their answers.

The parts model says what is hair. It is slow, so it looks at first and when the pose has changed,
and in between its answer is carried along with the head. The hair model gives the edges.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, ramp, resize
from edge.imaging.vision.client import Head, Regions, find_heads, guess_head
from edge.imaging.vision.faces import Face
from edge.imaging.vision.hair import Hair, regrid
from edge.imaging.vision.inference import HAIR_INPUT, SMALL_HAIR_INPUT, Networks
from edge.imaging.vision.parts import PartsMemory
from edge.imaging.vision.views import hair_extent, shows_all, square_view

PASSES_TO_SETTLE = 6
# In passes. It finds a better head to follow, and hair that the views have lost.
WHOLE_FRAME_EVERY, WHOLE_FRAME_WITH_A_FACE_EVERY = 7, 25
FAR_VIEW, SMALL_VIEW = 0.2, 0.7  # What a pass counts for with the whole frame, and a small input.
# In a new pose, the hair model may move the edges alone: while its answer overlaps the known hair
# so well (IoU), for so many passes in a row, and by so much of the view's side each time.
AGREEMENT, MOST_PASSES_ALONE, EDGE_FREEDOM = 0.8, 5, 0.07
_COARSE = 64, 64


@dataclass(frozen=True, repr=False)
class Scan:
    """Everybody's hair, before any of it is known to be the client's."""

    probability: Image
    """Over the whole frame."""
    regions: Regions
    heads: list[Head]
    checked: Box | None
    """Where it is more than the hair model's word, which would dye a headscarf."""
    reliability: float
    new_pose: bool


class Scanner:
    def __init__(self, networks: Networks, *, head_found: bool = False) -> None:
        """The first pass looks at the whole frame, unless the head has been found already."""
        self._hair_model, self._parts = networks.hair, PartsMemory(networks.parts)
        self.passes = int(head_found)
        self._passes_alone = 0

    @property
    def settled(self) -> bool:
        return self.passes >= PASSES_TO_SETTLE

    def scan(self, frame: Frame, faces: list[Face], known: Hair | None, last: Head | None) -> Scan:
        """`last` is the head of the last pass, and `known` its hair, carried to this frame."""
        head = guess_head(frame.box) if last is None else last
        extent = hair_extent(head if known is None else known.head, known, frame.box)
        every = WHOLE_FRAME_EVERY if head.clear_face is None else WHOLE_FRAME_WITH_A_FACE_EVERY
        view, size, reliability = square_view(extent, frame.box, self.passes), HAIR_INPUT, 1.0
        if last is None or self.passes % every == 0:
            view, reliability = frame.box, FAR_VIEW
        elif self.settled and known is not None:
            size, reliability = SMALL_HAIR_INPUT, SMALL_VIEW
        seen, checked, new_pose = self._segment(frame, view, size), None, False
        if self.passes:
            seen, checked, new_pose = self._check(frame, seen, view, extent, known, head)
        self.passes += 1
        probability = crop(resize(seen, view.size), frame.box.relative_to(view), fill=0)
        regions = Regions(probability)
        return Scan(
            probability, regions, find_heads(faces, regions), checked, reliability, new_pose
        )

    def _segment(self, frame: Frame, view: Box, size: tuple[int, int]) -> Image:
        rgb = frame.cropped(view).to_rgb(size)
        if self.passes % 2:
            return cv2.flip(self._hair_model(cv2.flip(rgb, 1)), 1)
        return self._hair_model(rgb)

    def _check(
        self, frame: Frame, seen: Image, view: Box, extent: Box, known: Hair | None, last: Head
    ) -> tuple[Image, Box, bool]:
        head = last if known is None else known.head
        parts = self._parts.recall(frame, head.centre - last.centre)
        new_pose = parts is None
        if (
            new_pose
            and known is not None
            and self.settled
            and self._passes_alone < MOST_PASSES_ALONE
        ):
            before = regrid(known.probability, known.box, view, _COARSE, fill=0)
            if _overlap(before, resize(seen, _COARSE)) > AGREEMENT:
                self._passes_alone += 1
                return seen * cv2.resize(_within_reach(before), Box.of(seen).size), view, True
        self._passes_alone = 0
        if (
            parts is None
            or not self._parts.well_averaged
            or not shows_all(parts.box, extent, frame.box)
        ):
            parts = self._parts.look(
                frame, square_view(extent, frame.box, self.passes), head, parts
            )
        return parts.fused_with(seen, view), parts.box, new_pose


def _overlap(first: Image, second: Image) -> float:
    one, other = first > 0.5, second > 0.5
    return int((one & other).sum()) / max(int((one | other).sum()), 1)


def _within_reach(hair: Image) -> Image:
    side = 2 * round(EDGE_FREEDOM * len(hair) / 2) + 1
    return cv2.blur(cv2.dilate(ramp(hair, 0.3, 0.5), np.ones((side, side), np.uint8)), (3, 3))
