"""The demo portrait, moved along a known path.

demo.jpg is NASA's public-domain photograph of the astronaut Eileen Collins.
"""

import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import cv2

from edge.imaging.camera.playback import Held
from edge.imaging.frame import Frame, Image
from edge.imaging.media.photo import read_photo

PORTRAIT = Path(__file__).with_name("demo.jpg")
FPS = 30.0
SIZE = 1280, 720
_NOSE = 225, 125
_ZOOM = 2.0


def placement(seconds: float, liveliness: float = 1, size: tuple[int, int] = SIZE) -> Image:
    """The affine map from the portrait into the scene. At liveliness 4 the head moves fast."""
    phase, reach = seconds * liveliness, math.sqrt(liveliness) * min(size) / 720
    tilt = 1.5 * math.sqrt(liveliness) * math.sin(0.7 * phase)
    matrix: Image = cv2.getRotationMatrix2D(_NOSE, tilt, _ZOOM * min(size) / 720)
    matrix[0, 2] += size[0] / 2 - _NOSE[0] + 26 * reach**2 * math.sin(0.9 * phase)
    matrix[1, 2] += size[1] * 0.36 - _NOSE[1] + 7 * reach * math.sin(1.3 * phase)
    return matrix


def place(picture: Image, matrix: Image, size: tuple[int, int] = SIZE) -> Image:
    return cv2.warpAffine(picture, matrix, size, borderMode=cv2.BORDER_REPLICATE)


def demo_scene() -> tuple[Iterator[Held], float]:
    portrait = read_photo(PORTRAIT)
    moments = (number / FPS for number in itertools.count())
    frames = (Frame.from_bgr(place(portrait, placement(moment))) for moment in moments)
    return (Held(frame, 1 / FPS) for frame in frames), FPS
