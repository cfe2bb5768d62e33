"""Where the mirror keeps the few things that it keeps."""

import fcntl
import os
from pathlib import Path

from edge.errors import UserError
from edge.host.units import started_by_systemd

INSTALLED_SETTINGS = Path("/etc/salon-mirror/settings.toml")
INSTALLED_STATE = Path("/var/lib/salon-mirror/preview-count")


def runtime_folder() -> Path:
    """The unit's folder in memory. It outlasts the service, but not a reboot."""
    if (from_systemd := os.environ.get("RUNTIME_DIRECTORY")) is None:
        raise UserError("Under systemd, the mirror needs the unit that scripts/install writes.")
    return Path(from_systemd)


def state_folder(settings_file: Path | None) -> Path:
    """On a disk, for the day's count of previews."""
    granted = os.environ.get("STATE_DIRECTORY", "").split(":")
    if started_by_systemd() and str(INSTALLED_STATE) in granted:
        return INSTALLED_STATE
    return _settings_folder(settings_file)


def secrets_folder(settings_file: Path | None) -> Path:
    if started_by_systemd() and (from_systemd := os.environ.get("CREDENTIALS_DIRECTORY")):
        return Path(from_systemd)
    return _settings_folder(settings_file)


def _settings_folder(settings_file: Path | None) -> Path:
    if settings_file is not None:
        return settings_file.parent
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "salon-mirror"


def mark_in_use(folder: Path) -> None:
    """Until this process ends. It lets `staff` tell a running mirror's secrets from old ones."""
    if not folder.is_dir():
        folder.mkdir(mode=0o700, parents=True)
    fcntl.flock(os.open(folder, os.O_RDONLY), fcntl.LOCK_SH)


def is_in_use(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False


def write_private(path: Path, content: str, mode: int = 0o600) -> None:
    """Outlasts a power cut, is never half written, and is never open to more than `mode` allows."""
    if not path.parent.is_dir():
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    fresh = path.with_name(f".{path.name}.new")
    with os.fdopen(os.open(fresh, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, mode), "wb") as file:
        os.fchmod(file.fileno(), mode)
        file.write(content.encode())
        file.flush()
        os.fsync(file.fileno())
    fresh.replace(path)
    sync_folder(path.parent)


def sync_folder(folder: Path) -> None:
    """A new name outlasts a power cut only once its folder is written too."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
