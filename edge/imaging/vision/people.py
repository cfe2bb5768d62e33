"""Where anybody is in a frame, by MediaPipe's person model."""

from functools import cached_property

import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop
from edge.imaging.vision.client import Head
from edge.imaging.vision.inference import PEOPLE_INPUT, Networks

SOMEBODY = 0.2  # The share of a place that a person must cover.
_LOWER_MIDDLE = Box(64, 64, 128, 192)  # Of the model's input.


class People:
    """The model runs only when asked, which is when there is no face to go by."""

    def __init__(self, networks: Networks, frame: Frame) -> None:
        self._networks, self._frame = networks, frame

    def at(self, head: Head) -> bool:
        return self._share_near(head, 0, 0, 1) > SOMEBODY

    def head_shaped_at(self, head: Head) -> bool:
        """Somebody fills the head's place and ends there, as the chest of one standing does not."""
        around = (self._share_near(head, x, y, 0.5) for x, y in ((0, -1.3), (-1.1, 0), (1.1, 0)))
        return self._share_near(head, 0, 0, 0.7) > 0.7 and max(around) < 0.35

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
        return (probability > 0.8).view(np.uint8)
