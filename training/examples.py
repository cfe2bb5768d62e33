"""One training example: a portrait through a random view, redrawn, in a random room and light."""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from edge.errors import UserError
from edge.imaging.frame import Image
from edge.imaging.vision.parts_model import PARTS_INPUT, PARTS_OUTPUT, Part
from training import cloth, hair, room
from training.headphones import headphones
from training.portraits import FACE_PIXELS, Portrait
from training.scene import Scene
from training.surfaces import Patches

DRAWN_SIDE = 336  # Larger than the model's input, so that fine strands are averaged as in a photo.


class Change(NamedTuple):
    draw: Callable[[Generator, Scene, Patches], None] | None
    weight: float
    suits: Callable[[Portrait], bool] = lambda portrait: not portrait.wears_hat


def _short_haired(portrait: Portrait) -> bool:
    return not (portrait.has_long_hair or portrait.wears_hat)


def _long_haired(portrait: Portrait) -> bool:
    return portrait.has_long_hair


CHANGES = (
    Change(None, 18, lambda _: True),
    Change(None, 10, _long_haired),
    Change(hair.whiten, 7),
    Change(hair.bleach, 5),
    Change(hair.dye_vividly, 4),
    Change(hair.make_bald, 4, _short_haired),
    Change(hair.crop_short, 4, _short_haired),
    Change(hair.cornrows, 3, _short_haired),
    Change(hair.long_ropes, 10),
    Change(hair.turn_away, 14),
    Change(cloth.headscarf, 9),
    Change(cloth.hood, 5),
    Change(cloth.wrap, 4),
    Change(cloth.towel, 6),
    Change(cloth.brimmed_hat, 4),
    Change(headphones, 7),
)
CAPES, OTHER_ROOMS, NEIGHBOURS, SHADOWS = 0.12, 0.3, 0.25, 0.25  # Shares of the examples.


class Example(NamedTuple):
    rgb: Image
    parts: Image
    certainty: Image


class Examples:
    def __init__(self, portraits: list[Portrait]) -> None:
        self._portraits = portraits
        self._patches = {
            part: [portrait.patches[part] for portrait in portraits if part in portrait.patches]
            for part in (Part.HAIR, Part.COVERING, None)
        }

        if not all(self._patches.values()):
            raise UserError("The portraits must show some hair, some clothes and some of a room.")

    def make(self, random: Generator) -> Example:
        change, portrait = self._choose(random)
        view = _any_view(random, portrait)
        scene = portrait.scene.mapped(view, (DRAWN_SIDE, DRAWN_SIDE))
        if random.random() < OTHER_ROOMS and not portrait.wears_hat:
            room.change_room(random, scene, self._patches)
        self._redraw(random, scene, change)
        if random.random() < NEIGHBOURS:
            self._add_neighbour(random, scene)
        if random.random() < SHADOWS:
            room.cast_shadow(random, scene)
        rgb = room.through_a_camera(random, scene)
        outside = 1 - cv2.warpAffine(portrait.in_photo, view, scene.size)
        scene.label(outside, None)
        rgb += (0.5 - rgb) * cv2.resize(outside, PARTS_INPUT)[..., None]
        labels = (
            cv2.resize(v, PARTS_OUTPUT, interpolation=cv2.INTER_AREA)
            for v in (scene.parts, scene.certainty)
        )
        return Example(*(cv2.convertScaleAbs(v.clip(0, 1), alpha=255) for v in (rgb, *labels)))

    def _choose(self, random: Generator) -> tuple[Change, Portrait]:
        weights = np.array([change.weight for change in CHANGES])
        change = CHANGES[random.choice(len(CHANGES), p=weights / weights.sum())]
        suited = list(filter(change.suits, self._portraits)) or self._portraits
        return change, suited[random.integers(len(suited))]

    def _redraw(self, random: Generator, scene: Scene, change: Change) -> None:
        if random.random() < CAPES:
            cloth.cape(random, scene, self._patches)
        if change.draw is not None:
            change.draw(random, scene, self._patches)

    def _add_neighbour(self, random: Generator, scene: Scene) -> None:
        """Behind the sitter, and often half hidden."""
        change, portrait = self._choose(random)
        size, side = random.uniform(0.55, 1.05), random.choice([-1, 1])
        across, down = side * random.uniform(0.45, 1.4), random.uniform(-0.9, 0.4)
        place = np.array([[size * random.choice([-1, 1]), 0, across], [0, size, down], [0, 0, 1]])
        from_pixels = np.vstack([cv2.invertAffineTransform(portrait.scene.to_pixels), (0, 0, 1)])
        other = portrait.scene.mapped(scene.to_pixels @ place @ from_pixels, scene.size)
        if random.random() < 0.3:
            self._redraw(random, other, change)
        shown = other.figure * (1 - scene.figure)
        scene.draw(
            other.blurred(other.rgb, random.choice([0, 0, 0.012])), shown, Part.SOMEBODY_ELSE
        )
        scene.certainty[..., : Part.SOMEBODY_ELSE] *= 1 - shown[..., None]


def _any_view(random: Generator, portrait: Portrait) -> Image:
    """From a close-up that cuts the hair off, to head and shoulders."""
    side = math.exp(random.uniform(math.log(1.25), math.log(4.4)))
    middle = portrait.scene.skull[0], 0.33 * side - 0.9
    place = np.add(middle, random.normal(0, 0.18 if side < 2 else 0.07 * side, 2))
    centre = portrait.scene.to_pixels @ (*place, 1)
    tilt = random.normal(0, 35 if random.random() < 0.1 else 7)
    view: Image = cv2.getRotationMatrix2D(tuple(centre), tilt, DRAWN_SIDE / (side * FACE_PIXELS))
    view[:, 2] += DRAWN_SIDE / 2 - centre
    if random.random() < 0.5:
        view[0] = (0, 0, DRAWN_SIDE - 1) - view[0]
    return view
