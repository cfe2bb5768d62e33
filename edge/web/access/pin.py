"""The staff PIN, which guards pairing and approvals on the mirror itself."""

import asyncio
import hashlib
import hmac
import math
import re
import secrets
import time
from collections.abc import Callable

from edge.errors import RefusalError, UserError

PIN_FILE = "staff-pin"
LONGEST_PIN = 12
FREE_TRIES = 5
FIRST_LOCK_SECONDS, LONGEST_LOCK_SECONDS = 30, 3600


def hash_pin(pin: str) -> str:
    if not re.fullmatch(f"[0-9]{{4,{LONGEST_PIN}}}", pin):
        raise UserError(f"The staff PIN must be 4 to {LONGEST_PIN} digits.")
    return _salted(pin, secrets.token_hex(16))


def _salted(pin: str, salt: str) -> str:
    return (
        f"scrypt:{salt}:{hashlib.scrypt(pin.encode(), salt=salt.encode(), n=2**13, r=8, p=1).hex()}"
    )


class PinLock:
    def __init__(self, hashed: str | None, clock: Callable[[], float] = time.monotonic) -> None:
        if hashed and not re.fullmatch(r"scrypt:\w+:\w+", hashed):
            raise UserError("The staff PIN's file is damaged. Run 'salon-mirror staff pin'.")
        self._hashed, self._clock = hashed, clock
        self._wrong = 0
        self._locked_until = 0.0

    async def check(self, pin: str) -> None:
        if not self._hashed:
            raise RefusalError("no_pin", "No staff PIN is set. Run 'salon-mirror staff pin'.")
        if seconds := self._seconds_locked():
            message = f"Too many wrong PINs. Try again in {seconds} seconds."
            raise RefusalError("pin_locked", message, seconds=seconds)
        # Counted as wrong first, so that guesses sent all at once count too.
        self._wrong += 1
        if self._wrong >= FREE_TRIES:
            lock = FIRST_LOCK_SECONDS * 2 ** min(self._wrong - FREE_TRIES, 10)
            self._locked_until = self._clock() + min(lock, LONGEST_LOCK_SECONDS)
        given = await asyncio.to_thread(_salted, pin, self._hashed.split(":")[1])
        if not hmac.compare_digest(given, self._hashed):
            raise RefusalError(
                "wrong_pin", "That is not the staff PIN.", seconds=self._seconds_locked()
            )
        self._wrong, self._locked_until = 0, 0.0

    def _seconds_locked(self) -> int:
        return max(math.ceil(self._locked_until - self._clock()), 0)
