"""The service's end of its socket to a worker."""

import asyncio
import socket
from typing import Self

from edge.worker import messages

READ_AHEAD = 1 << 21  # Several frames, so that reading need not pause for each.


class Link:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader, self._writer = reader, writer

    @classmethod
    async def over(cls, connected: socket.socket) -> Self:
        return cls(*await asyncio.open_connection(sock=connected, limit=READ_AHEAD))

    def send(self, command: messages.Command) -> None:
        if not self._writer.is_closing():
            self._writer.write(messages.framed(command))

    async def receive(self) -> messages.Report:
        try:
            length = int.from_bytes(await self._reader.readexactly(messages.LENGTH_BYTES))
            if length > messages.LARGEST_MESSAGE:
                raise EOFError
            return messages.decode_report(await self._reader.readexactly(length))
        except (OSError, ValueError) as error:
            # The reader keeps this error, whose traceback would keep the last picture alive.
            error.__traceback__ = None
            raise EOFError from None

    def abort(self) -> None:
        self._writer.transport.abort()
