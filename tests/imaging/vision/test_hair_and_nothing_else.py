"""The cloth here is drawn in another way than in training, and on sitters it has not seen."""

import cv2
import numpy as np
import pytest

from edge.commands.bench.scenes import fitted
from edge.imaging.camera import demo
from edge.imaging.frame import Frame, ramp
from edge.imaging.media.photo import read_photo
from edge.imaging.media.video import Video
from edge.imaging.vision.faces import find_faces
from edge.imaging.vision.inference import PEOPLE_INPUT
from tests.benchmarks.masks import by_type, labelled
from tests.busy_room import Mirror
from tests.scenes import DEMO_HAIR, demo_frame, iou, photo_frame, settled_mask

CLOTHS = {
    "black": (22, 20, 21),
    "brown": (30, 48, 78),
    "navy": (70, 30, 20),
    "blonde": (110, 165, 200),
    "red": (40, 30, 150),
    "white": (235, 235, 238),
}


def main_face(networks, bgr):
    return max(find_faces(networks.faces, Frame.from_bgr(bgr)), key=lambda f: f.size).scaled(2)


def in_a_scarf(networks, bgr, colour):
    face = main_face(networks, bgr)
    y, x = (np.indices(bgr.shape[:2]) - face.centre[::-1, None, None]) / face.size
    head, neck = np.hypot(x / 0.86, (y + 0.2) / 1.08) < 1, np.hypot(x / 1.2, (y - 1.3) / 0.9) < 1
    cloth = (head | neck) & (np.hypot(x / 0.41, y / 0.5) > 1)
    folds = 1 + 0.14 * np.sin(17 * np.hypot(x + 0.3, y + 0.5) + 2 * np.sin(3 * x)) - 0.15 * x
    drawn = (folds[..., None] * colour).clip(0, 255).astype(np.uint8)
    cover = cv2.blur(cloth.astype(np.float32), (3, 3))
    return cv2.blendLinear(drawn, bgr, cover, 1 - cover)


def recoloured(bgr, mask, colour):
    luma = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY) + 60.0
    dyed = ((luma / np.median(luma[mask > 230]))[..., None] * colour).clip(0, 255)
    cover = mask / np.float32(255)
    return cv2.blendLinear(dyed.astype(np.uint8), bgr, cover, 1 - cover)


def white_cloth(networks, bgr):
    person = networks.people(cv2.resize(bgr[..., ::-1], PEOPLE_INPUT))[0]
    blue, _, red = cv2.split(cv2.blur(bgr, (9, 9)).astype(np.float32))
    share = ramp(red - blue, 16, 6) * ramp(cv2.resize(person, bgr.shape[1::-1]), 0.3, 0.7)
    return cv2.convertScaleAbs(share, alpha=255)


def around(shape, points, radius):
    flags = np.zeros(shape, np.uint8)
    for point in points:
        cv2.circle(flags, np.rint(point).astype(int).tolist(), round(radius), 1, -1)
    return flags > 0


@pytest.mark.parametrize("colour", CLOTHS)
def test_a_headscarf_is_left_alone(networks, colour):
    assert not settled_mask(networks, in_a_scarf(networks, demo_frame(), CLOTHS[colour])).any()


@pytest.mark.parametrize("sitter", ["blonde_bob", "short_afro", "white_short"])
@pytest.mark.parametrize("colour", ["black", "brown"])
def test_a_dark_headscarf_is_left_alone_on_any_skin(networks, test_data, sitter, colour):
    bgr = in_a_scarf(networks, photo_frame(test_data, sitter), CLOTHS[colour])
    assert not settled_mask(networks, bgr).any()


def test_a_moving_client_in_a_scarf_is_seated_and_never_dyed(networks):
    portrait = in_a_scarf(networks, read_photo(demo.PORTRAIT), CLOTHS["brown"])
    times = np.arange(90) / demo.FPS
    moments = Mirror(networks).play((t, demo.place(portrait, demo.placement(t, 4))) for t in times)
    assert moments[-1].sitter is not None
    assert all(moment.dyed is None for moment in moments)


@pytest.mark.parametrize("colour", [(215, 220, 222), (70, 170, 40), (190, 90, 40)])
def test_white_and_vivid_hair_is_found(networks, colour):
    own = settled_mask(networks, demo_frame())
    found = settled_mask(networks, recoloured(demo_frame(), own, colour))
    assert found[DEMO_HAIR].min() > 200
    assert iou(found, own) > 0.88


def test_green_curls_are_found(networks, test_data):
    bgr = photo_frame(test_data, "curly_beard")
    own = settled_mask(networks, bgr)
    assert iou(settled_mask(networks, recoloured(bgr, own, (60, 150, 40))), own) > 0.88


def test_a_real_towel_is_left_alone_even_if_it_is_dark(networks, test_data):
    bgr = read_photo(next(test_data.glob("portraits/*towel*")))
    dark = recoloured(bgr, white_cloth(networks, bgr), CLOTHS["brown"])
    assert np.mean(dark != bgr) > 0.1
    assert not settled_mask(networks, dark).any()


def test_a_drawn_hood_is_left_alone(networks, test_data):
    assert not settled_mask(networks, read_photo(test_data / "cases/drawn_dark_hood.jpg")).any()


@pytest.mark.parametrize(
    "photo", ["cases/shadowed_face.jpg", "cases/headphones.jpg", "portraits/cc0_grey_beard.jpg"]
)
def test_eyes_cheeks_and_beard_do_not_change(networks, test_data, photo):
    bgr = fitted(read_photo(test_data / photo), demo.SIZE)
    face, mask = main_face(networks, bgr), settled_mask(networks, bgr)
    chin = face.mouth + 0.15 * face.size * face.down
    assert np.count_nonzero(mask > 127) > 0.08 * face.size**2
    assert mask[around(mask.shape, [*face.eyes, face.nose, chin], 0.11 * face.size)].max() < 20


def test_headphones_do_not_change(networks, test_data):
    bgr = fitted(read_photo(test_data / "cases/headphones.jpg"), demo.SIZE)
    face, mask = main_face(networks, bgr), settled_mask(networks, bgr)
    near_cup, far_cup = face.centre + face.size * np.array([(0.7, -0.05), (-0.36, 0.15)])
    assert mask[around(mask.shape, [near_cup], 0.12 * face.size)].max() < 20
    assert mask[around(mask.shape, [far_cup], 0.04 * face.size)].max() < 20


def test_eyes_do_not_change_as_a_head_turns(networks, test_data):
    mirror, looked_at = Mirror(networks), 0
    for number, shot in enumerate(Video(test_data / "clips/long_red_closeup.mp4")):
        bgr = fitted(shot.frame.to_bgr(), demo.SIZE)
        mirror.show(shot.start, bgr)
        if number % 10 == 0 and (matte := mirror.pipeline.matte) is not None:
            face, mask = main_face(networks, bgr), matte.as_mask(Frame.from_bgr(bgr))
            assert np.mean(mask[around(mask.shape, face.eyes, 0.04 * face.size)] > 64) < 0.1
            looked_at += 1
    assert looked_at > 18


def test_every_hair_type_is_found(networks, test_data):
    sample = list(labelled(test_data))[::4]
    scores = {name: iou(settled_mask(networks, photo), truth) for name, photo, truth in sample}
    means = {kind: np.mean(values) for kind, values in by_type(scores).items()}
    assert means["all"] > 0.89
    assert min(means.values()) > 0.8
