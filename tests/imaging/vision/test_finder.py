import cv2
import numpy as np
import pytest

from edge.imaging.frame import Frame
from edge.imaging.vision.finder import HairFinder, settle
from tests import scenes
from tests.scenes import demo_frame, empty_room, photo_frame, set_down, settled_mask


def test_the_hair_is_found_and_not_the_face_or_the_dark_collar(networks):
    mask = settled_mask(networks, demo_frame())
    assert mask[scenes.DEMO_HAIR].min() > 240
    assert mask[scenes.DEMO_FACE].max() < 10
    assert np.mean(mask[scenes.DEMO_SUIT] > 127) < 0.001


def test_an_empty_room_has_nobody_in_it(networks):
    finder, frame = HairFinder(networks), Frame.from_bgr(empty_room())
    for _ in range(5):
        assert not finder.find(frame, None).person


@pytest.mark.parametrize("size", [(16, 16), (16, 900), (900, 16), (62, 34)])
def test_frames_of_any_shape_are_safe(networks, size):
    assert settled_mask(networks, cv2.resize(demo_frame(), size)).shape == size[::-1]


@pytest.mark.parametrize("name", ["bald", "towel"])
def test_a_head_without_hair_is_left_alone_but_is_a_person(networks, test_data, name):
    bgr = photo_frame(test_data, name)
    assert not settled_mask(networks, bgr).any()
    assert HairFinder(networks).find(Frame.from_bgr(bgr), None).person


def test_a_bald_client_with_no_face_to_see_is_a_person(networks, test_data):
    bgr = photo_frame(test_data, "bald")
    cv2.ellipse(bgr, (640, 390), (115, 150), 0, 0, 360, bgr[215, 640].tolist(), -1)
    finder = HairFinder(networks)
    assert finder.find(Frame.from_bgr(bgr), None).person
    assert finder.client is None or finder.client.clear_face is None


def test_a_braid_behind_the_shoulder_is_found(networks, test_data):
    bgr, by_the_neck = photo_frame(test_data, "long_ponytail"), np.s_[450:600, 735:820]
    braid = bgr[by_the_neck].max(axis=2) < 60
    assert np.mean(settled_mask(networks, bgr)[by_the_neck][braid] > 127) > 0.4


def test_a_client_seen_from_behind_is_chosen_over_a_face_further_off(networks, test_data):
    mask = settled_mask(networks, photo_frame(test_data, "from_behind_long_two_people"))
    assert np.count_nonzero(mask[:, 640:] > 127) > 70_000
    assert not mask[:, :640].any()


@pytest.mark.parametrize("name", ["from_behind_long_two_people", "from_behind_ponytail"])
def test_a_turned_back_is_a_person(networks, test_data, name):
    finder, frame = HairFinder(networks), Frame.from_bgr(photo_frame(test_data, name))
    assert all(finder.find(frame, None).person for _ in range(5))


@pytest.mark.parametrize(
    ("client", "stylist", "place"),
    [("129", "081", (870, 260)), ("081", "129", (830, 280)), ("005", "001", (490, 230))],
)
def test_a_stylist_leaning_in_keeps_their_own_colour(networks, test_data, client, stylist, place):
    behind, _ = set_down(networks, empty_room(), photo_frame(test_data, stylist), 0.72, place)
    both, cover = set_down(networks, behind, photo_frame(test_data, client), 0.85, (640, 420))
    alone, _ = set_down(networks, empty_room(), photo_frame(test_data, client), 0.85, (640, 420))
    mask = settled_mask(networks, both)
    stylists_hair = (settled_mask(networks, behind) > 127) & (cover < 0.01)
    assert stylists_hair.sum() > 5000
    assert np.mean(mask[stylists_hair] > 127) < 0.03
    assert scenes.iou(mask, settled_mask(networks, alone)) > 0.85


def test_the_stylist_does_not_take_over_when_the_client_ducks(networks):
    behind, _ = set_down(networks, empty_room(), demo_frame(), 0.6, (1000, 260))
    both, _ = set_down(networks, behind, demo_frame(), 1, (520, 420))
    finder = HairFinder(networks)
    assert settle(finder, Frame.from_bgr(both)).head.centre[0] == pytest.approx(260, abs=20)
    for _ in range(3):
        hair = finder.find(Frame.from_bgr(behind), None).hair
        assert not scenes.mask_of(Frame.from_bgr(behind), hair)[:, 900:1100].any()
