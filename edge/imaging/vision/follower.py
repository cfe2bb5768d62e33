"""Keeps the hair known for every frame, while the models run only now and then."""

from concurrent.futures import Executor, Future
from dataclasses import dataclass

import numpy as np

from edge.imaging.frame import Frame, Image
from edge.imaging.vision.finder import HairFinder, Sighting
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.tracking import Track

# Seconds between passes, by how badly the tracked picture fits (mean grey levels).
MISMATCH = (1.5, 4.0, 12.0)
INTERVAL = (1.0, 0.45, 0.17)
INTERVAL_UNSETTLED = 0.05
INTERVAL_SEARCHING = 0.33


@dataclass(frozen=True)
class _Pass:
    result: Future[tuple[Sighting, Track | None]]
    shift_at_start: Image


class HairFollower:
    """Passes run on the executor, so `follow` never waits for a model."""

    def __init__(self, finder: HairFinder, executor: Executor) -> None:
        self._finder = finder
        self._executor = executor
        self._track: Track | None = None
        self._pass: _Pass | None = None
        self._last_start = -np.inf
        self._believed = self.occupied = False
        self.patience = 1.0
        """Stretches the time between passes on a machine that is short of CPU."""

    def follow(self, frame: Frame, now: float) -> Hair | None:
        if self._pass and self._pass.result.done():
            self._adopt(self._pass)
        hair = self._track.carry(frame) if self._track else None
        if not self._pass and now - self._last_start >= self.patience * self._interval():
            self._last_start = now
            shift = self._track.shift if self._track else np.zeros(2)
            self._pass = _Pass(self._executor.submit(self._find, frame, hair), shift)
        return hair if self._believed else None

    def settle_on(self, frame: Frame, now: float) -> None:
        """For a recording, whose first frame should be as good as the rest."""
        hair = settle(self._finder, frame)
        self._believed = True
        self._track, self._last_start = hair and Track(frame, hair), now

    def wait(self) -> None:
        if self._pass:
            self._pass.result.result()

    def _find(self, frame: Frame, known: Hair | None) -> tuple[Sighting, Track | None]:
        sighting = self._finder.find(frame, known)
        return sighting, Track(frame, sighting.hair) if sighting.hair else None

    def _adopt(self, done: _Pass) -> None:
        sighting, track = done.result.result()
        if track and self._track:
            # The head went on moving while the model ran.
            track.shift = self._track.shift - done.shift_at_start
            track.velocity = self._track.velocity
        self._track, self._pass, self.occupied = track, None, sighting.occupied
        self._believed = self.occupied or self._finder.in_sight

    def _interval(self) -> float:
        if not self._finder.settled:
            return INTERVAL_UNSETTLED
        if self._track is None:
            return INTERVAL_SEARCHING
        interval = float(np.interp(self._track.mismatch, MISMATCH, INTERVAL))
        return interval if self._finder.sure else min(interval, INTERVAL_SEARCHING)


def settle(finder: HairFinder, frame: Frame) -> Hair | None:
    """The hair that a mirror would end up with, facing a sitter who kept perfectly still."""
    hair = None
    while not finder.settled:
        hair = finder.find(frame, hair).hair
    return hair or finder.find(frame, None).hair  # The last pass may have changed heads.
