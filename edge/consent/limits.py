"""How long each part of a chair session may last."""

from dataclasses import dataclass

INVITATION_SECONDS = 30.0
OFFER_SECONDS = 180.0
AWAY_SECONDS = 5.0
"""An offer or a consent ends once the client has not been seen for this long."""
PAGE_GONE_SECONDS = 2.0
"""Longer than a page's reload, and shorter than the kiosk's RestartSec."""
CALL_OFF_SECONDS = 10.0
"""After a countdown is called off, its request for the portrait may still be on its way."""


@dataclass(frozen=True)
class SessionLimits:
    empty_seconds: float
    longest_seconds: float
