import cv2
import numpy as np
import pytest

from edge.imaging.frame import Frame
from edge.imaging.paint.painter import paint
from edge.imaging.still import read_still
from edge.imaging.vision.faces import find_faces
from edge.shades.catalogue import Catalogue
from edge.shades.dye import Dye
from edge.shades.technique import Technique
from tests import scenes
from tests.imaging.paint.measures import SHADES, measure
from tests.scenes import colour_change, demo_frame, lab, photo_frame

BLACK, BLONDE = (Catalogue().find(code).lab for code in ("1", "9.3"))
PORTRAITS = ["001", "005", "025", "044", "081", "092", "129", "quiff", "wavy_blonde", "white_short"]


def read(networks, bgr):
    frame = Frame.from_bgr(bgr)
    return read_still(networks, frame)


@pytest.fixture(scope="module")
def demo(networks):
    return read(networks, demo_frame())


def assert_lifelike(reading):
    before, hair = reading.frame.to_bgr(), reading.matte.as_mask(reading.frame) > 230
    shades = [Catalogue().find(code).lab for code in SHADES]
    found = [measure(before, paint(reading, Dye(s)).to_bgr(), hair, s) for s in shades]
    miss, depth, order = np.array(found).T
    assert miss.mean() < 3
    assert miss.max() < 5
    assert depth.min() >= 0.7
    assert order.min() >= 0.85


def test_every_shade_is_hit_with_the_depth_of_real_hair(demo):
    assert_lifelike(demo)


@pytest.mark.parametrize("name", PORTRAITS)
def test_on_every_skin_tone_and_starting_colour(networks, test_data, name):
    reading = read(networks, photo_frame(test_data, name))
    assert_lifelike(reading)

    face = max(find_faces(networks.faces, reading.frame), key=lambda found: found.size)
    eyes_to_beard = np.zeros_like(reading.frame.y)
    axes = round(0.45 * face.size), round(0.85 * face.size)
    cv2.ellipse(eyes_to_beard, tuple(np.int32(face.centre + face.mouth)), axes, 0, 0, 360, 1, -1)
    for shade in (BLACK, BLONDE):
        change = colour_change(reading.frame.to_bgr(), paint(reading, Dye(shade)).to_bgr())
        assert change[eyes_to_beard > 0].mean() < 0.3


def test_nothing_outside_the_matte_changes(demo):
    outside = cv2.dilate(demo.matte.as_mask(demo.frame), np.ones((5, 5))) == 0
    assert np.abs(paint(demo, Dye(BLACK)).y.astype(int) - demo.frame.y)[outside].max() <= 1


def test_the_split_leaves_the_left_side_as_it_was(demo):
    painted = paint(demo, Dye(BLACK), from_column=320)
    assert np.array_equal(painted.y[:, :640], demo.frame.y[:, :640])
    assert np.array_equal(painted.y[:, 640:], paint(demo, Dye(BLACK)).y[:, 640:])


def test_intensity_goes_part_of_the_way(demo):
    own, half, full = (
        paint(demo, Dye(BLACK, intensity=i)).y[scenes.DEMO_HAIR].mean() for i in (0, 0.5, 1)
    )
    assert own == demo.frame.y[scenes.DEMO_HAIR].mean()
    assert half == pytest.approx((own + full) / 2, abs=1)


def test_a_gloss_tints_but_never_lightens(demo):
    glossed = paint(demo, Dye((70, 30, 0), technique=Technique.GLOSS))
    assert (glossed.y.astype(int) - demo.frame.y)[scenes.DEMO_HAIR].max() <= 1
    assert lab(glossed.to_bgr()[scenes.DEMO_HAIR])[..., 1].mean() > 10


@pytest.fixture(scope="module")
def long_hair(networks, test_data):
    return read(networks, photo_frame(test_data, "long_straight"))


def second_shade(reading, technique):
    """How much of the second shade each pixel gets: blue against red."""
    painted = paint(reading, Dye((40, 0, 40), (40, 0, -40), technique))
    return (lab(painted.to_bgr())[..., 2] < 0).astype(float)


def test_each_technique_puts_the_second_shade_in_its_place(long_hair):
    roots, ends = np.s_[10:60, 600:720], np.s_[600:700, 780:900]
    by_the_face, far_side = np.s_[400:500, 735:765], np.s_[450:550, 900:930]
    for technique, most, least in [
        (Technique.ROOT_SHADOW, roots, ends),
        (Technique.OMBRE, ends, roots),
        (Technique.BALAYAGE, ends, roots),
        (Technique.FACE_FRAMING, by_the_face, far_side),
    ]:
        share = second_shade(long_hair, technique)
        assert share[most].mean() > share[least].mean() + 0.4, technique


def test_highlights_run_along_the_hair(long_hair):
    hanging = second_shade(long_hair, Technique.HIGHLIGHTS)[350:700, 780:900]
    along, across = (np.abs(np.diff(hanging, axis=axis)).mean() for axis in (0, 1))
    assert 0.15 < hanging.mean() < 0.7
    assert across > 3 * along
