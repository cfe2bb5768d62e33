import argparse
import getpass
import subprocess
import sys

from edge.cli import INSTALLED_SETTINGS
from edge.errors import UserError
from edge.staff.pairing import new_key
from edge.staff.pin import PIN_FILE, hash_pin
from edge.system.places import secrets_folder, write_private

UNIT = "salon-mirror.service"


def run(options: argparse.Namespace) -> None:
    folder, installed = secrets_folder(options.config), options.config == INSTALLED_SETTINGS
    if options.action == "pair":
        if not installed:
            raise UserError(
                "Run this with sudo on an installed mirror. Elsewhere, serve prints a link."
            )
        _systemctl("kill", "--kill-whom=main", "--signal=SIGUSR1")
        print("The pairing code is on the mirror for five minutes.")
        return
    if options.action == "pin":
        pin = getpass.getpass("New staff PIN: ") if sys.stdin.isatty() else sys.stdin.readline()
        write_private(folder / PIN_FILE, hash_pin(pin.strip()))
        print("The staff PIN is set. It counts from the mirror's next start.")
    else:
        new_key(folder)
        print("Every remote is unpaired.")
    if installed:
        _systemctl("try-restart")  # The service has a copy of its credentials from when it started.


def _systemctl(*arguments: str) -> None:
    if subprocess.run(["systemctl", *arguments, UNIT], check=False).returncode:
        raise UserError(f"{UNIT} did not answer. Run 'salon-mirror doctor'.")
