"""Carries the hair from the frame that was segmented to the frames that follow it."""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, pull, resize
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.layout import HairLayout

THUMBNAIL_AREA = 56 * 56
SMALL_ERROR = 0.008  # In head sizes: how far from where it was expected a head may be.
SMALLEST_THUMBNAIL = 32  # Optical flow needs room for two levels of its 8-pixel patches.


class Track:
    """Matches every frame against the segmented one, so errors do not add up.

    The hair's box follows the head, and optical flow accounts for what is left within the box.
    """

    def __init__(self, frame: Frame, hair: Hair) -> None:
        self._hair = hair
        step = math.sqrt(hair.box.area / THUMBNAIL_AREA)
        width, height = (max(round(side / step), SMALLEST_THUMBNAIL) for side in hair.box.size)
        self._size = width, height
        self._maps = cv2.merge([hair.probability, *hair.layout])
        self._key = self._thumbnail(frame, hair.box)
        self._head = self._head_weights(frame)
        self._weights = cv2.merge([self._head] * 2)
        self._spread = _smooth(self._weights) + 1e-3
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self._flow.setGradientDescentIterations(8)
        self._extrapolate_from: Hair | None = None
        self._frames_unmeasured = 1
        self._ages = itertools.count()
        self.shift = np.zeros(2)
        self.velocity = np.zeros(2)
        self.step = np.zeros(2)
        """How far the head has moved since the frame before."""
        self.mismatch = 0.0

    def carry(self, frame: Frame) -> Hair | None:
        hair, expected = self._hair, self.shift + self.velocity
        guess = np.round(expected)
        box = hair.box.moved(int(guess[0]), int(guess[1]))
        if not box.overlap(frame.box).area:
            self.mismatch = math.inf
            return None
        if self._extrapolate_from is not None:
            # The head was where it was expected, so the next frame need not be measured.
            last, self._extrapolate_from, self.shift = self._extrapolate_from, None, expected
            self._frames_unmeasured, self.step = 2, self.velocity
            box = last.box.moved(*(round(pixels) for pixels in self.velocity))
            return replace(last, box=box, head=hair.head.moved(expected), age=next(self._ages))

        now = self._thumbnail(frame, box)
        flow: Image = self._flow.calc(now, self._key, None)  # type: ignore[call-overload]
        # Only the head's flow counts: the room slides the other way as the box moves.
        weighted, head = flow * self._weights, cv2.sumElems(self._head)[0]
        mean = np.array(cv2.sumElems(weighted)[:2], np.float32) / head
        flow = (_smooth(weighted) + 1e-3 * mean) / self._spread
        change = cv2.absdiff(now, pull(self._key, flow)).astype(np.float32)
        self.mismatch = float(np.vdot(change, self._head)) / head

        shift = guess - mean * box.size / self._size
        error = shift - expected
        self.velocity = 0.9 * self.velocity + 0.7 * error / self._frames_unmeasured
        self.shift, self.step, self._frames_unmeasured = shift, shift - self.shift, 1
        flow = cv2.resize(flow * np.divide(hair.grid, self._size, dtype=np.float32), hair.grid)
        probability, *layout = cv2.split(pull(self._maps, flow))
        moved, age = hair.head.moved(shift), next(self._ages)
        carried = replace(
            hair,
            box=box,
            probability=probability,
            layout=HairLayout(*layout),
            head=moved,
            age=age,
            change=change,
        )
        if math.hypot(*error) < SMALL_ERROR * hair.head.size:
            self._extrapolate_from = carried
        return carried

    def _thumbnail(self, frame: Frame, box: Box) -> Image:
        return np.ascontiguousarray(resize(crop(frame.half_y, box), self._size))

    def _head_weights(self, frame: Frame) -> Image:
        box, head = self._hair.box, self._hair.head
        rows, columns = np.ogrid[: self._size[1], : self._size[0]]
        x = box.x + (columns + 0.5) * box.width / self._size[0]
        y = box.y + (rows + 0.5) * box.height / self._size[1]
        weights = np.maximum(resize(self._hair.probability, self._size), head.distance(x, y) < 0.5)
        in_frame = (x >= 0) & (x < frame.box.width) & (y >= 0) & (y < frame.box.height)
        return np.asarray(weights * in_frame + 1e-4, np.float32)


def _smooth(values: Image) -> Image:
    return cv2.GaussianBlur(values, (9, 9), 0)
