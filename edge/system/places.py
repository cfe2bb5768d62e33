"""Where the mirror keeps the few things that it keeps."""

import os
import stat
from pathlib import Path

from edge.errors import UserError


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
    if from_systemd := os.environ.get("CREDENTIALS_DIRECTORY"):
        return Path(from_systemd)
    if settings_file:
        return settings_file.parent
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "salon-mirror"


def write_private(path: Path, content: str) -> None:
    """Readable by its owner alone, and never half written."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    fresh = path.with_name(f".{path.name}.new")
    with open(fresh, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    fresh.replace(path)
