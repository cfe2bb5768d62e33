"""A video, over and over, at its own timing."""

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
    next(video.pictures(strict=False))  # Say now if it has none.
    fps = video.fps / math.ceil(SHORTEST_HOLD * video.fps)
    return _frames(video), max(fps, 1 / LONGEST_HOLD)


def _frames(video: Video) -> Iterator[Held]:
    seconds = 0.0
    try:
        with video:
            while True:
                for picture, start, end in video.pictures(strict=False):
                    seconds += end - start
                    if seconds >= SHORTEST_HOLD:
                        frame, repeats = video.convert(picture), math.ceil(seconds / LONGEST_HOLD)
                        for _ in range(repeats):
                            yield Held(frame, seconds / repeats)
                        seconds = 0
    except UserError:
        raise CameraError("file_unreadable") from None
