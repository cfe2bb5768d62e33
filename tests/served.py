"""The installed command, driven from outside as a user's browser would drive it."""

import os
import re
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import httpx2
import psutil
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

COMMAND = str(Path(sys.executable).with_name("salon-mirror"))
SALON = '[salon]\nname = "Test Salon"\ncontact = "salon@example.com"\n'
WITH_REMOTE = "--stylist", "127.0.0.1:0"


def eventually(condition, seconds=30):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def run_command(*arguments, **options):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


class ServedMirror:
    """`salon-mirror serve` on a free port, showing the demo unless the options name a source."""

    def __init__(self, folder, *options, settings="", env=None, prefix=()):
        self.folder, self._log = folder, folder / "output"
        (folder / "settings.toml").write_text(settings)
        self._runtime = tempfile.TemporaryDirectory(dir="/dev/shm")
        defaults = ["--config", folder / "settings.toml", "--port", 0, "--source", "demo"]
        self._command = [*map(str, [*prefix, COMMAND, "serve", *defaults, *options])]
        self._env = os.environ | {"RUNTIME_DIRECTORY": self._runtime.name} | (env or {})

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        self._runtime.cleanup()

    def start(self):
        with self._log.open("w") as log:
            self.process = psutil.Popen(self._command, stdout=log, stderr=log, env=self._env)
        eventually(lambda: self.printed("Mirror ready") or self.process.poll() is not None)
        self.url = self.printed("Mirror ready")
        assert self.url, self.output
        self.origin = self.url.partition("/?")[0]
        self.http, self._remotes = self.browser(), []

    def browser(self):
        client = httpx2.Client(base_url=self.origin, trust_env=False, timeout=30)
        client.get(self.url).raise_for_status()
        return client

    def stop(self):
        for client in (self.http, *self._remotes):
            client.close()
        if self.process.poll() is None:
            self.process.terminate()
        self.process.wait(20)

    @property
    def output(self):
        return self._log.read_text()

    def printed(self, label):
        match = re.search(rf"^{label}: (\S+)$", self.output, re.MULTILINE)
        return match and match[1]

    @property
    def state(self):
        return self.http.get("/api/state").json()

    @property
    def worker(self):
        return eventually(self.process.children)[-1]

    def start_session(self):
        self.http.post("/api/session").raise_for_status()
        eventually(lambda: self.state["camera"] == "live")

    def end_session(self):
        """Returns once its worker has been replaced. On a new connection, to leave others idle."""
        worker = self.worker
        with closing(self.browser()) as browser:
            browser.delete("/api/session").raise_for_status()
        eventually(lambda: self.worker != worker and not worker.is_running())

    def take_portrait(self):
        """The offer. Retakes, as the first frames of a worker may come before it finds a face."""
        return eventually(lambda: (r := self.http.post("/api/portrait")).is_success and r.json())

    def agree(self, offer=None):
        """Returns the portrait that was shown."""
        offer = offer or self.take_portrait()
        portrait = self.http.get(offer["picture"]).raise_for_status().content
        self.http.post("/api/consent", json={"offer": offer["offer"]}).raise_for_status()
        return portrait

    def request_preview(self, cut="bob", **more):
        reply = self.http.post("/api/previews", json={"cut": cut, **more})
        return reply.raise_for_status().json()["id"]

    def settled(self, preview_id):
        """The preview's state, once it has stopped running."""

        def stopped():
            (preview,) = (p for p in self.state["previews"] if p["id"] == preview_id)
            return preview["status"] != "running" and preview

        return eventually(stopped)

    @property
    def remote_origin(self):
        return self.printed("Stylist pairing").partition("/?")[0]

    @property
    def remote_tls(self):
        return ssl.create_default_context(cafile=self.folder / "remote.pem")

    def stranger(self):
        """A device on the salon's network that is not paired."""
        options = {"verify": self.remote_tls, "trust_env": False, "timeout": 30}
        self._remotes.append(httpx2.Client(base_url=self.remote_origin, **options))
        return self._remotes[-1]

    def pair(self):
        """A remote, paired by a code called up on the mirror."""
        pin = {"pin": self.printed("Staff PIN for this run")}
        link = self.http.post("/api/pairing", json=pin).json()["pairing"]["text"]
        remote = self.stranger()
        remote.get(link).raise_for_status()
        return remote

    def websocket(self, path, client=None, **headers):
        client = client or self.http
        url = client.base_url.join(path)
        return connect(
            str(url).replace("http", "ws", 1),
            ssl=self.remote_tls if url.scheme == "https" else None,
            additional_headers={"Cookie": cookie_of(client)} | headers,
            proxy=None,
            max_size=None,
            open_timeout=30,
        )

    def handshake(self, path, client=None, **headers):
        """The status with which a WebSocket is opened or refused."""
        try:
            with self.websocket(path, client, **headers) as opened:
                return opened.response.status_code
        except InvalidStatus as refused:
            return refused.response.status_code

    def stalled_viewer(self, frames=1000):
        """A socket that asks for many frames and reads none."""
        viewer = socket.socket()
        viewer.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        viewer.settimeout(30)
        viewer.connect(("127.0.0.1", self.http.base_url.port))
        viewer.sendall(
            f"GET /ws/frames HTTP/1.1\r\nHost: 127.0.0.1:{self.http.base_url.port}\r\n"
            f"Cookie: {cookie_of(self.http)}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
            f"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
        )
        assert b" 101 " in viewer.recv(4096)
        viewer.sendall(b"\x81\x85\0\0\0\0ready" * frames)
        return viewer


def refusal(reply):
    """Its status and code. Every refusal also has words."""
    assert reply.json()["message"]
    return reply.status_code, reply.json()["error"]


def cookie_of(client):
    return "; ".join(f"{name}={value}" for name, value in client.cookies.items())


def next_frame(viewer):
    viewer.send("ready")
    return viewer.recv(30)
