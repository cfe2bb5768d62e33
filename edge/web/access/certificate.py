"""The remote's TLS certificate, and the names that it is reached by."""

import ipaddress
import socket
import ssl
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psutil

from edge.errors import UserError
from edge.host.places import write_private

CERTIFICATE_FILE = "remote.pem"
DAYS = 820  # iOS refuses more than 825.


def reachable_as(host: str) -> str:
    """The address to give a tablet, for a listener that may be on every interface."""
    if host not in ("0.0.0.0", "::"):
        return host
    links = psutil.net_if_stats()
    for name, addresses in psutil.net_if_addrs().items():
        for found in addresses:
            up = name in links and links[name].isup
            if up and found.family == socket.AF_INET and not found.address.startswith("127."):
                return found.address
    return f"{socket.gethostname()}.local"


def make_certificate(path: Path, host: str) -> None:
    """A key and a self-signed certificate for this device alone, in one PEM file."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes, serialization
    from cryptography.hazmat.primitives.asymmetric import ec

    def entry(name: str) -> x509.GeneralName:
        try:
            return x509.IPAddress(ipaddress.ip_address(name))
        except ValueError:
            return x509.DNSName(name)

    names = dict.fromkeys([reachable_as(host), f"{socket.gethostname()}.local"])
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "Salon Mirror")])
    certificate = (
        x509.CertificateBuilder(subject, subject, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=DAYS))
        .add_extension(x509.SubjectAlternativeName(map(entry, names)), critical=False)
        .add_extension(
            x509.ExtendedKeyUsage([x509.oid.ExtendedKeyUsageOID.SERVER_AUTH]), critical=False
        )
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    write_private(path, (private + certificate.public_bytes(pem)).decode())


def server_context(path: Path) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(path, password="")
    except OSError:
        raise UserError(
            f"Cannot use {path}: it must be a PEM file with a certificate and its unencrypted key."
        ) from None
    return context
