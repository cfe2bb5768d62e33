"""A page in Chromium, reached over its DevTools protocol.

Playwright records the network, which makes the browser keep every reply: that looks like a leak.
"""

import itertools
import json
from contextlib import contextmanager
from subprocess import DEVNULL

import httpx2
import psutil
from websockets.sync.client import connect

from tests.served import eventually

FLAGS = [
    "--headless",
    "--no-sandbox",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-dev-shm-usage",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--remote-debugging-port=0",
    "--window-size=1280,720",
]
WATCH = """
window.paints = 0;
window.errors = [];
addEventListener("painted", () => paints++);
addEventListener("error", ({ message }) => errors.push(message));
addEventListener("unhandledrejection", ({ reason }) => errors.push(String(reason)));
"""


class Page:
    def __init__(self, browser, socket):
        self._browser, self._socket, self._numbers = browser, socket, itertools.count()

    @property
    def processes(self):
        return [self._browser, *self._browser.children(recursive=True)]

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        return reply["result"]["value"]

    def call(self, method, **parameters):
        number = next(self._numbers)
        self._socket.send(json.dumps({"id": number, "method": method, "params": parameters}))
        while (reply := json.loads(self._socket.recv(60))).get("id") != number:
            pass
        return reply["result"]


@contextmanager
def open_page(url, profile):
    command = ["chromium", *FLAGS, f"--user-data-dir={profile}", "about:blank"]
    with psutil.Popen(command, stdout=DEVNULL, stderr=DEVNULL) as browser:
        try:
            address = eventually(lambda: _address_of_page(profile), seconds=90)
            with connect(address, proxy=None, ping_interval=None, max_queue=None) as socket:
                page = Page(browser, socket)
                page.call("Page.enable")
                page.call("Page.addScriptToEvaluateOnNewDocument", source=WATCH)
                page.call("Page.navigate", url=url)
                yield page
        finally:
            helpers = browser.children(recursive=True)
            browser.terminate()
            psutil.wait_procs([browser, *helpers], timeout=5)  # They still write to the profile.


def _address_of_page(profile):
    file = profile / "DevToolsActivePort"
    if not (file.exists() and (lines := file.read_text().split())):
        return None
    targets = httpx2.get(f"http://127.0.0.1:{lines[0]}/json", trust_env=False, timeout=60).json()
    return next((t["webSocketDebuggerUrl"] for t in targets if t["type"] == "page"), None)
