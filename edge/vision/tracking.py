"""Carries the hair from the frame that was segmented to the frames that follow it."""

import math
from dataclasses import dataclass, field, replace
from typing import final

import cv2
import numpy as np

from edge.frame import Box, Frame, Image, crop, pull, resize
from edge.vision.client import Head
from edge.vision.lie import Lie

THUMBNAIL_AREA = 64 * 64
SMALLEST_THUMBNAIL = 32  # Optical flow needs room for two levels of its 8-pixel patches.


@final
@dataclass(frozen=True, repr=False)
class Hair:
    """The client's hair in one frame. The maps cover `box`."""

    box: Box
    chance: Image
    lie: Lie
    head: Head
    strength: float
    """0 for a bald head, 1 for a head of hair."""
    change: Image = field(default_factory=lambda: np.zeros((1, 1), np.float32))
    """A coarse map of the grey levels that movement does not explain since the last pass."""

    def within(self, view: Box) -> "Hair | None":
        """As it is in a crop of the frame."""
        box = self.box.overlap(view)
        if not box.area:
            return None
        chance, *lie = (
            values[box.relative_to(self.box).slices] for values in (self.chance, *self.lie)
        )
        head = self.head.moved(-np.array(view[:2]))
        return replace(self, box=box.relative_to(view), chance=chance, lie=Lie(*lie), head=head)

    def scaled(self, factor: float, frame: Box) -> "Hair | None":
        box = self.box.scaled(factor).overlap(frame)
        if not box.area:
            return None
        head = Head(self.head.centre * factor, self.head.size * factor)
        chance, *lie = (resize(values, box.size) for values in (self.chance, *self.lie))
        return replace(self, box=box, chance=chance, lie=Lie(*lie), head=head)


class Track:
    """Matches every frame against the segmented one, so errors do not add up.

    A window follows the head, and optical flow accounts for what is left within the window.
    """

    def __init__(self, frame: Frame, hair: Hair) -> None:
        self._hair = hair
        self._window = window = hair.box.grown(round(0.1 * hair.head.size))
        self._step = math.sqrt(window.area / THUMBNAIL_AREA)
        width, height = (max(round(side / self._step), SMALLEST_THUMBNAIL) for side in window.size)
        self._size = width, height
        self._to_window = np.array([window.width / width, window.height / height], np.float32)
        self._key = self._thumbnail(frame, window)
        # Hair that the frame cuts off goes on beyond it, ready to move into view.
        self._maps = crop(cv2.merge([hair.chance, *hair.lie]), window.relative_to(hair.box))
        self._head = self._head_weights()
        self._spread = self._blur(self._head) + 1e-3
        self._flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._flow.setFinestScale(0)
        self.shift = np.zeros(2)
        self.velocity = np.zeros(2)
        self.mismatch = 0.0

    def carry(self, frame: Frame) -> Hair | None:
        guess = np.round(self.shift + self.velocity)
        window = self._window.moved(int(guess[0]), int(guess[1]))
        visible = window.overlap(frame.box)
        if min(visible.size) < 4:
            self.mismatch = math.inf
            return None

        now = self._thumbnail(frame, window)
        flow: Image = self._flow.calc(now, self._key, None)  # type: ignore[call-overload]
        # Only the head's flow counts: the room slides the other way as the window moves.
        weighted = flow * self._head
        mean = weighted.sum(axis=(0, 1)) / self._head.sum(axis=(0, 1))
        flow = (self._blur(weighted) + 1e-3 * mean) / self._spread
        change = cv2.absdiff(now, pull(self._key, flow)).astype(np.float32)
        self.mismatch = float(np.vdot(change, self._head[..., 0]) / self._head[..., 0].sum())

        shift = guess - mean * self._to_window
        self.velocity, self.shift = 0.7 * (shift - self.shift), shift
        maps = pull(self._maps, cv2.resize(flow * self._to_window, window.size))
        chance, *lie = cv2.split(maps[visible.relative_to(window).slices])
        return replace(
            self._hair,
            box=visible,
            chance=chance,
            lie=Lie(*lie),
            head=self._hair.head.moved(shift),
            change=cv2.blur(change, (7, 7)),
        )

    def _thumbnail(self, frame: Frame, window: Box) -> Image:
        return np.ascontiguousarray(resize(crop(frame.half_y, window), self._size))

    def _head_weights(self) -> Image:
        head = self._hair.head
        rows, columns = np.ogrid[: self._size[1], : self._size[0]]
        x = self._window.x + (columns + 0.5) * self._to_window[0]
        y = self._window.y + (rows + 0.5) * self._to_window[1]
        hair = resize(self._maps, self._size)[..., 0]
        weights = np.maximum(hair, head.distance(x, y) < 0.5) + 1e-4
        return cv2.merge([weights.astype(np.float32)] * 2)

    @staticmethod
    def _blur(values: Image) -> Image:
        return cv2.GaussianBlur(values, (11, 11), 0)
