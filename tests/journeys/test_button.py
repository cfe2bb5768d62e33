from playwright.sync_api import expect

from tests.journeys.pages import MirrorPage, RemotePage
from tests.journeys.traces import left_in
from tests.journeys.wired import WiredMirror
from tests.served import SALON, eventually


def test_with_no_touch_the_button_and_the_remote_do_everything(vertex, sitter, visit, tmp_path):
    settings = f"only_way_to_agree = true\n{SALON}{vertex.toml(zero_retention=True)}"
    with WiredMirror(tmp_path, sitter, settings) as button:
        mirror, remote = visit(MirrorPage, button.url), visit(RemotePage, button.pairing_link)
        expect(mirror.text("or_press")).to_be_visible()
        button.press()
        mirror.reflections.wait_for()
        remote.pick_shade("6.34")
        expect(mirror.page.locator(".look")).to_contain_text("6.34")

        # A short press says no.
        remote.tap("remote.invite")
        mirror.wait_for_notice()
        expect(mirror.button("agree")).to_have_count(0)
        button.press()
        expect(remote.text("remote.consent.none")).to_be_visible()

        # The client reads both layers in Italian, and holds the button.
        remote.tap("remote.invite")
        mirror.wait_for_notice()
        remote.choose_labelled("Italiano")
        expect(mirror.page.get_by_text("Possiamo inviare questa foto?")).to_be_visible()
        expect(mirror.text("notice.keeps.nothing")).to_be_visible()
        remote.choose("notice.details")
        expect(mirror.text("notice.rights.text")).to_be_visible()
        button.hold()
        expect(mirror.text("sharing")).to_be_visible()
        expect(remote.text("remote.consent.agreed")).to_be_visible()
        eventually(lambda: button.gpio.led)
        assert vertex.connections == []

        remote.pick_cut("bob")
        expect(mirror.results).to_have_count(1)
        remote.show_on_mirror("card")
        assert "Taglio: Caschetto" in mirror.scan_code()

        button.press()
        expect(mirror.text("not_sharing")).to_be_visible()
        eventually(lambda: not button.gpio.led)
        assert left_in(mirror) == []
        remote.tap("end")
        expect(mirror.labelled("Start")).to_be_visible()

        # Before the service goes, which the pages would complain of.
        mirror.close()
        remote.close()
