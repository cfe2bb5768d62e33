"""Draws what is around the sitter: another room, other light and another camera."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from edge.imaging.frame import Image, ramp
from edge.imaging.vision.parts_model import PARTS_INPUT
from training.scene import Scene, coloured, noise
from training.surfaces import Patches, any_colour, hair_colour, tiled


def change_room(random: Generator, scene: Scene, patches: Patches) -> None:
    """Often to one that could pass for hair: a curtain, wood or bark in the sitter's own colour."""
    own = np.array(cv2.mean(scene.rgb, (scene.hair > 0.5).view(np.uint8))[:3])
    colours = any_colour(random), hair_colour(random), own * random.uniform(0.7, 1.8)
    colour = colours[random.choice(len(colours), p=(0.25, 0.35, 0.4))]
    streaks = sum(_streaks(random, scene) for _ in range(2))
    room = coloured(1 + streaks + 0.1 * noise(random, scene, 0.8), colour)
    if random.random() < 0.35:
        room = tiled(random, patches[None], *scene.places)
    scene.draw(room, 1 - scene.figure, None)


def _streaks(random: Generator, scene: Scene) -> Image:
    (x, y), angle = scene.places, random.normal(0, 0.5)
    width = math.exp(random.uniform(math.log(0.015), math.log(0.3)))
    across = (x * math.cos(angle) + y * math.sin(angle) + 0.04 * noise(random, scene, 0.5)) / width
    along = (y * math.cos(angle) - x * math.sin(angle)) / (width * random.uniform(1, 12))
    cells = random.standard_normal((64, 64), np.float32) * random.uniform(0, 0.25)
    return cv2.remap(cells, across, along, cv2.INTER_CUBIC, borderMode=cv2.BORDER_WRAP)


def cast_shadow(random: Generator, scene: Scene) -> None:
    x, y = scene.places
    angle, edge = random.choice([0, math.pi]) + random.normal(0, 0.6), random.uniform(-0.1, 0.4)
    across = x * math.cos(angle) + y * math.sin(angle) + 0.08 * noise(random, scene, 0.3)
    scene.darken(ramp(across, edge - random.uniform(0.05, 0.5), edge) * random.uniform(0.4, 0.88))


def through_a_camera(random: Generator, scene: Scene) -> Image:
    """Exposure, white balance, coloured light, focus, noise and compression."""
    rgb = cv2.resize(scene.rgb.clip(0, 1), PARTS_INPUT, interpolation=cv2.INTER_AREA)
    cast = 0.35 if random.random() < 0.12 else 0.06
    gains = np.exp(random.normal(0, cast, 3) + random.normal(-0.05, 0.18))
    saturation = 0 if random.random() < 0.04 else random.uniform(0.7, 1.3)
    mixing = np.diag(gains) @ (saturation * np.eye(3) + (1 - saturation) / 3)
    rgb = cv2.transform(rgb, mixing).clip(0, 1) ** math.exp(random.normal(0.05, 0.22))
    if random.random() < 0.2:
        rgb = cv2.GaussianBlur(rgb, (0, 0), random.uniform(0.4, 1.2))
    rgb += random.standard_normal(rgb.shape, np.float32) * random.choice([0, 0.004, 0.015])
    quality = cv2.IMWRITE_JPEG_QUALITY, int(random.integers(70, 100))
    jpeg = cv2.imencode(".jpg", cv2.convertScaleAbs(rgb.clip(0, 1), alpha=255), quality)[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.float32) / 255
