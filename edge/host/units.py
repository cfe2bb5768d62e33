"""The mirror's systemd units, from outside."""

import os
import subprocess

from edge.errors import UserError

SERVICE, KIOSK = "salon-mirror.service", "salon-kiosk.service"


def started_by_systemd() -> bool:
    """This very process. A shell in some other unit passes on the variable, but not the match."""
    return os.environ.get("SYSTEMD_EXEC_PID") == str(os.getpid())


def properties(unit: str) -> dict[str, str]:
    lines = systemctl("show", unit).splitlines()
    return {name: value for name, _, value in (line.partition("=") for line in lines)}


def systemctl(*arguments: str) -> str:
    done = subprocess.run(["systemctl", *arguments], capture_output=True, text=True, check=False)
    if done.returncode:
        raise UserError(f"systemctl {arguments[0]} failed: {done.stderr.strip()}")
    return done.stdout
