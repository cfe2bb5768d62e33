"""picamera2 0.3 and libcamera, as far as the mirror uses them, and as strict as they are."""

import sys
from types import SimpleNamespace

import numpy as np

MODULE = {"Id": "/base/axi/pcie@120000/rp1/i2c@88000/imx219@10", "Num": 1}
WEBCAM = {"Id": "/base/axi/pcie@120000/rp1/usb@200000-1:1.0-046d:0825", "Num": 0}
METADATA = {"ExposureTime": 19_994, "AnalogueGain": 2.5, "ColourGains": (1.9, 1.6), "Lux": 400.0}
PADDING = 255


def install(monkeypatch, cameras, planes):  # noqa: C901 - the class is inside
    """`planes` is the Y, Cb and Cr that the sensor sees. Returns the cameras that get opened."""
    opened = []

    class Picamera2:
        camera_controls = dict.fromkeys(  # An IMX219 has no autofocus.
            ["FrameDurationLimits", "AeFlickerMode", "AeFlickerPeriod", *list(METADATA)[:3]]
        )

        @staticmethod
        def global_camera_info():
            return cameras

        def __init__(self, camera_num=0):
            self.number, self.controls, self.state = camera_num, {}, "open"
            opened.append(self)

        def create_video_configuration(self, main, colour_space, queue, buffer_count, controls):
            return locals()

        def configure(self, configuration):
            assert self.state == "open"
            self.configuration, self.state = configuration, "configured"
            self.set_controls(configuration["controls"])

        def camera_configuration(self):
            return self.configuration

        def set_controls(self, controls):
            for name in controls.keys() - self.camera_controls.keys():
                raise RuntimeError(f"Control {name} is not advertised by libcamera")
            self.controls |= controls

        def start(self):
            assert self.state == "configured"
            self.state = "started"

        def capture_arrays(self, names):
            assert (self.state, names) == ("started", ["main"])
            assert self.configuration["main"]["format"] == "YUV420"
            width, height = self.configuration["main"]["size"]
            stride = -(-width // 128) * 128
            strides = stride, stride // 2, stride // 2
            rows = [
                np.pad(plane, ((0, 0), (0, length - plane.shape[1])), constant_values=PADDING)
                for plane, length in zip(planes, strides, strict=True)
            ]
            return [np.concatenate(rows, axis=None).reshape(height * 3 // 2, stride)], METADATA

        def close(self):
            self.state = "closed"

    colour_spaces = SimpleNamespace(Sycc=lambda: "sYCC")
    monkeypatch.setitem(sys.modules, "picamera2", SimpleNamespace(Picamera2=Picamera2))
    monkeypatch.setitem(sys.modules, "libcamera", SimpleNamespace(ColorSpace=colour_spaces))
    return opened
