"""What the rest of the mirror may ask of Vertex AI. Nothing that a library raised gets past it."""

import asyncio
import traceback
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import TypeVar

import httpx2

from edge.consent.permit import BeforeUpload, NoConsentError, Permit
from edge.vertex.account import ServiceAccount
from edge.vertex.failures import Failure, PreviewError
from edge.vertex.replies import cache_disabled_in, picture_in
from edge.vertex.sdk import Sdk
from edge.vertex.settings import VertexSettings
from edge.vertex.wire import SendGuard, exchange, tls_context

T = TypeVar("T")

DRAWING = Path(__file__).with_name("drawing.jpg")
"""A few shapes in the 3:4 of a portrait: the only picture that can leave without a permit."""
DRAWING_PROMPT = "Give the person in this picture a chin-length bob. Change nothing but the hair."


class Vertex:
    def __init__(self, settings: VertexSettings) -> None:
        """Slow, so build it before the mirror runs. It uses no network."""
        self._settings = settings
        self._tls = tls_context(settings.ca_file)
        self._account = ServiceAccount(settings, self._tls)
        self._sdk = Sdk(settings, self._tls)

    async def restyle(self, permit: Permit, prompt: str, before_upload: BeforeUpload) -> bytes:
        """Send the portrait once and return the model's picture. Cancelling cuts the upload.

        With TLS up, `before_upload` is awaited before the headers and each piece of the body.
        """
        guard = SendGuard(permit.check, before_upload)
        return await self._attempt(self._restyle(permit.portrait, prompt, guard), guard)

    async def restyle_drawing(self) -> bytes:
        """The technician's test: one real preview, of nobody."""
        guard = SendGuard(_needs_no_consent, _needs_no_wait)
        return await self._attempt(self._restyle(DRAWING.read_bytes, DRAWING_PROMPT, guard), guard)

    async def cache_disabled(self) -> bool:
        """Whether the project has switched off Google's 24-hour cache. Sends no picture."""
        guard = SendGuard(_needs_no_consent)
        return await self._attempt(self._cache_disabled(guard), guard)

    async def _restyle(self, portrait: Callable[[], bytes], prompt: str, guard: SendGuard) -> bytes:
        token = await self._account.token(guard.check)
        # In no variable, so that `exchange` holds the only copy.
        reply = await exchange(self._sdk.request(portrait(), prompt, token), self._tls, guard)
        picture = await picture_in(reply)
        guard.check()
        return picture

    async def _cache_disabled(self, guard: SendGuard) -> bool:
        token = await self._account.token(guard.check)
        url = f"{self._settings.origin}/v1/projects/{self._settings.project}/cacheConfig"
        request = httpx2.Request("GET", url, headers={"authorization": f"Bearer {token}"})
        return cache_disabled_in(await exchange(request, self._tls, guard))

    async def _attempt(self, work: Awaitable[T], guard: SendGuard) -> T:
        """Raise errors afresh: the originals hold pictures in their causes and tracebacks."""
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                return await work
        except asyncio.CancelledError as cancelled:
            _release_pictures(cancelled)
            raise
        except Exception as error:  # noqa: BLE001
            _release_pictures(error)
            clean = _without_details(error, guard)
        if isinstance(clean, PreviewError) and clean.failure is Failure.BAD_CREDENTIALS:
            self._account.forget_token()
        raise clean


def _without_details(error: Exception, guard: SendGuard) -> Exception:
    match error:
        case NoConsentError():
            return NoConsentError()
        case PreviewError():
            return PreviewError(error.failure, error.code, retryable=error.retryable)
        case TimeoutError():
            return PreviewError(
                Failure.TIMED_OUT if guard.picture_left else Failure.OFFLINE, "timeout"
            )
        case _:
            return PreviewError(Failure.BAD_REPLY, f"unexpected_{type(error).__name__}")


def _release_pictures(error: BaseException | None) -> None:
    """A failed request's frames can form a cycle, which would outlive the consent."""
    while error is not None:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


def _needs_no_consent() -> None:
    """For the technician's check, which carries nothing about any client."""


async def _needs_no_wait() -> None:
    """The drawing has no chair to wait for, and is not counted."""
