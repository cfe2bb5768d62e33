"""Takes requests for previews, and holds back those that the stylist must see first."""

import asyncio
from collections.abc import Callable
from datetime import datetime

from edge.consent.consent import NoConsentError, Permit
from edge.errors import RefusalError
from edge.haircuts.daily_cap import DailyCap
from edge.haircuts.gate import Gate, Studio
from edge.haircuts.requests import Decision, Edit, Preview, Reject, Stamp, Wish, needs_approval

GALLERY_SIZE = 8
MOST_OPEN = 4
DOUBLE_TAP_SECONDS = 0.5


class Desk:
    """One for each chair session. The allowance outlasts a retake; the requests do not."""

    def __init__(
        self, studio: Studio, allowance: int, tally: DailyCap, on_change: Callable[[], None]
    ) -> None:
        self._studio, self._allowance, self._tally = studio, allowance, tally
        self._on_change = on_change
        self._gate: Gate | None = None
        self.used = 0

    @property
    def previews(self) -> list[Preview]:
        return list(self._gate.previews.values()) if self._gate else []

    def open(self, permit: Permit) -> None:
        self._gate = Gate(permit, self._studio, self._on_change)

    def request(self, wish: Wish, now: float) -> Preview:
        gate = self._open_gate()
        for earlier in self.previews:
            just_asked = now - earlier.asked_at < DOUBLE_TAP_SECONDS
            if earlier.wish == wish and (earlier.open or just_asked):
                return earlier
        if sum(preview.open for preview in self.previews) >= MOST_OPEN:
            raise RefusalError("too_many", f"{MOST_OPEN} previews are under way. Wait for one.")
        self._require_room()

        if len(self.previews) >= GALLERY_SIZE:
            closed = [preview for preview in self.previews if not preview.open]
            gate.discard(min(closed, key=lambda preview: preview.status == "done").id)
        preview = Preview(wish, asked_at=now)
        gate.add(preview)
        if not needs_approval(wish, self.used, self._allowance):
            self._send(preview)
        self._on_change()
        return preview

    def decide(self, preview_id: str, decision: Decision, by: str) -> Preview:
        preview = self.find(preview_id)
        if preview.status != "awaiting":
            raise RefusalError("already_decided", "This request is not waiting for a decision.")
        at = datetime.now().astimezone().isoformat(timespec="seconds")
        if isinstance(decision, Reject):
            preview.status, preview.stamp = "rejected", Stamp("reject", by, at, decision.reason)
        else:
            self._require_room()
            if isinstance(decision, Edit):
                preview.wish = Wish(cut=decision.cut, words=decision.words)
            preview.stamp = Stamp(decision.decision, by, at)
            self._send(preview)
        self._on_change()
        return preview

    def cancel(self, preview_id: str) -> None:
        preview = self.find(preview_id)
        self._open_gate().discard(preview.id)
        self._on_change()

    def find(self, preview_id: str) -> Preview:
        if self._gate and preview_id in self._gate.previews:
            return self._gate.previews[preview_id]
        raise RefusalError("not_found", "There is no such preview, or it has been discarded.")

    def _open_gate(self) -> Gate:
        if self._gate is None:
            raise NoConsentError
        self._gate.permit.check()
        return self._gate

    def _send(self, preview: Preview) -> None:
        self._open_gate().send(preview)
        self._counting = asyncio.ensure_future(self._tally.add())
        self.used += 1

    def _require_room(self) -> None:
        if self._tally.count >= (cap := self._tally.cap):
            raise RefusalError("daily_cap", f"The salon's cap of {cap} previews a day is reached.")
