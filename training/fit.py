"""Fits the parts model to examples."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.random import Generator
from tqdm import trange

from edge.imaging.frame import Image
from edge.imaging.vision.parts_model import CELLS, CONTEXT_STEPS, Part, part_logits

HIDDEN, SUMMARY = 128, 32  # Values kept of a patch, and those that its neighbours see.
BATCH, LEARNING_RATE, WEIGHT_DECAY = 8, 2e-3, 0.1
DROPOUT = 0.25  # Of a picture's features: there are few sitters, and each must not be recognised.
PART_WEIGHTS = 1, 0.25, 0.5, 0.4, 0.8
TOKEN_SCALE = 16  # Tokens are kept in 8 bits, so that thousands of examples fit in memory.

Weights = dict[str, jax.Array]


class Dataset(NamedTuple):
    tokens: Image
    parts: Image
    certainty: Image


def compact(tokens: Image) -> Image:
    return np.asarray(np.rint(tokens * TOKEN_SCALE).clip(-127, 127), np.int8)


def fit(random: Generator, data: Dataset, epochs: int) -> dict[str, Image]:
    count, _, features = data.tokens.shape
    steps = max(epochs * count // BATCH, 10)
    schedule = optax.cosine_onecycle_schedule(steps, LEARNING_RATE, pct_start=0.1)
    optimiser = optax.adamw(schedule, weight_decay=WEIGHT_DECAY)

    @jax.jit
    def improve(
        weights: Weights, state: optax.OptState, batch: Dataset, kept: Image
    ) -> tuple[Weights, optax.OptState]:
        changes, state = optimiser.update(jax.grad(_loss)(weights, batch, kept), state, weights)
        return optax.apply_updates(weights, changes), state

    weights = _initial(random, features)
    state = optimiser.init(weights)
    for _ in trange(steps, desc="fitting", disable=None):
        chosen = random.integers(count, size=BATCH)
        kept = (random.random((BATCH, 1, features)) > DROPOUT) / np.float32(1 - DROPOUT)
        weights, state = improve(weights, state, Dataset(*(a[chosen] for a in data)), kept)
    return {name: np.asarray(values, np.float16) for name, values in weights.items()}


def _loss(weights: Weights, batch: Dataset, kept: Image) -> jax.Array:
    logits = part_logits(weights, batch.tokens * (kept / TOKEN_SCALE))
    errors = optax.sigmoid_binary_cross_entropy(logits, batch.parts / 255)
    return jnp.mean(errors * (batch.certainty / 255) * jnp.array(PART_WEIGHTS))


def _initial(random: Generator, features: int) -> Weights:
    shapes = {"patch": (features, HIDDEN), "cells": (HIDDEN, CELLS * CELLS * len(Part))}
    shapes |= {"attention": (HIDDEN, 1), "looks": (HIDDEN, SUMMARY), "unlike": (SUMMARY, HIDDEN)}
    for step in CONTEXT_STEPS:
        shapes |= {f"summary_{step}": (HIDDEN, SUMMARY), f"context_{step}": (9 * SUMMARY, HIDDEN)}
    weights = {"place": jnp.array(random.normal(0, 0.2, (3, HIDDEN)))}
    for name, (inputs, outputs) in shapes.items():
        weights[name] = jnp.array(random.normal(0, 0.5 / inputs**0.5, (inputs, outputs)))
        weights[f"{name}_bias"] = jnp.zeros(outputs)
    return weights
