import numpy as np
import pytest
import simplejpeg

from edge.imaging.camera import choose, picamera
from edge.imaging.camera.protocol import CameraError
from edge.imaging.camera.settings import CameraSettings
from edge.imaging.frame import Frame
from tests.fakes import picamera as fake
from tests.scenes import demo_frame

SEEN = Frame.from_bgr(demo_frame()[:480, 200:1000])  # 800 wide, so rows are padded.
SETTINGS = CameraSettings(width=800, height=480)


@pytest.mark.parametrize("mirrored", [False, True])
def test_auto_takes_the_module_and_gives_its_picture_without_padding(monkeypatch, mirrored):
    opened = fake.install(monkeypatch, [fake.WEBCAM, fake.MODULE], SEEN.planes)
    camera = choose.open_camera(SETTINGS)
    frame = camera.read().turned(0, mirrored=mirrored)
    camera.close()

    expected = SEEN.turned(0, mirrored=mirrored)
    assert all(map(np.array_equal, frame.planes, expected.planes))
    decoded = simplejpeg.decode_jpeg(frame.to_jpeg(), "BGR")
    assert np.abs(decoded.astype(int) - expected.to_bgr()).mean() < 2
    (module,) = opened
    assert (module.number, module.state) == (1, "closed")
    assert module.configuration["colour_space"] == "sYCC"
    assert module.configuration["queue"] is False
    assert module.controls["AeFlickerPeriod"] == 10_000


@pytest.mark.parametrize(("settling", "locked"), [(1000, False), (0, True)])
def test_exposure_and_white_balance_lock_once_settled(monkeypatch, settling, locked):
    opened = fake.install(monkeypatch, [fake.MODULE], SEEN.planes)
    monkeypatch.setattr(picamera, "SETTLING_SECONDS", settling)
    picamera.PiCamera(SETTINGS).read()
    for name in ("ExposureTime", "AnalogueGain", "ColourGains"):
        assert opened[0].controls.get(name) == (fake.METADATA[name] if locked else None)


def test_auto_never_falls_back_to_the_demo(monkeypatch):
    fake.install(monkeypatch, [fake.WEBCAM], SEEN.planes)
    monkeypatch.setattr(choose, "usb_cameras", list)
    with pytest.raises(CameraError, match="no_camera"):
        choose.open_camera(SETTINGS)
