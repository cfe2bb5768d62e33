"""What can be said of a file without loading a decoder."""

from pathlib import Path

SMALLEST_SIDE = 16
_VIDEO_SUFFIXES = (
    ".3g2 .3gp .avi .m2ts .m4v .mjpeg .mjpg .mkv .mov .mp4 .mpeg .mpg .mts .ts .webm .wmv .y4m"
)


def is_video(path: Path) -> bool:
    return path.suffix.lower() in _VIDEO_SUFFIXES.split()
