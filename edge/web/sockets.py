"""WebSockets that always carry the newest thing. A slow reader misses some and delays nobody."""

import asyncio
import fcntl
import struct
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress
from socket import SO_LINGER, SOL_SOCKET

from aiohttp import WSCloseCode, web
from pydantic_core import to_json

from edge.consultation.state import State
from edge.errors import RefusalError, UserError
from edge.notifier import Notifier
from edge.worker.supervisor import Supervisor

MOST_SOCKETS = 32
HEARTBEAT_SECONDS = 10
# A page that hears nothing for much longer than this knows that the service is gone.
REPEAT_STATE_SECONDS = 2

_UNSENT_BYTES = 0x894B  # Linux's SIOCOUTQNSD


class Sockets:
    def __init__(self, app: web.Application) -> None:
        self._open: set[web.WebSocketResponse] = set()
        app.on_shutdown.append(self._close_all)

    async def push_state(
        self,
        request: web.Request,
        changes: Notifier,
        state: Callable[[], State],
        while_open: AbstractContextManager[None] | None = None,
    ) -> web.WebSocketResponse:
        connection = _Connection(request)

        async def push() -> None:
            while True:
                sent = None
                with suppress(TimeoutError):
                    async with asyncio.timeout(REPEAT_STATE_SECONDS):
                        while True:
                            if (
                                text := to_json(state()).decode()
                            ) != sent and not connection.backed_up:
                                await socket.send_str(sent := text)
                            await changes.wait()

        async with self._serving(request, push) as socket:
            with while_open or nullcontext():
                async for _ in socket:
                    pass
        return socket

    async def serve_frames(self, request: web.Request, worker: Supervisor) -> web.WebSocketResponse:
        asked = sent = 0
        connection = _Connection(request)

        async def answer_if_due() -> None:
            nonlocal asked, sent
            if asked and worker.latest and worker.frame_count != sent and not connection.backed_up:
                asked, sent = asked - 1, worker.frame_count
                await socket.send_bytes(worker.latest.picture)

        async def follow_camera() -> None:
            while True:
                await answer_if_due()
                await worker.frames.wait()
                if worker.latest is None:  # No frame may wait for a viewer past its session.
                    connection.cut_if_backed_up()

        async with self._serving(request, follow_camera) as socket:
            async for message in socket:
                if message.data != "ready":
                    await socket.close(
                        code=WSCloseCode.UNSUPPORTED_DATA, message=b"Send 'ready'.", drain=False
                    )
                    break
                asked += 1
                await answer_if_due()
        return socket

    @asynccontextmanager
    async def _serving(
        self, request: web.Request, send: Callable[[], Awaitable[None]]
    ) -> AsyncIterator[web.WebSocketResponse]:
        if len(self._open) >= MOST_SOCKETS:
            raise RefusalError("too_many", f"The limit is {MOST_SOCKETS} open WebSockets.")
        connection = _Connection(request)
        socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT_SECONDS,
            compress=False,
            max_msg_size=256,
            timeout=1,
            writer_limit=sys.maxsize,  # Sending never waits: the senders skip a backed-up socket.
        )
        try:
            await socket.prepare(request)
        except ValueError:  # aiohttp's, for a key that is not ASCII.
            raise UserError("The WebSocket handshake is malformed.") from None

        async def send_until_refused() -> None:
            with suppress(ConnectionError, RefusalError):
                await send()
            await socket.close(drain=False)

        self._open.add(socket)
        sender = asyncio.create_task(send_until_refused())
        try:
            with suppress(ConnectionError):
                yield socket
        finally:
            sender.cancel()
            self._open.discard(socket)
            connection.cut_if_backed_up()

    async def _close_all(self, _app: web.Application) -> None:
        await asyncio.gather(
            *(s.close(code=WSCloseCode.GOING_AWAY, drain=False) for s in self._open)
        )


class _Connection:
    """A request's TCP connection."""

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
