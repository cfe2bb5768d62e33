"""Our own small network, which reads DINOv2's tokens and says what each place in a picture is.

`training/` makes its weights. It runs these very functions, on JAX's arrays.
"""

from collections.abc import Mapping
from enum import IntEnum
from pathlib import Path
from typing import Any

import numpy as np

WEIGHTS = Path(__file__).with_name("parts.npz")
PATCH, PATCHES = 14, 16  # Pixels along a patch, and patches along the picture.
CELLS = 7  # Places along a patch in the answer.
PARTS_INPUT = PATCH * PATCHES, PATCH * PATCHES
PARTS_OUTPUT = CELLS * PATCHES, CELLS * PATCHES
CONTEXT_STEPS = 1, 2, 3  # In patches: how far each layer of context looks.
_X, _Y = np.meshgrid(*[np.linspace(-1, 1, PATCHES, dtype=np.float32)] * 2)
_PLACES = np.dstack([_X, abs(_X), _Y])
_CENTRAL = np.exp(-((3 * _X) ** 2))[..., None]
_EXPONENTS = -20, 20  # Within these, the sum of weights is neither 0 nor infinite.


class Part(IntEnum):
    """The channels of the answer. Each is a probability of its own."""

    HAIR = 0
    SKIN = 1
    BEARD = 2
    COVERING = 3
    """Whatever is worn: a scarf, hood, hat, towel, headphones, a cape or clothes."""
    SOMEBODY_ELSE = 4
    """Any part of a person who is behind or beside the one in the middle."""


def part_logits(weights: Mapping[str, Any], tokens: Any) -> Any:
    """From a batch of the backbone's answers to maps of PARTS_OUTPUT, a channel a part."""
    arrays = tokens.__array_namespace__()

    def layer(name: str, values: Any) -> Any:
        return values @ weights[name] + weights[f"{name}_bias"]

    patches = tokens[:, 1:].reshape(len(tokens), PATCHES, PATCHES, -1)
    hidden = arrays.maximum(layer("patch", patches) + _PLACES @ weights["place"], 0)
    # How unlike the main sitter's hair each patch is. The network learns where that hair is.
    attention = arrays.exp(layer("attention", hidden).clip(*_EXPONENTS)) * _CENTRAL
    looks = layer("looks", hidden)
    own = (attention * looks).sum((1, 2), keepdims=True) / attention.sum((1, 2), keepdims=True)
    hidden += layer("unlike", abs(looks - own))
    for step in CONTEXT_STEPS:
        around = _neighbours(layer(f"summary_{step}", hidden), step)
        hidden = arrays.maximum(hidden + layer(f"context_{step}", around), 0)
    cells = layer("cells", hidden).reshape(-1, PATCHES, PATCHES, CELLS, CELLS, len(Part))
    return cells.transpose(0, 1, 3, 2, 4, 5).reshape(-1, *PARTS_OUTPUT, len(Part))


def _neighbours(grid: Any, step: int) -> Any:
    """Each patch's values and those of the eight around it, side by side."""
    arrays = grid.__array_namespace__()
    padded = arrays.pad(grid, ((0, 0), (step, step), (step, step), (0, 0)), mode="edge")
    starts = 0, step, 2 * step
    shifted = [padded[:, y : y + PATCHES, x : x + PATCHES] for y in starts for x in starts]
    return arrays.concatenate(shifted, axis=-1)
