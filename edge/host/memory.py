"""Makes this process overwrite memory as it frees it, so that a discarded picture is gone."""

import ctypes
import os
import sys
import threading

from edge.errors import UserError

_M_PERTURB, _FILL_BYTE = -6, 0xA5
_RESTARTED = "SALON_MIRROR_RESTARTED"
_NO_THREAD_CACHE = "glibc.malloc.tcache_count=0"


def overwrite_freed_memory() -> None:
    """Call it first: it replaces the process with the same command, once. Children are spared."""
    _send_small_blocks_to_free()
    _fill_freed_blocks_with(_FILL_BYTE)


class OverwritingAtTimes:
    """For the frame worker, where overwriting every frame's buffers would cost too much."""

    def __init__(self) -> None:
        self._lock, self._users = threading.Lock(), 0

    def begin(self) -> None:
        self._count(+1)

    def end(self) -> None:
        self._count(-1)

    def _count(self, change: int) -> None:
        with self._lock:
            self._users += change
            _fill_freed_blocks_with(_FILL_BYTE if self._users else 0)


def give_back_freed_memory() -> None:
    """The kernel takes each page that is wholly free, with whatever was left on it."""
    ctypes.CDLL(None).malloc_trim(0)


def _fill_freed_blocks_with(byte: int) -> None:
    """0 leaves them as they are."""
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
    if mallopt is None or not mallopt(_M_PERTURB, byte):
        raise UserError("The mirror needs glibc, to overwrite the pictures that it discards.")


def _send_small_blocks_to_free() -> None:
    """Python keeps freed blocks of up to 512 bytes as they are, and glibc those of up to 1 kB.

    A picture that crosses a network comes in such pieces. Both caches are chosen at start-up.
    """
    tunables = os.environ.get("GLIBC_TUNABLES", "")
    if os.environ.pop(_RESTARTED, None) != str(os.getpid()):
        changes = {
            _RESTARTED: str(os.getpid()),
            "PYTHONMALLOC": "malloc",
            "GLIBC_TUNABLES": f"{tunables}:{_NO_THREAD_CACHE}".lstrip(":"),
        }
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | changes)
    # The frame worker keeps the fast allocators: pictures reach it in large blocks.
    del os.environ["PYTHONMALLOC"]
    os.environ["GLIBC_TUNABLES"] = tunables.removesuffix(_NO_THREAD_CACHE).rstrip(":")
