"""Colours, light and real textures for drawn hair and cloth."""

import colorsys
import math

import cv2
import numpy as np
from numpy.random import Generator

from edge.imaging.frame import Image
from edge.imaging.vision.parts_model import Part
from training.portraits import FACE_PIXELS
from training.scene import Scene

Patches = dict[Part | None, list[Image]]
_MELANIN = np.array([0.42, 0.62, 0.9])  # What hair absorbs of red, green and blue.


def any_colour(random: Generator) -> Image:
    return np.array(
        colorsys.hsv_to_rgb(random.random(), random.random(), random.uniform(0.2, 0.95))
    )


def hair_colour(random: Generator) -> Image:
    """Black to blonde, and mostly dark."""
    if random.random() < 0.4:
        return np.asarray(random.uniform(0.06, 0.24) * random.uniform(0.93, 1.07, 3))
    absorbed = _MELANIN * random.uniform(0.85, 1.15, 3) * random.uniform(0.4, 2.2)
    return np.asarray(np.exp(-absorbed) * random.uniform(0.55, 1))


def rounded(random: Generator, scene: Scene, shape: Image) -> Image:
    """The light on a shape that bulges like a head, around 1."""
    height = np.sqrt(scene.blurred(shape, 0.14).clip(0))
    angle = random.normal(math.pi / 2, 1)
    slope = math.cos(angle) * cv2.Sobel(height, -1, 1, 0) + math.sin(angle) * cv2.Sobel(
        height, -1, 0, 1
    )
    lit = slope * scene.face_width * random.uniform(0.01, 0.05)
    return np.asarray(
        (1 + lit - random.uniform(0, 1.5) * (height[shape > 0].max(initial=0) - height)).clip(
            0.2, 1.8
        )
    )


def tiled(random: Generator, patches: list[Image], x: Image, y: Image) -> Image:
    """A piece of a photograph, mirrored over and over at about its own size."""
    sides = np.array([len(patch) for patch in patches])
    patch = patches[random.choice(len(patches), p=sides / sides.sum())]
    scale = FACE_PIXELS * random.uniform(0.4, 1)
    columns, rows = (
        np.asarray(place * scale + random.uniform(0, len(patch)), np.float32) for place in (x, y)
    )
    return cv2.remap(patch, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
