"""The frames that both pipelines are timed on."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice, repeat
from pathlib import Path

import av
from av.video.reformatter import ColorRange, Colorspace

from edge.imaging.camera import demo
from edge.imaging.camera.loop import SHORTEST_HOLD
from edge.imaging.frame import Box, Image, crop, resize
from edge.imaging.media.kinds import is_video
from edge.imaging.media.photo import read_photo
from edge.imaging.media.video import Video


@dataclass(frozen=True)
class Scene:
    name: str
    seconds: float
    height: int
    file: Path | None = None
    liveliness: float = 1

    def load(self) -> tuple[list[av.VideoFrame], float]:
        """16:9 pictures as an HD video's decoder gives them, and their rate.

        That is limited-range BT.709, which each side has to convert at its own cost.
        """
        size = self.height * 16 // 9, self.height
        pictures, fps = self._pictures(size)
        return [_as_decoded(bgr) for bgr in islice(pictures, round(self.seconds * fps))], fps

    def _pictures(self, size: tuple[int, int]) -> tuple[Iterator[Image], float]:
        if self.file:
            return _from_file(self.file, size)
        portrait = read_photo(demo.PORTRAIT)
        places = (demo.placement(number / demo.FPS, self.liveliness, size) for number in count())
        return (demo.place(portrait, place, size) for place in places), demo.FPS


def _from_file(path: Path, size: tuple[int, int]) -> tuple[Iterator[Image], float]:
    if not is_video(path):
        return repeat(fitted(read_photo(path), size)), demo.FPS
    video = Video(path)
    every = math.ceil(SHORTEST_HOLD * video.fps)  # As the mirror plays it.
    shots = islice(video, 0, None, every)
    return (fitted(shot.frame.to_bgr(), size) for shot in shots), video.fps / every


def _as_decoded(bgr: Image) -> av.VideoFrame:
    return av.VideoFrame.from_ndarray(bgr, "bgr24").reformat(
        format="yuv420p",
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        threads=1,
    )


def fitted(picture: Image, size: tuple[int, int]) -> Image:
    """Whole and centred, on grey."""
    scale = min(size[0] / picture.shape[1], size[1] / picture.shape[0])
    scaled = resize(picture, Box.of(picture).scaled(scale).size)
    return crop(scaled, Box.around(Box.of(scaled).centre, *size), fill=128)
