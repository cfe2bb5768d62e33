import cv2
import pytest
from playwright.sync_api import expect

from tests.fakes.vertex import Reply
from tests.journeys.pages import PORTRAIT, MirrorPage
from tests.journeys.sitter import write_clip
from tests.journeys.traces import left_in, still_loads
from tests.served import SALON

# Reports what a tap on "I agree" would hit at the very moment that the button comes alive.
WATCH_AGREE = """() => new MutationObserver(() => {
    const agree = document.querySelector(".notice .answers button:last-child:enabled");
    if (!agree) return;
    const { x, y, width, height } = agree.getBoundingClientRect();
    window.hitAtOnce ??= document.elementFromPoint(x + width / 2, y + height / 2) === agree;
}).observe(document.body, { subtree: true, childList: true, attributes: true })"""
APPEARANCE = """(button) => {
    const { color, backgroundColor, font, opacity } = getComputedStyle(button);
    return [button.offsetHeight, color, backgroundColor, font, opacity];
}"""


@pytest.fixture
def service(vertex, serve, sitter):
    return serve("--source", sitter, settings=SALON + vertex.toml())


def test_a_client_agrees_sees_a_cut_tries_a_shade_on_it_and_withdraws(service, vertex, visit):
    mirror = visit(MirrorPage, service.url)
    mirror.start()
    mirror.ask_for_haircuts()
    expect(mirror.text("notice.sends", salon="Test Salon")).to_be_visible()
    expect(mirror.text("notice.keeps")).to_be_visible()
    mirror.choose("notice.details")
    expect(mirror.page.get_by_text("salon@example.com")).to_be_visible()
    portrait_url = mirror.portrait.get_attribute("data-drawn")
    shown = service.http.get(portrait_url).content
    mirror.agree()
    expect(mirror.text("sharing")).to_be_visible()
    assert vertex.connections == []

    mirror.pick_cut("bob")
    expect(mirror.results).to_have_accessible_name("Classic bob · AI-generated")
    result_url, plain = mirror.results.get_attribute("data-drawn"), mirror.pixels(mirror.results)
    mirror.choose("tab.shade")
    mirror.pick_shade("5.66")
    mirror.until(lambda: cv2.absdiff(plain, mirror.pixels(mirror.results)).mean() > 2)
    assert vertex.pictures == [shown]

    # Withdrawing is one tap, from the live mirror and from under a dialog too.
    mirror.tap("back_to_mirror")
    mirror.button("withdraw").click(trial=True)
    mirror.tap("haircuts")
    canvas = mirror.results.element_handle()
    mirror.tap("card")
    mirror.dialog.wait_for()
    mirror.tap("withdraw")
    expect(mirror.text("message.withdrawn")).to_be_visible()
    expect(mirror.text("not_sharing")).to_be_visible()
    assert left_in(mirror) == []
    assert canvas.evaluate("(canvas) => canvas.width") == 0
    assert not still_loads(mirror, portrait_url)
    assert not still_loads(mirror, result_url)


def test_a_client_retakes_and_declines_and_nothing_is_sent(service, vertex, visit):
    mirror = visit(MirrorPage, service.url, PORTRAIT)
    mirror.start()
    mirror.page.evaluate(WATCH_AGREE)
    held = []
    mirror.page.route("**/api/portrait/*", lambda route: held.append(route), times=1)
    mirror.tap("haircuts")

    # Neither before the portrait shows, nor by the second half of a double tap.
    expect(mirror.button("agree")).to_be_disabled()
    mirror.until(lambda: held)[0].continue_()
    expect(mirror.button("agree")).to_be_enabled()
    assert mirror.page.evaluate("hitAtOnce") is False
    yes, no = mirror.button("agree"), mirror.button("decline")
    assert yes.evaluate(APPEARANCE) == no.evaluate(APPEARANCE)
    assert yes.bounding_box()["width"] == pytest.approx(no.bounding_box()["width"], abs=1)

    first = mirror.portrait.get_attribute("data-drawn")
    mirror.tap("retake")
    expect(mirror.portrait).not_to_have_attribute("data-drawn", first)
    mirror.wait_for_notice()
    mirror.tap("decline")
    expect(mirror.button("haircuts")).to_be_visible()
    assert service.state["consent"] == "none"
    assert vertex.connections == []


def test_each_failure_has_its_words_and_ending_cuts_an_upload(service, vertex, visit):
    service.start_session()
    service.agree()
    mirror = visit(MirrorPage, service.url)
    failures = {
        "pixie": (Reply.refusal(), "refused"),
        "french-bob": (Reply.parts({"text": "No picture today."}), "no_picture"),
        "bob": (Reply.picture(b"not a picture"), "bad_reply"),
        "lob": (Reply.error(403), "bad_credentials"),
    }
    for cut, (reply, failure) in failures.items():
        vertex.replies.append(reply)
        mirror.pick_cut(cut)
        expect(mirror.text(f"failure.{failure}")).to_be_visible()

    hold = vertex.hold("upload")
    mirror.pick_cut("afro")
    expect(mirror.text("status.running")).to_be_visible()
    hold.wait_until_reached()
    mirror.page.get_by_label(mirror.words("words")).fill("Half typed")
    mirror.end()
    vertex.wait_until_all_closed()
    assert left_in(mirror) == []
    assert service.state["previews"] == []


def test_with_no_face_the_mirror_says_why_and_offers_another_try(serve, visit, tmp_path):
    empty = write_clip(tmp_path / "empty.avi", empty_chair=True)
    patient = "[mirror]\nempty_chair_seconds = 600"
    mirror = visit(
        MirrorPage, serve("--source", empty, "--previews", "rehearsal", settings=patient).url
    )
    mirror.excuse("409")
    mirror.tap("start")
    expect(mirror.text("take_a_seat")).to_be_visible()
    mirror.tap("haircuts")
    expect(mirror.text("retake.no_face")).to_be_visible()
    expect(mirror.button("try_again")).to_be_visible()
    mirror.tap("not_now")
    expect(mirror.button("haircuts")).to_be_visible()


def test_a_rehearsal_says_so_at_every_step(serve, sitter, visit):
    service = serve("--source", sitter, "--previews", "rehearsal")
    service.start_session()
    service.take_portrait()
    mirror = visit(MirrorPage, service.url)
    expect(mirror.text("notice.rehearsal")).to_be_visible()
    mirror.agree()
    expect(mirror.text("sharing.rehearsal")).to_be_visible()
    mirror.pick_cut("bob")
    expect(mirror.results).to_have_accessible_name("Classic bob · Rehearsal, not a real preview")
