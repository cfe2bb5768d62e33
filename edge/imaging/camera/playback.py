"""A camera that plays ready-made frames at their own timing."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from edge.imaging.frame import Frame


class Held(NamedTuple):
    frame: Frame
    seconds: float


class Playback:
    def __init__(self, frames: Iterator[Held], fps: float) -> None:
        self._frames = frames
        self.fps = fps
        self._due = time.monotonic()

    def read(self) -> Frame:
        now = time.monotonic()
        time.sleep(max(self._due - now, 0))
        frame, seconds = next(self._frames)  # Only now, so that it is still in the cache when used.
        # A small delay is made up. After a long one, no burst of frames follows.
        self._due = max(self._due, now - 2 / self.fps) + seconds
        return frame

    def close(self) -> None:
        self._frames = iter(())
