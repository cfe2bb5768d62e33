from dataclasses import replace

import cv2
import numpy as np
import pytest

from edge.imaging.camera import demo
from edge.imaging.frame import Frame
from edge.imaging.media.photo import read_photo
from edge.imaging.vision.finder import HairFinder
from edge.imaging.vision.follower import HairFollower
from edge.imaging.vision.parts import LOOKS_AVERAGED
from tests.scenes import SlowPasses, demo_frame, empty_room, iou, mask_of, settled_mask


def follow(networks, pictures, frames_a_pass):
    passes = SlowPasses(frames_a_pass)
    follower = HairFollower(HairFinder(networks), passes)
    for number, picture in enumerate(pictures):
        passes.next_frame()
        frame = Frame.from_bgr(picture)
        yield mask_of(frame, follower.follow(frame, number / demo.FPS))


@pytest.mark.parametrize("frames_a_pass", [1, 4])
def test_colour_stays_on_a_fast_head_even_when_passes_are_slow(networks, frames_a_pass):
    back = cv2.invertAffineTransform(demo.placement(0))
    truth = cv2.warpAffine(settled_mask(networks, demo_frame()), back, (512, 512))
    places = [demo.placement(number / demo.FPS, liveliness=8) for number in range(75)]
    portrait = read_photo(demo.PORTRAIT)
    masks = follow(networks, (demo.place(portrait, place) for place in places), frames_a_pass)
    fits = [iou(m, cv2.warpAffine(truth, p, demo.SIZE)) for m, p in zip(masks, places, strict=True)]
    assert np.mean(fits[20:]) > 0.93
    assert min(fits[20:]) > 0.87


def test_colour_leaves_with_the_client_and_finds_them_again(networks):
    elsewhere = np.roll(demo_frame(), 330, axis=1)
    masks = list(follow(networks, [demo_frame()] * 15 + [empty_room()] * 45 + [elsewhere] * 75, 1))
    assert masks[14].any()
    assert not masks[59].any()
    assert iou(masks[-1], np.roll(masks[14], 330, axis=1)) > 0.88


def test_the_slow_model_rests_while_the_pose_holds_and_looks_again_when_it_changes(networks):
    looks = []
    counting = replace(networks, parts=lambda rgb: looks.append(1) or networks.parts(rgb))
    upside_down = cv2.flip(demo_frame()[:400], 0)
    masks = follow(counting, [demo_frame()] * 120 + [cv2.resize(upside_down, demo.SIZE)] * 30, 1)
    counts = [len(looks) for _ in masks]
    assert counts[30] == counts[119] == LOOKS_AVERAGED
    assert counts[-1] > LOOKS_AVERAGED
