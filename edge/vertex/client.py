"""What the rest of the mirror may ask of Vertex AI. Nothing that a library raised gets past it."""

import asyncio
import traceback
from collections.abc import Awaitable
from typing import TypeVar

import httpx2

from edge.consent.consent import NoConsentError, Permit
from edge.vertex.account import ServiceAccount
from edge.vertex.failures import Failure, PreviewError
from edge.vertex.replies import cache_disabled_in, picture_in
from edge.vertex.sdk import Sdk
from edge.vertex.settings import VertexSettings
from edge.vertex.wire import exchange, tls_context

T = TypeVar("T")


class Vertex:
    def __init__(self, settings: VertexSettings) -> None:
        """Slow, so build it before the mirror runs. It uses no network."""
        self._settings = settings
        self._tls = tls_context(settings.ca_file)
        self._account = ServiceAccount(settings, self._tls)
        self._sdk = Sdk(settings, self._tls)

    async def restyle(self, permit: Permit, prompt: str) -> bytes:
        """Send the portrait once and return the model's picture. Cancelling cuts the upload."""
        return await self._attempt(self._restyle(permit, prompt))

    async def cache_disabled(self) -> bool:
        """Whether the project has switched off Google's 24-hour cache. Sends no picture."""
        return await self._attempt(self._cache_disabled())

    async def close(self) -> None:
        """No connection outlives its request, so there is only the token to drop."""
        self._account.forget_token()

    async def _restyle(self, permit: Permit, prompt: str) -> bytes:
        check = permit.portrait
        token = await self._account.token(check)
        reply = await self._sdk.generate(permit.portrait(), prompt, token, check)
        picture = await picture_in(reply)
        check()
        return picture

    async def _cache_disabled(self) -> bool:
        token = await self._account.token(_needs_no_consent)
        url = f"{self._settings.origin}/v1/projects/{self._settings.project}/cacheConfig"
        request = httpx2.Request("GET", url, headers={"authorization": f"Bearer {token}"})
        return cache_disabled_in(await exchange(request, self._tls, _needs_no_consent))

    async def _attempt(self, work: Awaitable[T]) -> T:
        """Raise errors afresh: the originals hold pictures in their causes and tracebacks."""
        try:
            async with asyncio.timeout(self._settings.timeout_seconds):
                return await work
        except asyncio.CancelledError as cancelled:
            _release_pictures(cancelled)
            raise
        except Exception as error:  # noqa: BLE001
            _release_pictures(error)
            clean = _in_our_words(error)
        if isinstance(clean, PreviewError) and clean.failure is Failure.BAD_CREDENTIALS:
            self._account.forget_token()
        raise clean


def _in_our_words(error: Exception) -> Exception:
    match error:
        case NoConsentError():
            return NoConsentError()
        case PreviewError():
            return PreviewError(error.failure, error.code, retryable=error.retryable)
        case TimeoutError():
            return PreviewError(Failure.OFFLINE, "timeout")
        case _:
            return PreviewError(Failure.BAD_REPLY, f"unexpected_{type(error).__name__}")


def _release_pictures(error: BaseException | None) -> None:
    """The SDK's retry loop ties a failed request into a cycle that would outlive the consent."""
    while error:
        traceback.clear_frames(error.__traceback__)
        error = error.__context__


def _needs_no_consent() -> None:
    """For the technician's check, which carries nothing about any client."""
