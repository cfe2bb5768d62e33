"""Today's count of previews, against the salon's daily cap."""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from pathlib import Path

from edge.host.disk import DiskThread, disk_code
from edge.host.places import write_private
from edge.vertex.failures import Failure, PreviewError

log = logging.getLogger(__name__)


class DailyCap:
    def __init__(
        self, cap: int, file: Path | None = None, today: Callable[[], date] = date.today
    ) -> None:
        """Without a file, the count ends with the process."""
        self.cap, self._file, self._today = cap, file, today
        self._day, self._count = today(), 0
        self._day_before_step_back: date | None = None
        self._resets = 0
        self._disk = None if file is None else DiskThread()
        try:
            self._load()
        except (OSError, ValueError):
            log.warning("daily_count_damaged")
            self._count = cap  # Nobody knows what today has cost.
            with suppress(OSError):
                self._save()

    @property
    def count(self) -> int:
        # Only a later day starts afresh: a clock that steps back, or returns from that, must not.
        if (today := self._today()) > self._day:
            if today != self._day_before_step_back:
                self._count, self._resets = 0, self._resets + 1
            self._day, self._day_before_step_back = today, None
        elif (self._day - today).days > 1:  # A clock that was far ahead must not stretch the day.
            self._day, self._day_before_step_back = today, self._day
        return self._count

    async def add(self) -> None:
        """Counts at once, and returns when that is on the disk. Otherwise the count is undone."""
        self._count = self.count + 1
        if self._disk is None:
            return
        resets = self._resets
        try:
            await self._disk.run(self._save)
        except BaseException as error:  # Cancelled too: then no picture leaves either.
            if resets == self._resets:
                self._count -= 1
            self._disk.submit(self._save)  # The first write may yet land.
            if not isinstance(error, OSError):
                raise
            raise PreviewError(Failure.NOT_COUNTED, f"count_{disk_code(error)}") from None

    def _load(self) -> None:
        if self._file is not None and self._file.exists():
            day, count = self._file.read_text().split()
            if not count.isdecimal():
                raise ValueError
            self._day, self._count = date.fromisoformat(day), int(count)

    def _save(self) -> None:
        """The count as it is now, so that no write can put an older one back."""
        if self._file is not None:
            write_private(self._file, f"{self._day} {self._count}\n")
