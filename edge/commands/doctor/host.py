"""The machine's heat, power and clock."""

import ctypes
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from edge.commands.doctor.findings import Finding

WARM_CELSIUS, HOT_CELSIUS = 75, 85
_COOL_IT = "Fit a fan, and give the case air: keep it clear of dryers, lamps and radiators."
# The bits of `vcgencmd get_throttled`. Sixteen places higher, each means "at some time since boot".
_UNDER_VOLTAGE, _SLOWED = 0b0001, 0b1110
_UNSYNCHRONISED_MICROSECONDS = 16_000_000  # The kernel's ceiling for the clock's possible error.


def temperature(root: Path = Path("/")) -> Finding:
    readings = []
    for sensor in root.glob("sys/class/thermal/thermal_zone*/temp"):
        with suppress(OSError, ValueError):  # A sleeping device's sensor gives an error.
            readings.append(int(sensor.read_text()) / 1000)
    if not readings:
        return Finding("temperature", "skipped", "This machine has no sensor.")
    hottest = max(readings)
    if hottest < WARM_CELSIUS:
        return Finding("temperature", "ok", f"{hottest:.0f} °C")
    hot = hottest >= HOT_CELSIUS
    return Finding("temperature", "failed" if hot else "warning", f"{hottest:.0f} °C", _COOL_IT)


def throttling(root: Path = Path("/")) -> Finding:
    if (flags := _pi_throttle_flags()) is not None:
        ever = flags | flags >> 16
        if ever & _UNDER_VOLTAGE:
            cure = "Use the official 27 W supply, with no extension lead on its USB-C side."
            return Finding("throttling", "failed", "The voltage has been too low.", cure)
        slowed = bool(ever & _SLOWED)
    elif counts := list(root.glob("sys/devices/system/cpu/cpu*/thermal_throttle/*_throttle_count")):
        slowed = any(int(count.read_text()) for count in counts)
    else:
        return Finding("throttling", "skipped", "This machine does not report it.")
    if slowed:
        return Finding("throttling", "warning", "Heat has slowed it since boot.", _COOL_IT)
    return Finding("throttling", "ok", "None since boot.")


def clock(possible_error_microseconds: int) -> Finding:
    if possible_error_microseconds < _UNSYNCHRONISED_MICROSECONDS:
        return Finding("clock", "ok", "Set from the network.")
    return Finding(
        "clock",
        "warning",
        "Not set from the network. Vertex AI, receipts and the daily cap need the right time.",
        "Run 'sudo timedatectl set-ntp true', and let UDP port 123 out through the firewall.",
    )


def clock_error_microseconds() -> int:
    ntptimeval = (ctypes.c_long * 9)()  # Seconds, microseconds, then the largest possible error.
    if ctypes.CDLL(None).ntp_gettime(ntptimeval) < 0:
        return _UNSYNCHRONISED_MICROSECONDS
    return int(ntptimeval[2])


def _pi_throttle_flags() -> int | None:
    if not shutil.which("vcgencmd"):
        return None
    done = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, check=False)
    name, _, flags = done.stdout.partition(b"=")
    return int(flags, 16) if name == b"throttled" else None
