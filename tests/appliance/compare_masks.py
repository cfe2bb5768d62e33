"""Fails unless two folders hold the same masks, to within the limits below."""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

LEAST_OVERLAP, LARGEST_MEAN_DIFFERENCE = 0.99, 0.5


def same(ours, theirs):
    a, b = (np.asarray(Image.open(path), int) for path in (ours, theirs))
    overlap = ((a > 127) & (b > 127)).sum() / max(((a > 127) | (b > 127)).sum(), 1)
    difference = np.abs(a - b)
    print(
        f"{ours.name}: IoU {overlap:.4f}; of 255, the mean difference is "
        f"{difference.mean():.4f} and the largest {difference.max()}"
    )
    return overlap >= LEAST_OVERLAP and difference.mean() <= LARGEST_MEAN_DIFFERENCE


here, there = map(Path, sys.argv[1:])
verdicts = [same(mask, there / mask.name) for mask in sorted(here.glob("*.mask.png"))]
sys.exit(0 if verdicts and all(verdicts) else "The masks differ.")
