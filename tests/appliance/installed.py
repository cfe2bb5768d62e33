"""The mirror in the container, as a technician and a client meet it."""

import base64
import json
import re
from contextlib import contextmanager, suppress

import httpx2
import numpy as np
import psutil
from PIL import Image

from edge.host.kiosk import KioskScreen
from edge.host.units import KIOSK, SERVICE
from tests.served import eventually

SETTINGS = "/etc/salon-mirror/settings.toml"
INSTALL_AGAIN = "/opt/salon-mirror/current/scripts/install"
PIN = "80417263"
PATIENCE_SECONDS = 90


class InstalledMirror:
    def __init__(self, box):
        self.box = box

    @property
    def status(self):
        active = self.box.show(SERVICE, "ActiveState") == "active"
        return self.box.show(SERVICE, "StatusText") if active else ""

    @property
    def url(self):
        return KioskScreen(self.box.path("/run/salon-mirror")).mirror_url()

    @property
    def version(self):
        return self.box.run("salon-mirror --version")

    def wait_for(self, status):
        with suppress(AssertionError):
            eventually(lambda: self.status.startswith(status), PATIENCE_SECONDS)
        assert self.status.startswith(status), self.box.run("journalctl --lines 60")

    def wait_until_on_screen(self):
        self.wait_for("ready: on screen")

    def wait_for_new_run_of(self, unit, old):
        eventually(lambda: self.box.show(unit, "InvocationID") not in (old, ""), PATIENCE_SECONDS)

    @contextmanager
    def page(self):
        url = self.url
        with httpx2.Client(base_url=url.partition("/?")[0], trust_env=False, timeout=30) as http:
            http.get(url).raise_for_status()
            yield http

    @contextmanager
    def drop_in(self, unit, text):
        path = f"/run/systemd/system/{unit}.d/test.conf"
        self.box.write(path, f"[Service]\n{text}\n")
        self._restart()
        yield
        self.box.path(path).unlink()
        self._restart()
        self.wait_until_on_screen()

    def screen(self):
        """What cage shows, as RGB. It is blank while cage is starting."""
        wayland = "XDG_RUNTIME_DIR=/run/salon-kiosk WAYLAND_DISPLAY=wayland-0"
        if self.box.attempt(f"{wayland} grim -t ppm /run/screen.ppm").returncode:
            return np.zeros((1, 1, 3), int)
        return np.asarray(Image.open(self.box.path("/run/screen.ppm")), int)

    def share_of_screen(self, colour):
        return (np.abs(self.screen() - colour).max(axis=2) <= 2).mean()

    def doctor(self, options=""):
        report = json.loads(self.box.attempt(f"salon-mirror doctor --json {options}").stdout)
        return {finding["check"]: finding for finding in report["checks"]}

    def exposed(self, secrets):
        """The names of those secrets that are in the journal, or on a command line."""
        self.box.run("journalctl --sync && journalctl --all --output export >/run/journal.export")
        text = self.box.path("/run/journal.export").read_bytes()
        for process in self.box.processes():
            with suppress(psutil.NoSuchProcess):
                text += " ".join(process.cmdline()).encode()
        return {name for name, traces in secrets.items() if any(t in text for t in traces)}

    def renderers(self):
        def is_renderer(process):
            with suppress(psutil.NoSuchProcess):
                return "--type=renderer" in " ".join(process.cmdline())

        return list(filter(is_renderer, self.box.processes()))

    def _restart(self):
        self.box.systemctl("daemon-reload")
        self.box.systemctl("restart", SERVICE, KIOSK)


def agree(http):
    """Seats a client, who agrees to their portrait."""
    http.post("/api/session").raise_for_status()
    offer = eventually(lambda: (r := http.post("/api/portrait")).is_success and r.json())
    http.get(offer["picture"]).raise_for_status()
    state = http.post("/api/consent", json={"offer": offer["offer"]}).json()
    assert state["consent"] == "agreed"


def traces_of(picture):
    """How any JPEG starts, and a piece of this one: raw, in base64 and as Python prints bytes."""
    pieces = [b"\xff\xd8\xff\xe0\x00\x10JFIF\x00\x01", picture[3000:3048]]
    forms = (bytes, base64.b64encode, base64.urlsafe_b64encode, lambda b: repr(b)[2:-1].encode())
    return [form(piece) for piece in pieces for form in forms]


def key_in(url):
    return re.search(r"key=(.+)", url)[1]
