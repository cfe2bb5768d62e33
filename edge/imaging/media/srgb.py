"""Brings wide-gamut and HDR colours to sRGB, where a file names its colour space by number.

The numbers are those of ITU-T H.273, which video and HEIC share.
"""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from edge.imaging.frame import Image

PQ, HLG = 16, 18
ADOBE_RGB = -1  # H.273 has no number for its primaries, or for its curve.
_BT709 = 1
_WHITE = 0.3127, 0.3290
_PRIMARIES = {
    _BT709: ((0.64, 0.33), (0.30, 0.60), (0.15, 0.06)),
    9: ((0.708, 0.292), (0.170, 0.797), (0.131, 0.046)),  # BT.2020
    12: ((0.680, 0.320), (0.265, 0.690), (0.150, 0.060)),  # Display P3
    ADOBE_RGB: ((0.64, 0.33), (0.21, 0.71), (0.15, 0.06)),
}
# In cd/m². BT.2408 puts white paper at 203 in HDR, on a display whose peak is 1000.
_PAPER_NITS, _HLG_PEAK_NITS, _PQ_PEAK_NITS = 203, 1000, 10_000
_HLG_SYSTEM_GAMMA = 1.2
_KNEE = 0.7  # Light above this share of paper white is squeezed, to leave room for highlights.
_BRIGHTEST_HDR = 8  # In paper whites. By here the squeezed curve is flat.
_STEPS = 1 << 16
_BAND_ROWS = 32  # As floats, a whole 4K picture would take 110 MB at each step.


class ColourSpace(NamedTuple):
    primaries: int
    transfer: int

    @property
    def is_hdr(self) -> bool:
        return self.transfer in (PQ, HLG)

    @property
    def passes_for_srgb(self) -> bool:
        """Browsers show the older standards of television as sRGB too."""
        return not self.is_hdr and (self.primaries == _BT709 or self.primaries not in _PRIMARIES)

    def to_srgb(self, bgr: Image) -> Image:
        """From 8 or 16 bits to 8."""
        bands = range(0, len(bgr), _BAND_ROWS)
        return cv2.vconcat([self._band_to_srgb(bgr[top : top + _BAND_ROWS]) for top in bands])

    def _band_to_srgb(self, bgr: Image) -> Image:
        light: Image = cv2.LUT(bgr, _decoding(self.transfer, np.iinfo(bgr.dtype).max + 1))
        if self.transfer == HLG:  # Its signal is the scene's light, which a display steepens.
            luminance = cv2.transform(light, _to_xyz(self.primaries)[1:2])
            light *= cv2.pow(luminance + 1e-9, _HLG_SYSTEM_GAMMA - 1)[..., None]
            light *= _HLG_PEAK_NITS / _PAPER_NITS
        brightest = _BRIGHTEST_HDR if self.is_hdr else 1
        matrix = np.linalg.solve(_to_xyz(_BT709), _to_xyz(self.primaries))
        light = cv2.transform(light, matrix * (_STEPS - 1) / brightest, dst=light)
        steps = cv2.addWeighted(light, 1, light, 0, 0, dtype=cv2.CV_16U)  # Rounds and clips.
        return cv2.LUT(steps, _encoding(brightest))


@cache
def _to_xyz(primaries: int) -> Image:
    """From linear blue, green and red."""
    corners = *reversed(_PRIMARIES.get(primaries, _PRIMARIES[_BT709])), _WHITE
    xyz = np.array([(x / y, 1, (1 - x - y) / y) for x, y in corners]).T
    scaled: Image = xyz[:, :3] * np.linalg.solve(xyz[:, :3], xyz[:, 3])
    return scaled


@cache
def _decoding(transfer: int, steps: int) -> Image:
    """The light that each step of the signal stands for."""
    signal = np.linspace(0, 1, steps)
    if transfer == PQ:  # This curve and the next are those of BT.2100.
        root = signal ** (1 / 78.84375)
        light = ((root - 0.8359375).clip(0) / (18.8515625 - 18.6875 * root)) ** (16384 / 2610)
        light *= _PQ_PEAK_NITS / _PAPER_NITS
    elif transfer == HLG:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, upper)
    elif transfer == ADOBE_RGB:
        light = signal**2.2
    else:
        light = np.where(signal <= 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    return np.asarray(light, np.float32)


@cache
def _encoding(brightest: int) -> Image:
    """The sRGB value of each step of light."""
    light = np.linspace(0, brightest, _STEPS)
    if brightest > 1:
        over = (light - _KNEE).clip(0) / (1 - _KNEE)
        light = light.clip(max=_KNEE) + (1 - _KNEE) * over / (1 + over)
    signal = np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
    return np.asarray(np.rint(255 * signal), np.uint8)
