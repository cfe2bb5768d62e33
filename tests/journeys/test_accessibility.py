"""Every screen of both pages, in both orientations and all five languages."""

import pytest

from edge.languages import LANGUAGES
from tests.journeys.inspection import faults_of, layout_faults_of
from tests.journeys.pages import LANDSCAPE, PHONE, PORTRAIT, TABLET, MirrorPage
from tests.journeys.tour import tour
from tests.journeys.wired import WiredMirror

OTHER_SCREENS = (1024, 600), (1024, 768), (1280, 1024), (1920, 1080), (1080, 1920), (3840, 2160)

LONGEST_NAME = ("Maison Wunderschön Parrucchieri & Peluquería " * 2)[:80]
LONGEST_CONTACT = ("Datenschutz, Musterstraße 128, 80331 München, privacy@salon.example.com, " * 3)[
    :200
]
SALON = f'[salon]\nname = "{LONGEST_NAME}"\ncontact = "{LONGEST_CONTACT}"\n'


def survey(name, device, sizes, check):
    found = []
    for size in sizes:
        device.resize(size)
        for language in reversed(LANGUAGES):  # So as to end in English.
            device.speak(language)
            found += [f"{name} {size} {language}: {fault}" for fault in check(device)]
    return found


@pytest.mark.timeout(900)
def test_every_screen_meets_wcag_with_large_targets_and_whole_text(browser, sitter, tmp_path):
    faults = []
    for name, device in tour(browser, tmp_path, sitter, SALON):
        sizes = (PORTRAIT, LANDSCAPE) if isinstance(device, MirrorPage) else (TABLET, PHONE)
        faults += survey(name, device, sizes, faults_of)
    assert not faults, "\n".join(faults)


def test_the_longest_notice_needs_no_scrolling_on_any_screen(sitter, visit, tmp_path):
    """A rehearsal's is the longest, as it has a banner too."""
    settings = f'{SALON}[previews]\nmode = "rehearsal"\n[receipts]\nfolder = "."'
    sizes = LANDSCAPE, PORTRAIT, *OTHER_SCREENS
    with WiredMirror(tmp_path, sitter, settings) as service:
        mirror = visit(MirrorPage, service.url)
        mirror.start()
        mirror.ask_for_haircuts()
        mirror.text("notice.hold").wait_for()
        faults = survey("first layer", mirror, sizes, layout_faults_of)
        mirror.choose("notice.details")
        mirror.text("notice.receipts").wait_for()
        faults += survey("second layer", mirror, sizes, layout_faults_of)
        mirror.resize((800, 400))  # Too small, to show that the check can fail.
        assert any("Needs scrolling" in fault for fault in layout_faults_of(mirror))
        mirror.close()
    assert not faults, "\n".join(faults)


def test_the_checks_catch_planted_faults(serve, sitter, visit):
    mirror = visit(MirrorPage, serve("--source", sitter).url)
    cramp = "min-height: 0; height: 20px; width: 50px; padding: 0 20px; white-space: nowrap"
    mirror.button("start").evaluate("(button, css) => { button.style.cssText = css; }", cramp)
    mirror.text("welcome").evaluate("(text) => text.setAttribute('aria-checked', 'true')")
    found = {fault.partition(":")[0] for fault in faults_of(mirror)}
    assert found >= {"Small target", "Cut off", "aria-allowed-attr"}
