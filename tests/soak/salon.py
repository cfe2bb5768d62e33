"""A mirror with its page open in Chromium, and clients who check its promises as they go."""

import itertools
import re
import tempfile
from contextlib import ExitStack
from pathlib import Path

import httpx2

from edge.haircuts.cuts import CUTS
from tests.fakes.vertex import FakeVertex
from tests.probed import ProbedMirror
from tests.served import SALON, eventually, next_frame
from tests.soak.gauges import Gauges
from tests.soak.page import open_page

SETTINGS = f"""{SALON}
[mirror]
longest_session_minutes = 480
[previews]
allowance = 1000
daily_cap = 100000
"""
SHADES = "6.34", "#20304a", "#e0c080", "#a02020"
PICTURES_ON_PAGE = "document.querySelectorAll('canvas.still, canvas.reflection').length"


class Salon(ExitStack):
    def __init__(self, random, *, own_clock=False):
        super().__init__()
        self.random, self.gauges, self._own_clock = random, Gauges(), own_clock

    def __enter__(self):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="soak-")))
            self._clock = folder / "clock"
            self.vertex = stack.enter_context(FakeVertex())
            env = self._clock_variables() if self._own_clock else {}
            self.mirror = stack.enter_context(
                ProbedMirror(folder, settings=SETTINGS + self.vertex.toml(), env=env)
            )
            self.page = stack.enter_context(open_page(self.mirror.url, folder / "profile"))
            self.push(stack.pop_all())
        return self

    @property
    def paints(self):
        return self.page.evaluate("window.paints")

    def wait_for_paint(self):
        before = self.paints
        eventually(lambda: self.paints > before)

    def wait_for_frame_after(self, moment):
        with self.mirror.websocket("/ws/frames") as viewer:
            eventually(lambda: _captured(next_frame(viewer)) > moment)

    def read_gauges(self):
        self.gauges.read("service", [self.mirror.process])
        self.gauges.read("worker", self.mirror.process.children())
        self.gauges.read("browser", self.page.processes)

    def set_clock(self, offset):
        """For the service and its workers alone."""
        fresh = self._clock.with_suffix(".new")
        fresh.write_text(f"{offset:+}\n")
        fresh.replace(self._clock)

    def _clock_variables(self):
        library = next(Path("/usr/lib").glob("**/faketime/libfaketimeMT.so.1"), None)
        assert library, "Stepping the clock needs the package libfaketime."
        self.set_clock(0)
        return {
            "LD_PRELOAD": str(library),
            "FAKETIME_TIMESTAMP_FILE": str(self._clock),
            "FAKETIME_CACHE_DURATION": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
            "FAKETIME_FORCE_MONOTONIC_FIX": "0",
            "NO_FAKE_STAT": "1",
        }


class Visit:
    """One chair session. Each step tries again after a fault, as a person would."""

    def __init__(self, salon):
        self.salon, self._mirror, self._vertex = salon, salon.mirror, salon.vertex
        self._http = salon.mirror.http
        self._cuts = itertools.cycle(salon.random.sample(list(CUTS), len(CUTS)))
        self._shades = itertools.cycle(salon.random.sample(SHADES, len(SHADES)))
        self._addresses, self._portrait = [], None
        self._mirror.start_session()
        state = self._mirror.state
        assert (state["look"]["shade"], state["consent"], state["previews"]) == (None, "none", [])
        self.steps = [self.try_shade, self.sit_for_portrait, self.agree, self.try_cut, self.dye_cut]

    def try_shade(self):
        self._http.put("/api/look", json={"shade": next(self._shades)}).raise_for_status()

    def sit_for_portrait(self):
        self._offer = self._mirror.take_portrait()
        self._addresses.append(self._offer["picture"])

    def agree(self):
        assert self._http.post("/api/previews", json={"cut": "bob"}).status_code == 403
        assert not self._vertex.connections, "Something connected before consent."
        self._portrait = self._mirror.agree(self._offer)

    def request(self):
        preview_id = self._mirror.request_preview(next(self._cuts))
        self._addresses.append(f"/api/previews/{preview_id}/picture")
        return preview_id

    def try_cut(self):
        def done():
            try:
                return self._mirror.settled(self.request())["status"] == "done"
            except httpx2.HTTPStatusError as error:
                if error.response.status_code != 409:  # The client has not been seen again yet.
                    raise
                return False

        eventually(done)
        self._http.get(self._addresses[-1]).raise_for_status()

    def dye_cut(self):
        eventually(lambda: self._http.get(f"{self._addresses[-1]}?look").is_success)

    def leave(self):
        """By End or by withdrawing first, and at times with a preview under way."""
        random = self.salon.random
        if self._portrait and random.random() < 0.3:
            hold = self._vertex.hold(random.choice(["handshake", "upload", "reply"]))
            self.request()
            hold.wait_until_reached()
        if random.random() < 0.5:
            self._http.delete("/api/consent").raise_for_status()
            self._check_that_pictures_are_gone()
        workers = self._mirror.process.children()
        assert self._http.delete("/api/session").json()["camera"] == "closed"
        self._check_that_pictures_are_gone()
        self._vertex.wait_until_all_closed()
        assert set(self._vertex.pictures) <= {self._portrait}, "Another picture was sent."
        self._vertex.start_afresh()
        eventually(lambda: not any(worker.is_running() for worker in workers))
        eventually(lambda: self.salon.page.evaluate(PICTURES_ON_PAGE) == 0)

    def _check_that_pictures_are_gone(self):
        assert all(self._http.get(address).status_code == 404 for address in self._addresses)


def _captured(frame):
    return float(re.search(rb"captured=([0-9.]+)", frame)[1])
