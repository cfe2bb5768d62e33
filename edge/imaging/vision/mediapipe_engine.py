"""The hair model through MediaPipe's Tasks API: the optional engine, and the baseline."""

import itertools
import weakref
from pathlib import Path

import numpy as np

from edge.errors import UserError
from edge.host.isolation import give_up_network
from edge.imaging.frame import Image


class TasksHair:
    """In video mode, on a picture of any size."""

    def __init__(self, path: Path) -> None:
        give_up_network()  # The package reports usage to Google and has no switch for that.
        try:
            import mediapipe
            from mediapipe.tasks.python import BaseOptions, vision
        except ImportError:
            raise UserError(
                "This needs the mediapipe package. Install it without its second OpenCV: "
                "pip install --no-deps mediapipe==1.5.0 && pip install absl-py matplotlib"
            ) from None

        self._mediapipe = mediapipe
        options = vision.ImageSegmenterOptions(BaseOptions(str(path)), vision.RunningMode.VIDEO)
        self._segmenter = vision.ImageSegmenter.create_from_options(options)
        weakref.finalize(self, self._segmenter.close)  # Its own finaliser fails at exit.
        # One timestamp out of order stops the graph for good, so none comes from a clock.
        self._milliseconds = itertools.count(step=33)

    def __call__(self, rgb: Image) -> Image:
        image = self._mediapipe.Image(self._mediapipe.ImageFormat.SRGB, rgb)
        result = self._segmenter.segment_for_video(image, next(self._milliseconds))
        return np.array(result.confidence_masks[1].numpy_view()).reshape(rgb.shape[:2])
