"""Photos and videos from disk, as BGR pictures."""

import itertools
import warnings
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageOps, UnidentifiedImageError

from edge.errors import UserError
from edge.imaging.camera.protocol import CameraError
from edge.imaging.frame import Frame, Image

LARGEST_PHOTO = 120_000_000
SMALLEST_SIDE = 16
LARGEST_LIVE_FRAME = 1920 * 1080
PHOTO_FPS = 30.0
VIDEO_SUFFIXES = {
    ".avi",
    ".m4v",
    ".mjpeg",
    ".mjpg",
    ".mkv",
    ".mov",
    ".mp4",
    ".mpg",
    ".webm",
    ".y4m",
}


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def read_photo(path: Path) -> Image:
    """Upright, in 8-bit colour, with anything transparent on white."""
    too_large = f"{path} has more than {LARGEST_PHOTO // 10**6} megapixels."
    try:
        with warnings.catch_warnings(action="ignore"), Pillow.open(path) as opened:
            if opened.width * opened.height > LARGEST_PHOTO:
                raise UserError(too_large)
            if min(opened.size) < SMALLEST_SIDE:
                raise UserError(f"{path} is under {SMALLEST_SIDE} pixels wide or high.")
            ImageOps.exif_transpose(opened, in_place=True)
            photo: Pillow.Image = opened
            if photo.mode == "I;16":  # Pillow would clip these to white.
                photo = Pillow.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
            if photo.has_transparency_data:
                white = Pillow.new("RGBA", photo.size, "white")
                photo = Pillow.alpha_composite(white, photo.convert("RGBA"))
            return cv2.cvtColor(np.asarray(photo.convert("RGB")), cv2.COLOR_RGB2BGR)
    except Pillow.DecompressionBombError:
        raise UserError(too_large) from None
    except UnidentifiedImageError:
        raise UserError(f"{path} is not a JPEG, PNG, WebP, AVIF or TIFF photo.") from None
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "the picture is damaged or cut short"
        raise UserError(f"Cannot read {path}: {cause}.") from None


class Video:
    def __init__(self, path: Path) -> None:
        if not path.is_file():
            raise UserError(f"Cannot read {path}: No such file.")
        # An absolute path, so that FFmpeg never takes a name for a URL.
        threads = [cv2.CAP_PROP_N_THREADS, 1]
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG, threads)
        if not self._capture.grab():
            raise UserError(f"Cannot read {path}: it is damaged, or not a video.")
        self.fps = min(max(self._capture.get(cv2.CAP_PROP_FPS), 1), 120)
        self.length = int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT))

    def __iter__(self) -> Iterator[Image]:
        self._capture.set(cv2.CAP_PROP_POS_FRAMES, 0)
        while (result := self._capture.read())[0]:
            yield result[1]


def read_looping(path: Path) -> tuple[Iterator[Frame], float]:
    """A file's frames without end, and their rate."""
    if not is_video(path):
        still = Frame.from_bgr(read_photo(path)).at_most(LARGEST_LIVE_FRAME)
        return itertools.repeat(still), PHOTO_FPS
    video = Video(path)

    def frames() -> Iterator[Frame]:
        while True:
            bgr = None
            for bgr in video:
                yield Frame.from_bgr(bgr).at_most(LARGEST_LIVE_FRAME)
            if bgr is None:
                raise CameraError("file_unreadable")

    return frames(), video.fps
