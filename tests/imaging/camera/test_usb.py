import cv2
import numpy as np
import pytest

from edge.imaging.camera import usb
from edge.imaging.camera.protocol import CameraError
from edge.imaging.camera.settings import CameraSettings

MJPG = cv2.VideoWriter.fourcc(*"MJPG")
MANUAL, AUTOMATIC = 1, 3


class Webcam:
    """cv2.VideoCapture on a UVC camera that the last session left locked."""

    def __init__(self):
        self.properties = {cv2.CAP_PROP_AUTO_EXPOSURE: MANUAL, cv2.CAP_PROP_AUTO_WB: 0}
        self.brightness = {MANUAL: 120, AUTOMATIC: 120}
        self.noise = np.random.default_rng(0)
        self.frozen = self.released = False

    def __call__(self, _device, backend):
        assert backend == cv2.CAP_V4L2
        return self

    def isOpened(self):  # noqa: N802
        return True

    def set(self, name, value):
        if name == cv2.CAP_PROP_AUTO_EXPOSURE:
            assert value in (MANUAL, AUTOMATIC)
        if name == cv2.CAP_PROP_FRAME_WIDTH:
            assert self.properties.get(cv2.CAP_PROP_FOURCC) == MJPG
        self.properties[name] = value
        return True

    def read(self):
        level = self.brightness[self.properties[cv2.CAP_PROP_AUTO_EXPOSURE]]
        noise = 0 if self.frozen else self.noise.integers(0, 5, (48, 64, 3))
        return True, (np.full((48, 64, 3), level) + noise).astype(np.uint8)

    def release(self):
        self.released = True

    @property
    def automatic(self):
        return tuple(map(self.properties.get, (cv2.CAP_PROP_AUTO_EXPOSURE, cv2.CAP_PROP_AUTO_WB)))


@pytest.fixture
def plugged_in(monkeypatch, tmp_path):
    webcam, device = Webcam(), tmp_path / "video0"
    device.touch()
    monkeypatch.setattr(cv2, "VideoCapture", webcam)
    monkeypatch.setattr(usb, "SETTLING_SECONDS", 0)
    return webcam, device, usb.UsbCamera(device, CameraSettings())


def read(camera, frames):
    for _ in range(frames):
        camera.read()


def test_each_client_gets_a_fresh_exposure_which_then_locks(plugged_in):
    webcam, _, camera = plugged_in
    assert webcam.automatic == (AUTOMATIC, 1)
    read(camera, 100)
    assert webcam.automatic == (MANUAL, 0)
    camera.close()
    assert webcam.released


def test_a_lock_that_darkens_the_picture_is_undone(plugged_in):
    webcam, _, camera = plugged_in
    webcam.brightness[MANUAL] = 40
    read(camera, 30)
    assert webcam.automatic == (AUTOMATIC, 1)


def test_unplugging_is_noticed_though_reads_go_on(plugged_in):
    _, device, camera = plugged_in
    device.unlink()
    with pytest.raises(CameraError, match="camera_lost"):
        camera.read()


def test_a_frozen_picture_is_noticed(plugged_in):
    webcam, _, camera = plugged_in
    webcam.frozen = True
    with pytest.raises(CameraError, match="camera_frozen"):
        read(camera, 100)


def test_a_missing_device_is_a_camera_error(tmp_path):
    with pytest.raises(CameraError, match="camera_not_opened"):
        usb.UsbCamera(tmp_path / "video9", CameraSettings())


def test_codecs_and_metadata_nodes_are_not_cameras(tmp_path):
    listing = tmp_path / "sys/class/video4linux"
    listing.mkdir(parents=True)
    nodes = [("video0", "usb1/1-1", 0), ("video1", "usb1/1-1", 1), ("video19", "codec", 0)]
    for name, bus, index in nodes:
        node = tmp_path / "sys/devices/platform" / bus / name
        node.mkdir(parents=True)
        (node / "index").write_text(f"{index}\n")
        (listing / name).symlink_to(node)
    assert usb.usb_cameras(tmp_path) == [tmp_path / "dev/video0"]
