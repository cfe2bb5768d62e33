"""cv2.VideoCapture on a UVC camera, after OpenCV 5.1's modules/videoio/src/cap_v4l.cpp."""

import re

import cv2
import numpy as np
import simplejpeg

MJPG, YUYV = cv2.VideoWriter.fourcc(*"MJPG"), cv2.VideoWriter.fourcc(*"YUYV")
MANUAL, AUTOMATIC = 1, 3


def without_huffman_tables(jpeg):
    """As the UVC standard allows."""
    head, start_of_scan, scan = jpeg.partition(b"\xff\xda")
    return head[: re.search(b"\xff\xc4", head).start()] + start_of_scan + scan


class Webcam:
    """The last session left its exposure locked. `quirk` alters every JPEG, `faults` the next."""

    def __init__(self, scene, formats=(YUYV, MJPG), subsampling="422", quirk=bytes):
        self._scene, self._formats = scene, formats
        self._subsampling, self._quirk = subsampling, quirk
        self._controls = {cv2.CAP_PROP_AUTO_EXPOSURE: MANUAL, cv2.CAP_PROP_AUTO_WB: 0}
        self._noise = np.random.default_rng(0)
        self.brightness = {MANUAL: 120, AUTOMATIC: 120}
        self.faults = []
        self.frozen = self.released = False

    def open(self, device, backend):
        assert isinstance(device, str)
        assert backend == cv2.CAP_V4L2
        # OpenCV tries YUYV before MJPG.
        self._format, self._size, self._asked = self._formats[0], (640, 480), {}
        self.converts, self._buffer = True, None
        return self

    def isOpened(self):  # noqa: N802
        return not self.released

    def get(self, name):
        assert name == cv2.CAP_PROP_FOURCC
        return float(self._format)

    def set(self, name, value):
        match name:
            case (
                cv2.CAP_PROP_FOURCC
            ):  # For one that the camera lacks it takes another, and says True.
                self._format = value if value in self._formats else self._formats[0]
            case cv2.CAP_PROP_FRAME_WIDTH | cv2.CAP_PROP_FRAME_HEIGHT:
                assert self._format == self._formats[-1], "the sizes on offer depend on the format"
                self._asked[name] = value
                if len(self._asked) == 2:  # Neither counts without the other.
                    self._size = tuple(value for _, value in sorted(self._asked.items()))
                    self._asked = {}
            case cv2.CAP_PROP_CONVERT_RGB:
                self.converts = bool(value)
            case cv2.CAP_PROP_BUFFERSIZE:
                assert 1 <= value <= 10
            case cv2.CAP_PROP_AUTO_EXPOSURE | cv2.CAP_PROP_AUTO_WB:
                assert value in ((0, 1) if name == cv2.CAP_PROP_AUTO_WB else (MANUAL, AUTOMATIC))
                self._controls[name] = value
            case _:
                assert name == cv2.CAP_PROP_FPS
        return True

    def grab(self):
        gain = self.brightness[self._controls[cv2.CAP_PROP_AUTO_EXPOSURE]] / 120
        bgr = gain * cv2.resize(self._scene, self._size, interpolation=cv2.INTER_NEAREST)
        noise = 0 if self.frozen else self._noise.integers(-4, 5, bgr.shape)
        self._buffer = (bgr + noise).round().clip(0, 255).astype(np.uint8)
        return not self.released

    def retrieve(self):
        bgr, self._buffer = self._buffer, None
        assert bgr is not None, "without a grab, OpenCV repeats the last picture"
        if self.converts:
            return True, bgr
        if self._format == YUYV:
            return True, cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_YUYV)
        jpeg = self._quirk(simplejpeg.encode_jpeg(bgr, 90, "BGR", self._subsampling))
        jpeg = self.faults.pop()(jpeg) if self.faults else jpeg
        # One row of the bytes used. An empty buffer is a success too.
        return True, np.frombuffer(jpeg, np.uint8)[None].copy() if jpeg else None

    def release(self):
        self.released = True

    @property
    def automatic(self):
        return tuple(self._controls.values())
