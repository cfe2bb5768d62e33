"""Folds each pass over one head into what earlier passes saw."""

import math

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, ramp, resize
from edge.imaging.vision.client import Head
from edge.imaging.vision.faces import Face
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.inference import Networks
from edge.imaging.vision.layout import HairLayout, find_layout
from edge.imaging.vision.ownership import clients_hair
from edge.imaging.vision.scanner import Scan, Scanner
from edge.imaging.vision.views import shows_all

# What the past counts for, in passes: for a still sitter, and once the pose has changed.
PASSES_AVERAGED, PASSES_AVERAGED_MOVING = 5.0, 0.7
CUT_VIEW = 0.3  # What a pass counts for if the hair goes on past what was checked.
# Where the picture has changed by so many grey levels, a pass counts for this much more.
CHANGED, CHANGED_WEIGHT = (3, 12), 8
_CHANGE_BLUR = 7, 7
FAINT = 0.04  # Below this probability, not even the matte finds a strand.
# A bald head or a towel may get a thin rim. Hair has a body: so much that is thicker than that.
RIM, BODY = 0.05, (0.025, 0.045)  # In head sizes, and their square.
MARGIN = 0.09  # In head sizes, around the hair's maps, for it to move into.
# Highlights stay in their locks: the carried layout gives way to a fresh one slowly.
FRESH_LAYOUT_EVERY, FRESH_LAYOUT_SHARE = 3, 0.3
# Pixels in the hair's maps. All work on a frame but the last step is in proportion to this.
LIVE_DETAIL, PHOTO_DETAIL = 32_000, 1_000_000


class HairSegmenter:
    def __init__(
        self, networks: Networks, detail: int = LIVE_DETAIL, *, head_found: bool = False
    ) -> None:
        self._scanner, self._detail = Scanner(networks, head_found=head_found), detail
        self._past_weight = 0.0

    @property
    def settled(self) -> bool:
        return self._scanner.settled

    def scan(self, frame: Frame, faces: list[Face], known: Hair | None, last: Head | None) -> Scan:
        return self._scanner.scan(frame, faces, known, last)

    def fuse(self, frame: Frame, scan: Scan, client: Head, known: Hair | None) -> Image | None:
        """The probability of the client's hair, over the whole frame."""
        if scan.checked is None or not scan.checked.holds(client.centre):
            return None
        others = [head for head in scan.heads if head is not client]
        probability = clients_hair(frame, scan.probability, scan.regions, client, others)
        whole = shows_all(scan.checked, Box.bounding(probability > 0.5), frame.box)
        weight = scan.reliability * (1 if whole else CUT_VIEW)
        if known is None:
            self._past_weight = weight
            return probability
        past = min(self._past_weight, PASSES_AVERAGED_MOVING if scan.new_pose else PASSES_AVERAGED)
        self._past_weight = past + weight
        # An average where the picture has stayed the same, so as neither to flicker nor to trail.
        change = ramp(cv2.blur(known.change, _CHANGE_BLUR), *CHANGED)
        kept = past / (past + weight * (1 + CHANGED_WEIGHT * change))
        old = known.laid_over(known.probability, frame.box, fill=0)
        return cv2.accumulateProduct(
            known.laid_over(kept, frame.box), old - probability, probability
        )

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
        if not self.settled or self._scanner.passes % FRESH_LAYOUT_EVERY == 0:
            for carried, fresh in zip(
                layout, find_layout(frame, box, probability, client), strict=True
            ):
                cv2.accumulateWeighted(fresh, carried, FRESH_LAYOUT_SHARE)
        return HairLayout(*layout)
