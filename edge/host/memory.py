"""Makes this process overwrite memory as it frees it, so that a discarded picture is gone."""

import ctypes
import os
import sys

from edge.errors import UserError

_M_PERTURB, _FILL_BYTE = -6, 0xA5
_RESTARTED = "SALON_MIRROR_RESTARTED"
_NO_THREAD_CACHE = "glibc.malloc.tcache_count=0"


def overwrite_freed_memory() -> None:
    """Call it first: it replaces the process with the same command, once. Children are spared."""
    _send_small_blocks_to_free()
    mallopt = getattr(ctypes.CDLL(None), "mallopt", None)
    if mallopt is None or not mallopt(_M_PERTURB, _FILL_BYTE):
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
    # The frame worker keeps the fast allocators: its memory goes when it is killed.
    del os.environ["PYTHONMALLOC"]
    os.environ["GLIBC_TUNABLES"] = tunables.removesuffix(_NO_THREAD_CACHE).rstrip(":")
