"""What the parts model has last said of one head, carried along as the head moves."""

from dataclasses import dataclass

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, ramp
from edge.imaging.vision.client import Head
from edge.imaging.vision.hair import regrid
from edge.imaging.vision.inference import PartsEngine
from edge.imaging.vision.key_picture import KeyPicture
from edge.imaging.vision.parts_model import PARTS_INPUT, PARTS_OUTPUT, Part

PARTS_SHARE = 0.6  # Of the fused answer. Against labelled photos, 0.5 to 0.7 score alike.
# Deep in braids or locs it is sure where the hair model sees nothing, and all must take the dye.
SURE, SURE_SHARE = (0.85, 0.98), 0.88
# Where it sees no hair but skin, a beard or cloth, the hair model is overruled.
NO_HAIR, SOMETHING_ELSE = (0.25, 0.05), (0.3, 0.7)
FRINGE = 0.07  # In head sizes. So near the hair, skin may have strands on it too fine for it.
SOMEBODY_ELSE = 0.35, 0.65
LOOKS_AVERAGED = 3  # Each from another view. A fourth adds next to nothing.
NEW_POSE = 9.0  # The mean mismatch, in grey levels, past which the last look is of no use.
CHANGED = 12, 30  # Grey levels at one place, between which trust in the last look runs out.
_CHANGE_BLUR = 5, 5  # In thumbnail pixels, as a single one changes by noise alone.


@dataclass(frozen=True, repr=False)
class Parts:
    box: Box
    maps: Image
    """Two channels: this head's hair, and where the hair model is overruled."""
    trust: Image
    """0 where the picture has changed since the model looked."""

    def fused_with(self, hair_model: Image, view: Box) -> Image:
        """`hair_model` covers `view`. Its edges are finer, but it takes much else for hair."""
        hair, overruled = cv2.split(self.maps)
        share = (PARTS_SHARE + (SURE_SHARE - PARTS_SHARE) * ramp(hair, *SURE)) * self.trust
        # As a loss and an offset, which are 0 past the box, where the model has not looked.
        terms = cv2.merge([1 - (1 - share) * (1 - overruled), share * hair])
        loss, offset = cv2.split(regrid(terms, self.box, view, Box.of(hair_model).size, fill=0))
        return cv2.accumulateProduct(hair_model, 1 - loss, offset)


class PartsMemory:
    def __init__(self, engine: PartsEngine) -> None:
        self._engine = engine
        self._seen: tuple[Parts, KeyPicture] | None = None
        self._shift = np.zeros(2)
        self._looks = self._averaged = 0

    @property
    def well_averaged(self) -> bool:
        return self._looks >= LOOKS_AVERAGED

    def recall(self, frame: Frame, moved: Image) -> Parts | None:
        """The last look, if it still fits. The head has `moved` so far since the last call."""
        if self._seen is None:
            return None
        parts, key = self._seen
        guess = np.round(self._shift + moved)
        box = parts.box.moved(int(guess[0]), int(guess[1]))
        match = key.match(frame, box)
        self._shift = guess + match.residue
        if match.mismatch > NEW_POSE:
            return None
        change = cv2.resize(cv2.blur(match.change, _CHANGE_BLUR), PARTS_OUTPUT)
        return Parts(box, match.carry(parts.maps), 1 - ramp(change, *CHANGED))

    def look(self, frame: Frame, view: Box, head: Head, recalled: Parts | None) -> Parts:
        """Every other look is in a mirror, and each is averaged with what still fits."""
        rgb, order = frame.cropped(view).to_rgb(PARTS_INPUT), -1 if self._looks % 2 else 1
        answer = self._engine(np.ascontiguousarray(rgb[:, ::order]))[:, ::order]
        maps = _continued(_for_head(answer, view, head), view, frame.box)
        self._looks += 1
        self._averaged = 1 if recalled is None else min(self._averaged + 1, LOOKS_AVERAGED)
        if recalled is not None:
            old = regrid(recalled.maps, recalled.box, view, PARTS_OUTPUT)
            kept = regrid(recalled.trust, recalled.box, view, PARTS_OUTPUT, fill=0)
            maps += (old - maps) * (kept * (1 - 1 / self._averaged))[..., None]
        parts = Parts(view, maps, np.ones(PARTS_OUTPUT, np.float32))
        self._seen = parts, KeyPicture(frame, view, cv2.extractChannel(maps, 0), head)
        self._shift = np.zeros(2)
        return parts


def _for_head(answer: Image, view: Box, head: Head) -> Image:
    part = dict(zip(Part, cv2.split(answer), strict=True))
    reach = np.ones((2 * round(FRINGE * head.size * len(answer) / view.width) + 1,) * 2, np.uint8)
    bare_skin = part[Part.SKIN] * ramp(cv2.dilate(part[Part.HAIR], reach), 0.5, NO_HAIR[1])
    other = bare_skin + part[Part.BEARD] + part[Part.COVERING]
    overruled = ramp(other, *SOMETHING_ELSE) * ramp(part[Part.HAIR], *NO_HAIR)
    theirs = ramp(part[Part.SOMEBODY_ELSE], *SOMEBODY_ELSE)
    middle = Box.around(tuple(head.centre), head.size, head.size)
    if regrid(theirs, view, middle, (1, 1)).item() > 0:
        theirs[:] = 0  # By the frame's edge, this head is not the one in the view's middle.
    return cv2.merge([part[Part.HAIR] * (1 - theirs), cv2.max(overruled, theirs)])


def _continued(maps: Image, view: Box, frame: Box) -> Image:
    """Hair that the frame cuts off goes on beyond it, ready to move into view."""
    grid = Box.of(maps)
    in_frame = frame.relative_to(view).stretched(view.relative_to(view), grid)
    clear = in_frame.grown(-1).overlap(grid)  # The last cells are half grey.
    return crop(maps[clear.slices], grid.relative_to(clear)) if clear.area else maps
