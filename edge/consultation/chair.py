"""The chair, its mirror and the present client's consultation, kept in step."""

import asyncio
import time
from collections.abc import Callable
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from edge.config import Settings
from edge.consent.consent import Ending
from edge.consent.session import Chair, Reason
from edge.consultation.colour import ColourBar
from edge.consultation.haircuts import Haircuts, PreviewService
from edge.errors import RefusalError
from edge.languages import Language
from edge.notifier import Notifier
from edge.shades.catalogue import Catalogue
from edge.worker.supervisor import Supervisor

TICK_SECONDS = 0.25

Retake = Literal["no_face", "too_far", "someone_close", "no_camera"]


class Screen(BaseModel):
    """What the mirror shows. It is kept here so that the remote can turn the page."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    language: Language = "en"
    topic: Literal["colour", "cuts", "card"] = "colour"
    invited: bool = False
    """The page is to count down and take a portrait."""
    retake: Retake | None = None
    details: bool = False
    """The notice's second layer is open."""
    shown: list[Annotated[str, Field(max_length=32)]] = Field([], max_length=3)
    """The results beside the portrait."""


class Station:
    def __init__(
        self,
        settings: Settings,
        catalogue: Catalogue,
        mirror: Supervisor,
        previews: PreviewService | None,
    ) -> None:
        self.settings, self.catalogue, self.mirror = settings, catalogue, mirror
        self.previews = previews
        limits = settings.mirror
        self.chair = Chair(limits.empty_chair_seconds, limits.longest_session_minutes * 60)
        self.changes = Notifier()
        self.mirror_pages = 0
        self.before_session: Callable[[], None] = lambda: None
        """May raise RefusalError, which keeps the camera closed."""
        self.button = {"ready": False, "holding": False}
        mirror.on_change = self.changes.notify
        self.screen: Screen
        self._refused: str | None
        self._start_from_nothing()

    @property
    def colour(self) -> ColourBar:
        self._require_session()
        return self._colour

    @property
    def haircuts(self) -> Haircuts:
        if self._haircuts is None:
            raise RefusalError("previews_off", "This mirror offers no haircut previews.")
        return self._haircuts

    def start_session(self) -> None:
        try:
            self.before_session()
        except RefusalError as refusal:
            self._refused = refusal.code
            self.changes.notify()
            raise
        self.chair.start(time.monotonic())
        self.refresh()

    def end_session(self, reason: Reason = "ended") -> None:
        self.chair.end()
        self.mirror.close_camera()
        self._start_from_nothing(reason)
        self.changes.notify()

    def turn_screen(self, **changes: Any) -> None:
        if changes.keys() - {"language"}:
            self._require_session()
        if changes.get("invited") and self.haircuts:
            self.chair.consent.withdraw("retake")  # The countdown hides the notice.
        self.screen = self.screen.model_copy(update=changes)
        self.changes.notify()

    async def take_portrait(self) -> str:
        haircuts = self.haircuts
        self.turn_screen(topic="cuts", invited=False, retake=None, details=False, shown=[])
        try:
            return (await haircuts.take_portrait()).id
        except RefusalError as refusal:
            if refusal.code in get_args(Retake):
                self.turn_screen(retake=refusal.code)
            raise

    def agree(self, offer_id: str, by: Literal["page", "button"]) -> None:
        self.haircuts.agree(offer_id, by, self.screen.language)
        self.turn_screen(topic="cuts", invited=False, details=False)

    def withdraw(self, ending: Ending) -> None:
        """Declining an offer is the same act. It cannot fail."""
        self.chair.consent.withdraw(ending)
        self.screen = Screen(language=self.screen.language)
        self.changes.notify()

    def refresh(self) -> None:
        """Call after any change to `colour`."""
        self.mirror.show(self.colour.view())
        self.changes.notify()

    async def run(self) -> None:
        while True:
            while self.chair.session is None:
                await self.changes.wait()
            self._tick()
            await asyncio.sleep(TICK_SECONDS)

    def state(self) -> dict[str, Any]:
        """Fit for the remote too: it names no picture and no offer."""
        state: dict[str, Any] = {
            "session": self.chair.session is not None,
            "ended": None if self.chair.session else self._ended,
            "refused": None if self.chair.session else self._refused,
            "camera": self.mirror.camera,
            "demo": bool(self.mirror.latest and self.mirror.latest.demo),
            "screen": self.screen.model_dump(),
            "button": self.button,
            "consent": "none",
            "previews": [],
        }
        return state | self._colour.state() | (self._haircuts.state() if self._haircuts else {})

    def _tick(self) -> None:
        consent, latest = self.chair.consent, self.mirror.latest
        before = consent.offer, consent.permit, self._colour.level
        if reason := self.chair.observe(time.monotonic(), latest and latest.sitter is not None):
            self.end_session(reason)
            return
        self._colour.see(latest.sitter.hair_lightness if latest and latest.sitter else None)
        if before != (consent.offer, consent.permit, self._colour.level):
            self.refresh()

    def _require_session(self) -> None:
        if self.chair.session is None:
            raise RefusalError("no_session", "There is no chair session. Start one first.")

    def _start_from_nothing(self, ended: Reason | None = None) -> None:
        self._ended = ended
        self._refused = None
        self.screen = Screen(language=self.settings.salon.language)
        self._colour = ColourBar(self.catalogue)
        self._haircuts = self.previews and Haircuts(
            self.settings, self.previews, self.chair.consent, self.mirror, self.changes
        )
