"""A catalogue drawn as a chart of swatches."""

import textwrap

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from edge.imaging.frame import Image
from edge.languages import Language
from edge.shades.catalogue import Shade
from edge.shades.space import lab_to_rgb
from edge.shades.tones import BRIGHTEST, DEEPEST, tones

SWATCH = 132, 150
CELL = 148, 222
STEPS = 64


def draw_chart(shades: list[Shade], language: Language) -> Pillow.Image:
    columns = min(max(10, round(len(shades) ** 0.5)), len(shades))
    rows = -(-len(shades) // columns)
    chart = Pillow.new("RGB", (columns * CELL[0] + 16, rows * CELL[1] + 16), "white")
    draw, font, lock = ImageDraw.Draw(chart), _font(), _lock_of_hair()
    ramps = lab_to_rgb(
        tones([[shade.lab] for shade in shades], np.linspace(DEEPEST, BRIGHTEST, STEPS))
    )
    for index, (shade, ramp) in enumerate(zip(shades, ramps, strict=True)):
        x, y = 16 + index % columns * CELL[0], 16 + index // columns * CELL[1]
        chart.paste(Pillow.fromarray((255 * ramp).astype(np.uint8)[lock]), (x, y))
        name = textwrap.wrap(shade.names[language], 19, max_lines=2, placeholder="...")
        draw.multiline_text((x, y + SWATCH[1] + 4), "\n".join([shade.code, *name]), "black", font)
    return chart


def _font() -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    try:
        return ImageFont.truetype("DejaVuSans.ttf", 12)
    except OSError:  # Pillow's own font has no accents.
        return ImageFont.load_default(13)


def _lock_of_hair() -> Image:
    """Each pixel's step from shadow to shine."""
    random = np.random.default_rng(0)
    strands = sum(
        weight
        * cv2.resize(random.standard_normal((4, count)), SWATCH, interpolation=cv2.INTER_CUBIC)
        for count, weight in ((SWATCH[0], 0.32), (SWATCH[0] // 8, 0.2))
    )
    down = np.linspace(0, 1, SWATCH[1])[:, None]
    tone = strands + np.exp(-(((down - 0.35 + 0.08 * strands) / 0.14) ** 2)) - 0.35 * down
    steps = np.interp(tone - np.median(tone), (DEEPEST, BRIGHTEST), (0, STEPS - 1))
    return np.asarray(steps.round(), int)
