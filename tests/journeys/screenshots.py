"""Draws every screen from the demo portrait. `scripts/screenshots` runs this."""

import argparse
import tempfile
from pathlib import Path

import cv2

from edge.languages import LANGUAGES
from tests.journeys.pages import LANDSCAPE, PHONE, PORTRAIT, TABLET, MirrorPage, chromium, decoded
from tests.journeys.tour import tour
from tests.served import ServedMirror

README_PICTURE = Path(__file__).parents[2] / "docs" / "screenshot.jpg"
SALON = '[salon]\nname = "Salon Mirror"\ncontact = "salon@example.com"\n'
SETTLING_MS = 700  # For the next frames and pictures to arrive.


def draw_screens(browser, scratch, options):
    for number, (name, device) in enumerate(tour(browser, scratch, "demo", SALON), 1):
        kind = "mirror" if isinstance(device, MirrorPage) else "remote"
        device.speak(options.language)
        for size in options.sizes if kind == "mirror" else (TABLET, PHONE):
            device.resize(size)
            device.page.wait_for_timeout(SETTLING_MS)
            path = options.folder / f"{kind}-{size[0]}x{size[1]}" / f"{number:02}-{name}.png"
            device.page.screenshot(path=path, full_page=kind == "remote")
        device.speak("en")


def draw_readme_picture(browser, scratch):
    with ServedMirror(scratch, "--previews", "rehearsal") as service:
        mirror = MirrorPage(browser, (1600, 900)).open(service.url)
        mirror.start()
        mirror.pick_shade("6.46")
        mirror.choose("compare.split")
        mirror.page.locator(".swatch").nth(8).evaluate("(swatch) => swatch.scrollIntoView()")
        mirror.page.wait_for_timeout(3 * SETTLING_MS)
        picture = decoded(mirror.page.screenshot())
        mirror.close()
    cv2.imwrite(str(README_PICTURE), picture, [cv2.IMWRITE_JPEG_QUALITY, 82])


def size(text):
    width, height = text.split("x")
    return int(width), int(height)


def main():
    parser = argparse.ArgumentParser(
        prog="scripts/screenshots", description="Draws the pages from the demo portrait."
    )
    parser.add_argument("folder", type=Path, nargs="?", help="where to put every screen")
    parser.add_argument(
        "--sizes",
        type=size,
        nargs="+",
        default=[LANDSCAPE, PORTRAIT],
        metavar="WxH",
        help="of the mirror's screen",
    )
    parser.add_argument("--language", choices=LANGUAGES, default="en")
    parser.add_argument("--readme", action="store_true", help="redraw docs/screenshot.jpg")
    options = parser.parse_args()
    if not (options.folder or options.readme):
        parser.error("name a folder, or give --readme")
    with chromium() as browser, tempfile.TemporaryDirectory() as scratch:
        if options.readme:
            draw_readme_picture(browser, Path(scratch))
        if options.folder:
            draw_screens(browser, Path(scratch), options)


if __name__ == "__main__":
    main()
