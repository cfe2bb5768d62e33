"""The gate: the one place where a portrait is handed on, and where its results are kept.

A gate is made from one permit and ends with it. Agreeing again makes a new gate, so no old
request can be sent later, or with another portrait.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from edge.consent.permit import NoConsentError, Permit
from edge.consent.purposes import PREVIEWS
from edge.errors import RefusalError, crash_code
from edge.haircuts.cuts import CUTS, prompt_for
from edge.haircuts.labeller import Labeller
from edge.haircuts.preview import Preview
from edge.haircuts.restyler import Restyler
from edge.notifier import Notifier
from edge.shades.dye import Dye
from edge.vertex.failures import Failure, PreviewError

log = logging.getLogger(__name__)

RETRY_SECONDS = 1.0, 4.0


class Gate:
    def __init__(
        self,
        permit: Permit,
        restyler: Restyler,
        labeller: Labeller,
        changes: Notifier,
        *,
        count: Callable[[Preview], Awaitable[None]],
        on_outcome: Callable[[Preview], None],
    ) -> None:
        if permit.purpose is not PREVIEWS:
            raise NoConsentError
        self.permit, self._restyler, self._labeller = permit, restyler, labeller
        self._changes, self._count, self._on_outcome = changes, count, on_outcome
        self.previews: dict[str, Preview] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        permit.when_ended(lambda _: self._discard_all())

    def add(self, preview: Preview) -> None:
        self.permit.check_unpaused()
        self.previews[preview.id] = preview

    def send(self, preview: Preview) -> None:
        self.permit.check_unpaused()
        preview.status = "running"
        self._tasks[preview.id] = task = asyncio.create_task(self._make(preview))
        task.add_done_callback(lambda _: self._tasks.pop(preview.id, None))

    async def picture(self, preview: Preview, dye: Dye) -> bytes:
        self.permit.check_unpaused()
        picture = await self._labeller.picture(preview, dye)
        self.permit.check_unpaused()
        return picture

    def stop(self, preview: Preview) -> None:
        preview.result, preview.labelled = b"", {}
        if task := self._tasks.get(preview.id):
            task.cancel()  # This cuts an upload that is under way.

    def discard(self, preview: Preview) -> None:
        self.stop(self.previews.pop(preview.id))

    def _discard_all(self) -> None:
        for preview in list(self.previews.values()):
            self.discard(preview)

    async def _make(self, preview: Preview) -> None:
        try:
            result = await self._restyle(preview)
            self.permit.check()
            preview.result = result
            await self._labeller.check(preview)
            await self._wait_for_the_client()
            preview.status = "done"
        except NoConsentError:
            return
        except PreviewError as error:
            _fail(preview, error.failure, error.code)
        except RefusalError as error:
            _fail(preview, Failure.BAD_REPLY, error.code)
        except Exception as error:  # noqa: BLE001 - asyncio would log its text
            _fail(preview, Failure.BAD_REPLY, crash_code(error))
        self._on_outcome(preview)

    async def _restyle(self, preview: Preview) -> bytes:
        prompt = prompt_for(CUTS[preview.request.cut], preview.request.words)
        waits = list(RETRY_SECONDS)
        while True:
            await self._wait_for_the_client()
            try:
                before_upload = partial(self._before_upload, preview)
                return await self._restyler.restyle(self.permit, prompt, before_upload)
            except PreviewError as error:
                if not (error.retryable and waits):
                    raise
            await asyncio.sleep(waits.pop(0))

    async def _before_upload(self, preview: Preview) -> None:
        await self._wait_for_the_client()
        if not preview.sent:
            await self._count(preview)
            await self._wait_for_the_client()

    async def _wait_for_the_client(self) -> None:
        await self._changes.until(lambda: self.permit.pause() is None)
        self.permit.check()


def _fail(preview: Preview, failure: Failure, code: str) -> None:
    log.warning("preview_failed failure=%s reason=%s", failure, code)
    if failure is Failure.OFFLINE and preview.sent:  # Its words say that nothing left.
        failure = Failure.INTERRUPTED
    preview.status, preview.failure, preview.result = "failed", failure, b""
