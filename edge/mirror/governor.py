"""Keeps the frame rate on a slow or hot machine, by giving up other things first."""

from typing import NamedTuple


class Effort(NamedTuple):
    patience: float
    """How much longer to wait between passes of the models."""
    scale: float
    """The picture's share of the camera's resolution."""


EFFORTS = (Effort(1, 1), Effort(3, 1), Effort(3, 0.75), Effort(4, 0.5))
# Shares of the time between two frames. The gap between them is wider than a step of effort.
STRAINED, EASY = 0.8, 0.35
SECONDS_TO_YIELD, SECONDS_TO_RECOVER = 1.0, 3.0


class Governor:
    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._step = 0
        self._loads: list[float] = []

    @property
    def effort(self) -> Effort:
        return EFFORTS[self._step]

    def record(self, busy_seconds: float) -> None:
        # One long stall counts as two late frames and no more.
        self._loads.append(min(busy_seconds * self._fps, 2))
        seconds = len(self._loads) / self._fps
        if seconds < SECONDS_TO_YIELD:
            return
        recent = self._loads[-round(SECONDS_TO_YIELD * self._fps) :]
        if sum(recent) / len(recent) > STRAINED:
            self._move(+1)
        elif seconds >= SECONDS_TO_RECOVER:
            self._move(-1 if sum(self._loads) / len(self._loads) < EASY else 0)

    def _move(self, steps: int) -> None:
        self._step = min(max(self._step + steps, 0), len(EFFORTS) - 1)
        self._loads.clear()
