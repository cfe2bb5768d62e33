"""Several requests at once, and what the client is told of each."""

import re

import pytest
from playwright.sync_api import expect

from tests.fakes.vertex import Reply
from tests.journeys.inspection import covered_controls
from tests.journeys.pages import LANDSCAPE, PORTRAIT, MirrorPage, RemotePage
from tests.journeys.sitter import change
from tests.served import SALON, WITH_REMOTE


@pytest.fixture
def service(vertex, serve, sitter):
    service = serve("--source", sitter, *WITH_REMOTE, settings=SALON + vertex.toml())
    service.start_session()
    service.agree()
    return service


@pytest.fixture
def mirror(service, visit):
    return visit(MirrorPage, service.url)


@pytest.fixture
def remote(service, mirror, visit):
    return visit(RemotePage, service.printed("Stylist pairing"))


def test_each_outcome_shows_whichever_request_it_is_of(service, vertex, mirror, remote):
    for cut in ("pixie", "lob", "afro", "shag"):
        service.request_preview(cut, words="Shorter")
    remote.reject("Not with a cowlick")
    expect(remote.approvals).to_have_count(3)
    vertex.replies.append(Reply.refusal())
    remote.edit("bob", "Longer")
    expect(mirror.text("status.rejected", reason="Not with a cowlick")).to_be_visible()
    expect(mirror.text("status.edited")).to_be_visible()
    expect(mirror.text("failure.refused")).to_be_visible()
    remote.tap("cancel")
    expect(mirror.text("status.cancelled")).to_be_visible()
    marks = mirror.page.locator(".thumbnail .outcome")
    assert len(set(marks.all_text_contents())) == 4

    # The remote brings up any of them, and the client takes back the one that still waits.
    remote.requests.last.get_by_role("button", name=remote.words("remote.show")).click()
    mirror.tap("cancel")
    expect(remote.approvals).to_have_count(0)
    expect(remote.requests).to_have_count(3)


def test_a_result_names_its_shade_and_has_one_label_in_the_clients_language(service, mirror):
    mirror.pick_cut("pixie")
    english = mirror.pixels(mirror.results)
    service.http.put("/api/look", json={"shade": "violet", "intensity": 0.5})
    expect(mirror.page.locator("figcaption").last).to_have_text("Pixie · Violet · 50%")
    mirror.choose("tab.shade")
    mirror.tap("own_hair")
    mirror.speak("de")
    expect(mirror.results).to_have_attribute("data-drawn", re.compile(r"\?language=de$"))
    german = mirror.pixels(mirror.results)
    assert change(english, german, (slice(0, 600),)) == 0 < change(english, german)
    expect(mirror.text("label.generated")).to_have_count(0)


def test_nothing_paid_for_is_lost_or_bought_twice_unasked(service, vertex, mirror, remote):
    for cut in ("pixie", "bob", "pixie"):
        mirror.pick_cut(cut)
        expect(mirror.results).to_have_accessible_name(re.compile(cut, re.IGNORECASE))
    assert len(vertex.pictures) == 2
    mirror.tap("preview.options")
    mirror.tap("preview.another")
    expect(remote.requests).to_have_count(3)

    remote.tap("remote.call_off")
    expect(remote.text("remote.call_off.deletes")).to_be_visible()
    remote.tap("back")
    mirror.tap("new_portrait")
    expect(mirror.text("new_portrait.deletes")).to_be_visible()
    assert len(service.state["previews"]) == 3
    mirror.tap("new_portrait.confirm")
    mirror.wait_for_notice()


def test_no_message_covers_an_answer(mirror):
    mirror.tap("withdraw")
    expect(mirror.text("message.withdrawn")).to_be_visible()
    assert covered_controls(mirror) == []
    mirror.ask_for_haircuts()
    expect(mirror.text("message.withdrawn")).to_have_count(0)
    mirror.excuse("net::ERR_FAILED")
    mirror.page.route("**/api/consent", lambda route: route.abort(), times=1)
    mirror.tap("agree")
    expect(mirror.text("error.offline")).to_be_visible()
    assert covered_controls(mirror) == []


@pytest.mark.parametrize("size", [LANDSCAPE, PORTRAIT], ids=["landscape", "portrait"])
def test_a_client_types_with_no_keyboard_while_the_state_changes(service, mirror, size):
    mirror.resize(size)
    field = mirror.page.get_by_label(mirror.words("words"))
    field.click()
    accents, erase = f"äé {mirror.words('keyboard.accents')}", mirror.words("keyboard.erase")
    mirror.type_on_screen(mirror.words("keyboard.shift"), "S", accents, "ü", accents, "ß", "x")
    mirror.page.keyboard.press("ArrowLeft")
    service.settled(service.request_preview("lob"))
    mirror.results.wait_for()
    mirror.type_on_screen(erase, "e", "e")
    expect(field).to_have_value("Süeex")
    expect(field).to_be_focused()
    field.click(trial=True)  # The keyboard does not cover it.
    mirror.labelled("Pixie").click()
    expect(mirror.page.locator(".keyboard")).to_have_count(0)
    assert service.state["previews"][-1]["words"] == "Süeex"


def test_at_the_cap_both_screens_say_so_before_any_portrait(serve, sitter, visit):
    settings = '[previews]\nmode = "rehearsal"\ndaily_cap = 0'
    service = serve("--source", sitter, *WITH_REMOTE, settings=settings)
    mirror = visit(MirrorPage, service.url)
    remote = visit(RemotePage, service.printed("Stylist pairing"))
    mirror.start()
    mirror.tap("haircuts")
    for device in (mirror, remote):
        expect(device.text("error.daily_cap")).to_be_visible()
    expect(remote.button("remote.invite")).to_be_disabled()
    expect(remote.text("remote.rehearsal")).to_be_visible()
    assert service.state["screen"]["showing"] == "colour"
