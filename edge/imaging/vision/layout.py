"""How the hair lies on the head: the maps that a colourist's patterns are drawn on."""

import math
from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, pull, resize
from edge.imaging.vision.client import Head

GRID_AREA = 160 * 160
LOCKS_PER_HEAD = 32
DOUBLINGS = 5  # A lock is followed for 2 ** 5 steps.
# Lengths are in head sizes, with y running down from the head's middle.
STRIDE = 0.022  # Of one step along a lock.
CROWN, SKULL_MIDDLE, SKULL_RADIUS = -0.55, -0.05, 0.5
FROM_SCALP_SHARE = 0.6  # Of a length. The rest is from the crown, so short hair has ends too.
ROOTS_AND_ENDS, SHORTEST_HAIR = (0.01, 0.96), 0.2  # Shares of the hair, by length.
CHEEKBONES, FACE_RADIUS, FACE_ROUNDNESS = 0.1, 0.48, 0.85
HANGING = 0.15  # Below the cheekbones, the locks that frame the face hang nearly straight down.
GRAVITY = 6  # How soon hair that leaves the crown turns downward.
FALL_WEIGHT = 0.2  # Of the way hair falls, against strands that show clearly.
BLACK_LEVEL, NOISE_ENERGY = 12, 0.02  # So that noise in dark hair gives no direction.
# In cells: wider than a lock, than several, and than a strand's curve.
_LOCK, _LOCKS, _CURVE = (11, 11), (21, 21), (13, 13)
_NOISE = np.random.default_rng(0).standard_normal((128, 128), np.float32)


class HairLayout(NamedTuple):
    length: Image
    """0 at the roots, 1 at the ends."""
    locks: Image
    """Around 0 with a spread of about 1: alike along a lock, unlike from one lock to the next."""
    from_face: Image
    """The distance from the face's outline, in head sizes."""


def find_layout(frame: Frame, box: Box, probability: Image, head: Head) -> HairLayout:
    step = math.sqrt(box.area / GRID_AREA)
    size = max(round(box.width / step), 2), max(round(box.height / step), 2)
    columns, rows = np.meshgrid(*((np.arange(n, dtype=np.float32) + 0.5) * step for n in size))
    x = (columns + float(box.x - head.centre[0])) / head.size
    y = (rows + float(box.y - head.centre[1])) / head.size
    hair = resize(probability, size) > 0.5
    hair |= not hair.any()

    from_scalp = (cv2.magnitude(x, y - SKULL_MIDDLE) - SKULL_RADIUS).clip(0)
    length = FROM_SCALP_SHARE * from_scalp + (1 - FROM_SCALP_SHARE) * cv2.magnitude(x, y - CROWN)
    ranked = np.sort(length[hair][::4])
    shortest, longest = (float(ranked[int(share * len(ranked))]) for share in ROOTS_AND_ENDS)
    length = (length - shortest) / max(longest - shortest, SHORTEST_HAIR)

    places = cv2.merge([x, y]).astype(np.float32) * LOCKS_PER_HEAD + len(_NOISE) / 2
    noise = cv2.remap(_NOISE, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    stride = STRIDE * head.size / step
    locks = _comb(noise, _direction(resize(crop(frame.half_y, box), size), x, y), stride)
    # Locks meet at the parting, which would make one broad patch of them there.
    locks -= cv2.blur(locks, _LOCK)
    locks /= np.sqrt(cv2.blur(locks * locks, _LOCKS).clip(1e-3))

    down = np.minimum(y - CHEEKBONES, HANGING * (y - CHEEKBONES))
    from_face = cv2.magnitude(x, down * FACE_ROUNDNESS) - FACE_RADIUS
    return HairLayout(
        *(cv2.resize(values, Box.of(probability).size) for values in (length, locks, from_face))
    )


def _direction(luma: Image, x: Image, y: Image) -> Image:
    """Unit vectors from root to end: along the strands where they show, else as hair falls."""
    fall = cv2.phase(x / (1 + GRAVITY * (y - CROWN).clip(0) ** 2), y - CROWN)
    shade = cv2.log(luma.astype(np.float32) + BLACK_LEVEL)
    dx, dy = cv2.Sobel(shade, cv2.CV_32F, 1, 0), cv2.Sobel(shade, cv2.CV_32F, 0, 1)
    # Doubled angles, so that opposite gradients on a strand's two sides add up.
    energy = dx * dx + dy * dy + NOISE_ENERGY
    along = cv2.blur((dy * dy - dx * dx) / energy, _CURVE) + FALL_WEIGHT * np.cos(2 * fall)
    across = cv2.blur(-2 * dx * dy / energy, _CURVE) + FALL_WEIGHT * np.sin(2 * fall)
    angle = cv2.phase(along, across) / 2
    forward = np.sign(np.cos(angle - fall))
    return cv2.merge([np.cos(angle) * forward, np.sin(angle) * forward])


def _comb(noise: Image, direction: Image, stride: float) -> Image:
    """Average the noise along each strand (line integral convolution), doubling the reach."""
    back = direction * -stride
    for _ in range(DOUBLINGS):
        noise = noise + pull(noise, back)
        back = back + pull(back, back)
    return noise
