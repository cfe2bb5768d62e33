"""One HTTPS request on a connection of its own, which can be cut at any moment."""

import asyncio
import socket
import ssl
import struct
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import certifi
import httpx2

from edge.consent.permit import BeforeUpload
from edge.errors import UserError
from edge.vertex.failures import Failure, PreviewError
from edge.vertex.statuses import EXPLAINED_STATUSES, status_error

CONNECT_SECONDS = 10.0
MAX_REPLY_BYTES = 12_000_000  # A 1K result as PNG, two drafts and their signatures, in base64.
MAX_ERROR_BYTES = 65_536
ERROR_SECONDS = 2.0
UPLOAD_STEP_BYTES = 16_384

# After a plain close, the kernel goes on sending what it has buffered: often the whole picture.
DISCARD_UNSENT_ON_CLOSE = (socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

ConsentCheck = Callable[[], object]
"""Raises once the request may no longer be sent."""


@dataclass
class SendGuard:
    """What one request must pass before its bytes leave. Only a picture's has `before_upload`."""

    check: ConsentCheck
    before_upload: BeforeUpload | None = None
    picture_left: bool = False

    async def allow(self) -> None:
        self.check()
        if self.before_upload is not None:
            await self.before_upload()
            self.check()

    @property
    def line_failure(self) -> Failure:
        return Failure.INTERRUPTED if self.picture_left else Failure.OFFLINE


def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    # ssl.create_default_context would write the connection's secrets to $SSLKEYLOGFILE.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authorities = ca_file or certifi.where()
    try:
        context.load_verify_locations(authorities)
    except OSError:
        raise UserError(f"{authorities} is not a readable file of PEM certificates.") from None
    return context


async def exchange(request: httpx2.Request, tls: ssl.SSLContext, guard: SendGuard) -> bytes:
    """Return the body of a 200 reply. A bare transport knows no proxy, redirect or retry."""
    guard.check()
    upload = _CheckedUpload(request.content, guard)
    outgoing = httpx2.Request(
        request.method,
        request.url,
        headers={**request.headers, "accept-encoding": "identity"},
        stream=upload,
        extensions={"timeout": {"connect": CONNECT_SECONDS}, "trace": upload.on_step},
    )
    del request
    transport = httpx2.AsyncHTTPTransport(verify=tls, socket_options=[DISCARD_UNSENT_ON_CLOSE])
    try:
        async with transport:
            return await _read(await transport.handle_async_request(outgoing), guard)
    except httpx2.ConnectTimeout:
        raise PreviewError(Failure.OFFLINE, "connect_timeout") from None
    except httpx2.ConnectError as error:
        if _is_untrusted_certificate(error):
            raise PreviewError(Failure.OFFLINE, "tls_untrusted") from None
        raise PreviewError(Failure.OFFLINE, "connect_failed", retryable=True) from None
    except httpx2.TransportError:
        raise PreviewError(guard.line_failure, "connection_lost") from None


class _CheckedUpload(httpx2.AsyncByteStream):
    """Read only once TLS is up, so these checks come just before bytes leave."""

    def __init__(self, body: bytes, guard: SendGuard) -> None:
        self._body = body
        self._guard = guard

    async def on_step(self, step: str, _details: object) -> None:
        if step == "http11.send_request_headers.started":
            await self._guard.allow()
        elif step == "http11.send_request_body.complete" or step.endswith(".failed"):
            self._body = b""  # Now, since closing a connection takes several turns of the loop.

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for start in range(0, len(self._body), UPLOAD_STEP_BYTES):
            await self._guard.allow()
            self._guard.picture_left = self._guard.before_upload is not None
            yield self._body[start : start + UPLOAD_STEP_BYTES]


async def _read(reply: httpx2.Response, guard: SendGuard) -> bytes:
    if reply.status_code != 200:
        body = await _error_body(reply) if reply.status_code in EXPLAINED_STATUSES else b""
        content_type = reply.headers.get("content-type", "")
        raise status_error(reply.status_code, content_type, body, guard.line_failure)
    # We asked for no compression and inflate nothing, so the bound below is the real size.
    if reply.headers.get("content-encoding", "identity") != "identity":
        raise PreviewError(Failure.BAD_REPLY, "reply_compressed")
    try:
        return await _body(reply, MAX_REPLY_BYTES)
    except httpx2.TransportError:
        raise PreviewError(guard.line_failure, "reply_truncated") from None


async def _error_body(reply: httpx2.Response) -> bytes:
    """Empty if it is long, late or cut short: the status alone is still an answer."""
    with suppress(PreviewError, TimeoutError, httpx2.TransportError):
        async with asyncio.timeout(ERROR_SECONDS):
            return await _body(reply, MAX_ERROR_BYTES)
    return b""


async def _body(reply: httpx2.Response, most_bytes: int) -> bytes:
    chunks, size = [], 0
    async for chunk in reply.aiter_raw():
        chunks.append(chunk)
        size += len(chunk)
        if size > most_bytes:
            raise PreviewError(Failure.BAD_REPLY, "reply_too_large")
    return b"".join(chunks)


def _is_untrusted_certificate(error: BaseException | None) -> bool:
    while error is not None and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
