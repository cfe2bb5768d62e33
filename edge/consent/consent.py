"""Consent: one client's yes to one purpose, and to one portrait that they have seen.

An invitation leads to a portrait, which an `Offer` shows. Agreeing turns the offer into a permit,
the only thing that can hand the portrait on. A permit that has ended is empty for good, so nothing
that still holds it can send.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from edge.consent.limits import CALL_OFF_SECONDS, INVITATION_SECONDS, OFFER_SECONDS
from edge.consent.permit import Ending, NoConsentError, Pause, PausedError, Permit
from edge.consent.purposes import Purpose
from edge.errors import RefusalError

Stage = Literal["none", "invited", "taking", "offered", "agreed"]


class StaleOfferError(RefusalError):
    def __init__(self) -> None:
        super().__init__("stale_offer", "That portrait is no longer on offer.")


@dataclass
class Offer:
    portrait: bytes = field(repr=False)
    fetched: bool = False
    ending: Ending | None = None
    id: str = field(default_factory=secrets.token_urlsafe)


class _Permit(Permit):
    def __init__(self, purpose: Purpose, offer: Offer, pause: Callable[[], Pause | None]) -> None:
        self.purpose, self._pause = purpose, pause
        self._portrait: bytes | None = offer.portrait
        self._when_ended: list[Callable[[Ending], None]] = []

    def portrait(self) -> bytes:
        if self._portrait is None:
            raise NoConsentError
        return self._portrait

    def pause(self) -> Pause | None:
        return self._pause()

    def when_ended(self, discard: Callable[[Ending], None]) -> None:
        self._when_ended.append(discard)

    def end(self, ending: Ending) -> None:
        self._portrait = None
        while self._when_ended:
            self._when_ended.pop(0)(ending)


class Consent:
    def __init__(
        self,
        purpose: Purpose,
        pause: Callable[[], Pause | None],
        on_end: Callable[[Purpose, Stage, Ending], None],
    ) -> None:
        self.purpose, self._pause, self._on_end = purpose, pause, on_end
        self.stage: Stage = "none"
        self.offer: Offer | None = None
        self._ticket: object | None = None
        self._permit: _Permit | None = None
        self._expires_at = self._called_off_until = float("-inf")

    def invite(self, now: float) -> None:
        self.end("retake", now)
        self.stage, self._called_off_until = "invited", float("-inf")
        self._expires_at = now + INVITATION_SECONDS

    def await_portrait(self, now: float) -> object:
        """A new portrait needs new consent. Returns the ticket that `show` asks for."""
        if self.stage == "taking":
            raise RefusalError("busy", "A portrait is being taken already.")
        if now < self._called_off_until:
            raise RefusalError("called_off", "The portrait was called off.")
        self.invite(now)
        self.stage, self._ticket = "taking", object()
        return self._ticket

    def stop_waiting(self, ticket: object) -> None:
        if ticket is not self._ticket:  # It was called off while it was being taken.
            raise StaleOfferError
        self.stage, self._ticket = "none", None

    def show(self, ticket: object, portrait: bytes, now: float) -> str:
        self.stop_waiting(ticket)
        self.stage, self.offer = "offered", Offer(portrait)
        self._expires_at = now + OFFER_SECONDS
        return self.offer.id

    def fetch(self, offer_id: str) -> bytes:
        if self.offer is None or self.offer.id != offer_id:
            raise RefusalError("not_found", "There is no such portrait, or it has been discarded.")
        self._require_unpaused()
        self.offer.fetched = True
        return self.offer.portrait

    def open_offer(self, offer_id: str, now: float) -> Offer:
        """The offer, if the client can agree to it at this moment."""
        self.expire(now)
        if self.offer is None or self.stage != "offered" or self.offer.id != offer_id:
            raise StaleOfferError
        self._require_unpaused()
        if not self.offer.fetched:
            raise RefusalError("not_shown", "Fetch the portrait and show it to the client first.")
        return self.offer

    def agree(self, offer_id: str, now: float) -> Permit:
        self._permit = _Permit(self.purpose, self.open_offer(offer_id, now), self._pause)
        self.stage = "agreed"
        return self._permit

    def live_permit(self) -> Permit:
        if self._permit is None:
            raise NoConsentError
        return self._permit

    def expire(self, now: float) -> None:
        if self.stage in ("invited", "offered") and now >= self._expires_at:
            self.end("expired", now)

    def end(self, ending: Ending, now: float) -> None:
        """Calls off, declines or withdraws, whichever applies. It cannot fail."""
        stage, offer, permit = self.stage, self.offer, self._permit
        self.stage, self.offer, self._ticket, self._permit = "none", None, None, None
        if stage == "invited":
            self._called_off_until = now + CALL_OFF_SECONDS
        if offer is not None:
            offer.ending = ending
        if permit is not None:
            permit.end(ending)
        self._on_end(self.purpose, stage, ending)

    def _require_unpaused(self) -> None:
        if pause := self._pause():
            raise PausedError(pause)
