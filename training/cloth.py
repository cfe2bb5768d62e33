"""Draws what people wear on and around the head."""

import math

import numpy as np
from numpy.random import Generator

from edge.imaging.frame import Image, ramp
from edge.imaging.vision.parts_model import Part
from training.scene import Scene, blend, coloured, noise
from training.surfaces import Patches, any_colour, hair_colour, rounded, tiled


def headscarf(random: Generator, scene: Scene, patches: Patches) -> None:
    """Close round the face, over all the hair and down to the shoulders."""
    opening = (0.3 * scene.turn, random.uniform(-0.04, 0.06))
    axes = random.uniform(0.36, 0.45), random.uniform(0.5, 0.6)
    shape = np.maximum(_over_the_head(random, scene, 0.16), _over_the_shoulders(random, scene))
    shape = _smoothed(scene, np.maximum(shape, _over_the_hair(scene)))
    _wear(random, scene, _any_cloth(random, scene, patches), shape, scene.radius(opening, axes))


def hood(random: Generator, scene: Scene, patches: Patches) -> None:
    """Looser than a scarf, so some hair may show, in its shadow."""
    axes = random.uniform(0.4, 0.58), random.uniform(0.55, 0.78)
    opening = scene.radius((0.2 * scene.turn, random.uniform(-0.1, 0.03)), axes)
    collar = scene.ellipse((0, random.uniform(0.9, 1.4)), tuple(random.uniform(0.55, 1.1, 2)))
    shape = np.maximum(_over_the_head(random, scene, 0.32), collar)
    if random.random() < 0.6:
        shape = np.maximum(shape, _over_the_hair(scene))
    _wear(random, scene, _any_cloth(random, scene, patches), _smoothed(scene, shape), opening)


def wrap(random: Generator, scene: Scene, patches: Patches) -> None:
    """A turban, a head wrap or a woollen hat: above the brows, and down behind the ears."""
    _wrap(random, scene, _any_cloth(random, scene, patches))


def towel(random: Generator, scene: Scene, patches: Patches) -> None:
    pale = random.uniform(0.65, 0.95) * random.uniform(0.94, 1.06, 3)
    colour = pale if random.random() < 0.7 else _cloth_colour(random)
    loops = 1 + random.uniform(0, 0.07) * noise(random, scene, random.uniform(0.006, 0.02))
    _wrap(random, scene, _dye_and_weave(random, scene, patches, colour) * loops[..., None])


def _wrap(random: Generator, scene: Scene, surface: Image) -> None:
    x, y = scene.places
    top = scene.skull[0] + random.normal(0, 0.15), random.uniform(-1.05, -0.5)
    shape = scene.ellipse(top, (random.uniform(0.35, 0.68), random.uniform(0.35, 0.6)))
    shape = np.maximum(shape, _over_the_head(random, scene, 0.12))
    shape = _smoothed(scene, np.maximum(shape, _over_the_hair(scene)))
    if random.random() < 0.35:  # An end hangs down one side.
        end = scene.ellipse((random.choice([-0.6, 0.6]), 0.1), (random.uniform(0.15, 0.35), 1))
        end *= 1 - scene.ellipse((0, 0), (0.47, 0.65))
        _wear(random, scene, surface, end, 2 + np.abs(x))
    sideways = np.abs(x - 0.5 * scene.turn)
    hem = random.uniform(-0.72, -0.42) + random.uniform(0.3, 2.2) * sideways**2
    hem = np.minimum(hem + random.normal(0, 0.1) * x, random.uniform(-0.25, 0.15))
    _wear(random, scene, surface, shape, 1 + 1.5 * (hem - y))


def brimmed_hat(random: Generator, scene: Scene, patches: Patches) -> None:
    """Or a cap, with a narrow brim."""
    y, middle, level = scene.places[1], scene.skull[0], random.uniform(-0.66, -0.48)
    crown = scene.ellipse((middle, level), (random.uniform(0.5, 0.6), random.uniform(0.45, 0.65)))
    crown = _smoothed(scene, np.maximum(crown, _over_the_hair(scene))) * ramp(
        y, level + 0.02, level
    )
    reach = random.choice([random.uniform(0.5, 0.65), random.uniform(0.75, 1.2)])
    ahead = middle + scene.turn * random.uniform(0, 2)
    brim = scene.ellipse((ahead, level), (reach, random.uniform(0.08, 0.2)), 0.05)
    surface = _any_cloth(random, scene, patches)
    for shape in (brim, crown):
        scene.darken(scene.blurred(shape, 0.08) * random.uniform(0.2, 0.8))
        light = rounded(random, scene, shape) * (1 + 0.06 * noise(random, scene, 0.2))
        scene.draw(surface * light[..., None], shape, Part.COVERING)


def cape(random: Generator, scene: Scene, patches: Patches) -> None:
    """Under any long hair, as in a salon."""
    shape = (
        _over_the_shoulders(random, scene, widest=3) * (scene.places[1] > 0.45) * (1 - scene.hair)
    )
    neck = scene.radius((0, 0.1), (random.uniform(0.36, 0.5), random.uniform(0.55, 0.75)))
    _wear(random, scene, _any_cloth(random, scene, patches), shape, neck)


