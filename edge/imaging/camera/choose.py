"""Opens the camera that the settings name."""

from contextlib import suppress
from pathlib import Path

from edge.errors import UserError
from edge.imaging.camera.demo import demo_scene
from edge.imaging.camera.files import read_looping
from edge.imaging.camera.picamera import PiCamera
from edge.imaging.camera.playback import Playback
from edge.imaging.camera.protocol import Camera, CameraError
from edge.imaging.camera.settings import CameraSettings
from edge.imaging.camera.usb import UsbCamera, usb_cameras


def open_camera(settings: CameraSettings) -> Camera:
    if settings.is_file:
        try:
            return Playback(*read_looping(Path(settings.source)))
        except UserError:
            raise CameraError("file_unreadable") from None
    match settings.source:
        case "auto":
            return _first_camera(settings)
        case "picamera":
            return PiCamera(settings)
        case "demo":
            return Playback(*demo_scene())
        case device:
            return UsbCamera(Path(device), settings)


def _first_camera(settings: CameraSettings) -> Camera:
    with suppress(CameraError):
        return PiCamera(settings)
    for device in usb_cameras():
        with suppress(CameraError):
            return UsbCamera(device, settings)
    raise CameraError("no_camera")
