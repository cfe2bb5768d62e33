"""Gives a sitter other hair: another colour, another style, a crop, or none."""

import cv2
import numpy as np
from numpy.random import Generator

from edge.imaging.frame import Image, ramp
from edge.imaging.vision.parts_model import Part
from training import ropes
from training.scene import Scene, coloured, noise
from training.surfaces import Patches, any_colour, hair_colour, rounded, tiled

_LUMA = np.array([[0.299, 0.587, 0.114]])


def whiten(random: Generator, scene: Scene, _patches: Patches) -> None:
    """All over or at the temples, and perhaps so thin that the scalp shows."""
    white = random.uniform(0.5, 0.9) * np.array(
        [1, random.uniform(0.95, 1), random.uniform(0.87, 1.03)]
    )
    share = scene.hair
    if random.random() < 0.3:
        share = share * ramp(scene.places[1], -0.7, -0.4)
    _recolour(random, scene, white, share, contrast=random.uniform(0.13, 0.3))
    if random.random() < 0.4:
        gaps = (random.uniform(0.1, 0.5) + 0.2 * noise(random, scene, 0.01)).clip(0, 1)
        scene.tint(_scalp(random, scene), gaps * scene.hair * _skull(scene))


def bleach(random: Generator, scene: Scene, _patches: Patches) -> None:
    """To near the colour of the skin. The hair model misses such locks, so photos lack them."""
    blonde = (
        _skin_colour(scene)
        * random.uniform(0.75, 1.1)
        * (1, random.uniform(1, 1.12), random.uniform(0.8, 1.05))
    )
    share = scene.hair * ramp(noise(random, scene, 0.4), random.uniform(-3, 0), 0.5)
    _recolour(random, scene, blonde, share, contrast=random.uniform(0.12, 0.28))


def dye_vividly(random: Generator, scene: Scene, _patches: Patches) -> None:
    share = scene.hair
    for _ in range(random.integers(1, 3)):
        _recolour(random, scene, any_colour(random), share, contrast=random.uniform(0.2, 0.45))
        share = scene.hair * ramp(scene.places[1] + 0.4 * noise(random, scene, 0.3), -0.4, 0.4)


def shave(random: Generator, scene: Scene, _patches: Patches) -> None:
    """For short hair only. What stood out from the skull becomes the room, blurred."""
    room = (1 - ramp(scene.blurred(np.maximum(scene.person, scene.hair), 0.03), 0, 0.1)) + 1e-4
    behind = scene.blurred(scene.rgb * room[..., None], 0.2) / scene.blurred(room, 0.2)[..., None]
    scalp, old = _scalp(random, scene), ramp(scene.blurred(scene.hair, 0.035), 0.02, 0.3)
    skull = _skull(scene)
    scene.draw(behind, old * (1 - skull), None)
    scene.draw(scalp, skull * np.maximum(old, ramp(scene.places[1], -0.42, -0.6)), Part.SKIN)


def make_bald(random: Generator, scene: Scene, patches: Patches) -> None:
    """Often with the shadow of shaved hair at the sides, which is nothing to dye."""
    shave(random, scene, patches)
    sides = scene.blurred(_hairline(random, scene) * ramp(scene.places[1], -0.7, -0.4), 0.03)
    grain = 1 + 0.25 * noise(random, scene, 0.008)
    scene.tint(coloured(grain, np.full(3, 0.3)), sides * random.uniform(0, 0.3))


def crop_short(random: Generator, scene: Scene, patches: Patches) -> None:
    """A buzz cut or a fade, or what is left at the sides of a bald crown."""
    shave(random, scene, patches)
    _stubble(random, scene, _hairline(random, scene))


def cornrows(random: Generator, scene: Scene, patches: Patches) -> None:
    shave(random, scene, patches)
    _cornrows(random, scene, _hairline(random, scene), from_behind=False)


def long_ropes(random: Generator, scene: Scene, _patches: Patches) -> None:
    _ropes(random, scene, _hairline(random, scene), from_behind=False)


def turn_away(random: Generator, scene: Scene, patches: Patches) -> None:
    """The back of a head, in place of the face."""
    y = scene.places[1]
    head = scene.ellipse((0.4 * scene.skull[0], -0.1), (0.53, 0.72), 0.04)
    scene.draw(_scalp(random, scene), head, Part.SKIN)
    scalp = np.maximum(head, _skull(scene))
    scalp *= ramp(y + 0.5 * scene.places[0] ** 2, random.uniform(0.25, 0.55), 0.2)
    style = random.random()
    if style < 0.3:
        _ropes(random, scene, scalp, from_behind=True)
    elif style < 0.42:
        _cornrows(random, scene, scalp, from_behind=True)
    elif style < 0.57:
        _stubble(random, scene, scalp)
    else:
        _loose(random, scene, patches, scalp)


