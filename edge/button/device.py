"""What every button driver provides."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol

_REASONS = {
    errno.ENOENT: "button_missing",
    errno.ENODEV: "button_unplugged",
    errno.EACCES: "button_forbidden",
    errno.EPERM: "button_forbidden",
    errno.EBUSY: "button_busy",
}


class ButtonError(Exception):
    """The button cannot be used for now. The message is a reason code for the technician."""


@dataclass(frozen=True)
class Edge:
    """The button went down or up.

    `at` is the kernel's time of the edge on the monotonic clock, so that a late reader cannot
    stretch a tap into a hold. After a gap in the events, only the level can be trusted.
    """

    down: bool
    at: float
    after_gap: bool = False


class Button(Protocol):
    """An open device. Opening, `read` and `light` raise `ButtonError`; nothing blocks."""

    @property
    def down(self) -> bool:
        """The level on opening, and then as of the last `read`."""

    def fileno(self) -> int:
        """Readable when edges are waiting or the device has gone."""

    def read(self) -> list[Edge]:
        """Every edge since the last call."""

    def light(self, on: bool) -> None: ...

    def close(self) -> None:
        """Put the LED out and let the device go."""


@contextmanager
def as_button_error() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ButtonError(_REASONS.get(error.errno or 0, "button_io_error")) from error
