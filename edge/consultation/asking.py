"""Asking for consent to previews: the steps that wait on the camera or the disk.

Each holds on to the consultation that it began with, so a late step never meets the next client.
"""

from collections.abc import Callable
from typing import Literal, get_args

from edge.consent.permit import Ending
from edge.consultation.chair import Chair
from edge.consultation.consultation import Consultation
from edge.consultation.screen import Retake
from edge.errors import RefusalError
from edge.worker.supervisor import SECONDS_TO_OPEN

SECONDS_TO_FIND_THE_CLIENT = 3.0


def invite(current: Consultation, now: float) -> None:
    current.require_queue().require_room_today()
    current.consent.invite(now)
    current.screen.say(None)


async def take_portrait(chair: Chair) -> str:
    with chair.changing() as current:
        current.require_queue().require_room_today()
        ticket = current.consent.await_portrait(chair.clock())
        current.screen.say(None)
    try:
        portrait = await _portrait_of_the_client(chair, current)
    except RefusalError as refusal:
        with chair.changing():
            current.consent.stop_waiting(ticket)
            reasons: tuple[Retake, ...] = get_args(Retake)
            current.screen.retake = next((r for r in reasons if r == refusal.code), "no_camera")
        raise
    with chair.changing():
        return current.consent.show(ticket, portrait, chair.clock())


async def agree(chair: Chair, offer_id: str, by: Literal["page", "button"]) -> None:
    salon = chair.salon
    with chair.changing() as current:
        queue, consent = current.require_queue(), current.consent
        if by == "page" and salon.only_the_button_agrees:
            raise RefusalError("button_only", "On this mirror, the client agrees by the button.")
        offer = consent.open_offer(offer_id, chair.clock())
    record_end = await _record_agreement(chair, current, by)
    with chair.changing():
        try:
            permit = consent.agree(offer_id, chair.clock())
        except RefusalError as refusal:
            paused: Ending = "page_closed" if refusal.code == "page_closed" else "empty_chair"
            record_end(offer.ending or paused)
            raise
        queue.open(permit)
        permit.when_ended(record_end)
        current.screen.turn_to("cuts")
        current.screen.say(None)


async def _portrait_of_the_client(chair: Chair, current: Consultation) -> bytes:
    worker, presence = chair.worker, current.session.presence

    def called_off() -> bool:
        return current.consent.stage != "taking"

    await chair.changes.until(
        lambda: worker.camera in ("live", "missing") or called_off(), SECONDS_TO_OPEN
    )
    if worker.camera != "live":
        raise RefusalError("no_camera", "The camera gives no picture.")
    await chair.changes.until(lambda: presence.seated or called_off(), SECONDS_TO_FIND_THE_CLIENT)
    if presence.client is None or not presence.seated or called_off():
        raise RefusalError("no_face", "Nobody is in the chair. Sit down and try again.")
    return await worker.take_portrait(presence.client)


async def _record_agreement(
    chair: Chair, current: Consultation, by: str
) -> Callable[[Ending], None]:
    """Returns what records its end."""
    book, previews = chair.salon.receipts, chair.salon.previews
    if book is None or previews is None:
        return lambda _: None
    notice = f"{current.consent.purpose.notice_version}-{previews.notice}"
    try:
        receipt = await book.record_agreement(by, notice, current.screen.language)
    except RefusalError:
        with chair.changing():
            current.screen.say("not_recorded")
        raise
    return lambda how: book.record_end(
        receipt, "withdrawn" if how in ("page", "button") else "ended", how
    )
