"""A camera that plays ready-made frames at their own rate."""

import time
from collections.abc import Iterator

from edge.imaging.frame import Frame


class Playback:
    def __init__(self, frames: Iterator[Frame], fps: float) -> None:
        self._frames = frames
        self.fps = fps
        self._period = 1 / fps
        self._due = time.monotonic()

    def read(self) -> Frame:
        frame = next(self._frames)
        now = time.monotonic()
        time.sleep(max(self._due - now, 0))
        # A small delay is made up. After a long one, no burst of frames follows.
        self._due = max(self._due, now - 2 * self._period) + self._period
        return frame

    def close(self) -> None:
        self._frames = iter(())
