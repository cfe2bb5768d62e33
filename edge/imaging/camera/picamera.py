"""A Raspberry Pi camera module, through picamera2."""

import time
from typing import Any

from edge.imaging.camera.protocol import SETTLING_SECONDS, CameraError
from edge.imaging.camera.settings import CameraSettings
from edge.imaging.frame import Frame

_FLICKER_MANUAL = 1
_FOCUS_CONTINUOUS = 2


class PiCamera:
    def __init__(self, settings: CameraSettings) -> None:
        try:
            from libcamera import ColorSpace
            from picamera2 import Picamera2
        except ImportError:
            raise CameraError("picamera2_not_installed") from None
        # libcamera lists USB cameras too, but gives no YUV420 from them.
        modules = [found for found in Picamera2.global_camera_info() if "/usb" not in found["Id"]]
        if not modules:
            raise CameraError("no_camera_module")
        try:
            self._camera = Picamera2(modules[0]["Num"])
        except RuntimeError:
            raise CameraError("camera_busy") from None
        self.fps: float = settings.fps
        configuration = self._camera.create_video_configuration(
            main={"format": "YUV420", "size": (settings.width, settings.height)},
            colour_space=ColorSpace.Sycc(),  # Full range, as JPEG is.
            queue=False,  # A queued frame is an old one.
            buffer_count=4,
            controls=self._controls(settings),
        )
        self._camera.configure(configuration)
        self._width, self._height = self._camera.camera_configuration()["main"]["size"]
        self._camera.start()
        self._lock_at: float | None = time.monotonic() + SETTLING_SECONDS

    def read(self) -> Frame:
        (planes,), metadata = self._camera.capture_arrays(["main"])
        if self._lock_at is not None and time.monotonic() >= self._lock_at:
            self._lock_at = None
            # A fixed value switches the automatic control off.
            fixed = "ExposureTime", "AnalogueGain", "ColourGains"
            self._camera.set_controls({name: metadata[name] for name in fixed if name in metadata})
        # Rows keep their padding, and chroma rows are half as long.
        cb, cr = planes[self._height :].reshape(2, self._height // 2, -1)[..., : self._width // 2]
        return Frame(planes[: self._height, : self._width], cb, cr)

    def close(self) -> None:
        self._camera.close()

    def _controls(self, settings: CameraSettings) -> dict[str, Any]:
        wanted = {
            "FrameDurationLimits": (1_000_000 // settings.fps,) * 2,
            "AeFlickerMode": _FLICKER_MANUAL,
            "AeFlickerPeriod": 1_000_000 // (2 * settings.mains_hz),
            "AfMode": _FOCUS_CONTINUOUS,
        }
        return {name: wanted[name] for name in wanted if name in self._camera.camera_controls}
