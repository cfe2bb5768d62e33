"""The window that follows the client: where it rests, and how calmly it gets there."""

import math

import numpy as np
import pytest

from edge.imaging.area import Area
from edge.imaging.camera.settings import CameraSettings
from edge.imaging.frame import Box, Frame
from edge.imaging.framing import SECONDS_HELD, Framing
from edge.imaging.governor import Quality
from edge.imaging.pipeline import Pipeline
from edge.imaging.presence.follower import Seated
from edge.imaging.view import View
from edge.imaging.vision.client import Head
from edge.imaging.vision.hair import Hair
from edge.shades.dye import Dye
from tests import busy_room as room
from tests.busy_room import Place, Scene, stands
from tests.scenes import SlowPasses

FRAME, TALL = Box(0, 0, 640, 360), Area(9, 16)
FACE = 90
BLUE = room.DYED.dyes


class Screen:
    """The middle of its window, frame after frame, for a head that goes where it is told."""

    def __init__(self, area=TALL, frame=FRAME, fps=30, **settings):
        self._framing, self._areas = Framing(CameraSettings(**settings)), frozenset([area])
        self._frame, self._fps, self._now = frame, fps, 0.0

    def watch(self, seconds, head_at, axis=0, hair=None):
        middles = []
        for number in range(round(seconds * self._fps)):
            self._now += 1 / self._fps
            place, seated = head_at(number / self._fps), None
            if place is not None:
                seated = Seated(None, Head(np.array([place, place], float), FACE), hair)
            self._framing.follow(self._frame, seated, self._areas, self._now)
            self.window = self._framing.cut(self._frame, self._areas).picture
            middles.append(self.window.centre[axis])
        return np.array(middles)


@pytest.mark.parametrize("fps", [6, 30, 60])
def test_it_eases_to_an_off_centre_head_without_overshooting_and_stops(fps):
    middles = Screen(fps=fps).watch(5, lambda _: 190)
    speeds = -np.diff(middles) * fps
    assert middles[-1] == pytest.approx(190, abs=5)
    assert (speeds >= 0).all()
    assert speeds.max() < FRAME.height * 0.7
    assert not speeds[2 * fps :].any()


def test_swaying_nodding_and_a_stray_pass_do_not_move_it():
    screen, noise = Screen(), np.random.default_rng(0)
    rest = screen.watch(3, lambda _: 200)[-1]

    def restless(at):
        return 200 + 14 * math.sin(3 * at) + noise.normal(0, 3) + 40 * (5 < at < 5.1)

    assert set(screen.watch(10, restless)) == {rest}


def test_it_follows_a_lean_with_no_jolt():
    screen = Screen()
    screen.watch(3, lambda _: 320)
    middles = screen.watch(4, lambda at: 320 + 100 * min(at, 1))
    assert middles[-1] == pytest.approx(420, abs=6)
    assert np.abs(np.diff(middles, 2)).max() <= 2


def test_it_waits_for_a_hidden_client_and_then_goes_back_to_the_chair():
    screen = Screen(chair_left=0.5, chair_right=0.8)
    assert screen.watch(1, lambda _: None) == pytest.approx(0.65 * 640, abs=1)
    rest = screen.watch(3, lambda _: 330)[-1]
    assert set(screen.watch(SECONDS_HELD - 0.1, lambda _: None)) == {rest}
    assert screen.watch(4, lambda _: None)[-1] == pytest.approx(0.65 * 640, abs=6)


def test_it_stays_in_the_frame_and_keeps_the_head_clear_of_the_controls():
    at_the_edge, beside_a_panel = Screen(), Screen(Area(900, 900, 300))
    at_the_edge.watch(3, lambda _: 20)
    assert at_the_edge.window == Box(0, 0, 202, 360)
    beside_a_panel.watch(3, lambda _: 250)
    assert (250 - beside_a_panel.window.x) / 360 == pytest.approx(1 / 3, abs=0.03)


@pytest.mark.parametrize(("right_end", "all_fits"), [(430, True), (630, False)])
def test_hair_on_one_side_gets_room_but_never_at_the_cost_of_the_face(right_end, all_fits):
    screen, box = Screen(), Box(255, 100, right_end - 255, 200)
    screen.watch(4, lambda _: 300, hair=Hair(box, np.ones((50, 50), np.float32), None, None, 1))
    assert screen.window.x <= 300 - FACE / 2
    assert (box.overlap(screen.window) == box) == all_fits


def test_an_upright_camera_on_a_wide_screen_is_followed_up_and_down():
    screen = Screen(Area(16, 9), Box(0, 0, 360, 640))
    assert screen.watch(3, lambda _: 150, axis=1)[-1] == pytest.approx(150, abs=15)
    assert screen.window.size == (360, 202)


@pytest.fixture(scope="module")
def off_centre(networks):
    """Shows a client at the chair's left limit, with somebody standing to their right."""
    scene = Scene(
        3,
        stands(room.demo_person(), Place(0.3, 0.42, 0.25)),
        stands(room.demo_person(room.BLACK), room.EDGE),
    )
    passes = SlowPasses(1)
    pipeline = Pipeline(networks, passes)
    for at, picture in scene.frames():
        passes.next_frame()
        frame = Frame.from_bgr(picture)
        pipeline.show(frame, at, View(), areas=frozenset([TALL]))

    def show(view, *areas, scale=1):
        shown = pipeline.show(frame, at, view, Quality(1, scale), frozenset(areas))
        return shown, pipeline.windows, pipeline.sitter

    return show


@pytest.mark.parametrize("scale", [1, 0.75, 0.5])
def test_a_tall_window_holds_all_the_hair_as_the_whole_frame_has_it(off_centre, scale):
    whole, windows, _ = off_centre(View(BLUE), TALL, None, scale=scale)
    tall, own_window, _ = off_centre(View(BLUE), TALL, scale=scale)
    assert whole.box == FRAME.scaled(scale)
    assert own_window == {TALL: Box.of(tall.y)}
    assert np.abs(whole.y[windows[TALL].slices].astype(int) - tall.y).mean() < 0.5

    hair = Box.bounding(whole.cb != off_centre(View(), None, scale=scale)[0].cb).scaled(2)
    assert hair.area
    assert hair.overlap(windows[TALL]) == hair


@pytest.mark.parametrize("scale", [1, 0.5])
def test_the_divider_is_a_share_of_the_window_and_opens_on_the_head(off_centre, scale):
    own, _, sitter = off_centre(View(), TALL, scale=scale)
    assert sitter.across == pytest.approx(0.5, abs=0.1)
    split, _, _ = off_centre(View(BLUE, 0.4), TALL, scale=scale)
    assert Box.bounding(split.cb != own.cb).x == round(0.4 * own.box.width)


def test_side_by_side_is_the_same_for_every_area(off_centre):
    strip, windows, _ = off_centre(View((*BLUE, Dye())), TALL)
    assert (strip.box.width, windows) == (2 * strip.box.height, {})
    dyed, own = np.hsplit(strip.cb, 2)
    assert Box.bounding(dyed != own).centre[0] == pytest.approx(len(own) / 2, rel=0.2)
