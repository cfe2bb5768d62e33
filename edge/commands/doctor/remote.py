"""The stylist's remote: its certificate, the staff PIN, and that it answers."""

import socket
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509

from edge.appliance.sandbox import INSTALL_AGAIN
from edge.commands.doctor.findings import Finding
from edge.errors import UserError
from edge.web.access.certificate import reachable_as, server_context
from edge.web.access.pin import PIN_FILE, PinLock

WARNING_DAYS = 30


def certificate(path: Path, host: str) -> Finding:
    renew = (
        f"Delete {path} and run '{INSTALL_AGAIN}', with --certificate FILE if the salon has its "
        "own. Each remote must then accept the new one."
    )
    try:
        server_context(path)
    except UserError as error:
        return Finding("certificate", "failed", str(error), renew)
    found = x509.load_pem_x509_certificates(path.read_bytes())[0]
    now, ends = datetime.now(UTC), found.not_valid_after_utc
    if now < found.not_valid_before_utc:
        return Finding("certificate", "failed", "It is not valid yet.", "Set the clock.")
    if now > ends:
        return Finding("certificate", "failed", f"It expired on {ends.date()}.", renew)
    if (ends - now).days < WARNING_DAYS:
        return Finding("certificate", "warning", f"It expires on {ends.date()}.", renew)
    if reachable_as(host) not in _names_in(found):
        detail = "It does not name the address that the pairing code leads to."
        cure = (
            f"Give the mirror a fixed address, and put that or its name in stylist.listen. {renew}"
        )
        return Finding("certificate", "warning", detail, cure)
    return Finding("certificate", "ok", f"Valid until {ends.date()}.")


def staff_pin(folder: Path) -> Finding:
    cure = "Run 'sudo salon-mirror staff pin'."
    try:
        PinLock((folder / PIN_FILE).read_text().strip() or "empty")
    except FileNotFoundError:
        return Finding("staff PIN", "warning", "None is set.", cure)
    except UserError:
        return Finding("staff PIN", "failed", "Its file is damaged.", cure)
    return Finding("staff PIN", "ok", "Set.")


def listener(host: str, port: int) -> Finding:
    try:
        socket.create_connection((reachable_as(host), port), timeout=3).close()
    except OSError:
        cure = "Check that the mirror is on the salon's network, and its firewall."
        return Finding("remote", "failed", f"Port {port} does not answer.", cure)
    return Finding("remote", "ok", f"Listening on port {port}.")


def _names_in(found: x509.Certificate) -> set[str]:
    for extension in found.extensions:
        if isinstance(extension.value, x509.SubjectAlternativeName):
            return {str(name.value) for name in extension.value}
    return set()
