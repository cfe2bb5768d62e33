import argparse
import sys

from edge.appliance.prepare import ask_for_pin
from edge.config import load_settings
from edge.errors import UserError
from edge.host.places import INSTALLED_SETTINGS, secrets_folder, write_private
from edge.host.units import SERVICE, properties, systemctl
from edge.web.access.pairing import CODE_SECONDS, new_key
from edge.web.access.pin import PIN_FILE, hash_pin


def run(options: argparse.Namespace) -> None:
    folder, installed = secrets_folder(options.config), options.config == INSTALLED_SETTINGS
    if options.action == "pair":
        if not installed:
            raise UserError(
                "Run this with sudo on an installed mirror. Elsewhere, serve prints a link."
            )
        _show_pairing_code()
        return
    if options.action == "pin":
        hashed = ask_for_pin() if sys.stdin.isatty() else hash_pin(sys.stdin.readline().strip())
        write_private(folder / PIN_FILE, hashed)
        done = f"The staff PIN is set.{'' if installed else ' It counts from the next start.'}"
    else:
        new_key(folder)
        done = "Every remote is unpaired."
    if installed:
        systemctl("try-restart", SERVICE)  # It has a copy of its secrets from when it started.
    print(done)


def _show_pairing_code() -> None:
    if not load_settings(INSTALLED_SETTINGS).stylist.listen:
        raise UserError(f"The remote is off: {INSTALLED_SETTINGS} has no stylist.listen.")
    service = properties(SERVICE)
    if service["ActiveState"] != "active" or not service["StatusText"].startswith("ready"):
        raise UserError("The mirror is not running. Run 'sudo salon-mirror doctor'.")
    systemctl("kill", "--kill-whom=main", "--signal=SIGUSR1", SERVICE)
    print(f"The pairing code is on the mirror for {CODE_SECONDS // 60} minutes.")
