"""Reads a video's pictures, each at its own time."""

import itertools
import math
import statistics
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import av
from av.stream import Discard, Disposition

from edge.errors import UserError
from edge.imaging.frame import Frame
from edge.imaging.media.container import open_container
from edge.imaging.media.interlace import deinterlaced
from edge.imaging.media.kinds import SMALLEST_SIDE
from edge.imaging.media.planes import FrameConverter
from edge.imaging.media.timeline import timed
from edge.imaging.media.truncation import is_cut_short

LARGEST_VIDEO = 4096, 2304
_UNBELIEVED_FPS = 1000  # What a browser's recording claims.
_DEFAULT_FPS = 25.0
_PACKETS_FOR_RATE = 30
_WIDEST_PIXEL = 4


class Shot(NamedTuple):
    frame: Frame
    start: float
    end: float


class Video:
    def __init__(self, path: Path, most_pixels: float = math.inf) -> None:
        """Frames are scaled down to `most_pixels`."""
        self.path = path
        self._open()
        self._read_before = False
        aspect = float(self._stream.sample_aspect_ratio or 1)
        aspect = aspect if 1 / _WIDEST_PIXEL <= aspect <= _WIDEST_PIXEL else 1
        self.convert = FrameConverter(aspect, min(most_pixels, math.prod(LARGEST_VIDEO)))
        self.pixels = self._stream.cctx.width * self._stream.cctx.height
        self.length = self._stream.frames or None
        """In pictures, if the file says."""
        self.fps = self._usual_rate()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[Shot]:
        """Refuses a file that is damaged or cut short."""
        if is_cut_short(self.path, self._container.format.name):
            raise UserError(f"Cannot read {self.path}: it is cut short.")
        return (Shot(self.convert(picture), *span) for picture, *span in self.pictures(strict=True))

    def pictures(self, *, strict: bool) -> Iterator[tuple[av.VideoFrame, float, float]]:
        """From the first, as decoded, with start and end. Unless strict, damage is passed over."""
        self._rewind()
        return deinterlaced(timed(self._decoded(strict), self._container, 1 / self.fps))

    def _open(self) -> None:
        self._container = open_container(self.path)
        moving = (s for s in self._container.streams.video if not _is_cover(s))
        stream = next(moving, None)
        if stream is None or stream.cctx is None or not stream.cctx.width:
            raise UserError(f"Cannot read {self.path}: it has no video that can be decoded.")
        self._check_size(stream.cctx.width, stream.cctx.height)
        self._stream = stream
        stream.cctx.thread_count = 1
        for other in self._container.streams:
            other.discard = Discard.default if other is stream else Discard.all

    def _rewind(self) -> None:
        if not self._read_before:
            self._read_before = True
            return
        # Opening costs several pictures' decoding, but only an MP4 is sure to seek to its first.
        if "mp4" in self._container.format.name:
            with suppress(av.FFmpegError):
                self._container.seek(self._stream.start_time or 0, stream=self._stream)
                return
        self._container.close()
        self._open()

    def _check_size(self, width: int, height: int) -> None:
        if min(width, height) < SMALLEST_SIDE:
            raise UserError(f"{self.path} is under {SMALLEST_SIDE} pixels wide or high.")
        if width * height > math.prod(LARGEST_VIDEO):
            limit = "{} × {}".format(*LARGEST_VIDEO)
            raise UserError(f"{self.path} is {width} × {height}; a video may be up to {limit}.")

    def _usual_rate(self) -> float:
        if 0 < (stated := float(self._stream.average_rate or 0)) < _UNBELIEVED_FPS:
            return stated
        self._read_before, stamps = True, set()
        with suppress(av.FFmpegError):  # Whoever reads the pictures will meet it again.
            for packet in itertools.islice(self._container.demux(self._stream), _PACKETS_FOR_RATE):
                if packet.pts is not None:
                    stamps.add(packet.pts * float(packet.time_base))
        gaps = [later - earlier for earlier, later in itertools.pairwise(sorted(stamps))]
        return 1 / statistics.median(gaps) if gaps else _DEFAULT_FPS

    def _decoded(self, strict: bool) -> Iterator[av.VideoFrame]:
        count = 0
        if strict and self._stream.cctx.name == "mjpeg":  # Its decoder flags no damage otherwise.
            self._stream.cctx.options = {"err_detect": "explode"}
        for picture in self._decoded_or_lost():
            if strict and (picture is None or picture.is_corrupt or picture.decode_error_flags):
                place = f"about {count / self.fps:.1f} s in"
                raise UserError(f"Cannot read {self.path}: it is damaged or cut short, {place}.")
            if picture is not None:
                self._check_size(picture.width, picture.height)
                count += 1
                yield picture
        if not count:
            raise UserError(f"Cannot read {self.path}: it has no video that can be decoded.")

    def _decoded_or_lost(self) -> Iterator[av.VideoFrame | None]:
        """None stands where something could not be read."""
        try:
            for packet in self._container.demux(self._stream):
                try:
                    yield from packet.decode()
                except av.FFmpegError as error:
                    if isinstance(error, MemoryError):
                        raise
                    yield None
        except MemoryError:
            raise
        except av.FFmpegError:
            if self._container.format.name != "mpjpeg":  # That one always ends in an error.
                yield None


def _is_cover(stream: av.VideoStream) -> bool:
    return bool(stream.disposition & Disposition.attached_pic)
