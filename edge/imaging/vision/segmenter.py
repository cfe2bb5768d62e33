"""Passes of the hair model over one head, each folded into what earlier passes saw."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, ramp, resize
from edge.imaging.vision.client import LIKELY, Head, Regions, find_heads
from edge.imaging.vision.faces import Face
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.inference import HAIR_INPUT, Networks
from edge.imaging.vision.layout import HairLayout, find_layout
from edge.imaging.vision.ownership import clients_hair

# Each pass views the head through another box, so wide and so high in the hair's own size, and
# every other one mirrors it. A still sitter gets the average of all.
SQUARE_VIEWS = ((1.45, 1.45), (1.25, 1.25), (1.65, 1.65), (1.3, 1.3), (1.55, 1.55))
# Squeezed to fit the model, a wide view shows it braids that it otherwise misses. Beside a face
# with light hair, it would take dark things for hair too.
BRAID_VIEWS = ((2.1, 1.35), (1.25, 1.25), (2.6, 1.35), (1.4, 1.4), (2.7, 1.45))
DARK_HAIR = 66  # Mean luma.
WHOLE_FRAME_EVERY, WHOLE_FRAME_WITH_A_FACE_EVERY = 5, 25
PASSES_TO_SETTLE = 8
PASSES_AVERAGED = 8.0  # For a still sitter.
FAINT = 0.04
RIM, BODY = 0.04, (0.03, 0.05)  # In head sizes, and their square.
# Pixels in the hair's maps. All work on a frame but the last step is in proportion to this.
LIVE_DETAIL, PHOTO_DETAIL = 32_000, 1_000_000


@dataclass(frozen=True, repr=False)
class Scan:
    """Everybody's hair within `view`, before any of it is known to be the client's."""

    view: Box
    probability: Image
    regions: Regions
    heads: list[Head]


class HairSegmenter:
    def __init__(
        self, networks: Networks, detail: int = LIVE_DETAIL, *, head_found: bool = False
    ) -> None:
        """The first pass looks at the whole frame, unless the head has been found already."""
        self._networks, self._detail = networks, detail
        self._passes = int(head_found)
        self._total_weight = 0.0
        self._dark = False

    @property
    def settled(self) -> bool:
        return self._passes >= PASSES_TO_SETTLE

    @property
    def well_averaged(self) -> bool:
        return self._total_weight >= PASSES_AVERAGED / 3

    def scan(self, frame: Frame, faces: list[Face], known: Hair | None, last: Head | None) -> Scan:
        """`last` is the head of the last pass, and `known` its hair, carried to this frame."""
        facing = last is not None and last.clear_face is not None
        view = self._next_view(frame, known, last if known is None else known.head, facing)
        probability = self._segment(frame, view)
        self._passes += 1
        regions = Regions(probability)
        return Scan(view, probability, regions, find_heads(faces, regions))

    def fuse(self, frame: Frame, scan: Scan, client: Head, known: Hair | None) -> Image | None:
        """The probability of the client's hair, over the whole frame."""
        others = [head for head in scan.heads if head is not client]
        reliability = _reliability(scan.view, client, whole=scan.view == frame.box)
        # A far view of a small head is good for finding it, and no more.
        if known is None and reliability <= 0.5 and scan.view == frame.box:
            return None
        probability = clients_hair(frame, scan.probability, scan.regions, client, others)
        return self._average(probability, known, reliability)

    def _next_view(
        self, frame: Frame, known: Hair | None, client: Head | None, facing: bool
    ) -> Box:
        every = WHOLE_FRAME_WITH_A_FACE_EVERY if facing else WHOLE_FRAME_EVERY
        if client is None or self._passes % every == 0:
            return frame.box
        reach = client.size * (0.9 if known is not None else 1.3)
        corners = [client.centre - reach, client.centre + reach]
        if known is not None and (likely := Box.bounding(known.probability > LIKELY)).area:
            x, y, width, height = likely.stretched(Box.of(known.probability), known.box)
            corners += [np.array([x, y]), np.array([x + width, y + height])]
        low, high = np.min(corners, axis=0), np.max(corners, axis=0)
        extent = np.maximum(high - low, 16)
        views = BRAID_VIEWS if self._dark or not facing else SQUARE_VIEWS
        width, height = np.multiply(views[self._passes % len(views)], max(extent))
        across, down = (low + high) / 2
        if (cut := 1.1 * frame.box.height / height) < 1:  # Much of it would be past the frame.
            width, height, down = (
                max(width * cut, 1.1 * extent[0]),
                height * cut,
                frame.box.centre[1],
            )
        return Box.around((across, down), width, height)

    def _segment(self, frame: Frame, view: Box) -> Image:
        rgb = frame.cropped(view).to_rgb(HAIR_INPUT)
        if self._passes % 2:
            probability: Image = cv2.flip(self._networks.hair(cv2.flip(rgb, 1)), 1)
        else:
            probability = self._networks.hair(rgb)
        return crop(resize(probability, view.size), frame.box.relative_to(view), fill=0)

    def _average(self, probability: Image, known: Hair | None, reliability: float) -> Image:
        """Average where the picture has stayed the same, so as neither to flicker nor to trail."""
        if known is None:
            self._total_weight = reliability
            return probability
        self._total_weight = min(self._total_weight + reliability, PASSES_AVERAGED)
        steady, changed = reliability / self._total_weight, 0.8 * reliability
        weight = steady + max(changed - steady, 0) * ramp(cv2.blur(known.change, (7, 7)), 3, 12)
        old = known.laid_over(known.probability, Box.of(probability), fill=0)
        fused: Image = old + known.laid_over(weight, Box.of(probability)) * (probability - old)
        return fused

    def gather(
        self, frame: Frame, probability: Image, client: Head, known: Hair | None
    ) -> Hair | None:
        """The fused map, cut down to the hair and with its layout."""
        extent = Box.bounding(probability > FAINT)
        if not extent.area:
            return None
        self._dark = cv2.mean(frame.half_y, (probability > 0.9).view(np.uint8))[0] < DARK_HAIR
        # The model outlines a bald head with a thin rim. Hair has a solid body.
        rim = np.ones((round(RIM * client.size) + 1,) * 2, np.uint8)
        body = cv2.countNonZero(cv2.erode((probability[extent.slices] > 0.4).view(np.uint8), rim))
        strength = float(np.interp(body / client.size**2, BODY, (0, 1)))

        # Hair that the frame cuts off goes on beyond it, ready to move into view.
        box = extent.grown(round(0.09 * client.size) + 2)
        grid = box.scaled(min(1, math.sqrt(self._detail / box.area))).size
        probability = np.ascontiguousarray(resize(crop(probability, box), grid))
        if known is None:
            return Hair(
                box, probability, find_layout(frame, box, probability, client), client, strength
            )
        layout = [known.regridded(values, box, grid) for values in known.layout]
        if not self.settled or self._passes % 3 == 0:
            # Highlights stay in their locks: the carried pattern gives way to a fresh one slowly.
            fresh = find_layout(frame, box, probability, client)
            layout = [
                cv2.addWeighted(a, 0.7, b, 0.3, 0) for a, b in zip(layout, fresh, strict=True)
            ]
        return Hair(box, probability, HairLayout(*layout), client, strength)


def _reliability(view: Box, client: Head, *, whole: bool) -> float:
    """The model errs more, the smaller the head is in its input."""
    # Without a clear face the size is a guess from the hair, and braids make it far too small.
    least, most = (0.08, 0.3 if whole else 1) if client.clear_face else (0.6, 1)
    return float(np.interp(client.size / math.sqrt(view.area), (0.12, 0.26), (least, most)))
