"""The chair session: one client, from sitting down to getting up, and all that they agree to."""

from collections.abc import Callable
from typing import Literal

from edge.consent.consent import Consent, Stage
from edge.consent.limits import AWAY_SECONDS, PAGE_GONE_SECONDS, SessionLimits
from edge.consent.permit import Ending, Pause
from edge.consent.presence import Presence
from edge.consent.purposes import Purpose

Reason = Literal["ended", "empty_chair", "time_up"]


class ChairSession:
    def __init__(
        self,
        limits: SessionLimits,
        now: float,
        on_consent_end: Callable[[Purpose, Stage, Ending], None],
    ) -> None:
        self._limits, self._started_at, self._on_consent_end = limits, now, on_consent_end
        self.presence = Presence(now)
        self._consents: dict[Purpose, Consent] = {}
        self._page_closed_at: float | None = None

    def consent(self, purpose: Purpose) -> Consent:
        if purpose not in self._consents:
            self._consents[purpose] = Consent(purpose, self.pause, self._on_consent_end)
        return self._consents[purpose]

    def pause(self) -> Pause | None:
        if not self.presence.seated:
            return "chair_empty"
        return None if self._page_closed_at is None else "page_closed"

    def page_opened(self) -> None:
        self._page_closed_at = None

    def last_page_closed(self, now: float) -> None:
        """The client can neither see nor withdraw what they gave."""
        if any(consent.stage != "none" for consent in self._consents.values()):
            self._page_closed_at = now

    def observe(
        self, now: float, sitter: str | None, *, camera_live: bool
    ) -> Reason | Literal["new_client"] | None:
        """Ends each consent that is due to end. Returns the reason, if the session must end."""
        if self.presence.unseen_for(now) >= AWAY_SECONDS and not self.presence.seated:
            for consent in self._consents.values():
                if consent.stage in ("offered", "agreed"):
                    consent.end("empty_chair" if camera_live else "no_camera", now)
        self.presence.observe(now, sitter, camera_live=camera_live)
        if self.presence.replaced:
            self.end("new_client", now)
            return "new_client"
        if self._page_closed_at is not None and now - self._page_closed_at >= PAGE_GONE_SECONDS:
            self._page_closed_at = None
            self.end("page_closed", now)
        for consent in self._consents.values():
            consent.expire(now)
        if now - self._started_at >= self._limits.longest_seconds:
            return "time_up"
        return "empty_chair" if self.presence.empty_for(now) >= self._limits.empty_seconds else None

    def end(self, ending: Ending, now: float) -> None:
        for consent in self._consents.values():
            consent.end(ending, now)
