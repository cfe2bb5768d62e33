"""Opens a video file, and lets FFmpeg open nothing else."""

from pathlib import Path

import av
from av.container import InputContainer

from edge.errors import UserError

# FFmpeg's names. None of these can refer to another file or a URL, as a playlist does.
_FORMATS = "asf,avi,flv,h264,hevc,jpeg_pipe,m4v,matroska,mjpeg,mov,mpeg,mpegts,mpegvideo,"
_FORMATS += "mpjpeg,yuv4mpegpipe"


def file_url(path: Path) -> str:
    """FFmpeg would take a bare name such as `tcp:1.mp4` for an address."""
    return f"file:{path}"


def open_container(path: Path) -> InputContainer:
    only_this_file = {"protocol_whitelist": "file", "format_whitelist": _FORMATS}
    try:
        path.open("rb").close()  # For the system's own words on why it cannot be read.
        return av.open(file_url(path), "r", container_options=only_this_file)
    except MemoryError:
        raise
    except av.FFmpegError:
        raise UserError(f"Cannot read {path}: it is damaged, cut short or not a video.") from None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from None
