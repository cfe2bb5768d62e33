"""Decodes a webcam's JPEGs straight to planes."""

import av
from av.stream import Stream

from edge.imaging.frame import Frame, Image
from edge.imaging.media.kinds import SMALLEST_SIDE
from edge.imaging.media.planes import FrameConverter

LARGEST_PICTURE = 4096 * 2304  # A damaged header may claim any size.
FLAWED_IN_A_ROW = 10


class MjpegDecoder:
    """FFmpeg knows the standard Huffman tables, which many cameras leave out."""

    def __init__(self) -> None:
        self._strict, self._lenient = _decoder("explode"), _decoder("0")
        self._convert = FrameConverter()
        self._flawed = 0

    def __call__(self, jpeg: Image) -> Frame | None:
        """None for a damaged picture, which would flash on the screen."""
        packet = av.Packet(jpeg.size)  # With the padding that FFmpeg reads past the end.
        packet.update(jpeg.data.cast("B"))
        pictures = _decode(self._strict, packet)
        self._flawed = 0 if pictures else self._flawed + 1
        if self._flawed > FLAWED_IN_A_ROW:  # Better a flaw in every picture than no mirror.
            pictures = _decode(self._lenient, packet)
        return self._convert(pictures[-1]) if pictures else None


def _decoder(on_damage: str) -> av.VideoCodecContext:
    decoder = av.CodecContext.create("mjpeg", "r")
    decoder.thread_count = 1
    decoder.options = {"err_detect": on_damage, "max_pixels": str(LARGEST_PICTURE)}
    return decoder


def _decode(decoder: av.VideoCodecContext, packet: "av.Packet[Stream]") -> list[av.VideoFrame]:
    try:
        return [p for p in decoder.decode(packet) if min(p.width, p.height) >= SMALLEST_SIDE]
    except av.FFmpegError:
        return []
