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

    @property
    def live(self) -> bool:
        return self._portrait is not None

    def portrait(self) -> bytes:
        """Ask again after every wait: the answer can change."""
        if self._portrait is None:
            raise NoConsentError
        return self._portrait

    def when_revoked(self, discard: Callable[[Ending], None]) -> None:
        self._when_revoked.append(discard)

    def revoke(self, ending: Ending = "page") -> None:
        self._portrait = None
        while self._when_revoked:
            self._when_revoked.pop()(ending)


class Consent:
    """Holds nothing, or one offer, or one permit."""

    def __init__(self) -> None:
        self.offer: Offer | None = None
        self.permit: Permit | None = None
        self._turn = 0

    def await_portrait(self) -> int:
        """A new portrait needs new consent. Returns the turn that `show` asks for."""
        self.withdraw("retake")
        return self._turn

    def show(self, turn: int, portrait: bytes, now: float) -> Offer:
        if turn != self._turn:  # The client backed out, or left, while it was being taken.
            raise StaleOfferError
        self._turn += 1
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
        permit, self.offer, self.permit = self.permit, None, None
        self._turn += 1
        if permit:
            permit.revoke(ending)

    def live_permit(self) -> Permit:
        if self.permit is None:
            raise NoConsentError
        return self.permit
