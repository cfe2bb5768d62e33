"""A request's TCP connection, for a sender that must not queue anything."""

import fcntl
import struct
from socket import SO_LINGER, SOL_SOCKET

from aiohttp import web

from edge.errors import RefusalError

_UNSENT_BYTES = 0x894B  # Linux's SIOCOUTQNSD


class Connection:
    def __init__(self, request: web.Request) -> None:
        if request.transport is None:
            raise RefusalError("gone", "The connection has closed.")
        self._transport = request.transport
        self._socket = request.transport.get_extra_info("socket")

    @property
    def backed_up(self) -> bool:
        """Whether the kernel holds bytes that the reader has no room for."""
        descriptor = self._socket.fileno() if self._socket else -1
        return descriptor >= 0 and any(fcntl.ioctl(descriptor, _UNSENT_BYTES, bytes(4)))

    def cut_if_backed_up(self) -> None:
        """A plain close would keep those bytes for as long as the reader stalls."""
        if self.backed_up:
            self._socket.setsockopt(SOL_SOCKET, SO_LINGER, struct.pack("ii", 1, 0))
            self._transport.abort()
