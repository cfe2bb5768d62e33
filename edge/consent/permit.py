"""What others may know of a permit. They cannot make one: only `consent.py` does."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import Literal

from edge.consent.purposes import Purpose
from edge.errors import RefusalError

Ending = Literal[
    "page",
    "button",
    "stylist",
    "retake",
    "session",
    "expired",
    "empty_chair",
    "no_camera",
    "new_client",
    "page_closed",
]
Pause = Literal["chair_empty", "page_closed"]
"""Why nothing may be shown, agreed to or sent for now, though consent has not ended."""
BeforeUpload = Callable[[], Awaitable[None]]
"""Awaited before each piece of a portrait leaves, so that an upload can wait out a pause."""


class NoConsentError(RefusalError):
    def __init__(self) -> None:
        super().__init__("no_consent", "The client has not agreed to a preview.")


class PausedError(RefusalError):
    def __init__(self, pause: Pause) -> None:
        absent = "The client is not in the chair" if pause == "chair_empty" else "No page is open"
        super().__init__(pause, f"{absent}, so nothing is shown, agreed to or sent.")


class Permit(ABC):
    purpose: Purpose

    @abstractmethod
    def portrait(self) -> bytes:
        """What was agreed to. Raises NoConsentError once consent has ended."""

    @abstractmethod
    def pause(self) -> Pause | None: ...

    @abstractmethod
    def when_ended(self, discard: Callable[[Ending], None]) -> None: ...

    def check(self) -> None:
        """Ask again after every wait: the answer can change."""
        self.portrait()

    def check_unpaused(self) -> None:
        self.check()
        if pause := self.pause():
            raise PausedError(pause)
