"""Calm movement along one line, as a camera operator would make it."""

import math

SECONDS_STEADIED = 0.4  # Swaying and the models' disagreements average out over this.
STIFFNESS = 4.0  # Of a spring that never overshoots, for each second.
# Shares of the dead zone, and of it in a second. A slower creep would show as single steps.
ARRIVED, SLOW = 0.3, 0.6


class Glide:
    """Stands still until its target has left a dead zone, then eases after it and stops."""

    def __init__(self, place: float) -> None:
        self.place = self._steadied = place
        self._speed: float | None = None

    @property
    def destination(self) -> float:
        return self.place if self._speed is None else self._steadied

    def aim_at(self, target: float) -> None:
        """For a new target: it is met in full, so that the dead zone lies evenly around it."""
        self._steadied, self._speed = target, self._speed or 0.0

    def step(self, target: float, dead_zone: float, seconds: float) -> None:
        self._steadied += (target - self._steadied) * (1 - math.exp(-seconds / SECONDS_STEADIED))
        gap = self.place - self._steadied
        if self._speed is None and abs(gap) <= dead_zone:
            return
        # The spring's exact path, so that the frame rate makes no difference.
        drive, decay = (self._speed or 0) + STIFFNESS * gap, math.exp(-STIFFNESS * seconds)
        gap = (gap + drive * seconds) * decay
        speed = drive * decay - STIFFNESS * gap
        arrived = abs(gap) < ARRIVED * dead_zone and abs(speed) < SLOW * dead_zone
        self.place, self._speed = self._steadied + gap, None if arrived else speed
