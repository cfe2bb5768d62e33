import shutil
import subprocess
import sys

import cv2
import numpy as np
import pytest

from edge.imaging.camera import demo
from edge.imaging.media.photo import read_photo
from edge.imaging.vision import models
from edge.imaging.vision.inference import LiteRtParts
from edge.imaging.vision.parts_model import PARTS_INPUT, WEIGHTS, Part
from training import examples
from training.portraits import load_portraits


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("portraits")
    shutil.copy(demo.PORTRAIT, folder)
    return folder


@pytest.fixture(scope="module")
def portraits(folder, networks):
    return list(load_portraits(folder, networks))


def train(*options):
    command = [sys.executable, "-m", "training", *map(str, options)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.mark.parametrize(
    "change", examples.CHANGES, ids=lambda c: getattr(c.draw, "__name__", "as is")
)
def test_a_seed_gives_one_example_whose_labels_add_up(portraits, change, monkeypatch):
    monkeypatch.setattr(examples, "CHANGES", (change,))
    first, again, other = (
        examples.Examples(portraits).make(np.random.default_rng(s)) for s in (1, 1, 2)
    )
    assert all(map(np.array_equal, first, again))
    assert not np.array_equal(first.rgb, other.rgb)
    assert first.parts.sum(axis=2).max() < 1.25 * 255


def test_the_command_makes_weights_that_the_mirror_can_use(folder, tmp_path):
    out = tmp_path / "weights.npz"
    assert train(folder, "--examples", 60, "--epochs", 12, "--out", out).returncode == 0
    with np.load(out) as made, np.load(WEIGHTS) as shipped:
        assert {k: made[k].shape for k in made} == {k: shipped[k].shape for k in shipped}
    parts = LiteRtParts(models.ensure_models() / models.BACKBONE.name, out)
    head = cv2.resize(read_photo(demo.PORTRAIT)[:280, 85:365, ::-1], PARTS_INPUT)
    hair = parts(head)[..., Part.HAIR]
    assert hair[14:24, 45:65].mean() > 0.7
    assert hair[45:65, 48:62].mean() < 0.2


def test_a_folder_without_portraits_is_refused(tmp_path):
    result = train(tmp_path, "--out", tmp_path / "weights.npz")
    assert (result.returncode, "The portraits must show" in result.stderr) == (1, True)
    assert not list(tmp_path.iterdir())
