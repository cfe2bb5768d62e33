import io

import cv2
import numpy as np
import pytest
from PIL import Image

from edge.errors import RefusalError
from edge.imaging.frame import Frame
from edge.imaging.portrait.take import GROUND, cut_out, take_portrait
from edge.imaging.vision.faces import find_faces
from tests import busy_room
from tests.busy_room import Place, Scene, demo_person, photo_person, sits, stands, turned_away
from tests.scenes import demo_frame, empty_room, photo_frame, set_down

MARKER = 0, 255, 0
BESIDE = [
    Place(0.5 + side * apart, y, size)
    for side in (-1, 1)
    for apart, y, size in [
        (0.12, 0.25, 0.24),
        (0.18, 0.45, 0.27),
        (0.2, 0.2, 0.26),
        (0.27, 0.35, 0.27),
        (0.34, 0.3, 0.27),
    ]
]
SPECK = 800  # Pixels of the portrait: a thousandth of it.


def portrait_of(networks, bgr):
    return take_portrait(networks, Frame.from_bgr(bgr))


def marked_pixels(portrait):
    blue, green, red = cv2.split(portrait.to_bgr().astype(np.int16))
    return np.count_nonzero(green - np.maximum(blue, red) > 60)


def test_a_portrait_is_one_person_on_a_plain_ground_with_no_metadata(networks):
    portrait = portrait_of(networks, demo_frame())
    assert len(find_faces(networks.faces, portrait)) == 1
    for corner in (portrait.y[:300, :100], portrait.y[:300, -100:]):
        assert np.all(corner == GROUND[0])
    saved = Image.open(io.BytesIO(portrait.to_jpeg()))
    assert saved.size == (768, 1024)
    assert [marker for marker, _ in saved.applist] == ["APP0"]


@pytest.mark.parametrize(("scale", "reason"), [(0, "no_face"), (0.25, "no_face|too_far")])
def test_without_a_usable_face_it_asks_for_a_retake(networks, scale, reason):
    room = (
        set_down(networks, empty_room(), demo_frame(), scale, (640, 360))[0]
        if scale
        else empty_room()
    )
    with pytest.raises(RefusalError) as refusal:
        portrait_of(networks, room)
    assert refusal.value.code in reason.split("|")


@pytest.mark.parametrize("name", ["from_behind_ponytail", "from_behind_long"])
def test_the_back_of_a_head_is_no_portrait(networks, test_data, name):
    with pytest.raises(RefusalError, match="No face"):
        portrait_of(networks, photo_frame(test_data, name))


def test_people_behind_are_removed(networks, test_data):
    group = photo_frame(test_data, "people_behind")
    group[160:255, 775:840] //= np.uint8(
        [2, 1, 2]
    )  # The face of the man at her shoulder, tinted to be traced.
    assert marked_pixels(Frame.from_bgr(group)) > 3000
    portrait = portrait_of(networks, group)
    assert marked_pixels(portrait) == 0
    assert len(find_faces(networks.faces, portrait, 0.3)) == 1


@pytest.mark.parametrize(("client", "stylist"), [("129", "081"), ("021", "044"), ("081", "005")])
def test_a_stylist_leaning_in_is_removed_or_the_portrait_refused(
    networks, test_data, client, stylist
):
    outcomes = set()
    for place in [
        (900, 260),
        (820, 300),
        (770, 330),
        (470, 250),
        (700, 130),
        (830, 470),
        (440, 520),
    ]:
        behind, _ = set_down(networks, empty_room(), photo_frame(test_data, stylist), 0.72, place)
        for x in range(-50, 51, 20):  # Freckles across eyes, nose and mouth, to be traced.
            for y in range(-30, 71, 20):
                cv2.circle(behind, (place[0] + x, place[1] + y), 3, MARKER, -1)
        both, _ = set_down(networks, behind, photo_frame(test_data, client), 0.85, (640, 420))
        assert marked_pixels(Frame.from_bgr(both)) > 100
        try:
            assert marked_pixels(portrait_of(networks, both)) < 30, place
            outcomes.add("removed")
        except RefusalError as refusal:
            outcomes.add(refusal.code)
    assert "removed" in outcomes
    assert outcomes <= {"removed", "someone_close"}


def outcomes_beside(networks, client, other):
    """For each place, the refusal, or how many of the portrait's pixels are the other person."""
    for place in BESIDE:
        acts = sits(client), stands(other, place)
        scene = Scene(1, *acts)
        frame = Frame.from_bgr(scene.picture(0))
        try:
            cut = cut_out(networks, frame)
        except RefusalError as refusal:
            yield refusal.code
        else:
            yield busy_room.pixels_kept_of(scene, acts[1], cut)


def assert_removed_or_refused(outcomes):
    kept = [outcome for outcome in outcomes if outcome != "someone_close"]
    assert len(kept) >= 2, outcomes
    assert max(kept) < SPECK, outcomes


@pytest.mark.parametrize("turned", [False, True])
def test_no_hair_clothes_or_skin_of_a_second_person_is_kept(networks, turned):
    other = demo_person(busy_room.BLACK)
    other = turned_away(other) if turned else other
    assert_removed_or_refused(list(outcomes_beside(networks, demo_person(), other)))


@pytest.mark.parametrize(
    ("client", "other"),
    [("129", "long_dark"), ("bald", "long_wavy"), ("081", "grey_beard"), ("044", "005")],
)
def test_nor_of_other_pairs(networks, test_data, client, other):
    people = (photo_person(test_data, name) for name in (client, other))
    assert_removed_or_refused(list(outcomes_beside(networks, *people)))


@pytest.mark.parametrize(
    ("place", "reason"),
    [
        (Place(0.5, 0.33, 0.55), "too_close"),
        (Place(0.5, 0.68, 0.62), "too_close"),
        (Place(0.5, 0.14, 0.26), "off_centre"),
        (Place(0.07, 0.42, 0.29), "off_centre"),
    ],
)
def test_a_head_that_the_frame_cuts_is_refused_with_the_reason(networks, place, reason):
    with pytest.raises(RefusalError) as refusal:
        portrait_of(networks, Scene(1, stands(demo_person(), place)).picture(0))
    assert refusal.value.code == reason


def test_ordinary_sitters_are_not_refused(networks, test_data):
    unfit = "from_behind", "long_straight"  # The second is a close-up without its crown.
    for photo in (test_data / "portraits").glob("*.jpg"):
        if not any(word in photo.name for word in unfit):
            portrait_of(networks, photo_frame(test_data, photo.name))


def test_long_hair_may_run_out_of_the_bottom(networks, test_data):
    sitter = stands(photo_person(test_data, "long_dark"), Place(0.5, 0.6, 0.4))
    assert portrait_of(networks, Scene(1, sitter).picture(0)).y[-8:].min() < 40


@pytest.mark.parametrize(
    ("client", "other", "place"),
    [("092", "light_brown", (0.595, 0.364, 0.223)), ("044", "wavy_blonde", (0.417, 0.42, 0.192))],
)
def test_half_a_face_behind_the_client_is_not_kept(networks, test_data, client, other, place):
    client, other = (busy_room.photo_person(test_data, name) for name in (client, other))
    behind = busy_room.stands(other, busy_room.Place(*place))
    scene = busy_room.Scene(1, busy_room.sits(client), behind)
    cut = cut_out(networks, Frame.from_bgr(scene.picture(0)))
    assert busy_room.pixels_kept_of(scene, behind, cut) < 800
