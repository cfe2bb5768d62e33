"""One chair session's haircut previews: the portrait, the client's answer and the results."""

import asyncio
import time
from dataclasses import dataclass
from typing import Any, Literal, final

from edge.config import Settings
from edge.consent.consent import Consent, Ending, Offer
from edge.consent.receipts import ReceiptBook
from edge.errors import RefusalError
from edge.haircuts.daily_cap import DailyCap
from edge.haircuts.gate import Restyler, Studio
from edge.haircuts.queue import Desk
from edge.languages import Language
from edge.notifier import Notifier
from edge.shades.dye import Dye
from edge.worker.supervisor import Supervisor

NOTICE_VERSION = "1"


@final
@dataclass(frozen=True)
class PreviewService:
    """The parts that outlast a chair session."""

    restyler: Restyler
    tally: DailyCap
    receipts: ReceiptBook | None = None


def notice_kind(settings: Settings) -> str:
    if settings.preview_mode == "rehearsal":
        return "rehearsal"
    return "zero-retention" if settings.vertex and settings.vertex.zero_retention else "standard"


class Haircuts:
    def __init__(
        self,
        settings: Settings,
        service: PreviewService,
        consent: Consent,
        mirror: Supervisor,
        changes: Notifier,
    ) -> None:
        self._settings, self._service, self._consent = settings, service, consent
        self._mirror, self._changes = mirror, changes
        self.fetched_offer: str | None = None
        studio = Studio(service.restyler, self._finish)
        self.desk = Desk(studio, settings.previews.allowance, service.tally, changes.notify)

    async def take_portrait(self) -> Offer:
        if self._consent.ticket:
            raise RefusalError("busy", "A portrait is being taken already.")
        ticket = self._consent.await_portrait()
        self._changes.notify()
        try:
            portrait = await self._mirror.take_portrait(self._client())
            return self._consent.show(ticket, portrait, time.monotonic())
        except RefusalError:
            self._consent.stop_waiting(ticket)
            raise
        finally:
            self._changes.notify()

    def agree(self, offer_id: str, by: Literal["page", "button"], language: Language) -> None:
        if by == "page" and self._settings.button.only_way_to_agree:
            raise RefusalError("button_only", "On this mirror, the client agrees by the button.")
        permit = self._consent.agree(offer_id, time.monotonic())
        self.desk.open(permit)
        permit.when_revoked(lambda _: self._mirror.forget_results())
        if book := self._service.receipts:
            notice = f"{NOTICE_VERSION}-{notice_kind(self._settings)}"
            task = asyncio.ensure_future(book.record_agreement(by, notice, language))

            def record_end(how: Ending) -> None:
                if task.done():
                    book.record_end(task.result(), _event(how), how)
                else:
                    task.add_done_callback(lambda _: record_end(how))

            permit.when_revoked(record_end)
        self._changes.notify()

    def portrait(self, offer_id: str) -> bytes:
        offer, permit = self._consent.offer, self._consent.permit
        if offer and offer.id == offer_id:
            self.fetched_offer = offer_id
            return offer.portrait
        if permit and permit.offer_id == offer_id:
            return permit.portrait()
        raise RefusalError("not_found", "There is no such portrait, or it has been discarded.")

    async def result(self, preview_id: str, dye: Dye) -> bytes:
        picture = self.desk.find(preview_id).picture
        if not picture:
            raise RefusalError("not_found", "This preview has no picture.")
        if not dye.changes_nothing:
            try:
                picture = await self._finish(picture, dye)
            finally:
                self.desk.find(preview_id)  # Consent may have ended meanwhile.
        return picture

    def state(self) -> dict[str, Any]:
        offer, permit = self._consent.offer, self._consent.permit
        waiting = "offered" if offer else "taking" if self._consent.ticket else "none"
        previews = [
            {"id": p.id, "cut": p.wish.cut, "words": p.wish.words, "status": p.status}
            | {"failure": p.failure, "stamp": p.stamp and vars(p.stamp)}
            for p in self.desk.previews
        ]
        left = max(self._settings.previews.allowance - self.desk.used, 0)
        return {"consent": "agreed" if permit else waiting, "previews": previews, "allowance": left}

    def _client(self) -> str:
        latest = self._mirror.latest
        return latest.sitter.id if latest and latest.sitter else ""

    async def _finish(self, picture: bytes, dye: Dye = Dye()) -> bytes:  # noqa: B008 - frozen
        rehearsal = self._settings.preview_mode == "rehearsal"
        return await self._mirror.finish_result(
            picture, dye, "Rehearsal" if rehearsal else "AI-generated", generated=not rehearsal
        )


def _event(ending: Ending) -> Literal["withdrawn", "ended"]:
    return "withdrawn" if ending in ("page", "button") else "ended"
