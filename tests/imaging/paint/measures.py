"""How lifelike a recolouring is, in figures, by colour science that is not ours."""

from typing import NamedTuple

import numpy as np
from scipy.stats import spearmanr
from skimage.color import deltaE_ciede2000

from tests.scenes import lab

SHADES = ("1", "4.8", "6.46", "8.3", "platinum", "magenta", "blue")
# Real hair's spread of L* from 5 % to 95 %, by its median.
REAL_SPREAD = (6, 17, 26, 36, 50, 66), (26, 39, 50, 51, 56, 54)


class Measures(NamedTuple):
    miss: float
    depth: float
    order: float


def measure(before, after, hair, shade):
    old, new = lab(before[hair]), lab(after[hair])
    darkest, lightest = np.percentile(new[:, 0], (5, 95))
    return Measures(
        miss=deltaE_ciede2000(np.median(new, axis=0), np.array(shade)),
        depth=(lightest - darkest) / np.interp(shade[0], *REAL_SPREAD),
        order=spearmanr(old[:, 0], new[:, 0]).statistic,
    )
