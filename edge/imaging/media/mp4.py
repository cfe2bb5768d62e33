"""Writes H.264 and AAC in an MP4, which browsers and phones play."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path

import av
import cv2
from av.codec.context import Flags
from av.container import OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, ColorTrc

from edge.imaging.frame import Box
from edge.imaging.media.container import file_url
from edge.imaging.media.planes import planes_of
from edge.imaging.media.sound import SAMPLE_FORMAT, SAMPLE_RATE, Sound
from edge.imaging.media.video import Shot

_TICKS = 90_000  # A second.
_BT601_MATRIX = 6
# Without B-frames, an MP4's length is right at a variable rate too. The short look-ahead and the
# two threads keep 4K within a Pi's memory.
_H264 = {"preset": "veryfast", "crf": "18", "bf": "0", "rc-lookahead": "2", "threads": "2"}
_AAC_BITS_A_CHANNEL = 96_000


class Mp4Writer:
    def __init__(self, container: OutputContainer, fps: float, sound: Sound | None) -> None:
        self._container = container
        rate = Fraction(fps).limit_denominator(1001)
        self._video = container.add_stream("libx264", rate, _H264, time_base=Fraction(1, _TICKS))
        encoder = self._video.cctx
        encoder.pix_fmt, encoder.color_range = "yuv420p", ColorRange.MPEG
        encoder.flags |= Flags.frame_duration  # Or the last picture gets the average one.
        encoder.colorspace = _BT601_MATRIX
        encoder.color_primaries, encoder.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        self._audio, self._sound = None, iter(sound or ())
        if sound is not None and sound.layout is not None:
            self._audio = container.add_stream("aac", SAMPLE_RATE)
            self._audio.cctx.layout, self._audio.cctx.format = sound.layout, SAMPLE_FORMAT
            self._audio.cctx.bit_rate = _AAC_BITS_A_CHANNEL * self._audio.cctx.channels
        self._sound_written = 0.0

    def write(self, shot: Shot) -> None:
        picture = av.VideoFrame(*Box.of(shot.frame.y).size, "yuv420p")
        if not self._video.cctx.is_open:
            self._video.cctx.width, self._video.cctx.height = picture.width, picture.height
        # Limited range, as many players ignore the mark for full range.
        ranges = (219, 0), (224, 128), (224, 128)
        for plane, into, (span, zero) in zip(
            shot.frame.planes, planes_of(picture), ranges, strict=True
        ):
            gain = span / 255
            cv2.convertScaleAbs(plane, into, gain, zero * (1 - gain) if zero else 16)
        picture.pts, picture.time_base = round(shot.start * _TICKS), Fraction(1, _TICKS)
        picture.duration = round(shot.end * _TICKS) - picture.pts
        self._container.mux(self._video.encode(picture))
        self._write_sound(until=shot.end)

    def finish(self) -> None:
        self._container.mux(self._video.encode())
        self._write_sound(until=float("inf"))
        if self._audio is not None:
            self._container.mux(self._audio.encode())

    def _write_sound(self, until: float) -> None:
        while self._audio is not None and self._sound_written < until:
            if (piece := next(self._sound, None)) is None:
                return
            self._sound_written += piece.samples / SAMPLE_RATE
            self._container.mux(self._audio.encode(piece))


@contextmanager
def writing_mp4(path: Path, fps: float, sound: Sound | None = None) -> Iterator[Mp4Writer]:
    # With its index first, a browser can start to play before it has the whole file.
    container = av.open(file_url(path), "w", "mp4", container_options={"movflags": "faststart"})
    try:
        writer = Mp4Writer(container, fps, sound)
        yield writer
        writer.finish()
        container.close()
    finally:
        with suppress(av.FFmpegError):  # After a failure, that first error is the cause.
            container.close()
