"""A photo or a video, as frames without end."""

import itertools
from collections.abc import Iterator
from pathlib import Path

from edge.imaging.camera.playback import Held
from edge.imaging.frame import Frame
from edge.imaging.media.kinds import is_video
from edge.imaging.media.photo import read_photo

LARGEST_LIVE_FRAME = 1920 * 1080
PHOTO_FPS = 30.0


def read_looping(path: Path) -> tuple[Iterator[Held], float]:
    """Each frame with the seconds that it is held for, and their usual rate."""
    if is_video(path):
        from edge.imaging.camera.loop import loop_video  # Only now, as FFmpeg takes memory.

        return loop_video(path, LARGEST_LIVE_FRAME)
    still = Frame.from_bgr(read_photo(path, LARGEST_LIVE_FRAME)).at_most(LARGEST_LIVE_FRAME)
    return itertools.repeat(Held(still, 1 / PHOTO_FPS)), PHOTO_FPS
