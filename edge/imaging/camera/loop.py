"""A video, over and over, at its own timing."""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

from edge.errors import UserError
from edge.imaging.camera.playback import Held
from edge.imaging.camera.protocol import CameraError
from edge.imaging.media.video import Video

SHORTEST_HOLD = 1 / 75  # Pictures that come sooner are left out, so 120 and 240 a second give 60.
LONGEST_HOLD = 0.5  # A picture that lasts longer is repeated, or the camera would count as stalled.


def loop_video(path: Path, most_pixels: int) -> tuple[Iterator[Held], float]:
    video = Video(path, most_pixels)
    fps = video.fps / math.ceil(SHORTEST_HOLD * video.fps)
    frames = _frames(video)
    # Begun now, so that an unreadable file is named at once, and a dropped loop frees its decoder.
    return itertools.chain([next(frames)], _as_a_camera(frames)), max(fps, 1 / LONGEST_HOLD)


def _frames(video: Video) -> Iterator[Held]:
    seconds = 0.0
    with video:
        while True:
            for picture, start, end in video.pictures(strict=False):
                seconds += end - start
                if seconds >= SHORTEST_HOLD:
                    repeats = math.ceil(seconds / LONGEST_HOLD)
                    yield from [Held(video.convert(picture), seconds / repeats)] * repeats
                    seconds = 0


def _as_a_camera(frames: Iterator[Held]) -> Iterator[Held]:
    try:
        yield from frames
    except UserError:
        raise CameraError("file_unreadable") from None
