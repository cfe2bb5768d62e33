"""Reads a video's sound, ready for the encoder."""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Self

import av

from edge.errors import UserError
from edge.imaging.media.container import open_container
from edge.imaging.media.timeline import timed

SAMPLE_RATE = 48_000
SAMPLE_FORMAT = "fltp"
_OUT_OF_STEP = 0.04  # In seconds. Less is the jitter of timestamps, which nobody sees on the lips.


class Sound:
    """The first track that can be decoded. An iPhone adds a spatial one that cannot."""

    def __init__(self, path: Path) -> None:
        self._path, self._container = path, open_container(path)
        tracks = self._container.streams.audio
        self._track = next((t for t in tracks if t.cctx is not None and t.cctx.channels), None)
        self.is_unreadable = bool(tracks) and self._track is None
        self.layout: str | None = None
        """None if there is no sound."""
        if self._track is not None:
            self.layout = "mono" if self._track.cctx.channels == 1 else "stereo"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._container.close()

    def __iter__(self) -> Iterator[av.AudioFrame]:
        """Without a break, from the start of the file."""
        samples = 0
        for piece in self._in_step():
            piece.pts, piece.time_base = samples, Fraction(1, SAMPLE_RATE)
            samples += piece.samples
            yield piece

    def _in_step(self) -> Iterator[av.AudioFrame]:
        """Silence fills a late start and each gap. Sound that has fallen behind is left out."""
        resampler, kind, seconds = av.AudioResampler(), None, 0.0
        for piece, start, _ in timed(self._decoded(), self._container, _OUT_OF_STEP / 2):
            if start < seconds - _OUT_OF_STEP:
                continue
            if start > seconds + _OUT_OF_STEP or not seconds:
                yield from self._silence(start - seconds)
                seconds = start
            # A resampler takes one kind of sound, and a joined recording may change.
            if kind != (kind := (piece.format.name, piece.layout.name, piece.sample_rate)):
                resampler = av.AudioResampler(SAMPLE_FORMAT, self.layout, SAMPLE_RATE, threads=1)
            seconds += piece.samples / piece.sample_rate
            yield from resampler.resample(piece)
        yield from resampler.resample(None)

    def _silence(self, seconds: float) -> Iterator[av.AudioFrame]:
        for left in range(round(seconds * SAMPLE_RATE), 0, -SAMPLE_RATE):
            piece = av.AudioFrame(SAMPLE_FORMAT, self.layout or "mono", min(left, SAMPLE_RATE))
            piece.sample_rate = SAMPLE_RATE
            for plane in piece.planes:
                plane.update(bytes(plane.buffer_size))
            yield piece

    def _decoded(self) -> Iterator[av.AudioFrame]:
        if self._track is None:
            return
        try:
            for packet in self._container.demux(self._track):
                try:
                    yield from packet.decode()
                except av.InvalidDataError:  # Recordings often begin or end in mid-packet.
                    continue
        except MemoryError:
            raise
        except av.FFmpegError:
            raise UserError(f"Cannot read {self._path}: its sound is damaged.") from None
