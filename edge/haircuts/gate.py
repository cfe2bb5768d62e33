"""The gate: the one place where a portrait is handed to whatever makes previews.

A gate is made from one permit and dies with it. Agreeing again makes a new gate, so no old
request can be revived, and no request can meet another portrait.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from edge.consent.consent import NoConsentError, Permit
from edge.errors import RefusalError, crash_code
from edge.haircuts.cuts import CUTS, prompt_for
from edge.haircuts.requests import Preview
from edge.vertex.failures import Failure, PreviewError

log = logging.getLogger(__name__)


class Restyler(Protocol):
    async def restyle(
        self, permit: Permit, prompt: str, before_upload: Callable[[], Awaitable[None]]
    ) -> bytes: ...


class Rehearsal:
    """Sends nothing. The result is the portrait itself."""

    async def restyle(
        self, permit: Permit, prompt: str, before_upload: Callable[[], Awaitable[None]]
    ) -> bytes:
        return permit.portrait()


@dataclass(frozen=True)
class Studio:
    """What lies behind the gate."""

    restyler: Restyler
    finish: Callable[[bytes], Awaitable[bytes]]
    """Decodes and labels a result."""
    retry_waits: tuple[float, ...] = (1.0, 4.0)


class Gate:
    def __init__(self, permit: Permit, studio: Studio, on_change: Callable[[], None]) -> None:
        self.permit, self._studio, self._on_change = permit, studio, on_change
        self.previews: dict[str, Preview] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        permit.when_revoked(lambda _: self._discard_all())

    def add(self, preview: Preview) -> None:
        self.permit.check()
        self.previews[preview.id] = preview

    def send(self, preview: Preview) -> None:
        self.permit.check()
        preview.status = "running"
        self._tasks[preview.id] = task = asyncio.create_task(self._make(preview))
        task.add_done_callback(lambda _: self._tasks.pop(preview.id, None))

    def discard(self, preview_id: str) -> None:
        self.previews.pop(preview_id).picture = b""
        if task := self._tasks.get(preview_id):
            task.cancel()  # This cuts an upload that is under way.

    def _discard_all(self) -> None:
        for preview_id in list(self.previews):
            self.discard(preview_id)

    async def _make(self, preview: Preview) -> None:
        try:
            result = await self._restyle(prompt_for(CUTS[preview.wish.cut], preview.wish.words))
            self.permit.check()
            picture = await self._studio.finish(result)
            self.permit.check()
            preview.picture, preview.status = picture, "done"
        except NoConsentError:
            return
        except PreviewError as error:
            self._fail(preview, error.failure, error.code)
        except RefusalError as error:
            self._fail(preview, Failure.BAD_REPLY, error.code)
        except Exception as error:  # noqa: BLE001 - asyncio would log its text
            self._fail(preview, Failure.BAD_REPLY, crash_code(error))
        self._on_change()

    async def _restyle(self, prompt: str) -> bytes:
        waits = list(self._studio.retry_waits)
        while True:
            self.permit.check()
            try:
                return await self._studio.restyler.restyle(
                    self.permit, prompt, lambda: asyncio.sleep(0)
                )
            except PreviewError as error:
                if not (error.retryable and waits):
                    raise
            await asyncio.sleep(waits.pop(0))

    @staticmethod
    def _fail(preview: Preview, failure: Failure, code: str) -> None:
        log.warning("preview_failed failure=%s reason=%s", failure, code)
        preview.status, preview.failure = "failed", failure
