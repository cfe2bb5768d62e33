"""Where the mirror keeps the few things that it keeps."""

import os
import stat
from pathlib import Path

from edge.errors import UserError
from edge.host.units import started_by_systemd

INSTALLED_SETTINGS = Path("/etc/salon-mirror/settings.toml")


def runtime_folder() -> Path:
    """In memory, and ours alone. It outlasts the service, but not a reboot."""
    if from_systemd := os.environ.get("RUNTIME_DIRECTORY"):
        return Path(from_systemd)
    folder = Path(f"/dev/shm/salon-mirror-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if found.st_uid != os.getuid() or not stat.S_ISDIR(found.st_mode):
        raise UserError(f"{folder} belongs to someone else. Remove it.")
    return folder


def secrets_folder(settings_file: Path | None) -> Path:
    if started_by_systemd() and (from_systemd := os.environ.get("CREDENTIALS_DIRECTORY")):
        return Path(from_systemd)
    if settings_file:
        return settings_file.parent
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "salon-mirror"


def write_private(path: Path, content: str, mode: int = 0o600) -> None:
    """Never half written, and never open to more than `mode` allows."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    fresh = path.with_name(f".{path.name}.new")
    with os.fdopen(os.open(fresh, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
        os.fchmod(file.fileno(), mode)
        file.write(content.encode())
        file.flush()
        os.fsync(file.fileno())
    fresh.replace(path)
