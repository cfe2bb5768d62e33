"""The usual way: Tasks' ImageSegmenter in video mode, a tint by mask × luminance, and JPEG."""

from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import simplejpeg

from edge.imaging.frame import JPEG_QUALITY, Image
from edge.imaging.vision import models
from edge.imaging.vision.mediapipe_engine import TasksHair

TINT = 150, 96, 52


class Baseline:
    def __init__(self, folder: Path, lap: Callable[[str], None] = lambda _: None) -> None:
        self._segment, self._lap = TasksHair(folder / models.HAIR.name), lap
        self._tint = np.empty(0)
        self.mask = np.empty(0)

    def show(self, bgr: Image) -> bytes:
        return self.show_rgb(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))

    def show_rgb(self, rgb: Image) -> bytes:
        self.mask = self._segment(rgb)
        self._lap("segment")
        if self._tint.shape != rgb.shape:
            self._tint = np.full_like(rgb, TINT)
        luminance = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
        weight = cv2.multiply(self.mask, luminance, scale=1 / 255, dtype=cv2.CV_32F)
        tinted = cv2.blendLinear(self._tint, rgb, weight, 1 - weight)
        self._lap("recolour")
        jpeg: bytes = simplejpeg.encode_jpeg(tinted, JPEG_QUALITY, "RGB", "420", fastdct=True)
        self._lap("encode")
        return jpeg
