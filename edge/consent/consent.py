"""Consent: one client's yes to sending one portrait.

An `Offer` shows a portrait. Agreeing turns it into a `Permit`, the only thing that can hand the
portrait on. A permit that has ended is empty for good, so nothing that still holds it can send.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

OFFER_SECONDS = 180.0

Ending = Literal["page", "button", "stylist", "retake", "session"]


class NoConsentError(Exception):
    """The client has not agreed, or no longer does."""


class StaleOfferError(Exception):
    """The answer is to a portrait that is not on offer now."""


@dataclass(frozen=True)
class Offer:
    portrait: bytes = field(repr=False)
    expires_at: float
    id: str = field(default_factory=secrets.token_urlsafe)


class Permit:
    def __init__(self, offer: Offer) -> None:
        self.offer_id = offer.id
        self._portrait: bytes | None = offer.portrait
        self._when_revoked: list[Callable[[Ending], None]] = []

    def check(self) -> None:
        """Ask again after every wait: the answer can change."""
        self.portrait()

    def portrait(self) -> bytes:
        if self._portrait is None:
            raise NoConsentError
        return self._portrait

    def when_revoked(self, discard: Callable[[Ending], None]) -> None:
        self._when_revoked.append(discard)

    def revoke(self, ending: Ending = "page") -> None:
        self._portrait = None
        while self._when_revoked:
            self._when_revoked.pop(0)(ending)


class Consent:
    """Holds nothing, or the ticket for a portrait being taken, or one offer, or one permit."""

    def __init__(self) -> None:
        self.ticket: object | None = None
        self.offer: Offer | None = None
        self.permit: Permit | None = None

    def await_portrait(self) -> object:
        """A new portrait needs new consent."""
        self.withdraw("retake")
        self.ticket = object()
        return self.ticket

    def stop_waiting(self, ticket: object) -> None:
        if ticket is not self.ticket:  # The client backed out, or left, while it was being taken.
            raise StaleOfferError
        self.ticket = None

    def show(self, ticket: object, portrait: bytes, now: float) -> Offer:
        self.stop_waiting(ticket)
        self.offer = Offer(portrait, expires_at=now + OFFER_SECONDS)
        return self.offer

    def agree(self, offer_id: str, now: float) -> Permit:
        self.expire(now)
        if self.offer is None or self.offer.id != offer_id:
            raise StaleOfferError
        self.permit, self.offer = Permit(self.offer), None
        return self.permit

    def expire(self, now: float) -> None:
        if self.offer and now >= self.offer.expires_at:
            self.offer = None

    def withdraw(self, ending: Ending) -> None:
        permit = self.permit
        self.ticket = self.offer = self.permit = None
        if permit:
            permit.revoke(ending)

    def live_permit(self) -> Permit:
        if self.permit is None:
            raise NoConsentError
        return self.permit
