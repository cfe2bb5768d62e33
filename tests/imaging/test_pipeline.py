import cv2
import numpy as np
import pytest

from edge.imaging.camera import demo
from edge.imaging.frame import Frame
from edge.imaging.governor import QUALITIES, Governor, Quality
from edge.imaging.media.photo import read_photo
from edge.imaging.view import View
from edge.shades.dye import Dye
from edge.shades.technique import Technique
from tests.scenes import DEMO_HAIR, SlowPasses, demo_frame, lab, settled_pipeline

RED, BLUE = Dye((40, 45, 25)), Dye((35, 10, -40))
STILL = Frame.from_bgr(demo_frame())


@pytest.fixture
def show(networks):
    """Shows frames at 30 a second, on a mirror that has settled on the demo portrait."""
    passes = SlowPasses(1)
    pipeline, clock = settled_pipeline(networks, passes, STILL), iter(range(10_000))

    def show(*dyes, frame=STILL, scale=1):
        passes.next_frame()
        return pipeline.show(frame, next(clock) / 30, View(dyes), Quality(1, scale)).to_bgr()

    return show


def test_a_new_look_shows_in_the_very_next_frame(show):
    assert np.array_equal(show(Dye()), STILL.to_bgr())
    assert lab(show(RED)[DEMO_HAIR])[..., 1].mean() > 30
    assert lab(show(BLUE)[DEMO_HAIR])[..., 2].mean() < -25


def test_four_looks_side_by_side(show):
    panels = [lab(panel) for panel in np.hsplit(show(RED, Dye(), BLUE, RED), 4)]
    assert all(panel.shape[0] == panel.shape[1] for panel in panels)
    assert np.array_equal(panels[0][:, 2:-2], panels[3][:, 2:-2])
    assert [(panel[..., 2] < -25).mean() > 0.05 for panel in panels] == [False, False, True, False]


def test_a_smaller_picture_is_still_recoloured(show):
    small = show(RED, scale=0.5)
    assert small.shape == (360, 640, 3)
    assert lab(cv2.resize(small, demo.SIZE)[DEMO_HAIR])[..., 1].mean() > 30


def test_highlights_move_with_the_head_and_the_colour_does_not_pump(show):
    portrait, seen = read_photo(demo.PORTRAIT), []
    for number in range(60):
        place = demo.placement(number / 30, liveliness=4)
        frame = Frame.from_bgr(demo.place(portrait, place))
        shown = show(Dye((30, 0, 30), (60, 0, -30), Technique.HIGHLIGHTS), frame=frame)
        seen.append(
            lab(cv2.warpAffine(shown, cv2.invertAffineTransform(place), (512, 512))[30:70, 185:265])
        )
    assert np.corrcoef(seen[10][..., 2].ravel(), seen[-1][..., 2].ravel())[0, 1] > 0.75
    assert np.abs(np.diff([hair[..., 0].mean() for hair in seen[10:]])).max() < 1


def qualities_after(frames):
    """`frames` holds the seconds of work on each, and until the next one."""
    governor, now = Governor(30), 1.0
    for busy, gap in frames:
        governor.record(now, now + busy)
        now += gap
        yield governor.quality


def test_a_strained_machine_gives_up_passes_then_resolution_and_recovers():
    spells = [(0.01, 5), (0.03, 5), (0.02, 10), (0.005, 12)]
    frames = [(busy, 1 / 30) for busy, seconds in spells for _ in range(30 * seconds)]
    qualities = list(qualities_after(frames))
    assert qualities[149] == qualities[-1] == QUALITIES[0]
    assert list(dict.fromkeys(qualities)) == list(QUALITIES)
    assert (QUALITIES[1].pass_spacing > 1, QUALITIES[1].scale) == (True, 1)
    assert set(qualities[299:600]) == {QUALITIES[-1]}


@pytest.mark.parametrize(("busy", "yields"), [(0.02, True), (0.008, False)])
def test_late_frames_count_only_if_they_are_our_doing(busy, yields):
    assert (list(qualities_after([(busy, 1 / 25)] * 60))[-1] != QUALITIES[0]) == yields


def test_one_stall_changes_nothing():
    calm = [(0.01, 1 / 30)] * 40
    assert set(qualities_after([*calm, (5, 5), *calm])) == {QUALITIES[0]}
