"""A client who sits well off the middle of a wide camera, on screens of other shapes."""

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from edge.imaging.camera.demo import SIZE
from edge.imaging.frame import Box
from tests import busy_room as room
from tests.journeys.pages import LANDSCAPE, PORTRAIT, MirrorPage, decoded
from tests.journeys.sitter import FPS
from tests.served import next_frame

SQUAT = 1024, 768
CLOSE = 0.02  # Of the screen's width.


@pytest.fixture
def service(serve, tmp_path):
    """Mirrored, the head is at 0.32 of the frame. Its portrait-shaped middle starts at 0.34."""
    sitting = room.stands(room.demo_person(), room.Place(0.68, 0.42, 0.25))
    clip = cv2.VideoWriter(str(tmp_path / "a.avi"), cv2.VideoWriter.fourcc(*"MJPG"), FPS, SIZE)
    for _ in range(FPS):
        clip.write(room.Scene(1, sitting).picture(0))
    clip.release()
    return serve("--source", tmp_path / "a.avi")


def blue_hair(picture):
    """Its left and right ends, as shares of the picture's width."""
    blue, green, red = cv2.split(picture.astype("int16"))
    dyed = ((blue - green > 60) & (blue - red > 60)).view(np.uint8)
    box = Box.bounding(cv2.morphologyEx(dyed, cv2.MORPH_OPEN, np.ones((3, 3))))
    return box.x / picture.shape[1], (box.x + box.width) / picture.shape[1]


def fills_the_screen(mirror):
    picture, screen = mirror.reflection(), mirror.page.viewport_size
    return abs(picture.shape[1] / picture.shape[0] - screen["width"] / screen["height"]) < 0.01


def hair_lies_within(mirror, least, most):
    left, right = blue_hair(mirror.reflection())
    return fills_the_screen(mirror) and least < left < right < most


def colour_starts_at_the_divider(mirror):
    line = mirror.page.locator(".divider").bounding_box()
    place = (line["x"] + line["width"] / 2) / mirror.page.viewport_size["width"]
    return abs(blue_hair(mirror.reflection())[0] - place) < CLOSE


def move_divider(mirror, percent):
    mirror.page.locator(".beside").click(position={"x": percent * PORTRAIT[0] / 100, "y": 400})
    expect(mirror.page.locator(".divider")).to_have_attribute("aria-valuenow", str(percent))
    mirror.until(lambda: colour_starts_at_the_divider(mirror))


def test_the_screen_follows_the_client_as_it_is_turned_and_shared(service, visit):
    mirror = visit(MirrorPage, service.url, PORTRAIT)
    mirror.start()
    service.http.put("/api/look", json={"shade": "#1020f0"}).raise_for_status()
    mirror.until(lambda: hair_lies_within(mirror, 0.1, 0.9))
    left, right = blue_hair(mirror.reflection())
    assert right - left > 0.5

    # The divider opens on the head, and the colour starts under it wherever it is put.
    mirror.choose("compare.split")
    assert 0.4 < service.state["comparison"]["split"] < 0.6
    mirror.until(lambda: colour_starts_at_the_divider(mirror))
    move_divider(mirror, 35)

    # Another viewer gets the whole frame, and the page still draws its own part of that.
    with service.websocket("/ws/frames") as viewer:
        height, width, _ = decoded(next_frame(viewer)).shape
        assert width / height == 16 / 9
        expect(mirror.page.locator(".divider")).not_to_have_attribute("aria-valuenow", "35")
        move_divider(mirror, 60)
        mirror.tap("compare.split")
        mirror.until(lambda: hair_lies_within(mirror, 0.1, 0.9))

    # On a screen with room to spare, the head is in the middle of what the controls leave free.
    mirror.resize(SQUAT)
    free = mirror.page.locator(".panel").bounding_box()["x"] / SQUAT[0]
    mirror.until(lambda: hair_lies_within(mirror, free / 2 - 0.17, free / 2 + 0.17))
    mirror.resize(LANDSCAPE)
    mirror.until(lambda: hair_lies_within(mirror, 0.2, 0.45))
