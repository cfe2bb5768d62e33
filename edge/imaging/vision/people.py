"""Where anybody is in a frame, by MediaPipe's person model."""

from functools import cached_property

import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop
from edge.imaging.vision.client import Head
from edge.imaging.vision.inference import PEOPLE_INPUT, Networks

SOMEBODY = 0.2  # The share of a place that a person must cover.
SURELY_PERSON = 0.8
# Squares as across, down and side in head sizes, and the share of each that a lone head covers.
HEAD, FILLED = (0, 0, 0.7), 0.7
AROUND_HEAD, CLEAR = ((0, -1.3, 0.5), (-1.1, 0, 0.5), (1.1, 0, 0.5)), 0.35
_LOWER_MIDDLE = Box(64, 64, 128, 192)  # Of the model's input.


class People:
    """The model runs only when asked, which is when there is no face to go by."""

    def __init__(self, networks: Networks, frame: Frame) -> None:
        self._networks, self._frame = networks, frame

    def at(self, head: Head) -> bool:
        return self._share_near(head, 0, 0, 1) > SOMEBODY

    def head_shaped_at(self, head: Head) -> bool:
        """Somebody fills the head's place and ends there, as the chest of one standing does not."""
        around = (self._share_near(head, *square) for square in AROUND_HEAD)
        return self._share_near(head, *HEAD) > FILLED and max(around) < CLEAR

    def in_lower_middle(self) -> bool:
        return self._share(_LOWER_MIDDLE) > SOMEBODY

    def _share_near(self, head: Head, across: float, down: float, side: float) -> float:
        """In head sizes."""
        centre = head.centre + np.multiply((across, down), head.size)
        square = Box.around(tuple(centre), side * head.size, side * head.size)
        return self._share(square.stretched(self._frame.box, Box(0, 0, *PEOPLE_INPUT)))

    def _share(self, place: Box) -> float:
        return float(np.mean(crop(self._map, place, fill=0))) if place.area else 0.0

    @cached_property
    def _map(self) -> Image:
        probability = self._networks.people(self._frame.to_rgb(PEOPLE_INPUT))[0][..., 0]
        return (probability > SURELY_PERSON).view(np.uint8)
