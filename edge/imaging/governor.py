"""Keeps the frame rate on a slow or hot machine, by giving up other things first."""

from typing import NamedTuple


class Quality(NamedTuple):
    pass_spacing: float
    """How much longer to wait between passes of the models."""
    scale: float
    """The picture's share of the camera's resolution."""


QUALITIES = (Quality(1, 1), Quality(3, 1), Quality(3, 0.75), Quality(4, 0.5))
# Shares of the time between two frames. From EASY to BUSY is about one step of quality.
OVERLOADED, BUSY, EASY, LATE = 0.8, 0.45, 0.27, 1.05
SECONDS_TO_STEP_DOWN, SECONDS_TO_STEP_UP = 1.0, 3.0


class Governor:
    def __init__(self, fps: float) -> None:
        self._fps = fps
        self._step = 0
        self._began: float | None = None
        self._frames: list[tuple[float, float]] = []

    @property
    def quality(self) -> Quality:
        return QUALITIES[self._step]

    def record(self, began: float, ended: float) -> None:
        """When the work on a frame began and ended."""
        gap, self._began = began - (self._began or began), began
        # One long stall counts as two late frames and no more.
        self._frames.append((min((ended - began) * self._fps, 2), min(gap * self._fps, 2)))
        if len(self._frames) < SECONDS_TO_STEP_DOWN * self._fps:
            return
        load, lateness = _means(self._frames[-round(SECONDS_TO_STEP_DOWN * self._fps) :])
        # A camera slows down in dim light too, so lateness counts only while we are busy.
        if load > OVERLOADED or (load > BUSY and lateness > LATE):
            self._move(+1)
        elif len(self._frames) >= SECONDS_TO_STEP_UP * self._fps:
            self._move(-1 if _means(self._frames)[0] < EASY else 0)

    def _move(self, steps: int) -> None:
        self._step = min(max(self._step + steps, 0), len(QUALITIES) - 1)
        self._frames.clear()


def _means(pairs: list[tuple[float, float]]) -> list[float]:
    return [sum(column) / len(pairs) for column in zip(*pairs, strict=True)]