def _over_the_head(random: Generator, scene: Scene, loosest: float) -> Image:
    slack = random.uniform(0.02, loosest)
    axes = 0.55 + slack + 0.4 * abs(scene.turn), 0.76 + slack
    radius = scene.radius((scene.skull[0], -0.15), axes) + 0.02 * noise(random, scene, 0.4)
    return ramp(radius, 1.01, 0.99)


def _over_the_shoulders(random: Generator, scene: Scene, widest: float = 1.4) -> Image:
    x, y = scene.places
    flare = random.uniform(0.4, 0.6) + random.uniform(0.5, 1.3) * widest * (y - 0.55).clip(0)
    half_width = np.minimum(flare, random.uniform(0.5, 1) * widest)
    inside = np.minimum(half_width - np.abs(x - 0.5 * scene.skull[0]), y)
    length = random.uniform(0.9, 1.6) * widest - 0.4 * x * x - y
    return ramp(np.minimum(inside, length) + 0.03 * noise(random, scene, 0.4), -0.01, 0.01)


def _over_the_hair(scene: Scene) -> Image:
    return ramp(scene.blurred(scene.hair, 0.06), 0.04, 0.08)


def _smoothed(scene: Scene, shape: Image) -> Image:
    return ramp(scene.blurred(shape, 0.05), 0.4, 0.48)


def _wear(random: Generator, scene: Scene, surface: Image, shape: Image, opening: Image) -> None:
    """`opening` is under 1 where the cloth leaves the face free."""
    opening = opening + random.uniform(0, 0.025) * noise(random, scene, 0.3)
    cloth = shape * ramp(opening, 0.99, 1.01)
    # Pale cloth scatters light into its own folds.
    depth = 1 - float(surface.mean()) * random.uniform(0.2, 0.9)
    light = (rounded(random, scene, shape) * _folds(random, scene, opening)) ** depth
    sheen = ramp(light, 0.95, 1.6) * random.choice([0, 0.05, 0.1, 0.25])
    scene.darken(scene.blurred(cloth, random.uniform(0.02, 0.07)) * random.uniform(0, 0.9) * shape)
    scene.draw(surface * light[..., None] + sheen[..., None], cloth, Part.COVERING)


def _folds(random: Generator, scene: Scene, opening: Image) -> Image:
    """They circle the opening, cross the head as layers do, or hang."""
    x, y = scene.places
    angle = random.uniform(0, math.pi)
    courses = (
        opening * 0.5,
        x * math.cos(angle) + y * math.sin(angle),
        y + np.abs(x),
        x / (2 + y.clip(0)),
    )
    light = np.ones_like(x)
    for course in random.choice(len(courses), random.integers(1, 3), p=(0.45, 0.25, 0.15, 0.15)):
        wander = random.uniform(0, 0.08) * noise(random, scene, random.uniform(0.35, 0.8))
        phase = (courses[course] + wander) / random.uniform(0.07, 0.35)
        # A soft wave, or the edge of one layer on the next, with its shadow.
        wave = np.sin(2 * math.pi * phase) if random.random() < 0.5 else 3 * np.sqrt(phase % 1) - 2
        strength = (1 + random.uniform(0, 1) * noise(random, scene, 0.5)).clip(0, 2)
        light *= (1 + random.uniform(0.03, 0.4) * strength * wave).clip(0.1)
    return scene.blurred(light, random.uniform(0, 0.012))


def _any_cloth(random: Generator, scene: Scene, patches: Patches) -> Image:
    if random.random() < 0.25:
        return _real_cloth(random, scene, patches)
    return _dye_and_weave(random, scene, patches, _cloth_colour(random))


def _real_cloth(random: Generator, scene: Scene, patches: Patches) -> Image:
    """From somebody's clothes, with its own creases."""
    (x, y), angle = scene.places, random.uniform(0, math.pi)
    y = y - random.uniform(0, 0.8) * x * x
    turned = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
    return tiled(random, patches[Part.COVERING], *turned)


def _dye_and_weave(random: Generator, scene: Scene, patches: Patches, colour: Image) -> Image:
    if random.random() < 0.35:
        creases = _real_cloth(random, scene, patches).mean(axis=2) + 0.05
        return coloured((creases / creases.mean()) ** random.uniform(0.3, 1), colour)
    x, y = scene.places
    weave = 1 + random.choice([0, 0.03, 0.06, 0.15]) * noise(
        random, scene, random.uniform(0.005, 0.02)
    )
    if random.random() < 0.15:  # Knitted ribs.
        weave *= 1 + 0.25 * np.sin(x / (1 + 0.2 * y.clip(-2, 2)) * random.uniform(60, 160))
    surface = coloured(weave, colour)
    for _ in range(random.choice([0, 1, 3], p=(0.75, 0.1, 0.15))):
        blobs = noise(random, scene, random.uniform(0.03, 0.15))
        stripes = np.sin((x * random.normal() + y * random.normal()) * 25) * 1.3
        pattern = ramp(blobs if random.random() < 0.6 else stripes, 0.8, 0.95)
        surface = blend(surface, coloured(weave, any_colour(random)), pattern)
    return surface


def _cloth_colour(random: Generator) -> Image:
    """Mostly those that could pass for hair."""
    black, white = (
        random.uniform(0.03, 0.2) * random.uniform(0.8, 1.2, 3),
        random.uniform(0.8, 0.95, 3),
    )
    colours = black, hair_colour(random), any_colour(random), (white + white.mean()) / 2
    return np.asarray(colours[random.choice(len(colours), p=(0.35, 0.2, 0.3, 0.15))])
