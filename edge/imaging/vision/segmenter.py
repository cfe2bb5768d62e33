"""Passes of the models over one head, each folded into what earlier passes saw."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, ramp, resize
from edge.imaging.vision.client import Head, Regions, find_heads
from edge.imaging.vision.faces import Face
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.inference import HAIR_INPUT, Networks
from edge.imaging.vision.layout import HairLayout, find_layout
from edge.imaging.vision.ownership import clients_hair
from edge.imaging.vision.parts import Parts, PartsMemory
from edge.imaging.vision.views import hair_extent, shows_all, square_view

# In passes. It finds a better head to follow, and hair that the views have lost.
WHOLE_FRAME_EVERY, WHOLE_FRAME_WITH_A_FACE_EVERY = 7, 25
PASSES_TO_SETTLE = 6
PASSES_AVERAGED = 8.0  # For a still sitter.
WELL_AVERAGED = 2.5  # In passes.
FAR_VIEW, CUT_VIEW = (
    0.2,
    0.3,
)  # What a pass counts for with the whole frame, or with part of the hair.
CHANGED, CHANGED_WEIGHT = (
    (3, 12),
    0.8,
)  # Grey levels; what a pass counts for where there are so many.
_CHANGE_BLUR = 7, 7
FAINT = 0.04  # Below this probability, not even the matte finds a strand.
# A bald head or a towel may get a thin rim. Hair has a body: so much that is thicker than that.
RIM, BODY = 0.05, (0.025, 0.045)  # In head sizes, and their square.
MARGIN = 0.09  # In head sizes, around the hair's maps, for it to move into.
# Highlights stay in their locks: the carried layout gives way to a fresh one slowly.
FRESH_LAYOUT_EVERY, FRESH_LAYOUT_SHARE = 3, 0.3
# Pixels in the hair's maps. All work on a frame but the last step is in proportion to this.
LIVE_DETAIL, PHOTO_DETAIL = 32_000, 1_000_000


@dataclass(frozen=True, repr=False)
class Scan:
    """Everybody's hair within `view`, before any of it is known to be the client's."""

    view: Box
    parts: Parts | None
    probability: Image
    regions: Regions
    heads: list[Head]


class HairSegmenter:
    def __init__(
        self, networks: Networks, detail: int = LIVE_DETAIL, *, head_found: bool = False
    ) -> None:
        """The first pass looks at the whole frame, unless the head has been found already."""
        self._networks, self._detail = networks, detail
        self._parts = PartsMemory(networks.parts)
        self._passes = int(head_found)
        self._total_weight = 0.0

    @property
    def settled(self) -> bool:
        return self._passes >= PASSES_TO_SETTLE

    @property
    def well_averaged(self) -> bool:
        return self._total_weight >= WELL_AVERAGED

    def scan(self, frame: Frame, faces: list[Face], known: Hair | None, last: Head | None) -> Scan:
        """`last` is the head of the last pass, and `known` its hair, carried to this frame."""
        view, parts = frame.box, None
        if last is not None and self._passes:
            head = last if known is None else known.head
            extent = hair_extent(head, known, frame.box)
            every = WHOLE_FRAME_EVERY if last.clear_face is None else WHOLE_FRAME_WITH_A_FACE_EVERY
            if self._passes % every:
                view = square_view(extent, frame.box, self._passes)
            parts = self._find_parts(frame, head, head.centre - last.centre, extent)
        probability = self._segment(frame, view)
        if parts is not None:
            probability = parts.fused_with(probability, view)
        probability = crop(resize(probability, view.size), frame.box.relative_to(view), fill=0)
        self._passes += 1
        regions = Regions(probability)
        return Scan(view, parts, probability, regions, find_heads(faces, regions))

    def fuse(self, frame: Frame, scan: Scan, client: Head, known: Hair | None) -> Image | None:
        """The probability of the client's hair, over the whole frame."""
        # The hair model alone is good for finding a head, but would dye a headscarf.
        if scan.parts is None or not scan.parts.box.holds(client.centre):
            return None
        others = [head for head in scan.heads if head is not client]
        probability = clients_hair(frame, scan.probability, scan.regions, client, others)
        reliability = 1.0
        if not shows_all(scan.parts.box, Box.bounding(probability > 0.5), frame.box):
            reliability = CUT_VIEW
        if scan.view.width != scan.view.height:
            reliability = FAR_VIEW
        return self._average(probability, known, reliability)

    def _find_parts(self, frame: Frame, head: Head, moved: Image, extent: Box) -> Parts:
        parts = self._parts.recall(frame, moved)
        if parts is None or not (
            self._parts.well_averaged and shows_all(parts.box, extent, frame.box)
        ):
            return self._parts.look(
                frame, square_view(extent, frame.box, self._passes), head, parts
            )
        return parts

    def _segment(self, frame: Frame, view: Box) -> Image:
        rgb = frame.cropped(view).to_rgb(HAIR_INPUT)
        if self._passes % 2:
            return cv2.flip(self._networks.hair(cv2.flip(rgb, 1)), 1)
        return self._networks.hair(rgb)

    def _average(self, probability: Image, known: Hair | None, reliability: float) -> Image:
        """Average where the picture has stayed the same, so as neither to flicker nor to trail."""
        if known is None:
            self._total_weight = reliability
            return probability
        self._total_weight = min(self._total_weight + reliability, PASSES_AVERAGED)
        steady, changed = reliability / self._total_weight, CHANGED_WEIGHT * reliability
        change = ramp(cv2.blur(known.change, _CHANGE_BLUR), *CHANGED)
        weight = known.laid_over(steady + max(changed - steady, 0) * change, Box.of(probability))
        old = known.laid_over(known.probability, Box.of(probability), fill=0)
        fused: Image = old + weight * (probability - old)
        return fused

    def gather(self, frame: Frame, probability: Image, client: Head, known: Hair | None) -> Hair:
        """The fused map, cut down to the head and with its layout."""
        extent = Box.around(tuple(client.centre), client.size, client.size)
        if (faint := Box.bounding(probability > FAINT)).area:
            extent = extent.joined(faint)
        solid = (crop(probability, extent, fill=0) > 0.5).view(np.uint8)
        rim = np.ones((round(RIM * client.size) + 1,) * 2, np.uint8)
        strength = float(
            np.interp(cv2.countNonZero(cv2.erode(solid, rim)) / client.size**2, BODY, (0, 1))
        )

        # Hair that the frame cuts off goes on beyond it, ready to move into view.
        box = extent.grown(math.ceil(MARGIN * client.size) + 1)
        grid = box.scaled(min(1, math.sqrt(self._detail / box.area))).size
        probability = np.ascontiguousarray(resize(crop(probability, box), grid))
        return Hair(
            box, probability, self._layout(frame, box, probability, client, known), client, strength
        )

    def _layout(
        self, frame: Frame, box: Box, probability: Image, client: Head, known: Hair | None
    ) -> HairLayout:
        if known is None:
            return find_layout(frame, box, probability, client)
        layout = [known.regridded(values, box, Box.of(probability).size) for values in known.layout]
        if not self.settled or self._passes % FRESH_LAYOUT_EVERY == 0:
            for carried, fresh in zip(
                layout, find_layout(frame, box, probability, client), strict=True
            ):
                cv2.accumulateWeighted(fresh, carried, FRESH_LAYOUT_SHARE)
        return HairLayout(*layout)
