"""Consent: one client's yes to sending one portrait.

An `Offer` shows a portrait. Agreeing turns it into a `Permit`, the only thing that can hand the
portrait on. A permit that has ended is empty for good, so nothing that still holds it can send.
"""

import secrets
from dataclasses import dataclass, field

OFFER_SECONDS = 120.0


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

    @property
    def live(self) -> bool:
        return self._portrait is not None

    def portrait(self) -> bytes:
        """Ask again after every wait: the answer can change."""
        if self._portrait is None:
            raise NoConsentError
        return self._portrait

    def revoke(self) -> None:
        self._portrait = None


class Consent:
    """Holds nothing, or one offer, or one permit."""

    def __init__(self) -> None:
        self.offer: Offer | None = None
        self.permit: Permit | None = None

    def show(self, portrait: bytes, now: float) -> Offer:
        self.withdraw()
        self.offer = Offer(portrait, expires_at=now + OFFER_SECONDS)
        return self.offer

    def agree(self, offer_id: str, now: float) -> Permit:
        self.expire(now)
        if self.offer is None or self.offer.id != offer_id:
            raise StaleOfferError
        self.offer, self.permit = None, Permit(self.offer)
        return self.permit

    def expire(self, now: float) -> None:
        if self.offer and now >= self.offer.expires_at:
            self.offer = None

    def withdraw(self) -> None:
        if self.permit:
            self.permit.revoke()
        self.offer = self.permit = None
