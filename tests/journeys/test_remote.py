import base64
import json

import pytest
from playwright.sync_api import expect

from tests.journeys.pages import TABLET, MirrorPage, RemotePage
from tests.journeys.traces import Wiretap, left_in
from tests.served import SALON, WITH_REMOTE


@pytest.fixture
def service(vertex, serve, sitter):
    return serve("--source", sitter, *WITH_REMOTE, settings=SALON + vertex.toml())


def pin_of(service):
    return service.printed("Staff PIN for this run")


def test_a_whole_consultation_shows_the_remote_no_picture(service, vertex, visit):
    mirror, phone = visit(MirrorPage, service.url), visit(RemotePage)
    wiretap = Wiretap(phone)
    phone.open(service.printed("Stylist pairing"))

    # A second device is paired by the code on the mirror, which works once.
    mirror.tap("staff")
    mirror.enter_pin(pin_of(service))
    link = mirror.scan_code()
    tablet = visit(RemotePage, link, TABLET)
    expect(mirror.dialog).to_have_count(0)
    assert service.stranger().get(link).status_code == 401

    phone.tap("start")
    phone.pick_shade("7.43")
    expect(mirror.page.locator(".look")).to_contain_text("7.43")
    phone.tap("remote.invite")
    expect(phone.text("remote.consent.offered")).to_be_visible()
    expect(phone.button("agree")).to_have_count(0)
    mirror.agree()

    mirror.pick_cut("bob", "with a longer fringe")
    expect(mirror.text("status.awaiting")).to_be_visible()
    expect(phone.approvals).to_contain_text("with a longer fringe")
    assert vertex.connections == []
    phone.tap("approve")
    expect(mirror.results).to_have_count(1)

    # A waiting request outlives a reload, and the other device may decide it.
    mirror.pick_cut("pixie", "much shorter")
    expect(phone.approvals).to_have_count(1)
    assert wiretap.pictures() == []
    for device in (mirror, phone):
        device.page.reload()
    expect(phone.approvals).to_contain_text("much shorter")
    tablet.reject("Not with a cowlick")
    expect(mirror.text("status.rejected", reason="Not with a cowlick")).to_be_visible()
    expect(phone.approvals).to_have_count(0)

    mirror.pick_cut("lob", "like a film star")
    phone.edit("shag", "soft layers")
    expect(mirror.text("status.edited")).to_be_visible()
    expect(mirror.results).to_have_count(1)
    expect(tablet.requests.last).to_contain_text("Edited on remote")
    assert len(vertex.prompts) == 2
    assert "soft layers" in vertex.prompts[1]
    assert "film star" not in vertex.prompts[1]
    expect(phone.text("remote.today", count=2, cap=100, cost="$0.14")).to_be_visible()

    # A request goes with the consent.
    mirror.pick_cut("afro", "rounder")
    expect(phone.approvals).to_have_count(1)
    mirror.tap("withdraw")
    expect(phone.approvals).to_have_count(0)
    phone.tap("end")
    expect(phone.text("remote.idle")).to_be_visible()
    assert left_in(phone) == []

    assert any("/ws/" in url and b"soft layers" in content for url, content in wiretap.received)
    assert wiretap.pictures() == []


def test_the_wiretap_catches_a_planted_picture(service, visit):
    service.start_session()
    portrait = service.agree()
    leaks = {
        "raw": portrait,
        "base64": json.dumps({"thumbnail": base64.b64encode(portrait[:900]).decode()}),
        "numbers": json.dumps(list(portrait)),
        "link": json.dumps(service.state),
    }
    phone = visit(RemotePage)
    wiretap = Wiretap(phone)
    phone.open(service.printed("Stylist pairing"))
    for name, leak in leaks.items():
        phone.page.route(f"**/api/{name}", lambda route, _, leak=leak: route.fulfill(body=leak))
        phone.page.evaluate("(path) => fetch(path).then((reply) => reply.text())", f"/api/{name}")
    assert wiretap.pictures() == [f"{service.remote_origin}/api/{name}" for name in leaks]


def test_with_no_remote_staff_decide_on_the_mirror_behind_the_pin(vertex, serve, sitter, visit):
    service = serve("--source", sitter, settings=f"{SALON}{vertex.toml()}[previews]\nallowance = 0")
    service.start_session()
    service.agree()
    mirror = visit(MirrorPage, service.url)
    mirror.excuse("403")
    mirror.pick_cut("bob")
    mirror.tap("staff.decide")
    mirror.tap("approve")
    mirror.enter_pin("0")
    expect(mirror.text("pin.wrong")).to_be_visible()
    assert vertex.connections == []
    mirror.enter_pin(pin_of(service))
    expect(mirror.results).to_have_count(1)

    mirror.pick_cut("pixie")
    mirror.tap("staff.decide")
    mirror.tap("reject")
    mirror.choose("reason.enough")
    mirror.tap("reject")
    mirror.enter_pin(pin_of(service))
    expect(mirror.text("status.rejected", reason=mirror.words("reason.enough"))).to_be_visible()
    assert len(vertex.pictures) == 1
