"""One HTTPS request on a connection of its own, which can be cut at any moment."""

import socket
import ssl
import struct
from collections.abc import AsyncIterator, Callable
from pathlib import Path

import certifi
import httpx2

from edge.errors import UserError
from edge.vertex.failures import Failure, PreviewError

CONNECT_SECONDS = 10.0
MAX_REPLY_BYTES = 12_000_000  # A 1K result as PNG, two drafts and their signatures, in base64.
UPLOAD_STEP_BYTES = 16_384

# After a plain close, the kernel goes on sending what it has buffered: often the whole picture.
DISCARD_UNSENT_ON_CLOSE = (socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

ConsentCheck = Callable[[], object]
"""Raises once the request may no longer be sent."""


def tls_context(ca_file: Path | None) -> ssl.SSLContext:
    # ssl.create_default_context would write the connection's secrets to $SSLKEYLOGFILE.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    authorities = ca_file or certifi.where()
    try:
        context.load_verify_locations(authorities)
    except OSError:
        raise UserError(f"{authorities} is not a readable file of PEM certificates.") from None
    return context


async def exchange(request: httpx2.Request, tls: ssl.SSLContext, check: ConsentCheck) -> bytes:
    """Return the body of a 200 reply. A bare transport knows no proxy, redirect or retry."""
    check()
    outgoing = httpx2.Request(
        request.method,
        request.url,
        headers={**request.headers, "accept-encoding": "identity"},
        stream=_CheckedUpload(request.content, check),
        extensions={"timeout": {"connect": CONNECT_SECONDS}},
    )
    transport = httpx2.AsyncHTTPTransport(verify=tls, socket_options=[DISCARD_UNSENT_ON_CLOSE])
    try:
        async with transport:
            return await _read(await transport.handle_async_request(outgoing))
    except httpx2.ConnectTimeout:
        raise PreviewError(Failure.OFFLINE, "connect_timeout") from None
    except httpx2.ConnectError as error:
        if _is_untrusted_certificate(error):
            raise PreviewError(Failure.OFFLINE, "tls_untrusted") from None
        raise PreviewError(Failure.OFFLINE, "connect_failed", retryable=True) from None
    except httpx2.TransportError:
        raise PreviewError(Failure.OFFLINE, "connection_lost") from None


class _CheckedUpload(httpx2.AsyncByteStream):
    """Read only once TLS is up, so these checks are the last word before bytes leave."""

    def __init__(self, body: bytes, check: ConsentCheck) -> None:
        self._body = body
        self._check = check

    async def __aiter__(self) -> AsyncIterator[bytes]:
        for start in range(0, len(self._body), UPLOAD_STEP_BYTES):
            self._check()
            yield self._body[start : start + UPLOAD_STEP_BYTES]


async def _read(reply: httpx2.Response) -> bytes:
    if reply.status_code != 200:
        raise _status_error(reply)
    # We asked for no compression and inflate nothing, so the bound below is the real size.
    if reply.headers.get("content-encoding", "identity") != "identity":
        raise PreviewError(Failure.BAD_REPLY, "reply_compressed")
    chunks, size = [], 0
    try:
        async for chunk in reply.aiter_raw():
            chunks.append(chunk)
            size += len(chunk)
            if size > MAX_REPLY_BYTES:
                raise PreviewError(Failure.BAD_REPLY, "reply_too_large")
    except httpx2.TransportError:
        raise PreviewError(Failure.BAD_REPLY, "reply_truncated") from None
    return b"".join(chunks)


def _status_error(reply: httpx2.Response) -> PreviewError:
    """The body stays unread: an error's text can quote the request."""
    status = reply.status_code
    code = f"http_{status}"
    match status:
        case 400:
            failure = Failure.REFUSED
        case 401 | 403:
            failure = Failure.BAD_CREDENTIALS
        case 404:
            failure = Failure.RETIRED_MODEL
            if reply.headers.get("content-type", "").startswith("text/html"):
                code += "_location"
        case 429:
            failure = Failure.QUOTA
        case _ if status in (408, 499) or status >= 500:
            failure = Failure.OFFLINE
        case _:
            failure = Failure.BAD_REPLY
    # After any other server error the model may have run, and been paid for.
    return PreviewError(failure, code, retryable=status in (429, 503))


def _is_untrusted_certificate(error: BaseException | None) -> bool:
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None
