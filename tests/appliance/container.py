"""Debian 13 under real systemd, with no network but its own loopback."""

import ctypes
import os
import signal
import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.served import eventually

CLONE_NEWNET = 0x40000000
BOOT = """
echo $$ >"$1/cgroup.procs" && shift
exec unshare --mount --cgroup --net --pid --fork --kill-child --mount-proc sh -ec '
    mount -t cgroup2 none /sys/fs/cgroup
    mount -t tmpfs none /run
    exec systemd-nspawn --quiet --boot --private-network --register=no --keep-unit \
        --console=passive --link-journal=no --resolv-conf=off --timezone=off \
        --system-call-filter=bpf "$@"' - "$@"
"""


def make_debian(root):
    """It has no Python. grim takes pictures of the kiosk's screen."""
    packages = "--include=systemd,systemd-sysv,dbus,grim"
    command = [
        "mmdebstrap",
        "--quiet",
        "--variant=minbase",
        packages,
        "--dpkgopt=force-unsafe-io",
        "trixie",
        root,
    ]
    subprocess.run(["unshare", "--mount", *command], check=True)
    (root / "etc/hosts").write_text("127.0.0.1 localhost\n")  # As Debian's own installer would.


class Container:
    def __init__(self, root, shared):
        """`shared` appears inside as /mnt, read-only."""
        self.root, self._shared = root, shared
        cgroups = next(m for m in psutil.disk_partitions(all=True) if m.fstype == "cgroup2")
        self._cgroup = Path(cgroups.mountpoint, f"salon-mirror-test-{os.getpid()}")

    def boot(self):
        self._cgroup.mkdir()
        options = [f"--directory={self.root}", f"--bind-ro={self._shared}:/mnt"]
        command = ["sh", "-ec", BOOT, "-", self._cgroup, *options]
        self._outer = psutil.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
        self.pid = eventually(self._find_systemd).pid
        eventually(lambda: self._enter("systemctl", "is-active", "dbus.socket").returncode == 0)
        self._enter("systemctl", "is-system-running", "--wait")

    def power_off(self):
        try:
            os.kill(self.pid, signal.SIGRTMIN + 4)
            self._outer.wait(60)
        finally:
            (self._cgroup / "cgroup.kill").write_text("1")
            eventually(lambda: "populated 0" in (self._cgroup / "cgroup.events").read_text())
            for folder, _, _ in os.walk(self._cgroup, topdown=False):
                Path(folder).rmdir()

    def attempt(self, script, *properties):
        """In a unit of its own, so as confined as all else in the container."""
        options = [f"--property={setting}" for setting in properties]
        run = ["systemd-run", "--quiet", "--wait", "--pipe", "--collect", *options]
        return self._enter(*run, "--expand-environment=no", "bash", "-ec", script)

    def run(self, script):
        done = self.attempt(script)
        assert done.returncode == 0, f"{script}\n{done.stdout}"
        return done.stdout.strip()

    def systemctl(self, *arguments):
        done = self._enter("systemctl", *arguments)
        assert done.returncode == 0, done.stdout
        return done.stdout.strip()

    def show(self, unit, name):
        return self.systemctl("show", "--value", "--property", name, unit)

    def path(self, inside):
        """With the container's own mounts, such as /run. Absolute links lead out of it."""
        return Path(f"/proc/{self.pid}/root{inside}")

    def write(self, inside, text):
        self.path(inside).parent.mkdir(parents=True, exist_ok=True)
        self.path(inside).write_text(text)

    def processes(self):
        return psutil.Process(self.pid).children(recursive=True)

    def disk(self):
        """Every path, with stamps that no write can leave alone: even a file since deleted
        shows in its folder's."""
        stamps = {}
        for folder, _, names in os.walk(self.root):
            for path in (folder, *(f"{folder}/{name}" for name in names)):
                with suppress(FileNotFoundError):
                    found = os.lstat(path)
                    stamps[path.removeprefix(str(self.root))] = found.st_size, found.st_ctime_ns
        return stamps

    @contextmanager
    def network(self):
        """Moves this thread, and those that it starts, onto the container's loopback."""
        with Path("/proc/thread-self/ns/net").open() as ours:
            with Path(f"/proc/{self.pid}/ns/net").open() as theirs:
                _join(theirs)
            try:
                yield
            finally:
                _join(ours)

    def _find_systemd(self):
        assert self._outer.poll() is None, "The container did not boot"
        with suppress(psutil.NoSuchProcess):
            return next((p for p in self._outer.children(True) if p.name() == "systemd"), None)

    def _enter(self, *command):
        return subprocess.run(
            ["nsenter", "--target", str(self.pid), "--all", *command],
            env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin"},
            input="",
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )


def _join(namespace):
    if ctypes.CDLL(None, use_errno=True).setns(namespace.fileno(), CLONE_NEWNET):
        raise OSError(ctypes.get_errno(), "setns")
