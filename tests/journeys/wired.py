"""A mirror with a button and a remote. It runs on a thread, where the fake GPIO can reach it."""

import asyncio
import threading
import time
from concurrent.futures import Future

import httpx2
import pytest

from edge.button.gestures import QUIET_SECONDS
from edge.config import load_settings
from edge.service import running
from tests.fakes.gpio import FakeGpio
from tests.served import eventually

_WIRING = """
[mirror]
port = 0
[stylist]
listen = "127.0.0.1:0"
[button]
kind = "gpio"
hold_seconds = 1.0
"""


class WiredMirror:
    """`settings` is TOML. Keys before its first table belong to `[button]`."""

    def __init__(self, folder, source, settings):
        self._folder = folder
        (folder / "settings.toml").write_text(_WIRING + settings)
        self._settings = load_settings(folder / "settings.toml", {"camera.source": str(source)})

    def __enter__(self):
        self._patch = pytest.MonkeyPatch()
        self._patch.setenv("RUNTIME_DIRECTORY", str(self._folder))
        self.gpio = FakeGpio(self._patch, self._folder)
        started, self._stop = Future(), Future()
        self._thread = threading.Thread(target=asyncio.run, args=(self._serve(started),))
        self._thread.start()
        self.url, self.pairing_link, self.pin = started.result()
        self.http = httpx2.Client(base_url=self.url.partition("?")[0], trust_env=False, timeout=30)
        self.http.get(self.url).raise_for_status()
        eventually(lambda: self.state["button"]["ready"])
        return self

    def __exit__(self, *_):
        self.http.close()
        self._stop.set_result(None)
        self._thread.join()
        self._patch.undo()

    @property
    def state(self):
        return self.http.get("/api/state").json()

    def press(self):
        self._rest()
        self.gpio.press()
        self.gpio.release()

    def hold(self):
        """Until the LED says to let go."""
        self._rest()
        self.gpio.press()
        eventually(lambda: self.gpio.led)
        self.gpio.release()

    def _rest(self):
        time.sleep(2 * QUIET_SECONDS)  # A press any sooner is the last one's bounce.

    async def _serve(self, started):
        try:
            async with running(self._settings, self._folder) as service:
                started.set_result((service.url, service.pairing.new(), service.pin_for_this_run))
                await asyncio.wrap_future(self._stop)
        except Exception as error:  # noqa: BLE001 - the test's thread raises it
            started.set_exception(error)