def _loose(random: Generator, scene: Scene, patches: Patches, scalp: Image) -> None:
    """Real hair, tiled."""
    length = random.uniform(0.6, 1.6)
    fall = scene.radius((scene.skull[0], length - 0.95), (random.uniform(0.58, 0.9), length))
    fall += random.uniform(0, 0.05) * noise(random, scene, random.uniform(0.02, 0.08))
    shape = np.maximum(scalp, ramp(fall, 1.02, 0.98)) if random.random() < 0.7 else scalp
    shape = np.maximum(shape, scene.hair)
    x, y = scene.places
    from_crown = 1.5 * x / (1.2 + 0.6 * y.clip(-0.8, 0.5))
    texture = tiled(random, patches[Part.HAIR], from_crown, y * random.uniform(0.6, 1))
    texture *= rounded(random, scene, shape)[..., None]
    scene.draw(texture, shape, Part.HAIR)
    if random.random() < 0.45:
        colour = np.array(cv2.mean(texture, (shape > 0.5).view(np.uint8))[:3])
        rope, everywhere = (
            ropes.any_rope(random, 0.14, 0.3)._replace(lean=(-35, 35), relief=0.5),
            np.ones_like(shape),
        )
        paths = (
            ropes.plaits(random, scene, from_behind=True)
            if random.random() < 0.7
            else ropes.coiled(random, scene, rope)
        )
        ropes.draw_ropes(random, scene, rope, paths, colour, everywhere)


def _ropes(random: Generator, scene: Scene, scalp: Image, *, from_behind: bool) -> None:
    rope, colour = ropes.any_rope(random), ropes.rope_colour(random)
    face = scene.ellipse((0.5 * scene.turn, 0.05), (0.4, 0.6)) * (not from_behind)
    _recolour(random, scene, colour * 0.7, scene.hair, contrast=0.3)
    scene.draw(coloured(1 + 0.3 * noise(random, scene, 0.01), colour * 0.5), scalp, Part.HAIR)
    ropes.draw_ropes(random, scene, rope, ropes.along_the_scalp(random, scene, rope), colour, scalp)
    paths = ropes.hanging(random, scene, rope, from_behind=from_behind)
    if random.random() < 0.15:
        paths = ropes.coiled(random, scene, rope)
    elif random.random() < 0.1:
        rope, paths = (
            ropes.any_rope(random, 0.14, 0.26),
            ropes.plaits(random, scene, from_behind=from_behind),
        )
    ropes.draw_ropes(random, scene, rope, paths, colour, 1 - face)


def _cornrows(random: Generator, scene: Scene, scalp: Image, *, from_behind: bool) -> None:
    rope, colour = (
        ropes.any_rope(random)._replace(lean=(-35, 35), relief=0.6),
        ropes.rope_colour(random),
    )
    scene.tint(coloured(scalp, colour * 0.6), scalp * random.uniform(0.1, 0.8))
    scene.label(scalp, Part.HAIR)
    ropes.draw_ropes(random, scene, rope, ropes.along_the_scalp(random, scene, rope), colour, scalp)


def _stubble(random: Generator, scene: Scene, scalp: Image) -> None:
    x, y = scene.places
    grey = random.random() < 0.35
    colour = np.full(3, random.uniform(0.55, 0.95)) if grey else hair_colour(random) * 0.6
    if random.random() < (0.6 if grey else 0.1):
        scalp = scalp * ramp(y + 0.5 * np.abs(x - scene.skull[0]), -0.5, -0.35)
    fade = 1 - random.uniform(0, 0.65) * ramp(y, -0.6, 0.1)
    density = random.uniform(0.45, 1) * fade + random.uniform(0.1, 0.3) * noise(
        random, scene, 0.008
    )
    light = rounded(random, scene, scalp) * (1 + 0.2 * noise(random, scene, 0.01))
    scene.tint(coloured(light, colour), density.clip(0, 1) * scene.blurred(scalp, 0.012))
    scene.label(scalp, Part.HAIR)


def _skull(scene: Scene) -> Image:
    return scene.ellipse(scene.skull, (0.5 + 0.5 * abs(scene.turn), 0.6))


def _hairline(random: Generator, scene: Scene) -> Image:
    """Where hair grows, seen from the front."""
    x, y = scene.places
    across = np.abs(x - 0.5 * scene.turn) / random.uniform(0.38, 0.44)
    line = np.minimum(random.uniform(-0.68, -0.54) + 0.45 * across**6, -0.12 + abs(scene.turn))
    return np.asarray(_skull(scene) * ramp(line - y, -0.02, 0.02))


def _skin_colour(scene: Scene) -> Image:
    """Of the forehead and cheeks."""
    skin = scene.ellipse((0.4 * scene.turn, -0.2), (0.3, 0.3)) * scene.parts[..., Part.SKIN]
    return np.array(cv2.mean(scene.rgb, (skin > 0.5).view(np.uint8))[:3])


def _scalp(random: Generator, scene: Scene) -> Image:
    light = rounded(random, scene, scene.ellipse((scene.skull[0], -0.1), (0.56, 0.82)))
    light *= 1 + 0.02 * noise(random, scene, 0.02)
    shine = scene.ellipse((random.normal(0, 0.15), -0.65), (0.16, 0.1), 1) * random.uniform(0, 0.3)
    return np.asarray(coloured(light * 1.1, _skin_colour(scene)) + shine[..., None])


def _recolour(
    random: Generator, scene: Scene, colour: Image, share: Image, contrast: float
) -> None:
    """The strands and shadows stay, at the new colour's contrast."""
    solid = scene.hair > 0.8
    if solid.any():
        shade = np.log(cv2.transform(scene.rgb, _LUMA).clip(0) + 0.06)
        tone = (shade - np.median(shade[solid])) / (shade[solid].std() + 0.05)
        strands = tone - scene.blurred(tone, 0.02)
        scene.tint(coloured(1 + contrast * (tone + strands).clip(-2.5, 1.5), colour), share)
