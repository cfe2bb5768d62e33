"""WebSockets that always carry the newest thing. A slow reader misses some and delays nobody."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from aiohttp import WSCloseCode, web

from edge.errors import RefusalError
from edge.mirror.supervisor import Supervisor
from edge.pulse import Pulse

MOST_SOCKETS = 32
HEARTBEAT_SECONDS = 10
# A page that hears nothing for much longer than this knows that the service is gone.
REPEAT_STATE_SECONDS = 2


class Sockets:
    def __init__(self, app: web.Application) -> None:
        self._open: set[web.WebSocketResponse] = set()
        app.on_shutdown.append(self._close_all)

    async def push_state(
        self, request: web.Request, changes: Pulse, state: Callable[[], dict[str, Any]]
    ) -> web.WebSocketResponse:
        async def push() -> None:
            sent = None
            while True:
                if (text := json.dumps(state())) != sent:
                    await socket.send_str(sent := text)
                    continue  # It may have changed again meanwhile.
                try:
                    async with asyncio.timeout(REPEAT_STATE_SECONDS):
                        await changes.wait()
                except TimeoutError:
                    sent = None

        async with self._serving(request, push) as socket:
            async for _ in socket:
                pass
        return socket

    async def serve_frames(self, request: web.Request, mirror: Supervisor) -> web.WebSocketResponse:
        asked = asyncio.Semaphore(0)

        async def answer() -> None:
            sent = 0
            while await asked.acquire():
                while mirror.latest is None or mirror.frame_count == sent:
                    await mirror.frames.wait()
                sent = mirror.frame_count
                await socket.send_bytes(mirror.latest.jpeg)

        async with self._serving(request, answer) as socket:
            async for message in socket:
                if message.data != "ready":
                    await socket.close(code=WSCloseCode.UNSUPPORTED_DATA, message=b"Send 'ready'.")
                asked.release()
        return socket

    @asynccontextmanager
    async def _serving(
        self, request: web.Request, send: Callable[[], Any]
    ) -> AsyncIterator[web.WebSocketResponse]:
        if len(self._open) >= MOST_SOCKETS:
            raise RefusalError("too_many", f"The limit is {MOST_SOCKETS} open WebSockets.")
        socket = web.WebSocketResponse(
            heartbeat=HEARTBEAT_SECONDS, compress=False, max_msg_size=256, timeout=1
        )
        await socket.prepare(request)

        async def send_until_refused() -> None:
            with suppress(ConnectionError, RefusalError):
                await send()
            await socket.close()

        self._open.add(socket)
        sender = asyncio.create_task(send_until_refused())
        try:
            yield socket
        finally:
            sender.cancel()
            self._open.discard(socket)

    async def _close_all(self, _app: web.Application) -> None:
        await asyncio.gather(
            *(s.close(code=WSCloseCode.GOING_AWAY, drain=False) for s in self._open)
        )
