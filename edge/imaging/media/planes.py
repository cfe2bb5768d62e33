"""From the pictures of FFmpeg's decoders to frames, by way of their own planes."""

import math
from functools import cache

import av
import cv2
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, VideoReformatter

from edge.imaging.frame import Box, Frame, Image, resize
from edge.imaging.media.srgb import ColourSpace

# How many luma pixels share a chroma pixel, across and down. FFmpeg repacks other formats first.
_SUBSAMPLING = {
    f"yuv{full_range}{name}p": shares
    for name, shares in {"420": (2, 2), "422": (2, 1), "444": (1, 1)}.items()
    for full_range in ("", "j")
}
# The shares of red and blue in luma, by H.273's number. With no number, FFmpeg takes BT.601 too.
_BT601 = 0.299, 0.114
_LUMA_SHARES = {1: (0.2126, 0.0722), 7: (0.212, 0.087), 9: (0.2627, 0.0593)}


class FrameConverter:
    """One for each stream. Its frames are upright, with square pixels, and all of one size."""

    def __init__(self, pixel_aspect: float = 1, most_pixels: float = math.inf) -> None:
        self._pixel_aspect, self._most_pixels = pixel_aspect, most_pixels
        self._reformatter = VideoReformatter()
        self._box: Box | None = None
        self._clockwise, self._mirrored = 0, False

    def __call__(self, picture: av.VideoFrame) -> Frame:
        # Stretched, never squeezed, so that no detail is lost.
        width = picture.width // 2 * max(self._pixel_aspect, 1)
        height = picture.height // 2 / min(self._pixel_aspect, 1)
        if self._box is None:
            scale = min(math.sqrt(self._most_pixels / (4 * width * height)), 1)
            self._box = Box(0, 0, *_scaled(width, height, scale))
            self._clockwise, self._mirrored = _orientation(picture)
        # A browser changes size in mid-recording, and shape too if the phone is turned.
        size = _scaled(width, height, min(self._box.width / width, self._box.height / height))
        frame = self._converted(picture, size)
        if size != self._box.size:
            frame = frame.cropped(Box.around(frame.box.centre, *self._box.size))
        return frame.turned(self._clockwise, mirrored=self._mirrored)

    def _converted(self, picture: av.VideoFrame, size: tuple[int, int]) -> Frame:
        space = ColourSpace(picture.color_primaries, picture.color_trc)
        if not space.passes_for_srgb:
            deep = self._reformatter.reformat(
                picture, 2 * size[0], 2 * size[1], "bgr48le", threads=1
            )
            return Frame.from_bgr(space.to_srgb(deep.to_ndarray()))
        if picture.format.name not in _SUBSAMPLING:
            has_no_matrix = picture.format.is_rgb or picture.format.has_palette
            picture = self._reformatter.reformat(
                picture,
                format="yuv420p",
                dst_colorspace=Colorspace.ITU601 if has_no_matrix else None,
                dst_color_range=ColorRange.JPEG,
                threads=1,
            )
        frame = _as_420(picture).resized(size)
        shares = _LUMA_SHARES.get(picture.colorspace, _BT601)
        return _as_in_jpeg(frame, shares, limited=picture.color_range != ColorRange.JPEG)


def planes_of(picture: av.VideoFrame) -> list[Image]:
    """Views of an 8-bit planar picture's own memory, without the padding of its rows."""
    return [
        np.ndarray(
            (plane.height, plane.width), np.uint8, memoryview(plane), strides=(plane.line_size, 1)
        )
        for plane in picture.planes
    ]


def _scaled(width: float, height: float, scale: float) -> tuple[int, int]:
    return max(round(width * scale), 1), max(round(height * scale), 1)


def _orientation(picture: av.VideoFrame) -> tuple[int, bool]:
    """The clockwise turn that stands the picture upright, and whether to mirror it after that."""
    stored = picture.side_data.get("DISPLAYMATRIX")
    if stored is None:
        return 0, False
    (a, b, _), (c, d, _), _ = np.frombuffer(bytes(stored), np.int32).reshape(3, 3).tolist()
    mirrored = a * d < b * c
    return 90 * round(math.atan2(b, -a if mirrored else a) / (math.pi / 2)) % 360, mirrored


def _as_420(picture: av.VideoFrame) -> Frame:
    """An odd last row or column is left out."""
    across, down = _SUBSAMPLING[picture.format.name]
    width, height = picture.width & ~1, picture.height & ~1
    y, *chroma = planes_of(picture)
    chroma = [plane[: height // down, : width // across] for plane in chroma]
    if (across, down) == (2, 1):  # As from most webcams. This is far cheaper than a resize.
        chroma = [cv2.addWeighted(plane[::2], 0.5, plane[1::2], 0.5, 0) for plane in chroma]
    return Frame(y[:height, :width], *(resize(p, (width // 2, height // 2)) for p in chroma))


def _as_in_jpeg(frame: Frame, shares: tuple[float, float], *, limited: bool) -> Frame:
    """To full-range BT.601, in an eighth of the time that FFmpeg's own conversion takes."""
    if shares == _BT601 and not limited:
        return frame
    (y_gain, *tint, y_offset), *chroma_rows = _conversion(shares, limited)
    cb, cr = (cv2.addWeighted(frame.cb, b, frame.cr, r, offset) for _, b, r, offset in chroma_rows)
    if shares == _BT601:
        return Frame(cv2.addWeighted(frame.y, y_gain, frame.y, 0, y_offset), cb, cr)
    # Chroma's part in the new luma, doubled and centred so that it fits 8 bits.
    part = cv2.addWeighted(frame.cb, 2 * tint[0], frame.cr, 2 * tint[1], 128 - 256 * sum(tint))
    part = cv2.merge([part, part]).reshape(len(part), -1)
    y, offset = np.empty(frame.y.shape, np.uint8), y_offset + 128 * sum(tint) - 64
    for first in (0, 1):
        cv2.addWeighted(frame.y[first::2], y_gain, part, 0.5, offset, dst=y[first::2])
    return Frame(y, cb, cr)


@cache
def _conversion(shares: tuple[float, float], limited: bool) -> list[list[float]]:
    """For each of Y, Cb and Cr: the weights of the old three, and a constant."""

    def from_rgb(red: float, blue: float) -> Image:
        luma = np.array([red, 1 - red - blue, blue])
        return np.array(
            [luma, ((0, 0, 1) - luma) / (2 - 2 * blue), ((1, 0, 0) - luma) / (2 - 2 * red)]
        )

    black, spans = (16, (219, 224, 224)) if limited else (0, (255, 255, 255))
    weights = from_rgb(*_BT601) @ np.linalg.inv(from_rgb(*shares)) * 255 / spans
    constants = (0, 128, 128) - weights @ (black, 128, 128)
    rows: list[list[float]] = np.column_stack([weights, constants]).tolist()
    return rows
