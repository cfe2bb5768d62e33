"""What the settings need from the service's sandbox: secrets handed in, and access granted."""

from pathlib import Path

from edge.config import Settings
from edge.errors import UserError
from edge.host.places import INSTALLED_SETTINGS
from edge.host.units import SERVICE
from edge.web.access.certificate import CERTIFICATE_FILE
from edge.web.access.pairing import KEY_FILE
from edge.web.access.pin import PIN_FILE

VERTEX_KEY_FILE = "vertex.json"
RECEIPTS_FOLDER = Path("/var/lib/salon-mirror/receipts")
DROP_INS = Path(f"/etc/systemd/system/{SERVICE}.d")
INSTALL_AGAIN = "sudo /opt/salon-mirror/current/scripts/install"
ABSENT = b"absent"
"""What the unit hands in for a secret that has no file, so that the service can still say so."""


def grants(settings: Settings) -> set[str]:
    """The files of systemd/grants that these settings need."""
    if settings.receipts.folder not in (None, RECEIPTS_FOLDER):
        raise UserError(f"On an installed mirror, receipts.folder must be {RECEIPTS_FOLDER}.")
    needs = {
        "network.conf": settings.preview_mode == "vertex" or settings.stylist.listen,
        "preview-count.conf": settings.preview_mode == "vertex",
        "receipts.conf": settings.receipts.folder,
        "gpio-button.conf": settings.button.kind == "gpio",
        "usb-button.conf": settings.button.kind == "usb",
    }
    return {name for name, needed in needs.items() if needed}


def require_grants(settings: Settings, drop_ins: Path = DROP_INS) -> None:
    if lacking := sorted(name for name in grants(settings) if not (drop_ins / name).exists()):
        names = ", ".join(Path(name).stem for name in lacking)
        raise UserError(
            f"The settings need access that the service lacks: {names}.\nRun '{INSTALL_AGAIN}'."
        )


def with_secrets_from(folder: Path, settings: Settings, settings_file: Path) -> Settings:
    """The service cannot read root's files, only the copies that systemd puts into `folder`."""

    def handed_in(name: str, option: str = "") -> Path:
        copy = folder / name
        if not copy.exists() or copy.read_bytes().strip() in (ABSENT, b""):
            raise UserError(
                f"{INSTALLED_SETTINGS.with_name(name)} is missing or empty.\n"
                f"Run '{INSTALL_AGAIN}{f' {option} FILE' if option else ''}'."
            )
        return copy

    def require_place(setting: str, path: Path | None, name: str) -> None:
        if path not in (None, settings_file.with_name(name), INSTALLED_SETTINGS.with_name(name)):
            place = INSTALLED_SETTINGS.with_name(name)
            raise UserError(f"On an installed mirror, {setting} must be {place}.")

    vertex, stylist = settings.vertex, settings.stylist
    if settings.needs_pin:
        handed_in(PIN_FILE)
    if vertex is not None and settings.preview_mode == "vertex":
        require_place("vertex.credentials", vertex.credentials, VERTEX_KEY_FILE)
        key = handed_in(VERTEX_KEY_FILE, "--vertex-key")
        vertex = vertex.model_copy(update={"credentials": key})
    if stylist.listen:
        require_place("stylist.certificate", stylist.certificate, CERTIFICATE_FILE)
        handed_in(KEY_FILE)
        stylist = stylist.model_copy(update={"certificate": handed_in(CERTIFICATE_FILE)})
    return settings.model_copy(update={"vertex": vertex, "stylist": stylist})
