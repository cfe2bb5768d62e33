"""Whatever breaks, no face stays frozen on the screen, and the mirror comes back by itself."""

import shutil
import socket
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.journeys.inspection import faults_of
from tests.journeys.pages import MirrorPage
from tests.journeys.sitter import CHANGED, LEFT_HAIR, change

# A blank may be over before the test looks, so the page keeps count of them.
COUNT_BLANKS = """() => {
    window.blanks = 0;
    new MutationObserver(() => {
        if (document.querySelector('canvas.reflection[width="1"]')) window.blanks++;
    }).observe(document.body, { subtree: true, attributeFilter: ["width"] });
}"""


@contextmanager
def stopped(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


@pytest.mark.parametrize("fault", ["kill", "suspend"])
def test_the_look_comes_back_after_a_fault_in_the_worker(serve, sitter, visit, fault):
    service = serve("--source", sitter)
    mirror = visit(MirrorPage, service.url)
    mirror.start()
    own = mirror.reflection()
    mirror.pick_shade("1")
    mirror.page.evaluate(COUNT_BLANKS)

    worker = service.worker
    getattr(worker, fault)()
    mirror.until(lambda: not worker.is_running() and mirror.page.evaluate("blanks"))
    mirror.until(lambda: change(own, mirror.reflection(), LEFT_HAIR) > CHANGED)


def test_a_missing_camera_is_said_until_it_is_back(serve, sitter, visit, tmp_path):
    camera = shutil.copy(sitter, tmp_path / sitter.name)
    mirror = visit(MirrorPage, serve("--source", camera).url)
    unplugged = camera.rename(tmp_path / "unplugged")
    mirror.tap("start")
    expect(mirror.text("camera.missing")).to_be_visible()
    expect(mirror.reflections).to_have_count(0)
    assert faults_of(mirror) == []

    unplugged.rename(camera)
    expect(mirror.reflections).to_have_count(1)
    expect(mirror.page.locator(".message")).to_be_hidden()


def test_the_page_goes_blank_while_the_service_is_silent_then_reconnects(serve, sitter, visit):
    service = serve("--source", sitter)
    mirror = visit(MirrorPage, service.url)
    mirror.start()
    mirror.pick_shade("7.43")
    with stopped(service.process):
        expect(mirror.reflections).to_have_count(0)
        expect(mirror.text("reconnecting")).to_be_visible()
    expect(mirror.reflections).to_have_count(1)
    expect(mirror.page.locator(".look")).to_contain_text("7.43")


def test_after_a_restart_the_page_asks_for_the_new_address(serve, sitter, visit):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    service = serve("--source", sitter, "--port", port)
    mirror = visit(MirrorPage, service.url)
    mirror.excuse("net::ERR_", "WebSocket connection", "401")
    mirror.start()
    service.stop()
    expect(mirror.text("reconnecting")).to_be_visible()
    service.start()
    expect(mirror.text("locked_out.no_key")).to_be_visible()
    assert faults_of(mirror) == []
    expect(mirror.open(service.url).button("start")).to_be_visible()


def test_a_lost_request_strands_no_screen(serve, sitter, visit):
    service = serve("--source", sitter, "--previews", "rehearsal")
    mirror = visit(MirrorPage, service.url)
    mirror.excuse("net::ERR_FAILED")
    mirror.start()

    mirror.page.route("**/api/portrait", lambda route: route.abort(), times=1)
    mirror.tap("haircuts")
    expect(mirror.text("error.offline")).to_be_visible()
    expect(mirror.button("haircuts")).to_be_visible()

    # A portrait that cannot be shown does not stay on offer.
    mirror.page.route("**/api/portrait/*", lambda route: route.abort(), times=1)
    mirror.tap("haircuts")
    expect(mirror.text("retake.no_camera")).to_be_visible()
    assert service.state["consent"] == "none"
