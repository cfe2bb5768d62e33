"""Composed clips of a busy salon, through the served product, in the clip's own time."""

import json
import time
from dataclasses import replace

import cv2
import pytest
from playwright.sync_api import expect

from tests import busy_room as room
from tests.journeys.pages import MirrorPage, decoded
from tests.journeys.traces import left_in
from tests.served import SALON, eventually, next_frame

BLUE = {"shade": "#1020f0"}
TO_CONSULT = 9  # Seconds, for client A to agree and get a cut before anything happens.


@pytest.fixture(scope="module")
def people():
    return [room.demo_person(hair) for hair in (None, room.BLACK, room.RED, room.PLATINUM)]


@pytest.fixture
def consulting(vertex, serve, tmp_path):
    """Plays a scene whose first client agrees, gets a cut and tries blue hair."""

    def play(seconds, *acts):
        clip = room.write_clip(tmp_path / "room.avi", room.Scene(seconds, *acts))
        service = serve("--source", clip, settings=SALON + vertex.toml())
        service.start_session()
        service.agree()
        service.settled(service.request_preview())
        service.http.put("/api/look", json=BLUE).raise_for_status()
        service.http.put("/api/favourites", json=[BLUE]).raise_for_status()
        service.http.put("/api/hair", json={"dyed": True}).raise_for_status()
        return service

    return play


def is_dyed(picture):
    blue, green, red = cv2.split(picture.astype("int16"))
    return ((blue - green > 110) & (blue - red > 110)).sum() > 300


def live_picture(service):
    with service.websocket("/ws/frames") as viewer:
        return decoded(next_frame(viewer))


def test_the_next_client_gets_a_clean_mirror_whoever_is_in_the_room(
    consulting, people, vertex, visit
):
    a, b, stylist, passer_by = people
    left = TO_CONSULT + 3
    service = consulting(
        left + 22,
        room.sits(a, 0, left),
        room.walks_out(a, left),
        room.stands(stylist, room.EDGE),
        room.stands(passer_by, room.BEHIND, left + 5, left + 8),
        room.passes_by(passer_by, left + 1),
        room.stands(passer_by, room.NEXT_CHAIR, left + 8),
        room.walks_in(b, left + 11),
    )
    mirror = visit(MirrorPage, service.url)
    mirror.excuse("404", "409")
    expect(mirror.results).to_have_count(1)
    assert is_dyed(live_picture(service))
    picture = mirror.results.get_attribute("data-drawn")

    expect(mirror.text("hidden", seconds=5)).to_be_visible()
    assert left_in(mirror) == []
    assert not service.http.get(picture).is_success
    assert not service.http.post("/api/previews", json={"cut": "lob"}).is_success
    expect(mirror.text("message.empty_chair", seconds=5)).to_be_visible()

    with service.websocket("/ws/frames") as viewer:
        while service.state["screen"]["message"] != "new_client":
            assert not is_dyed(decoded(next_frame(viewer)))
    expect(mirror.text("message.new_client")).to_be_visible()
    expect(mirror.text("own_colour")).to_be_visible()
    state = service.state
    assert (state["consent"], state["previews"], state["favourites"]) == ("none", [], [])
    assert (state["seated"], state["hair"]["dyed"]) == (True, False)
    assert (is_dyed(mirror.reflection()), left_in(mirror), len(vertex.uploads)) == (False, [], 1)

    service.http.put("/api/look", json=BLUE)
    mirror.until(lambda: is_dyed(mirror.reflection()))


@pytest.mark.parametrize("gap", [0, 2])
def test_a_quick_swap_ends_consent_and_starts_afresh(consulting, people, gap):
    a, b, *_ = people
    swap = TO_CONSULT
    service = consulting(swap + 9, room.sits(a, 0, swap), room.sits(b, swap + gap))
    with service.websocket("/ws/state") as page:
        states = []
        while not states or states[-1]["screen"]["message"] != "new_client":
            states.append(json.loads(page.recv(30)))
    hidden_from = next(i for i, state in enumerate(states) if not state["seated"])
    assert hidden_from > 0
    assert not any(state["portrait"] for state in states[hidden_from:])
    assert (states[-1]["consent"], states[-1]["look"]["shade"]) == ("none", None)


def test_a_client_who_stays_keeps_their_consent_through_it_all(consulting, people):
    a, _, stylist, passer_by = people
    poses = a, room.turned_away(a), a, room.looking_down(a), a
    times = [0, *(TO_CONSULT + seconds for seconds in (0, 6, 7, 10, 24))]
    service = consulting(
        times[-1],
        *map(room.sits, poses, times, times[1:]),
        room.passes_by(passer_by, TO_CONSULT + 2),
        room.hidden(TO_CONSULT + 12),
        replace(room.stands(stylist, room.EDGE, TO_CONSULT + 15), to=room.STYLIST),
    )
    before, until = service.state, time.monotonic() + times[-1]
    while time.monotonic() < until:
        assert service.state["consent"] == "agreed"
        time.sleep(0.1)
    eventually(lambda: service.state["seated"])
    assert service.state["consultation"] == before["consultation"]
    assert service.settled(service.request_preview("lob"))["status"] == "done"
