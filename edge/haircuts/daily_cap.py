"""Today's count of previews, against the salon's daily cap."""

import logging
from collections.abc import Callable
from datetime import date
from pathlib import Path

from edge.errors import RefusalError

log = logging.getLogger(__name__)


class DailyCap:
    def __init__(
        self, cap: int, file: Path | None = None, today: Callable[[], date] = date.today
    ) -> None:
        """`file` is in memory (tmpfs): it outlasts the service, but not a power cut."""
        self.cap, self._file, self._today = cap, file, today
        self._day, self._count = today(), 0
        if file and file.exists():
            try:
                day, count = file.read_text().split()
                self._day, self._count = date.fromisoformat(day), int(count)
            except ValueError:
                log.warning("tally_damaged")
                self._count = cap  # Nobody knows what today has cost.
                self._save()

    @property
    def count(self) -> int:
        # Only a later day starts afresh: a clock that steps back must not.
        if (today := self._today()) > self._day:
            self._day, self._count = today, 0
        elif (self._day - today).days > 1:  # A clock that was far ahead must not stretch the day.
            self._day = today
        return self._count

    def require_room(self) -> None:
        if self.count >= self.cap:
            raise RefusalError(
                "daily_cap", f"The salon's cap of {self.cap} previews a day is reached."
            )

    def add(self) -> None:
        self._count = self.count + 1
        self._save()

    def _save(self) -> None:
        if self._file:
            try:
                fresh = self._file.with_suffix(".new")
                fresh.write_text(f"{self._day} {self._count}\n")
                fresh.replace(self._file)
            except OSError:
                log.warning("tally_not_saved")
