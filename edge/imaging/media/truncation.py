"""Tells whether a video file stops before its own structure says that it should.

FFmpeg reads such a file as far as it goes, and reports an ordinary end.
"""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

_MP4_ESSENTIALS = b"moov", b"moof", b"mdat"
_MATROSKA_SEGMENT = 0x18538067
_TS_PACKET_SIZES, _TS_SYNC = {188: 0, 192: 4, 204: 0}, b"G"  # Each with the place of its sync byte.
_AVI_UNKNOWN_SIZE = 0xFFFFFFFF


def is_cut_short(path: Path, format_name: str) -> bool:
    """`format_name` is FFmpeg's. Formats that state no sizes show a cut only as they decode."""
    check = _CHECKS.get(format_name.partition(",")[0])
    with path.open("rb") as file:
        return check is not None and check(file, path.stat().st_size)


def _mp4(file: BinaryIO, end: int) -> bool:
    place = 0
    while place + 8 <= end:
        file.seek(place)
        size, kind = int.from_bytes(file.read(4)), file.read(4)
        size = int.from_bytes(file.read(8)) if size == 1 else size
        if size < 8:  # 0 stands for the rest of the file.
            return False
        place += size
        if place > end:
            return kind in _MP4_ESSENTIALS  # Some phones append notes of their own.
    return False


def _matroska(file: BinaryIO, end: int) -> bool:
    def number() -> tuple[int, int]:
        """With its length marker, and the value of that marker."""
        first = file.read(1) or b"\x80"
        more = 8 - first[0].bit_length()
        rest = file.read(more)
        return int.from_bytes(first + rest.ljust(more, b"\0")), 1 << 7 * (more + 1)

    while file.tell() < end:
        (kind, _), (size, marker) = number(), number()
        if not kind:  # Padding.
            return False
        if size == 2 * marker - 1:  # A browser leaves these sizes open, so look inside.
            continue
        if file.seek(min(size - marker, end), 1) > end:
            return True
        if kind == _MATROSKA_SEGMENT:
            return False
    return False


def _avi(file: BinaryIO, end: int) -> bool:
    while file.read(4) == b"RIFF":  # A long file has several.
        size = int.from_bytes(file.read(4), "little")
        if file.seek(size, 1) > end:
            return size != _AVI_UNKNOWN_SIZE
    return False


def _transport_stream(file: BinaryIO, end: int) -> bool:
    def ends_in_packets(size: int, sync: int) -> bool:
        file.seek(max(end - 3 * size, 0))
        return file.read()[sync::size] == 3 * _TS_SYNC

    return not any(ends_in_packets(*layout) for layout in _TS_PACKET_SIZES.items())


def _raw_frames(file: BinaryIO, end: int) -> bool:
    """YUV4MPEG: a line, then frames of one size, each after a line of its own."""
    start = len(file.readline())
    stride = file.read(1 << 26).find(b"FRAME\n", 1)
    return stride > 0 and (end - start) % stride != 0


_CHECKS: dict[str, Callable[[BinaryIO, int], bool]] = {
    "mov": _mp4,
    "matroska": _matroska,
    "avi": _avi,
    "mpegts": _transport_stream,
    "yuv4mpegpipe": _raw_frames,
}
