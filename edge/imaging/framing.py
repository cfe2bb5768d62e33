"""Which part of the frame each viewer sees: it follows the client's head and hair."""

import math
from functools import lru_cache, reduce
from typing import NamedTuple

import numpy as np

from edge.imaging.area import Area, Areas
from edge.imaging.camera.settings import CameraSettings
from edge.imaging.frame import Box, Image
from edge.imaging.glide import Glide
from edge.imaging.presence.follower import Seated

HEAD_DOWN = 0.45  # Where the head belongs, as a share of a window's height.
DEAD_ZONE = 0.08  # A share of the shortest side of any window.
SECONDS_HELD = 3.0  # A client who is hidden for a moment has not left.
SECONDS_BETWEEN_OUTLINES = 0.25
SMALLEST_WINDOW = 8
SOLID_HAIR = 0.5
# In head sizes, from the head's centre.
CHEEK, CHIN, MOST_SHIFT = 0.6, 0.8, 0.4
# A panel's side in head sizes, how far it reaches down, and its share of each frame's movement.
PANEL_SIDE, PANEL_DROP, PANEL_EASING = 3.4, 0.1, 0.05

Point = tuple[float, float]


class Cut(NamedTuple):
    """One picture serves all viewers, so it holds the window of each."""

    picture: Box
    windows: dict[Area, Box]


class Framing:
    """Its places are shares of the frame, as another camera may have another size."""

    def __init__(self, settings: CameraSettings) -> None:
        self._chair = (settings.chair_left + settings.chair_right) / 2, HEAD_DOWN
        self._target: Point = self._chair
        self._glides = [Glide(share) for share in self._chair]
        self._shift: Point = 0, 0
        self._followed_at: float | None = None
        self._seated_at = self._outlined_at = -math.inf
        self._panel: Image | None = None

    def follow(self, frame: Box, seated: Seated | None, areas: Areas, now: float) -> None:
        seconds = 0 if self._followed_at is None else now - self._followed_at
        self._followed_at, room = now, _shortest_side(frame, areas)
        was_empty = now - self._seated_at > SECONDS_HELD
        if seated is not None:
            if now - self._outlined_at >= SECONDS_BETWEEN_OUTLINES:
                self._shift, self._outlined_at = _shift_for_hair(seated, room), now
            x, y = seated.head.centre.tolist()
            self._target = (x + self._shift[0]) / frame.width, (y + self._shift[1]) / frame.height
            self._seated_at = now
        elif was_empty:
            self._target = self._chair
        for glide, target, side in zip(self._glides, self._target, frame.size, strict=True):
            if was_empty and seated is not None:
                glide.aim_at(target)
            glide.step(target, DEAD_ZONE * room / side, seconds)

    def cut(self, frame: Box, areas: Areas) -> Cut:
        across, down = self._glides
        return _cut(frame, areas, (across.place, down.place))

    def cut_at_rest(self, frame: Box, areas: Areas) -> Cut:
        """As it will be when any movement has ended."""
        across, down = self._glides
        return _cut(frame, areas, (across.destination, down.destination))

    def next_panel(self, frame: Box, seated: Seated | None) -> Cut:
        """The square that each look is shown in when they are side by side."""
        longest = min(frame.size)
        if seated is not None:
            target = np.array([*seated.head.centre, min(PANEL_SIDE * seated.head.size, longest)])
            last = target if self._panel is None else self._panel
            self._panel = last + PANEL_EASING * (target - last)
        x, y, side = (*frame.centre, longest) if self._panel is None else self._panel
        return Cut(Box.around((x, y + PANEL_DROP * side), side, side).pushed_inside(frame), {})


def _shift_for_hair(seated: Seated, room: int) -> Point:
    """From the head's centre to the middle of head and hair, while the face stays in view."""
    hair, size = seated.hair, seated.head.size
    if hair is None or not hair.strength:
        return 0, 0
    solid = Box.bounding(hair.probability > SOLID_HAIR)
    if not solid.area:
        return 0, 0
    x, y = seated.head.centre.tolist()
    left, top, width, _ = solid.stretched(Box.of(hair.probability), hair.box)
    across = (min(left - x, -CHEEK * size) + max(left + width - x, CHEEK * size)) / 2
    down = (min(top - y, -CHIN * size) + CHIN * size) / 2
    most = min(MOST_SHIFT * size, max(room / 2 - CHEEK * size, 0))
    return min(max(across, -most), most), max(down, -most)


@lru_cache(maxsize=2)
def _shortest_side(frame: Box, areas: Areas) -> int:
    """Of any window. A sliver of one must not make the others restless."""
    sizes = (frame.size if area is None else _size_for(area, frame) for area in areas)
    return max(min(map(min, sizes)), min(frame.size) // 2)


@lru_cache(maxsize=2)
def _cut(frame: Box, areas: Areas, head: Point) -> Cut:
    windows = {area: _window(area, frame, head) for area in areas if area is not None}
    return Cut(frame if None in areas else reduce(Box.joined, windows.values()), windows)


def _window(area: Area, frame: Box, head: Point) -> Box:
    width, height = _size_for(area, frame)
    left = head[0] * frame.width - area.across * width
    top = head[1] * frame.height - HEAD_DOWN * height
    return Box(round(left), round(top), width, height).pushed_inside(frame)


def _size_for(area: Area, frame: Box) -> tuple[int, int]:
    """The largest of its shape."""
    scale = min(frame.width / area.width, frame.height / area.height)
    width, height = (
        max(round(scale * side), SMALLEST_WINDOW) for side in (area.width, area.height)
    )
    return width, height
