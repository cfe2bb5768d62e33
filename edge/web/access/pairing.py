"""Pairing a remote. Its cookie is signed, so the service stores nothing to remember it."""

import hmac
import secrets
import time
from collections.abc import Callable
from pathlib import Path

from edge.errors import RefusalError
from edge.host.places import write_private

KEY_FILE = "pairing-key"
SHORTEST_KEY = 32
CODE_SECONDS = 300


def new_key(folder: Path) -> None:
    """Every remote that was paired under the old key is unpaired."""
    write_private(folder / KEY_FILE, secrets.token_hex(32))


class Pairing:
    def __init__(self, folder: Path, clock: Callable[[], float] = time.monotonic) -> None:
        self._key_file, self._clock = folder / KEY_FILE, clock
        if not self._key_file.exists():
            new_key(folder)
        self._code: str | None = None
        self._expires_at = 0.0
        self._shown = False

    @property
    def code(self) -> str | None:
        return self._code if self._clock() < self._expires_at else None

    @property
    def code_on_screen(self) -> str | None:
        return self.code if self._shown else None

    def open(self, *, on_screen: bool = False) -> str:
        self._shown = on_screen
        self._code, self._expires_at = secrets.token_urlsafe(16), self._clock() + CODE_SECONDS
        return self._code

    def hide(self) -> None:
        """Whoever has scanned the code can still use it."""
        self._shown = False

    def cancel(self) -> None:
        self._code = None

    def cancel_if_on_screen(self) -> None:
        """A client who sits down must not find a code that pairs their phone."""
        if self._shown:
            self.cancel()

    def accepts(self, code: str) -> bool:
        return (expected := self.code) is not None and same(code, expected)

    def redeem(self, code: str) -> str:
        """The cookie for a new remote."""
        if not self.accepts(code):
            raise RefusalError(
                "link_expired", "This pairing link is used or expired. Call up a new one."
            )
        self.cancel()
        device = secrets.token_hex(8)
        return f"{device}.{self._signature(device)}"

    def name_of(self, cookie: str) -> str | None:
        """A short name for a paired remote, to stamp its decisions with."""
        device, _, signature = cookie.partition(".")
        if device.isascii() and same(signature, self._signature(device)):
            return device[:4].upper()
        return None

    def _signature(self, device: str) -> str:
        try:
            key = self._key_file.read_bytes()  # Each time, so that a new key takes effect at once.
        except OSError:
            key = b""
        if len(key) < SHORTEST_KEY:  # Anyone could sign with an empty key.
            raise RefusalError(
                "unpaired", "The pairing key is damaged. Run 'salon-mirror staff revoke'."
            )
        return hmac.new(key, device.encode(), "sha256").hexdigest()


def same(given: str, secret: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, secret)
