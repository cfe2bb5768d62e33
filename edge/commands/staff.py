import argparse
import os
import sys
from pathlib import Path

from edge.appliance.prepare import ask_for_pin
from edge.config import load_settings
from edge.errors import UserError
from edge.host.places import INSTALLED_SETTINGS, is_in_use, secrets_folder, write_private
from edge.host.units import SERVICE, properties, systemctl
from edge.web.access.pairing import CODE_SECONDS, KEY_FILE, new_key
from edge.web.access.pin import PIN_FILE, hash_pin

_GIVE_CONFIG = "If the mirror is started with --config, give the same --config here."


def run(options: argparse.Namespace) -> None:
    config: Path | None = options.config
    if _is_installed(config):
        _on_installed_mirror(options.action)
    elif options.action == "pair":
        raise UserError(
            "Run this with sudo on an installed mirror. Elsewhere, serve prints a link."
        )
    elif config is not None and not config.is_file():
        raise UserError(f"There are no settings at {config}. Nothing was changed.")
    elif options.action == "pin":
        _set_pin(secrets_folder(config))
        print(f"Saved the PIN. It counts only for {_mirror_with(config)}, from its next start.")
    else:
        _revoke(config)


def _is_installed(config: Path | None) -> bool:
    if config is None:  # The default also when the installed settings cannot be read.
        return INSTALLED_SETTINGS.parent.exists() and os.geteuid() != 0
    return config.resolve() == INSTALLED_SETTINGS.resolve()


def _on_installed_mirror(action: str) -> None:
    if os.geteuid() != 0:
        raise UserError("On an installed mirror, run this with sudo. Nothing was changed.")
    if action == "pair":
        _show_pairing_code()
        return
    if action == "pin":
        _set_pin(INSTALLED_SETTINGS.parent)
    else:
        new_key(INSTALLED_SETTINGS.parent)
    systemctl("try-restart", SERVICE)  # It has a copy of its secrets from when it started.
    print("The staff PIN is set." if action == "pin" else "Every remote is unpaired.")


def _set_pin(folder: Path) -> None:
    hashed = ask_for_pin() if sys.stdin.isatty() else hash_pin(sys.stdin.readline().strip())
    write_private(folder / PIN_FILE, hashed)


def _revoke(config: Path | None) -> None:
    """A key proves nothing by lying in the folder: only a running mirror shows that it is used."""
    folder = secrets_folder(config)
    running = is_in_use(folder)
    if not running and not (folder / KEY_FILE).exists():
        raise UserError(f"Nothing was changed: {folder} holds no pairing key. {_GIVE_CONFIG}")
    new_key(folder)
    if running:
        print(f"Every remote of {_mirror_with(config)} is unpaired.")
        return
    outcome = f"No running mirror uses the key in {folder}. It is replaced for the next that does."
    if config is None:
        raise UserError(f"{outcome} {_GIVE_CONFIG}")
    print(outcome)


def _mirror_with(config: Path | None) -> str:
    return f"a mirror started {'without --config' if config is None else f'with {config}'}"


def _show_pairing_code() -> None:
    if not load_settings(INSTALLED_SETTINGS).stylist.listen:
        raise UserError(f"The remote is off: {INSTALLED_SETTINGS} has no stylist.listen.")
    service = properties(SERVICE)
    if service["ActiveState"] != "active" or not service["StatusText"].startswith("ready"):
        raise UserError("The mirror is not running. Run 'sudo salon-mirror doctor'.")
    systemctl("kill", "--kill-whom=main", "--signal=SIGUSR1", SERVICE)
    print(f"The pairing code is on the mirror for {CODE_SECONDS // 60} minutes.")
