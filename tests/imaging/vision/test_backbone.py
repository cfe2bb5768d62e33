from pathlib import Path

import numpy as np

from edge.imaging.camera import demo
from edge.imaging.media.photo import read_photo
from edge.imaging.vision import models
from edge.imaging.vision.inference import LiteRtModel


def test_the_converted_backbone_agrees_with_the_published_one():
    backbone = LiteRtModel(models.ensure_models() / models.BACKBONE.name)
    (tokens,) = backbone(read_photo(demo.PORTRAIT)[:224, 112:336, ::-1].copy())
    published = np.loadtxt(Path(__file__).with_name("published_tokens.txt"))
    for ours, theirs in zip(tokens[::64, ::32], published, strict=True):
        assert np.corrcoef(ours, theirs)[0, 1] > 0.98
    assert np.abs(tokens[::64, ::32] - published).mean() < 0.1  # Rounding to 8 bits gives 0.07.
