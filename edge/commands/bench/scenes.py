"""The frames that both pipelines are timed on."""

import itertools
from dataclasses import dataclass
from pathlib import Path

from edge.imaging.camera import demo
from edge.imaging.camera.files import Video, is_video, read_photo
from edge.imaging.frame import Box, Image, crop, resize


@dataclass(frozen=True)
class Scene:
    name: str
    seconds: float
    height: int
    file: Path | None = None
    liveliness: float = 1

    def load(self) -> tuple[list[Image], float]:
        """BGR frames in 16:9, decoded beforehand, and their rate."""
        size = self.height * 16 // 9, self.height
        if self.file and is_video(self.file):
            video = Video(self.file)
            frames = itertools.islice(video, round(self.seconds * video.fps))
            return [fitted(frame, size) for frame in frames], video.fps
        moments = [number / demo.FPS for number in range(round(self.seconds * demo.FPS))]
        if self.file:
            return [fitted(read_photo(self.file), size)] * len(moments), demo.FPS
        portrait = read_photo(demo.PORTRAIT)
        places = (demo.placement(moment, self.liveliness, size) for moment in moments)
        return [demo.place(portrait, place, size) for place in places], demo.FPS


def fitted(picture: Image, size: tuple[int, int]) -> Image:
    """Whole and centred, on grey."""
    scale = min(size[0] / picture.shape[1], size[1] / picture.shape[0])
    scaled = resize(picture, Box.of(picture).scaled(scale).size)
    return crop(scaled, Box.around(Box.of(scaled).centre, *size), fill=128)
