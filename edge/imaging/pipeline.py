"""From a camera's frame to the frame that the client sees."""

from collections.abc import Callable
from concurrent.futures import Executor

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image
from edge.imaging.paint.painter import paint
from edge.imaging.paint.reading import HairReader, Reading
from edge.imaging.sitter import Sitter
from edge.imaging.view import View
from edge.imaging.vision.finder import HairFinder
from edge.imaging.vision.follower import HairFollower
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.inference import Networks
from edge.imaging.vision.matte import Matte, refine

FRAMES_BETWEEN_GLANCES = 10


class Pipeline:
    """One for each client: all that it learns of their hair is kept here."""

    def __init__(
        self, networks: Networks, passes: Executor, lap: Callable[[str], None] = lambda _: None
    ) -> None:
        """`lap` is told as each stage ends."""
        self.finder = HairFinder(networks)
        self.follower = HairFollower(self.finder, passes)
        self.reader = HairReader()
        self.matte: Matte | None = None
        self._lap = lap
        self._frames = 0
        self._panel: Image | None = None

    @property
    def sitter(self) -> Sitter | None:
        own = self.reader.own_colour
        return Sitter("", hair_lightness=own and own[0]) if self.follower.occupied else None

    def resume(self, sitter: Sitter) -> None:
        """Before the first frame."""

    def show(self, frame: Frame, now: float, view: View, scale: float = 1) -> Frame:
        self._frames += 1
        hair = self.follower.follow(frame, now)
        self._lap("track")
        if len(view.dyes) > 1:
            return self._side_by_side(frame, hair, view, scale)
        if scale < 1:
            hair = hair and hair.seen_in(frame.box, scale)
            frame = frame.resized(frame.box.scaled(scale).size)
        (dye,) = view.dyes
        # With nothing to paint, a glance now and then is enough to estimate the starting level.
        if dye.changes_nothing and self._frames % FRAMES_BETWEEN_GLANCES:
            self.matte = None
            return frame
        reading = self._read(frame, hair)
        if reading and not dye.changes_nothing:
            frame = paint(reading, dye, from_column=round(view.split * frame.box.width))
        self._lap("recolour")
        return frame

    def _read(self, frame: Frame, hair: Hair | None) -> Reading | None:
        self.matte = hair and refine(frame, hair, self.matte)
        self._lap("refine")
        return self.matte and self.reader.read(frame, self.matte)

    def _side_by_side(self, frame: Frame, hair: Hair | None, view: View, scale: float) -> Frame:
        square = self._square_around(frame, hair)
        side = min(square.width, round(scale * min(frame.box.size) * (1.2 - 0.12 * len(view.dyes))))
        panel = frame.cropped(square).resized((side, side))
        reading = self._read(panel, hair and hair.seen_in(square, side / square.width))
        panels = [paint(reading, dye) if reading else panel for dye in view.dyes]
        self._lap("recolour")
        return Frame(*map(cv2.hconcat, zip(*(panel.planes for panel in panels), strict=True)))

    def _square_around(self, frame: Frame, hair: Hair | None) -> Box:
        """Glides after the head, like a camera operator."""
        longest = min(frame.box.size)
        if hair:
            aim = np.array([*hair.head.centre, min(3.4 * hair.head.size, longest)])
            self._panel = aim if self._panel is None else self._panel + 0.05 * (aim - self._panel)
        x, y, side = (*frame.box.centre, longest) if self._panel is None else self._panel
        return Box.around((x, y + 0.1 * side), side, side).pushed_inside(frame.box)
