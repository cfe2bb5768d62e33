"""The colours that one head of hair shows, from its deepest shadow to its shine."""

import numpy as np
from numpy.typing import ArrayLike

from edge.shades.space import Colours

# Tone 0 is the hair's median; -1 and 1 are as dark and light as its 5th and 95th percentiles.
DEEPEST, BRIGHTEST = -1.6, 2.4

# L* at those three points in photographs of real hair (Figaro-1k, CelebAMask-HQ).
# The ends, for pure black and white, are extrapolated.
_MEDIAN = (0, 6, 17, 26, 36, 50, 66, 85, 100)
_SHADOW = (0, 1, 4, 8, 14, 22, 36, 51, 62)
_SHINE = (18, 27, 43, 58, 65, 78, 90, 97, 100)
PEAK_CHROMA = 1.05  # Shadow and shine are both duller, so the middle must make up for them.


def tones(shade: ArrayLike, tone: ArrayLike) -> Colours:
    """CIELAB at each tone of hair whose median colour is `shade`."""
    shade, tone = np.asarray(shade, float), np.asarray(tone, float)
    median = shade[..., 0]
    down = median - np.interp(median, _MEDIAN, _SHADOW)
    up = np.interp(median, _MEDIAN, _SHINE) - median
    beyond_up = (99 - median - up).clip(0) * np.tanh(0.55 * (tone - 1).clip(0) * up / 40)
    beyond_down = np.minimum(median - down, 14) * np.tanh((-tone - 1).clip(0))
    lightness = median + np.where(tone > 0, up, down) * tone.clip(-1, 1) + beyond_up - beyond_down

    # Light that comes back through the fibre is coloured, and deep shadow has little of it.
    # The shine never enters the fibre, so it keeps the colour of the lamp.
    relative = (lightness + 6) / (median + 6)
    body = np.where(relative < 1, relative**0.45, relative**0.3)
    shine = ((lightness - median) / (102 - median)).clip(0, 1)
    chroma = PEAK_CHROMA * body * (1 - 0.85 * shine**2)
    # Each further bounce absorbs more blue than red: shadows are warmer and lights more golden.
    warmth = shade[..., 2].clip(0, 25)
    a = (shade[..., 1] - 0.11 * warmth * tone.clip(-1.5, 1.2)) * chroma
    # Pale hair bounces light many times, so its shadows deepen in colour rather than go grey.
    glow = 1 + np.interp(median, (50, 80), (0, 0.9)) * (-tone).clip(0, 1.2) * 12 / (
        12 + np.hypot(shade[..., 1], shade[..., 2])
    )
    return np.stack([lightness, a * glow, shade[..., 2] * chroma * glow], axis=-1)
