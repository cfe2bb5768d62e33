"""Things that a process gives up for good."""

import ctypes
import errno
import resource
import socket
from functools import cache

import pyseccomp

_PR_SET_DUMPABLE = 4


@cache
def give_up_network() -> None:
    """From here on no thread or child can open a socket to another machine.

    Unix sockets stay for the service, and netlink for libcamera's device discovery.
    """
    rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    rules.set_attr(pyseccomp.Attr.CTL_TSYNC, 1)
    refuse = pyseccomp.ERRNO(errno.EACCES)
    for family in (socket.AF_INET, socket.AF_INET6, socket.AF_PACKET):
        rules.add_rule(refuse, "socket", pyseccomp.Arg(0, pyseccomp.EQ, family))
    rules.add_rule(refuse, "io_uring_setup")  # It opens sockets without the system call.
    rules.load()


def forbid_core_dumps() -> None:
    """A crash must not write the pictures in memory to a disk."""
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # The limit does not stop dumps that are piped to a collector.
    if ctypes.CDLL(None, use_errno=True).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0):
        raise OSError(ctypes.get_errno(), "prctl(PR_SET_DUMPABLE)")
