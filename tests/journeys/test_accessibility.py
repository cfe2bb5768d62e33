"""Every screen of both pages, in both orientations and all five languages."""

from pathlib import Path

import pytest

from edge.languages import LANGUAGES
from tests.journeys.pages import LANDSCAPE, PHONE, PORTRAIT, TABLET, MirrorPage
from tests.journeys.tour import tour

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
LAYOUT_FAULTS = Path(__file__).with_name("layout.js").read_text()
WCAG_FAULTS = """async () => {
    const runOnly = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const { violations } = await axe.run({ runOnly, preload: false, resultTypes: ["violations"] });
    return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 90)}`);
}"""
MORE_MIRRORS = (1024, 600), (1024, 768), (1280, 1024), (1920, 1080), (1080, 1920), (3840, 2160)

LONGEST_NAME = ("Maison Wunderschön Parrucchieri & Peluquería " * 2)[:80]
LONGEST_CONTACT = ("Datenschutz, Musterstraße 128, 80331 München, privacy@salon.example.com, " * 3)[
    :200
]
SALON = f'[salon]\nname = "{LONGEST_NAME}"\ncontact = "{LONGEST_CONTACT}"\n'


def faults_of(device):
    if not device.page.evaluate("'axe' in window"):
        device.page.evaluate(AXE.read_text())
    return device.page.evaluate(LAYOUT_FAULTS) + device.page.evaluate(WCAG_FAULTS)


@pytest.mark.timeout(900)
def test_every_screen_meets_wcag_with_large_targets_and_whole_text(browser, sitter, tmp_path):
    faults = {}
    for name, device in tour(browser, tmp_path, sitter, SALON):
        is_mirror = isinstance(device, MirrorPage)
        sizes = (PORTRAIT, LANDSCAPE) if is_mirror else (TABLET, PHONE)
        more = MORE_MIRRORS if is_mirror and name.startswith("notice") else ()
        for size in (*more, *sizes):
            device.resize(size)
            for language in reversed(LANGUAGES):  # The tour goes on in English.
                device.speak(language)
                found = faults_of(device) if size in sizes else device.page.evaluate(LAYOUT_FAULTS)
                for fault in found:
                    faults.setdefault(f"{name} {size}: {fault}", []).append(language)
    assert not faults, "\n".join(f"{fault} {languages}" for fault, languages in faults.items())


def test_the_checks_catch_planted_faults(serve, sitter, visit):
    mirror = visit(MirrorPage, serve("--source", sitter).url)
    cramp = "min-height: 0; height: 20px; width: 50px; padding: 0 20px; white-space: nowrap"
    mirror.button("start").evaluate("(button, css) => { button.style.cssText = css; }", cramp)
    mirror.text("welcome").evaluate("(text) => text.setAttribute('aria-checked', 'true')")
    found = {fault.partition(":")[0] for fault in faults_of(mirror)}
    assert found >= {"Small target", "Cut off", "aria-allowed-attr"}
