import itertools

import numpy as np
import pytest

from edge.imaging.camera import usb
from edge.imaging.camera.protocol import CameraError
from edge.imaging.camera.settings import CameraSettings
from tests.clips import PATCHES, assert_shows
from tests.fakes.webcam import AUTOMATIC, MANUAL, YUYV, Webcam, without_huffman_tables

SETTINGS = CameraSettings(width=320, height=240)


@pytest.fixture
def plug_in(monkeypatch, tmp_path):
    def plug(**traits):
        webcam, device = Webcam(PATCHES, **traits), tmp_path / "video0"
        device.touch()
        monkeypatch.setattr("cv2.VideoCapture", webcam.open)
        monkeypatch.setattr(usb, "SETTLING_SECONDS", 0)
        return webcam, device, usb.UsbCamera(device, SETTINGS)

    return plug


@pytest.fixture
def plugged_in(plug_in):
    return plug_in()


def read(camera, frames):
    for _ in range(frames):
        camera.read()


def cut(jpeg):
    return jpeg[: len(jpeg) // 2]


@pytest.mark.parametrize(
    "traits",
    [
        {"subsampling": "422"},
        {"subsampling": "420"},
        {"quirk": without_huffman_tables},
        {"quirk": lambda jpeg: jpeg + bytes(500)},
        {"quirk": lambda jpeg: jpeg[:-2]},
        {"formats": [YUYV]},
    ],
    ids=["4:2:2", "4:2:0", "no tables", "padded", "no end marker", "no MJPG"],
)
def test_the_picture_has_its_own_colours(plug_in, traits):
    webcam, _, camera = plug_in(**traits)
    frame = camera.read()
    assert frame.y.shape == (240, 320)
    assert_shows(frame.to_bgr(), PATCHES)
    assert webcam.converts == ("formats" in traits)


def test_damaged_pictures_are_passed_over_in_silence(plugged_in, capfd):
    webcam, _, camera = plugged_in
    noise = np.random.default_rng(0).bytes(3000)
    for fault in (cut, lambda _: b"", lambda _: noise, lambda jpeg: jpeg[:100]):
        webcam.faults = [fault] * 3
        assert_shows(camera.read().to_bgr(), PATCHES)
        assert not webcam.faults
    assert capfd.readouterr() == ("", "")


def test_no_wrong_byte_in_a_header_ends_the_session(plugged_in):
    webcam, _, camera = plugged_in
    camera.read()
    for place, byte in itertools.product(range(155, 180), (0, 1, 255)):  # Its size and layout.
        webcam.faults = [lambda jpeg, at=place, to=byte: jpeg[:at] + bytes([to]) + jpeg[at + 1 :]]
        assert camera.read().y.shape == (240, 320)


def test_a_camera_with_a_flaw_in_every_picture_still_shows(plug_in):
    _, _, camera = plug_in(quirk=lambda jpeg: jpeg[:-150])
    assert_shows(camera.read().to_bgr(), PATCHES)


def test_nothing_but_damage_is_a_camera_error(plug_in):
    _, _, camera = plug_in(quirk=lambda _: b"no JPEG")
    with pytest.raises(CameraError, match="camera_frozen"):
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
