"""The decisions, without pixels."""

from dataclasses import replace

import pytest

from edge.config import load_settings
from edge.errors import UserError
from edge.imaging.camera.settings import CameraSettings
from edge.imaging.presence.appearance import Appearance, difference
from edge.imaging.presence.chair import Chair, Position
from edge.imaging.presence.identity import MOST_APPEARANCES, Identity, Observation

SEAT = Position(0.89, 0.42, 0.3)
SHORT = Appearance(1, 4.0, 0, 0.02, (0.07, 0.06, 0.04, 0, 0, 0, 0.04) * 2)
LONG = replace(SHORT, amounts=(0.06, 0.06, 0.08, 0.15, 0.24, 0.25, 0.04) * 2)
BLONDE = replace(SHORT, lightness=5.0, blueness=-0.12, redness=0.1)


def from_behind(appearance):
    return replace(appearance, facing=0, amounts=(0.2,) * 14)


class Passes:
    """Ten a second."""

    def __init__(self):
        self.identity, self._count = Identity(), 0

    def see(self, appearance, seconds, *, followed=False, speed=0.0):
        """The ids reported, one a pass."""
        ids = []
        for number in range(round(10 * seconds)):
            self._count += 1
            position = replace(SEAT, x=SEAT.x + speed * SEAT.size * number / 10)
            seen = Observation(self._count / 10, position, appearance, followed or number > 0)
            self.identity.observe(None if appearance is None else seen)
            ids.append(self.identity.client.id if self.identity.present else None)
        return ids


@pytest.fixture
def seated():
    passes = Passes()
    return passes, passes.see(SHORT, 1)[-1]


def test_nobody_is_seated_by_one_pass_or_while_walking():
    assert Passes().see(SHORT, 1)[:3] == [None] * 3
    assert set(Passes().see(SHORT, 2, speed=1.5)) == {None}


def test_a_restless_client_is_seated_in_the_end():
    assert Passes().see(SHORT, 3, speed=1.5)[-1] is not None


def test_a_followed_head_is_the_same_client_whatever_its_hair_and_that_hair_is_learnt(seated):
    passes, client = seated
    assert set(passes.see(LONG, 2, followed=True)) == {client}
    passes.see(None, 2)
    assert passes.see(LONG, 1)[-1] == client


def test_hair_that_was_seen_only_once_is_not_learnt(seated):
    passes, client = seated
    passes.see(LONG, 0.1, followed=True)
    passes.see(None, 2)
    assert client not in passes.see(LONG, 3)


@pytest.mark.parametrize("other", [LONG, BLONDE])
def test_other_hair_gets_a_new_id_only_once_it_has_stayed(seated, other):
    passes, client = seated
    assert set(passes.see(other, 1.2)) == {None}
    assert passes.see(SHORT, 1)[-1] == client
    ids = passes.see(other, 2)
    assert client not in ids
    assert ids[-1] is not None


def test_one_who_matched_from_behind_is_checked_on_turning_round(seated):
    passes, client = seated
    passes.see(None, 2)
    assert passes.see(from_behind(LONG), 2)[-1] == client
    ids = passes.see(LONG, 2, followed=True)
    assert client not in ids
    assert ids[-1] is not None


def test_one_whose_outline_differed_is_not_let_in_when_their_face_is_missed(seated):
    passes, client = seated
    ids = passes.see(LONG, 0.5) + passes.see(from_behind(LONG), 2, followed=True)
    assert client not in ids
    assert ids[-1] is not None


def test_a_learnt_back_does_not_let_in_any_front_of_its_colour(seated):
    passes, client = seated
    passes.see(from_behind(SHORT), 3, followed=True)
    assert client not in passes.see(LONG, 2)


def test_what_is_kept_of_a_client_is_bounded(seated):
    passes, _ = seated
    for step in range(20):
        passes.see(replace(SHORT, redness=0.1 * 1.5**step), 1, followed=True)
    assert len(passes.identity.client.appearances) == MOST_APPEARANCES


def test_hair_that_is_out_of_the_frame_is_not_missing():
    cut_off = replace(LONG, amounts=(0.06, 0.06, 0.08, -0.05, -0.001, -0.001, 0.04) * 2)
    assert difference(LONG, cut_off) == 0
    assert difference(SHORT, replace(LONG, amounts=tuple(-a for a in LONG.amounts))) > 1


@pytest.mark.parametrize("floats", [(), (1.0,) * 5, (float("nan"),) * 18])
def test_an_unusable_appearance_is_none(floats):
    assert Appearance.from_floats(floats) is None
    assert Appearance.from_floats(LONG.as_floats()) == LONG


@pytest.mark.parametrize(
    ("head", "at_first", "after_a_client"),
    [
        (SEAT, True, True),
        (Position(0.8, 0.5, 0.25), True, True),
        (Position(0.9, 0.45, 0.7), True, True),
        (Position(0.9, 0.4, 0.2), True, False),
        (Position(0.95, 0.2, 0.22), True, False),
        (Position(0.9, 0.4, 0.14), False, False),
        (Position(0.3, 0.42, 0.3), False, False),
        (Position(1.6, 0.42, 0.3), False, False),
    ],
)
def test_the_chairs_place(head, at_first, after_a_client):
    chair = Chair(CameraSettings(), 16 / 9)
    assert chair.admits(head) == at_first
    chair.note(SEAT, [], 0)
    assert chair.admits(head) == after_a_client


def test_a_face_in_the_seat_takes_over_from_a_track_that_has_drifted_but_a_stylist_does_not():
    chair = Chair(CameraSettings(), 16 / 9)
    chair.note(SEAT, [], 0)
    assert chair.fits_better(SEAT, than=Position(1.1, 0.7, 0.3, has_face=False))
    assert not chair.fits_better(Position(1.1, 0.3, 0.3), than=replace(SEAT, has_face=False))


def test_a_followed_client_may_lean_out_but_not_leave():
    chair = Chair(CameraSettings(), 16 / 9)
    chair.note(SEAT, [], 0)
    leaning = replace(SEAT, x=1.4)
    assert (chair.admits(leaning), chair.keeps(leaning)) == (False, True)
    assert not chair.keeps(replace(SEAT, x=1.55))
    assert not chair.keeps(Position(0.9, 0.15, 0.2))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("chair_left = 0.8", r"camera: chair_right \(0.73\) must be at least 0.1 more"),
        ("chair_right = 73", "camera.chair_right: .* less than or equal to 1"),
        ("chair_left = nan", "camera.chair_left"),
        ("smallest_face = 0", "camera.smallest_face"),
    ],
)
def test_an_impossible_place_is_explained(tmp_path, text, reason):
    (tmp_path / "settings.toml").write_text(f"[camera]\n{text}")
    with pytest.raises(UserError, match=reason):
        load_settings(tmp_path / "settings.toml")
