"""Draws hair that is worn in ropes: braids, locs, twists, cornrows and plaits."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from edge.imaging.frame import Image, ramp
from edge.imaging.vision.parts_model import Part
from training.scene import Scene, coloured, noise
from training.surfaces import any_colour, hair_colour, rounded

_SUBPIXEL_BITS = 4


class Rope(NamedTuple):
    width: float
    lean: tuple[float, float]
    """In degrees, for every other lobe. A braid's lobes alternate, and a twist's do not."""
    relief: float
    """How much darker it is between lobes. A loc has next to none."""
    fuzz: float


def any_rope(random: Generator, thinnest: float = 0.035, thickest: float = 0.1) -> Rope:
    width = random.uniform(thinnest, thickest)
    braid = Rope(width, (-35, 35), random.uniform(0.4, 0.85), random.uniform(0.05, 0.2))
    twist = Rope(width, (40, 40), random.uniform(0.4, 0.8), random.uniform(0.1, 0.3))
    loc = Rope(width, (0, 0), random.uniform(0.05, 0.3), random.uniform(0.2, 0.45))
    return (braid, braid, twist, loc, loc)[random.integers(5)]


def hanging(random: Generator, scene: Scene, rope: Rope, *, from_behind: bool) -> Iterator[Image]:
    """Paths from the scalp, over the skull and down. From the front, they fall beside the face."""
    length, sway = random.uniform(0.3, 2.6), random.uniform(0, 0.05)
    fullness, flare = random.uniform(0.56, 0.78), random.uniform(-0.05, 0.2)
    for _ in range(round(random.uniform(2.5, 4.5) / rope.width)):
        side = random.uniform(0 if from_behind else 0.42, fullness) * random.choice([-1, 1])
        root = random.uniform(-0.95, -0.55 + 0.5 * from_behind * random.random())
        y = np.linspace(root, length * random.uniform(0.65, 1), 40)
        out = np.sqrt(1 - (1 - ((y - root) / 0.75).clip(0, 1)) ** 2)
        x = side * out * (1 + flare * y.clip(0)) + random.normal(0, 0.05) * (1 + y.clip(0))
        x += sway * np.sin(y * random.uniform(2, 6) + random.uniform(0, 7)) * out
        yield np.column_stack([x + scene.skull[0] * (0.7 + 0.3 * from_behind), y])


def along_the_scalp(random: Generator, scene: Scene, rope: Rope) -> Iterator[Image]:
    """Rows that meet at two poles of the skull, like the stripes of a melon."""
    along = np.linspace(-1.45, 1.45, 30)
    tilt, bend = (
        random.choice([random.normal(0, 0.2), random.uniform(0, math.pi)]),
        random.normal(0, 0.25),
    )
    turn = np.array([[math.cos(tilt), -math.sin(tilt)], [math.sin(tilt), math.cos(tilt)]])
    for row in np.arange(-1.4, 1.4, rope.width * random.uniform(1.9, 3)):
        unit = np.column_stack([np.sin(row + bend * along) * np.cos(along), np.sin(along)])
        yield unit @ turn * (0.57, 0.66) + scene.skull


def coiled(random: Generator, scene: Scene, rope: Rope) -> Iterator[Image]:
    """A bun."""
    centre = np.add(scene.skull, (random.normal(0, 0.2), random.uniform(-0.85, -0.6)))
    largest = random.uniform(0.25, 0.5)
    for _ in range(round(4 * largest / rope.width)):
        angles = random.uniform(0, 7) + np.linspace(0, 3.5, 20)
        circle = np.column_stack([np.cos(angles), 0.8 * np.sin(angles)])
        yield centre + random.normal(0, 0.04, 2) + circle * largest * math.sqrt(random.random())


def plaits(random: Generator, scene: Scene, *, from_behind: bool) -> Iterator[Image]:
    sides = [(0,), (-0.25, 0.25)] if from_behind else [(-0.52,), (-0.52, 0.52)]
    for side in sides[random.integers(2)]:
        y = np.linspace(
            random.uniform(-0.8, -0.3) if from_behind else 0, random.uniform(0.8, 2.4), 20
        )
        yield np.column_stack([scene.skull[0] + side + random.normal(0, 0.12) * y**2, y])


def rope_colour(random: Generator) -> Image:
    return any_colour(random) if random.random() < 0.08 else hair_colour(random)


def draw_ropes(
    random: Generator,
    scene: Scene,
    rope: Rope,
    paths: Iterable[Image],
    colour: Image,
    within: Image,
) -> None:
    canvas = np.zeros((*scene.size[::-1], 2), np.uint8)  # Light, and cover.
    width, variety = rope.width * scene.face_width, random.uniform(0.1, 0.6)
    for path in paths:
        pixels = path @ scene.to_pixels[:, :2].T + scene.to_pixels[:, 2]
        _draw_rope(random, canvas, rope, pixels, width, 200 * (1 - variety * random.random()))
    # Real ropes are lumpy, and stray hairs soften their outline.
    lumps = cv2.merge([noise(random, scene, rope.width * 0.7) for _ in "xy"]) * (
        0.35 * width * rope.fuzz
    )
    grain = cv2.merge([noise(random, scene, 0.008) for _ in "xy"]) * (2.5 * rope.fuzz)
    flags = cv2.INTER_LINEAR | cv2.WARP_RELATIVE_MAP
    light, cover = cv2.split(cv2.remap(canvas, lumps + grain, None, flags) / np.float32(255))
    light = light / cover.clip(0.05) / 0.5 * (1 + rope.fuzz * noise(random, scene, 0.01))
    cover *= within
    mass = ramp(scene.blurred(cover, 0.02), 0.35, 0.6)
    light *= rounded(random, scene, mass) * (1 + 0.2 * noise(random, scene, 0.3))
    shine = ramp(light, 1, 2) * random.uniform(0, 0.35)
    scene.darken(scene.blurred(cover, 0.03) * random.uniform(0.2, 0.7))
    scene.draw(coloured(light, colour) + shine[..., None], cover, Part.HAIR)
    scene.label(mass, Part.HAIR)  # The narrow gaps between ropes count as hair.


def _draw_rope(
    random: Generator, canvas: Image, rope: Rope, path: Image, width: float, light: float
) -> None:
    unit = 1 << _SUBPIXEL_BITS
    for share, brightness in ((1, 0.3), (0.6, 0.85 * (1 - rope.relief))):
        line = [np.rint(path * unit).astype(np.int32)]
        thickness = max(round(width * share), 1)
        cv2.polylines(
            canvas, line, False, (light * brightness, 255), thickness, cv2.LINE_AA, _SUBPIXEL_BITS
        )
    walked = np.append(0, np.linalg.norm(np.diff(path, axis=0), axis=1).cumsum())
    steps = np.arange(0, walked[-1], max(width * 0.55, 2))
    if len(steps) < 2:
        return
    centres = np.column_stack([np.interp(steps, walked, axis) for axis in path.T])
    ahead = np.gradient(centres, axis=0)
    leans = np.resize(rope.lean, len(steps))
    headings = np.degrees(np.arctan2(ahead[:, 1], ahead[:, 0])) + leans
    if rope.lean[0] != rope.lean[1]:
        centres += ahead[:, ::-1] * (1, -1) * np.sign(leans)[:, None] * 0.35
    lights = light * random.uniform(0.75, 1.1, len(steps))
    for centre, heading, lobe in zip(
        np.rint(centres * unit).astype(int).tolist(), headings, lights, strict=True
    ):
        for size, brightness in ((1, 1 - rope.relief), (0.65, 1)):
            axes = round(0.55 * width * size * unit), round(0.27 * width * size * unit)
            cv2.ellipse(
                canvas,
                centre,
                axes,
                heading,
                0,
                360,
                (lobe * brightness, 255),
                -1,
                cv2.LINE_8,
                _SUBPIXEL_BITS,
            )
