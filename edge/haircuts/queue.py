"""One chair session's requests for previews: which run, which wait, and what they cost."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from edge.approvals.approvals import Approval, Approvals
from edge.approvals.decisions import Stamp
from edge.consent.permit import NoConsentError, Permit
from edge.errors import RefusalError
from edge.haircuts.daily_cap import DailyCap
from edge.haircuts.gate import Gate
from edge.haircuts.labeller import Labeller
from edge.haircuts.preview import CutRequest, Preview, Status
from edge.haircuts.restyler import Restyler
from edge.notifier import Notifier
from edge.shades.dye import Dye

TOOL = "preview_cut"
MOST_RUNNING = 4
MOST_WAITING = 8
MOST_PICTURES = 24
MOST_WITHOUT_A_PICTURE = 8
DOUBLE_TAP_SECONDS = 0.5

NoticeKind = Literal["standard", "zero-retention", "rehearsal"]


@dataclass(frozen=True)
class PreviewService:
    """The parts that outlast a chair session."""

    restyler: Restyler
    notice: NoticeKind
    daily_cap: DailyCap
    allowance: int


class PreviewQueue:
    """The allowance outlasts a retake; the requests do not."""

    def __init__(
        self,
        service: PreviewService,
        labeller: Labeller,
        approvals: Approvals,
        changes: Notifier,
        on_outcome: Callable[[Preview], None],
    ) -> None:
        self._service, self._labeller, self._approvals = service, labeller, approvals
        self._changes, self._on_outcome = changes, on_outcome
        self._gate: Gate | None = None
        self._sent = 0

    @property
    def previews(self) -> list[Preview]:
        return [] if self._gate is None else list(self._gate.previews.values())

    @property
    def allowance_left(self) -> int:
        return max(self._service.allowance - self._sent - self._about_to_be_sent(), 0)

    @property
    def cap_reached(self) -> bool:
        daily_cap = self._service.daily_cap
        return daily_cap.count + self._about_to_be_sent() >= daily_cap.cap

    def require_room_today(self) -> None:
        if self.cap_reached:
            cap = self._service.daily_cap.cap
            raise RefusalError("daily_cap", f"The salon's cap of {cap} previews a day is reached.")

    def open(self, permit: Permit) -> None:
        permit.when_ended(lambda _: self._drop_approvals(self.previews))
        self._gate = Gate(
            permit,
            self._service.restyler,
            self._labeller,
            self._changes,
            count=self._count,
            on_outcome=self._report,
        )

    def request(
        self, request: CutRequest, now: float, *, by_stylist: bool = False, again: bool = False
    ) -> Preview:
        """`again` pays for a finished cut anew."""
        gate = self._open_gate()
        for earlier in reversed(self.previews):
            will_do = earlier.open or (earlier.status == "done" and not again)
            if earlier.request == request and (
                will_do or now - earlier.asked_at < DOUBLE_TAP_SECONDS
            ):
                return earlier

        preview = Preview(request, asked_at=now)
        if self._needs_approval(request, by_stylist=by_stylist):
            self.require_room_today()
            if self._number("awaiting") >= MOST_WAITING:
                message = f"{MOST_WAITING} requests wait for the stylist. Cancel one."
                raise RefusalError("too_many_waiting", message)
            gate.add(preview)
            self._approvals.ask(Approval(preview.id, TOOL, request, partial(self._act_on, preview)))
        else:
            self._require_room_to_send()
            gate.add(preview)
            gate.send(preview)
        empty = [p for p in self.previews if not p.open and p.status != "done"]
        for oldest in empty[:-MOST_WITHOUT_A_PICTURE]:
            self.discard(oldest.id)
        return preview

    def cancel(self, preview_id: str) -> None:
        """Stops a request, and leaves word of that for the client."""
        preview = self.find(preview_id)
        self._drop_approvals([preview])
        self._open_gate().stop(preview)
        preview.status = "cancelled"
        self._report(preview)

    def discard(self, preview_id: str) -> None:
        preview = self.find(preview_id)
        self._drop_approvals([preview])
        self._open_gate().discard(preview)

    async def picture(self, preview_id: str, dye: Dye) -> bytes:
        preview = self.find(preview_id)
        if preview.status != "done":
            raise RefusalError("not_found", "This preview has no picture.")
        try:
            return await self._open_gate().picture(preview, dye)
        finally:
            self.find(preview_id)  # It may have been discarded meanwhile.

    def find(self, preview_id: str) -> Preview:
        if self._gate is None or preview_id not in self._gate.previews:
            raise RefusalError("not_found", "There is no such preview, or it has been discarded.")
        return self._gate.previews[preview_id]

    def _needs_approval(self, request: CutRequest, *, by_stylist: bool) -> bool:
        ran_before = any(
            p.request == request and p.status in ("done", "failed") for p in self.previews
        )
        new_words = bool(request.words) and not (by_stylist or ran_before)
        return new_words or not self.allowance_left

    def _act_on(self, preview: Preview, request: CutRequest, stamp: Stamp) -> None:
        if stamp.decision == "reject":
            preview.status = "rejected"
        elif twin := next((p for p in self.previews if p.result and p.request == request), None):
            preview.result, preview.status = twin.result, "done"  # Edited into a finished cut.
        else:
            self._require_room_to_send()
            self._open_gate().send(preview)
        preview.request, preview.stamp = request, stamp
        self._report(preview)

    def _require_room_to_send(self) -> None:
        self.require_room_today()
        if self._number("running") >= MOST_RUNNING:
            raise RefusalError("too_many", f"{MOST_RUNNING} previews are under way. Wait for one.")
        if self._number("running", "done") >= MOST_PICTURES:
            message = f"The gallery holds {MOST_PICTURES} previews. Remove one."
            raise RefusalError("gallery_full", message)

    async def _count(self, preview: Preview) -> None:
        preview.sent, self._sent = True, self._sent + 1
        try:
            await self._service.daily_cap.add()
        except BaseException:  # The cap has taken its count back too.
            preview.sent, self._sent = False, self._sent - 1
            raise
        self._changes.notify()

    def _report(self, preview: Preview) -> None:
        self._on_outcome(preview)
        self._changes.notify()

    def _about_to_be_sent(self) -> int:
        """They hold a place in the cap and the allowance, and give it back if nothing leaves."""
        return sum(p.status == "running" and not p.sent for p in self.previews)

    def _number(self, *statuses: Status) -> int:
        return sum(preview.status in statuses for preview in self.previews)

    def _drop_approvals(self, previews: list[Preview]) -> None:
        for preview in previews:
            self._approvals.drop(preview.id)

    def _open_gate(self) -> Gate:
        if self._gate is None:
            raise NoConsentError
        self._gate.permit.check()
        return self._gate
