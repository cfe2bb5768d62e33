"""The pages in real Chromium, headless and without a GPU."""

import time

import psutil

from edge.commands.bench.scenes import Scene
from tests.benchmarks.live import SECONDS, record, showing
from tests.benchmarks.outside import cpu_seconds, percentiles
from tests.journeys.pages import MirrorPage, RemotePage, chromium

NOTE_PAINTS = """() => {
  window.paints = [];
  addEventListener("painted", ({ detail }) => paints.push([Date.now(), +detail.get("captured")]));
}"""
NOTE_TAPS = "() => addEventListener('click', () => { window.tapped = Date.now(); }, true)"
# Two frames, as the first may have been on its way with the old look.
NOTE_LOOKS = """() => {
  let frames = 0;
  new MutationObserver(() => { frames = 2; window.shown = 0; })
    .observe(document.querySelector(".look"), { subtree: true, characterData: true });
  addEventListener("painted", () => { if (--frames === 0) window.shown = Date.now(); });
}"""


def painting(serve, folder, _data):
    mirror = showing(serve, record(Scene("", 5, 720, liveliness=4), folder / "scene.mp4"))
    with chromium() as browser:
        page = MirrorPage(browser).open(mirror.url).page
        page.wait_for_timeout(3000)
        (main,) = (
            child
            for child in psutil.Process().children(recursive=True)
            if "--remote-debugging-pipe" in child.cmdline() and "chrom" not in child.parent().name()
        )
        page.evaluate(NOTE_PAINTS)
        before = cpu_seconds(main)
        time.sleep(SECONDS)
        cpu, paints = cpu_seconds(main) - before, page.evaluate("paints")
    booted_at = time.time() - time.monotonic()
    delays = [painted - 1000 * (booted_at + captured) for painted, captured in paints]
    fps = (len(paints) - 1) / (paints[-1][1] - paints[0][1])
    yield f"{fps:.1f} fps of the source's 30; browser CPU {1000 * cpu / len(paints):.1f} ms a frame"
    yield f"capture to paint, median/p99: {percentiles(delays, 50, 99)} ms"


def remote(serve, folder, _data):
    video = record(Scene("", 3, 720), folder / "scene.mp4")
    mirror, delays = serve("--source", video, "--stylist", "127.0.0.1:0"), []
    with chromium() as browser:
        screen = MirrorPage(browser).open(mirror.url)
        screen.start()
        tablet = RemotePage(browser).open(mirror.printed("Stylist pairing"))
        screen.page.wait_for_timeout(2000)
        screen.page.evaluate(NOTE_LOOKS)
        tablet.page.evaluate(NOTE_TAPS)
        for code in ["4.8", "5.3"] * 15:
            tablet.pick_shade(code)
            time.sleep(0.4)
            delays.append(screen.page.evaluate("shown") - tablet.page.evaluate("tapped"))
    yield f"tap to the second frame painted after it, median/p95: {percentiles(delays, 50, 95)} ms"
