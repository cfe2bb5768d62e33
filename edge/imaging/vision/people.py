"""Where anybody is in a frame, by MediaPipe's person model."""

from functools import cached_property

import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop
from edge.imaging.vision.client import Head
from edge.imaging.vision.inference import PEOPLE_INPUT, Networks

_CHAIR = Box(64, 64, 128, 192)  # The lower middle of the model's input.


class People:
    """The model runs only when asked, which is when there is no face to go by."""

    def __init__(self, networks: Networks, frame: Frame) -> None:
        self._networks, self._frame = networks, frame

    def at(self, head: Head) -> bool:
        around = Box.around(tuple(head.centre), head.size, head.size)
        return self._within(around.stretched(self._frame.box, Box(0, 0, *PEOPLE_INPUT)))

    def in_chair(self) -> bool:
        return self._within(_CHAIR)

    def _within(self, place: Box) -> bool:
        return place.area > 0 and bool(np.mean(crop(self._map, place, fill=0)) > 0.2)

    @cached_property
    def _map(self) -> Image:
        probability = self._networks.people(self._frame.to_rgb(PEOPLE_INPUT))[0][..., 0]
        return (probability > 0.8).view(np.uint8)
