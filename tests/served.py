"""The installed command, driven from outside as a user's browser would drive it."""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx2
import psutil

COMMAND = str(Path(sys.executable).with_name("salon-mirror"))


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
        self.http = httpx2.Client(base_url=self.origin, trust_env=False, timeout=30)
        self.http.get(self.url).raise_for_status()

    def stop(self):
        self.http.close()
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
