"""One pass of the models over a frame, folded into what earlier passes saw."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, ramp, resize
from edge.imaging.vision.client import LIKELY, Head, Regions, choose_client, find_heads
from edge.imaging.vision.faces import find_faces
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.inference import HAIR_INPUT, Networks
from edge.imaging.vision.layout import HairLayout, find_layout
from edge.imaging.vision.ownership import clients_hair
from edge.imaging.vision.people import People

# Each pass views the head through another box, so wide and so high in the hair's own size, and
# every other one mirrors it. A still sitter gets the average of all.
SQUARE_VIEWS = ((1.45, 1.45), (1.25, 1.25), (1.65, 1.65), (1.3, 1.3), (1.55, 1.55))
# Squeezed to fit the model, a wide view shows it braids that it otherwise misses. Beside a face
# with light hair, it would take dark things for hair too.
BRAID_VIEWS = ((2.1, 1.35), (1.25, 1.25), (2.6, 1.35), (1.4, 1.4), (2.7, 1.45))
DARK_HAIR = 66  # Mean luma.
WHOLE_FRAME_EVERY, WHOLE_FRAME_WITH_A_FACE_EVERY = 5, 25
PASSES_TO_SETTLE = 8
PASSES_TO_FORGET = 6
MEMORY = 8.0  # Passes in a still sitter's average.
FAINT = 0.04
RIM, BODY = 0.04, (0.03, 0.05)  # In head sizes, and their square.
# Pixels in the hair's maps. All work on a frame but the last step is in proportion to this.
LIVE_DETAIL, PHOTO_DETAIL = 32_000, 1_000_000
SMALLEST_SITTER = 0.09  # A face, as a share of the frame's short side.


@dataclass(frozen=True)
class Sighting:
    hair: Hair | None
    occupied: bool


class HairFinder:
    def __init__(
        self, networks: Networks, client: Head | None = None, detail: int = LIVE_DETAIL
    ) -> None:
        self._networks, self._detail = networks, detail
        self.client = client
        self._passes = 0
        self._evidence = 0.0
        self._dark = False
        self._missed = 0 if client else PASSES_TO_FORGET

    @property
    def settled(self) -> bool:
        return self._passes >= PASSES_TO_SETTLE

    @property
    def in_sight(self) -> bool:
        """The last pass saw the client, and is sure that they are a person."""
        return not self._missed

    @property
    def sure(self) -> bool:
        return self.in_sight and self._evidence >= MEMORY / 3

    def find(self, frame: Frame, known: Hair | None) -> Sighting:
        """`known` is the last sighting's hair, carried to this frame."""
        before = known.head if known else self.client
        faces = find_faces(self._networks.faces, frame)
        view = self._next_view(frame, known, before)
        probability = self._segment(frame, view)
        self._passes += 1

        regions = Regions(probability)
        heads, people = find_heads(faces, regions), People(self._networks, frame)
        was_in_sight = self.in_sight
        client = self._choose(heads, people, frame, before)
        if client is None:
            return Sighting(None, people.in_chair())

        if before and client.face and (not was_in_sight or before.distance(*client.centre) > 1.5):
            return Sighting(None, people.at(client))  # What was being followed is not this head.
        others = [head for head in heads if head is not client]
        probability = clients_hair(frame, probability, regions, client, others)
        trust = _trust(view, client, whole=view == frame.box)
        # A far view of a small head is good for finding it, and no more.
        usable = known or trust > 0.5 or view != frame.box
        hair = (
            self._gather(frame, self._fuse(probability, known, trust), client, known)
            if usable
            else None
        )
        near = client.size > SMALLEST_SITTER * min(frame.box.size)
        seated = near and (client.clear_face is not None or people.at(client))
        return Sighting(hair, seated or people.in_chair())

    def _choose(
        self, heads: list[Head], people: People, frame: Frame, before: Head | None
    ) -> Head | None:
        # The hair model can take a wall or a chair for the back of a head.
        real = [head for head in heads if head.face or people.at(head)]
        held = before if self._missed < PASSES_TO_FORGET else None
        if client := choose_client(real, frame.box, held):
            self._missed = 0
        else:
            self._missed += 1
            # The person model may miss a close-up of hair alone, so that stands if all else fails.
            client = Head(held.centre, held.size) if held else choose_client(heads, frame.box, None)
        self.client = client
        return client

    def _next_view(self, frame: Frame, known: Hair | None, client: Head | None) -> Box:
        facing = self.client and self.client.clear_face
        every = WHOLE_FRAME_WITH_A_FACE_EVERY if facing else WHOLE_FRAME_EVERY
        if client is None or self._passes % every == 0:
            return frame.box
        reach = client.size * (0.9 if known else 1.3)
        corners = [client.centre - reach, client.centre + reach]
        if known and (likely := Box.bounding(known.probability > LIKELY)).area:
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

    def _fuse(self, probability: Image, known: Hair | None, trust: float) -> Image:
        """Average where the picture has stayed the same, so as neither to flicker nor to trail."""
        self._evidence = min(self._evidence + trust, MEMORY) if known else trust
        if known is None:
            return probability
        steady, changed = trust / self._evidence, 0.8 * trust
        weight = steady + max(changed - steady, 0) * ramp(cv2.blur(known.change, (7, 7)), 3, 12)
        old = known.laid_over(known.probability, Box.of(probability), fill=0)
        fused: Image = old + known.laid_over(weight, Box.of(probability)) * (probability - old)
        return fused

    def _gather(
        self, frame: Frame, probability: Image, client: Head, known: Hair | None
    ) -> Hair | None:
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


def _trust(view: Box, client: Head, *, whole: bool) -> float:
    """The model errs more, the smaller the head is in its input."""
    # Without a clear face the size is a guess from the hair, and braids make it far too small.
    least, most = (0.08, 0.3 if whole else 1) if client.clear_face else (0.6, 1)
    return float(np.interp(client.size / math.sqrt(view.area), (0.12, 0.26), (least, most)))
