"""A head in one frame, kept as a thumbnail so that it can be matched in later ones."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, pull, resize
from edge.imaging.vision.client import Head

THUMBNAIL_AREA = 56 * 56
SMALLEST_THUMBNAIL = 32  # Optical flow needs room for two levels of its 8-pixel patches.
FLOW_ITERATIONS = 8  # The preset's 12 find nothing more on so small a picture.
FACE_RADIUS = 0.5  # In head sizes.
_SMOOTHING = 9, 9  # In thumbnail pixels. Hair bends, but does not tear.
NOISE, _DETAIL = 1.0, (5, 5)  # In grey levels, and thumbnail pixels.
_TRACE = 1e-3  # Of weight everywhere, so that the room takes the head's mean flow.


class Match(NamedTuple):
    flow: Image
    """From each place in the later box to the same in the key's, as a share of the box."""
    residue: Image
    """How far the head is from where the later box had it, in pixels of the frame."""
    change: Image
    """The grey levels that movement does not explain."""
    mismatch: float
    """Their mean over the head."""

    def carry(self, maps: Image) -> Image:
        """From the key's box to the later one."""
        grid = Box.of(maps).size
        return pull(maps, cv2.resize(cv2.transform(self.flow, np.diag(grid).astype(float)), grid))


class KeyPicture:
    def __init__(self, frame: Frame, box: Box, hair: Image, head: Head) -> None:
        """`hair` covers `box`."""
        step = math.sqrt(box.area / THUMBNAIL_AREA)
        width, height = (max(round(side / step), SMALLEST_THUMBNAIL) for side in box.size)
        self._size = width, height
        self._key = self._thumbnail(frame, box)

        rows, columns = np.ogrid[:height, :width]
        x, y = (
            box.x + (columns + 0.5) * box.width / width,
            box.y + (rows + 0.5) * box.height / height,
        )
        on_head = np.maximum(resize(hair, self._size), head.distance(x, y) < FACE_RADIUS)
        in_frame = (x >= 0) & (x < frame.box.width) & (y >= 0) & (y < frame.box.height)
        self._head = np.asarray(on_head * in_frame + _TRACE / 10, np.float32)
        self._head_area = float(self._head.sum())
        detail = cv2.absdiff(self._key, cv2.blur(self._key, _DETAIL)).astype(np.float32)
        self.contrast = float(np.vdot(detail, self._head)) / self._head_area + NOISE
        """In grey levels. The same movement gives a mismatch in proportion to it."""
        self._weights = cv2.merge([self._head] * 2)
        self._spread = cv2.GaussianBlur(self._weights, _SMOOTHING, 0) + _TRACE

        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._flow.setGradientDescentIterations(FLOW_ITERATIONS)

    def match(self, frame: Frame, box: Box) -> Match:
        """`box` is the key's, moved to where the head is expected."""
        now = self._thumbnail(frame, box)
        flow: Image = self._flow.calc(now, self._key, None)  # type: ignore[call-overload]
        # Only the head's flow counts: the room slides the other way as the box moves.
        weighted = flow * self._weights
        mean = np.array(cv2.sumElems(weighted)[:2]) / self._head_area
        smooth = cv2.add(cv2.GaussianBlur(weighted, _SMOOTHING, 0), (*(_TRACE * mean), 0, 0))
        flow = smooth / self._spread
        change = cv2.absdiff(now, pull(self._key, flow)).astype(np.float32)
        mismatch = float(np.vdot(change, self._head)) / self._head_area
        shares = cv2.transform(flow, np.diag(np.divide(1, self._size)))
        return Match(shares, -mean * box.size / self._size, change, mismatch)

    def _thumbnail(self, frame: Frame, box: Box) -> Image:
        return np.ascontiguousarray(resize(crop(frame.half_y, box), self._size))
