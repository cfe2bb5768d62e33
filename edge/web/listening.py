"""Putting an app on a port."""

import os
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web

from edge.errors import UserError


@asynccontextmanager
async def listening(
    app: web.Application, host: str, port: int, tls: ssl.SSLContext | None = None
) -> AsyncIterator[int]:
    """Gives the port, which the system chooses if `port` is 0."""
    runner = web.AppRunner(
        app, access_log=None, shutdown_timeout=1, keepalive_timeout=30, auto_decompress=False
    )
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port, ssl_context=tls).start()
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
            raise UserError(f"Cannot listen on {host} port {port}: {cause}.") from None
        yield int(runner.addresses[0][1])
    finally:
        await runner.cleanup()
