"""Follows the main person's hair through a recording, wherever they are in it."""

import math
from concurrent.futures import Executor
from functools import partial

from edge.imaging.frame import Frame
from edge.imaging.vision.finder import Detection, HairFinder, settle
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.passes import INTERVAL_SEARCHING, INTERVAL_UNSETTLED, TrackedPasses


class HairFollower:
    def __init__(self, finder: HairFinder, executor: Executor) -> None:
        self._finder = finder
        self._passes = TrackedPasses[Detection](executor)

    def follow(self, frame: Frame, now: float) -> Hair | None:
        hair = self._passes.carry(frame)
        if self._passes.is_due(now, self._longest_interval()):
            self._passes.start(frame, now, partial(self._finder.find, frame, hair))
        latest = self._passes.latest
        return hair if latest is not None and latest.person else None

    def settle_on(self, frame: Frame, now: float) -> None:
        """So that the first frame is as good as the rest."""
        self._passes.start_from(frame, now, Detection(settle(self._finder, frame), person=True))

    def wait(self) -> None:
        self._passes.wait()

    def _longest_interval(self) -> float:
        if not self._finder.settled:
            return INTERVAL_UNSETTLED
        return math.inf if self._finder.confident else INTERVAL_SEARCHING
