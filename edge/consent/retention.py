"""Deletes receipts that are due, by a date that one wrong clock cannot move far.

The last believed date is kept beside the receipts. A clock far ahead of it is believed only after
a week of running. Until then, receipts are deleted by the believed date.
"""

from contextlib import suppress
from datetime import date
from pathlib import Path

from edge.host.places import write_private

DAY_FILES = "????-??-??.jsonl"
BELIEVED_DATE_FILE = ".believed-date"
LONGEST_STEP_DAYS = 90
LONGEST_FIRST_STEP_DAYS = 364
HOURS_TO_BELIEVE = 7 * 24


class Retention:
    def __init__(self, folder: Path, keep_days: int, today: date) -> None:
        self._folder, self._keep_days = folder, keep_days
        self._saved = ""
        try:
            self._saved = (folder / BELIEVED_DATE_FILE).read_text()
            day, hours = self._saved.split()
            self._believed, self._hours_doubted = date.fromisoformat(day), int(hours)
        except (OSError, ValueError):
            self._believed, self._hours_doubted = self._first_date(today), 0

    def prune(self, today: date, hours_run: int) -> bool:
        """`hours_run` is since the last call. Returns whether the clock is believed."""
        self._hours_doubted += hours_run
        step = (today - self._believed).days
        if step <= LONGEST_STEP_DAYS or self._hours_doubted >= HOURS_TO_BELIEVE:
            self._believed, self._hours_doubted = today, 0
        for day, file in self._day_files().items():
            if (self._believed - day).days > self._keep_days:
                file.unlink(missing_ok=True)
        self.save()  # Last, since deleting is what makes room on a full disk.
        return self._believed == today

    def save(self) -> None:
        if (text := f"{self._believed} {self._hours_doubted}\n") != self._saved:
            write_private(self._folder / BELIEVED_DATE_FILE, text)
            self._saved = text

    def _first_date(self, today: date) -> date:
        """Receipts may have stopped long ago, so any clock that keeps the newest one will do."""
        newest = max((day for day in self._day_files() if day <= today), default=today)
        plausible = (today - newest).days <= min(self._keep_days, LONGEST_FIRST_STEP_DAYS)
        return today if plausible else newest

    def _day_files(self) -> dict[date, Path]:
        files = {}
        for file in self._folder.glob(DAY_FILES):
            with suppress(ValueError):
                files[date.fromisoformat(file.stem)] = file
        return files
