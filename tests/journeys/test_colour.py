import pytest
from playwright.sync_api import expect

from tests.journeys.pages import LANDSCAPE, PORTRAIT, MirrorPage
from tests.journeys.sitter import (
    CHANGED,
    FACE,
    LEFT_HAIR,
    RIGHT_HAIR,
    ROOM,
    SUIT,
    UNCHANGED,
    change,
)
from tests.journeys.traces import left_in


def dyed_sides(mirror, own):
    now = mirror.reflection()
    return [change(own, now, side) > CHANGED for side in (LEFT_HAIR, RIGHT_HAIR)]


def drag_split(mirror, to):
    mirror.page.locator(".handle").hover()
    mirror.page.mouse.down()
    mirror.page.mouse.move(to * mirror.page.viewport_size["width"], 400, steps=3)
    mirror.page.mouse.up()


@pytest.mark.parametrize("size", [LANDSCAPE, PORTRAIT], ids=["landscape", "portrait"])
def test_a_client_tries_colours_and_leaves(serve, sitter, visit, size):
    service = serve("--source", sitter)
    mirror = visit(MirrorPage, service.url, size)
    assert service.state["camera"] == "closed"
    mirror.start()
    own = mirror.reflection()
    assert mirror.reflections.bounding_box() == {"x": 0, "y": 0} | mirror.page.viewport_size
    expect(mirror.button("haircuts")).to_have_count(0)

    # Black changes the hair, and nothing else.
    mirror.pick_shade("1")
    mirror.until(lambda: dyed_sides(mirror, own) == [True, True])
    black = mirror.reflection()
    assert max(change(own, black, region) for region in (FACE, SUIT, ROOM)) < UNCHANGED
    mirror.choose("favourite")

    # The client's own colour is left of the split, wherever that is dragged.
    mirror.choose("compare.split")
    mirror.until(lambda: dyed_sides(mirror, own) == [False, True])
    drag_split(mirror, to=0.05)
    mirror.until(lambda: dyed_sides(mirror, own) == [True, True])
    mirror.tap("compare.split")

    mirror.pick_shade("10.1")
    mirror.choose("favourite")
    mirror.choose("tab.technique")
    mirror.until(lambda: change(black, mirror.reflection(), LEFT_HAIR) > 3 * CHANGED)
    blonde = mirror.reflection()
    mirror.choose("technique.gloss")
    mirror.until(lambda: change(blonde, mirror.reflection(), LEFT_HAIR) > CHANGED)

    # Two favourites, the present look and the client's own colour.
    mirror.choose("tab.compare")
    mirror.choose("compare.favourites")
    expect(mirror.reflections).to_have_count(4)
    expect(mirror.page.locator("figcaption").last).to_have_text(mirror.words("own_colour"))
    mirror.until(lambda: mirror.reflection(0).mean() + 5 < mirror.reflection(1).mean())

    mirror.choose_labelled("10.1")
    mirror.choose("tab.advice")
    mirror.choose_labelled("3")
    expect(mirror.text("advice.bleach")).to_be_visible()
    mirror.choose("without_bleach")
    expect(mirror.reflections).to_have_count(2)
    mirror.until(lambda: mirror.reflection(0).mean() > mirror.reflection(1).mean() + 3)

    mirror.end()
    assert service.state["camera"] == "closed"
    assert left_in(mirror) == []
    expect(mirror.page.locator("canvas")).to_have_count(0)

    # The next client starts from nothing.
    mirror.start()
    assert dyed_sides(mirror, own) == [False, False]
    mirror.choose("tab.compare")
    expect(mirror.text("no_favourites")).to_be_visible()


def test_a_colourist_browses_and_mixes_on_the_demo_then_the_client_takes_a_card(serve, visit):
    mirror = visit(MirrorPage, serve().url)
    mirror.choose_labelled("Français")
    mirror.start()
    expect(mirror.text("demo")).to_be_visible()

    mirror.tap("family")
    mirror.tap("family.copper")
    mirror.tap("level")
    mirror.labelled("Hauteur 7").click()
    mirror.pick_shade("7.43")

    mirror.choose("shades.mix")
    mirror.labelled("Hauteur +").click()
    expect(mirror.page.locator(".look")).to_contain_text("8.43")
    mirror.labelled("Reflet secondaire −").click()
    expect(mirror.page.locator(".look")).to_contain_text("8.42")

    mirror.tap("card")
    card = mirror.scan_code()
    assert "Nuance: 8.42 Blond clair cuivré irisé" in card
    assert card == mirror.dialog.locator(".lines").text_content()
