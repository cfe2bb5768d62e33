"""Deletes receipts that are due, by a date that one wrong clock cannot move far.

The last trusted date is kept beside the receipts. A clock far ahead of it is trusted only after
a week of running. Until then, receipts are deleted by the trusted date.
"""

from contextlib import suppress
from datetime import date
from pathlib import Path

from edge.host.places import write_private

DAY_FILES = "????-??-??.jsonl"
TRUSTED_DATE_FILE = ".trusted-date"
# A wrong clock that is trusted takes at most this share off a receipt's life, or a week.
LONGEST_STEP_SHARE, ANY_STEP_DAYS = 0.25, 7
FIRST_STEP_DAYS = 90, 364  # The least and the most that is trusted with no saved date to go by.
HOURS_TO_TRUST = 7 * 24


class Retention:
    def __init__(self, folder: Path, keep_days: int, today: date) -> None:
        self._folder, self._keep_days = folder, keep_days
        self._saved = ""
        try:
            self._saved = (folder / TRUSTED_DATE_FILE).read_text()
            day, hours = self._saved.split()
            self._trusted, self._hours_ahead = date.fromisoformat(day), int(hours)
        except (OSError, ValueError):
            self._trusted, self._hours_ahead = self._first_date(today), 0

    def prune(self, today: date, hours_run: int) -> bool:
        """`hours_run` is since the last call. Returns whether the clock is trusted."""
        self._hours_ahead += hours_run
        step = (today - self._trusted).days
        longest_step = max(LONGEST_STEP_SHARE * self._keep_days, ANY_STEP_DAYS)
        if step <= longest_step or self._hours_ahead >= HOURS_TO_TRUST:
            self._trusted, self._hours_ahead = today, 0
        for day, file in self._day_files().items():
            if (self._trusted - day).days > self._keep_days:
                file.unlink(missing_ok=True)
        self.save()  # Last, since deleting is what makes room on a full disk.
        return self._trusted == today

    def save(self) -> None:
        if (text := f"{self._trusted} {self._hours_ahead}\n") != self._saved:
            write_private(self._folder / TRUSTED_DATE_FILE, text)
            self._saved = text

    def _first_date(self, today: date) -> date:
        """Receipts may have stopped long ago, so any clock that keeps the newest one will do."""
        newest = max((day for day in self._day_files() if day <= today), default=today)
        least, most = FIRST_STEP_DAYS
        plausible = (today - newest).days <= min(max(self._keep_days, least), most)
        return today if plausible else newest

    def _day_files(self) -> dict[date, Path]:
        files = {}
        for file in self._folder.glob(DAY_FILES):
            with suppress(ValueError):
                files[date.fromisoformat(file.stem)] = file
        return files
