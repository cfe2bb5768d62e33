"""A USB camera, through OpenCV and Video4Linux."""

import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from edge.imaging.camera.protocol import SETTLING_SECONDS, CameraError
from edge.imaging.camera.settings import CameraSettings
from edge.imaging.frame import Frame, Image

_EXPOSURE_MANUAL, _EXPOSURE_AUTOMATIC = 1, 3  # V4L2's values, which OpenCV passes through.
_MJPG = cv2.VideoWriter.fourcc(*"MJPG")
FROZEN_FRAMES = 60
DAMAGED_FRAMES = 30
LOCK_CHECK_FRAMES = 10


def usb_cameras(root: Path = Path("/")) -> list[Path]:
    """A Pi has a dozen video devices that are codecs; and each camera's second one is metadata."""
    return [
        root / "dev" / entry.name
        for entry in sorted(root.glob("sys/class/video4linux/video*"))
        if "/usb" in str(entry.resolve()) and (entry / "index").read_text().strip() == "0"
    ]


class UsbCamera:
    def __init__(self, device: Path, settings: CameraSettings) -> None:
        self.fps: float = settings.fps
        self._device = device
        self._capture = cv2.VideoCapture(str(device), cv2.CAP_V4L2)
        if not self._capture.isOpened():
            raise CameraError("camera_not_opened")
        # Most cameras reach 720p at 30 fps only as MJPG, which must be set before the size.
        self._capture.set(cv2.CAP_PROP_FOURCC, _MJPG)
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, settings.width)
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, settings.height)
        self._capture.set(cv2.CAP_PROP_FPS, settings.fps)
        self._capture.set(cv2.CAP_PROP_BUFFERSIZE, 2)  # One would halve the frame rate.
        self._decode = self._choose_decoder()
        self._set_automatic(True)  # The camera remembers the last client's lock.
        self._lock_at: float | None = time.monotonic() + SETTLING_SECONDS
        self._lock_check: tuple[int, float] | None = None
        self._frames = self._repeats = 0
        self._last_row = np.empty(0)

    def read(self) -> Frame:
        frame = self._next_whole_frame()
        row = frame.y[len(frame.y) // 2]
        self._repeats = self._repeats + 1 if np.array_equal(row, self._last_row) else 0
        self._last_row = row
        if self._repeats >= FROZEN_FRAMES:
            raise CameraError("camera_frozen")
        self._frames += 1
        self._lock_once_settled(frame)
        return frame

    def close(self) -> None:
        self._capture.release()

    def _choose_decoder(self) -> Callable[[Image], Frame | None]:
        # Where a camera has no MJPG, OpenCV reports success and takes another format.
        if self._capture.get(cv2.CAP_PROP_FOURCC) != _MJPG:
            return Frame.from_bgr
        from edge.imaging.camera.mjpeg import MjpegDecoder  # Only now, as FFmpeg takes memory.

        self._capture.set(cv2.CAP_PROP_CONVERT_RGB, 0)  # It then hands over each JPEG as it came.
        return MjpegDecoder()

    def _next_whole_frame(self) -> Frame:
        for _ in range(DAMAGED_FRAMES):
            # After unplugging, a grab can go on succeeding with the last picture.
            if not self._capture.grab() or not self._device.exists():
                raise CameraError("camera_lost")
            # Apart from the grab, as `read` reports an empty buffer and a lost camera alike.
            filled, buffer = self._capture.retrieve()
            if filled and buffer is not None and (frame := self._decode(buffer)) is not None:
                return frame
        raise CameraError("camera_frozen")

    def _lock_once_settled(self, frame: Frame) -> None:
        if self._lock_at is not None and time.monotonic() >= self._lock_at:
            self._lock_at = None
            self._set_automatic(False)
            self._lock_check = self._frames + LOCK_CHECK_FRAMES, float(frame.half_y.mean())
        elif self._lock_check and self._frames == self._lock_check[0]:
            # Some cameras go to a stored exposure, not the settled one. Automatic beats that.
            before = self._lock_check[1]
            if abs(frame.half_y.mean() - before) > 0.2 * before:
                self._set_automatic(True)

    def _set_automatic(self, automatic: bool) -> None:
        exposure = _EXPOSURE_AUTOMATIC if automatic else _EXPOSURE_MANUAL
        self._capture.set(cv2.CAP_PROP_AUTO_EXPOSURE, exposure)
        self._capture.set(cv2.CAP_PROP_AUTO_WB, int(automatic))
