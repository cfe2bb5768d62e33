"""The chair session: one client, from sitting down to getting up."""

from dataclasses import dataclass
from typing import Literal

from edge.consent.consent import Consent

Reason = Literal["ended", "empty_chair", "time_up"]


@dataclass
class Session:
    started_at: float
    last_seen: float


class Chair:
    def __init__(self, empty_seconds: float, longest_seconds: float) -> None:
        self._empty_seconds, self._longest_seconds = empty_seconds, longest_seconds
        self.session: Session | None = None
        self.consent = Consent()

    def start(self, now: float) -> None:
        """Starting twice changes nothing, so a double tap is harmless."""
        self.session = self.session or Session(started_at=now, last_seen=now)

    def end(self) -> None:
        self.session = None
        self.consent.withdraw("session")

    def observe(self, now: float, occupied: bool | None) -> Reason | None:
        """`occupied` is None without a camera. Returns the reason, if the session must end."""
        self.consent.expire(now)
        if self.session is None:
            return None
        if now - self.session.started_at >= self._longest_seconds:
            return "time_up"
        if occupied:
            self.session.last_seen = now
        elif now - self.session.last_seen >= self._empty_seconds:
            if occupied is False:
                return "empty_chair"
            # The mirror keeps trying its camera, but whoever sits there now may be someone else.
            self.consent.withdraw("session")
        return None
