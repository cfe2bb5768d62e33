"""What salons, clients and stylists type stays text on both pages."""

from playwright.sync_api import expect

from tests.journeys.pages import MirrorPage, RemotePage
from tests.served import WITH_REMOTE

MARKUP = "<img src=x onerror=alert(1)>{days}$&"


def test_names_words_and_reasons_stay_text(serve, sitter, visit, tmp_path):
    catalogue = tmp_path / "shades.csv"
    rows = [
        "code;name;hex;family",
        f"<b>1;{MARKUP};#803020;<i>reds",
        "__proto__;constructor;#202020;",
    ]
    catalogue.write_text("\n".join(rows))
    settings = f'[salon]\nname = "{MARKUP}"\ncatalogue = "{catalogue}"\n'
    service = serve("--source", sitter, "--previews", "rehearsal", *WITH_REMOTE, settings=settings)
    mirror = visit(MirrorPage, service.url)
    remote = visit(RemotePage, service.printed("Stylist pairing"))
    expect(mirror.page.get_by_role("heading", level=1)).to_have_text(MARKUP)

    mirror.start()
    remote.pick_shade("__proto__")
    expect(mirror.page.locator(".look h2")).to_have_text("constructor")
    mirror.tap("family")
    mirror.labelled("<i>reds").click()
    mirror.pick_shade("<b>1")
    for device in (mirror, remote):
        expect(device.page.locator(".look h2")).to_have_text(MARKUP)

    service.take_portrait()
    expect(mirror.text("notice.sends", salon=MARKUP)).to_be_visible()
    mirror.agree()
    mirror.pick_cut("bob", MARKUP)
    expect(remote.approvals.locator("q")).to_have_text(MARKUP)
    remote.reject(MARKUP)
    for device in (mirror, remote):
        expect(device.text("status.rejected", reason=MARKUP)).to_be_visible()
        expect(device.page.locator("b, i, img[src=x]")).to_have_count(0)


def test_a_refused_catalogue_is_said_and_the_built_in_shades_work(serve, sitter, visit, tmp_path):
    catalogue = tmp_path / "shades.csv"
    catalogue.write_text("code;name;hex\nA;Amber;not a colour\n")
    service = serve("--source", sitter, settings=f'[salon]\ncatalogue = "{catalogue}"\n')
    mirror = visit(MirrorPage, service.url)
    mirror.start()
    expect(mirror.text("catalogue_refused")).to_be_visible()
    mirror.pick_shade("6.34")
