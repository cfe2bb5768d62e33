"""Rebuilds the parts model's weights from a folder of portraits."""

import argparse
import sys
from pathlib import Path

import cv2
import numpy as np
from tqdm import trange

from edge.errors import UserError
from edge.imaging.frame import Image
from edge.imaging.vision import models
from edge.imaging.vision.inference import LiteRtModel, Networks
from edge.imaging.vision.parts_model import WEIGHTS
from training.examples import Examples
from training.fit import Dataset, compact, fit
from training.portraits import load_portraits


def train(folder: Path, count: int, epochs: int, seed: int) -> dict[str, Image]:
    model_folder = models.ensure_models()
    examples = Examples(list(load_portraits(folder, Networks.load(model_folder))))
    backbone, rows = LiteRtModel(model_folder / models.BACKBONE.name), []
    for number in trange(count, desc="drawing", disable=None):
        example = examples.make(np.random.default_rng([seed, number]))
        rows.append((compact(backbone(example.rgb)[0]), example.parts, example.certainty))
    return fit(
        np.random.default_rng(seed), Dataset(*map(np.stack, zip(*rows, strict=True))), epochs
    )


def main() -> None:
    parser = argparse.ArgumentParser("scripts/train", description=__doc__)
    parser.add_argument("folder", type=Path, help="portraits, as NAME.jpg")
    parser.add_argument("--out", type=Path, default=WEIGHTS, help="default: those in the package")
    parser.add_argument("--examples", type=int, default=8000)
    parser.add_argument("--epochs", type=int, default=6)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    cv2.setNumThreads(0)
    try:
        weights = train(options.folder, options.examples, options.epochs, options.seed)
    except UserError as error:
        sys.exit(str(error))
    np.savez(options.out, allow_pickle=False, **weights)


if __name__ == "__main__":
    main()
