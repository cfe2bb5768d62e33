"""WebSockets that always carry the newest thing. A slow reader misses some and delays nobody."""

import asyncio
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext, suppress

from aiohttp import WSCloseCode, web
from pydantic_core import to_json

from edge.consultation.state import State
from edge.errors import RefusalError, UserError
from edge.notifier import Notifier
from edge.web.connection import Connection
from edge.web.viewers import Viewers

MOST_SOCKETS = 32
HEARTBEAT_SECONDS = 10
# A page that hears nothing for much longer than this knows that the service is gone.
REPEAT_STATE_SECONDS = 2

_WHAT_TO_SEND = b"Send 'ready', or 'area WIDTHxHEIGHT'."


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
        connection = Connection(request)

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

    async def serve_frames(self, request: web.Request, viewers: Viewers) -> web.WebSocketResponse:
        with viewers.joined(Connection(request)) as viewer:
            async with self._serving(request, lambda: viewer.follow_camera(socket)) as socket:
                async for message in socket:
                    if not viewer.understands(message.data):
                        code = WSCloseCode.UNSUPPORTED_DATA
                        await socket.close(code=code, message=_WHAT_TO_SEND, drain=False)
                        break
                    await viewer.answer_if_due(socket)
        return socket

    @asynccontextmanager
    async def _serving(
        self, request: web.Request, send: Callable[[], Awaitable[None]]
    ) -> AsyncIterator[web.WebSocketResponse]:
        if len(self._open) >= MOST_SOCKETS:
            raise RefusalError("too_many", f"The limit is {MOST_SOCKETS} open WebSockets.")
        connection = Connection(request)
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
