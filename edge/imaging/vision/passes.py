"""Keeps the hair known for every frame, while the models run only now and then."""

import math
from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Generic, Protocol, TypeVar

import numpy as np

from edge.imaging.frame import Frame, Image
from edge.imaging.vision.hair import Hair
from edge.imaging.vision.tracking import Track

# Seconds between passes, by how badly the tracked picture fits (mean grey levels).
MISMATCH = (2.8, 5.0, 10.0)
INTERVAL = (1.0, 0.45, 0.17)
INTERVAL_UNSETTLED = 0.05
INTERVAL_SEARCHING = 0.33


class HasHair(Protocol):
    @property
    def hair(self) -> Hair | None: ...


Result = TypeVar("Result", bound=HasHair)


class TrackedPasses(Generic[Result]):
    """Passes run on the executor, one at a time, so no frame waits for a model."""

    def __init__(self, executor: Executor) -> None:
        self._executor = executor
        self._running: Future[tuple[Result, Track | None]] | None = None
        self._shift_at_start: Image = np.zeros(2)
        self._last_start = -math.inf
        self.track: Track | None = None
        self.latest: Result | None = None

    def carry(self, frame: Frame) -> Hair | None:
        """The latest pass's hair, where it is in this frame."""
        if self._running is not None and self._running.done():
            (self.latest, track), self._running = self._running.result(), None
            if track is not None and self.track is not None:
                # The head went on moving while the model ran.
                track.shift = self.track.shift - self._shift_at_start
                track.velocity = self.track.velocity
            self.track = track
        return None if self.track is None else self.track.carry(frame)

    def is_due(self, now: float, longest: float, spacing: float = 1) -> bool:
        """`spacing` stretches the time between passes on a machine that is short of CPU."""
        if self._running is not None:
            return False
        interval = INTERVAL_SEARCHING
        if self.track is not None:
            interval = float(np.interp(self.track.mismatch, MISMATCH, INTERVAL))
        return now - self._last_start >= spacing * min(interval, longest)

    def start(self, frame: Frame, now: float, find: Callable[[], Result]) -> None:
        self._last_start = now
        self._shift_at_start = np.zeros(2) if self.track is None else self.track.shift
        self._running = self._executor.submit(_with_track, frame, find)

    def start_from(self, frame: Frame, now: float, result: Result) -> None:
        """Takes a result that was found without the executor."""
        self._last_start = now
        self.latest, self.track = _with_track(frame, lambda: result)

    def wait(self) -> None:
        if self._running is not None:
            self._running.result()


def _with_track(frame: Frame, find: Callable[[], Result]) -> tuple[Result, Track | None]:
    result = find()
    return result, None if result.hair is None else Track(frame, result.hair)
