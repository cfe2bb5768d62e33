"""Draws headphones, which are as dark and glossy as hair, and lie on it."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from edge.imaging.frame import Image, ramp
from edge.imaging.vision.parts_model import Part
from training.scene import Scene, coloured, noise
from training.surfaces import Patches, any_colour, rounded


def headphones(random: Generator, scene: Scene, _patches: Patches) -> None:
    colour = (
        any_colour(random) if random.random() < 0.25 else np.full(3, random.uniform(0.03, 0.22))
    )
    for piece in _pieces(random, scene):
        light, depth = rounded(random, scene, piece), scene.blurred(piece, 0.02)
        rim = ramp(np.abs(depth - 0.8), 0.12, 0) * ramp(noise(random, scene, 0.3), 0, 1.5)
        shine = (ramp(light, 1, 1.4) + rim) * random.uniform(0, 0.4)
        scene.darken(depth * 0.5)
        scene.draw(coloured(light, colour) + shine[..., None], piece, Part.COVERING)


def _pieces(random: Generator, scene: Scene) -> Iterator[Image]:
    """On a turned head, the near side lies across the hair, and the far cup barely shows."""
    (x, y), turn = scene.places, scene.turn + random.normal(0, 0.05)
    middle, width, height = scene.skull[0], random.uniform(0.5, 0.62), random.uniform(0.62, 0.85)
    thickness = random.uniform(0.025, 0.07) + 0.2 * abs(turn)
    cup = np.array([random.uniform(0.09, 0.15) + 0.5 * abs(turn), random.uniform(0.2, 0.3)])
    for side in (-1, 1):
        if side * turn > 0.06:
            behind_face = 1 - ramp(scene.parts[..., Part.SKIN], 0.2, 0.6)
            yield (
                scene.ellipse((side * random.uniform(0.36, 0.46), -0.05), (0.12, cup[1]))
                * behind_face
            )
            continue
        reach = max(width - random.uniform(0, 1.3) * abs(turn), 0.15)
        ear = middle + side * reach, -0.08
        off_arch = np.abs(scene.radius((middle, -0.2), (reach, height)) - 1) * reach
        yield ramp(off_arch, thickness + 0.01, thickness) * (y < -0.2) * (side * (x - middle) > 0)
        if random.random() < 0.4:  # A cable.
            hanging = x - ear[0] - random.normal(0, 0.1) * y * y
            yield ramp(np.abs(hanging), random.uniform(0.015, 0.035), 0.01) * (y > 0)
        yield scene.ellipse(ear, tuple(cup))
        yield scene.ellipse((ear[0] + side * 0.04, ear[1]), tuple(cup * random.uniform(0.5, 0.85)))
