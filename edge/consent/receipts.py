"""Consent receipts: that someone agreed or withdrew, and never who, to which picture or cut."""

import asyncio
import csv
import logging
import os
import secrets
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Literal, TextIO

from pydantic import BaseModel, ValidationError

from edge.consent.retention import DAY_FILES, Retention
from edge.errors import RefusalError, UserError
from edge.host.disk import DiskThread, disk_code
from edge.host.places import sync_folder

log = logging.getLogger(__name__)

RETRY_SECONDS = 5.0
PRUNE_SECONDS = 3600.0


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


class Receipt(BaseModel):
    format: Literal[1] = 1
    time: datetime
    consent: str
    """Random. It pairs an agreement with its end."""
    event: Literal["agreed", "withdrawn", "ended"]
    by: str
    notice: str
    language: str


class ReceiptBook:
    """One file of JSON lines for each day. Its private methods run on the disk's thread."""

    def __init__(self, folder: Path, keep_days: int) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder = folder
        self._retention = Retention(folder, keep_days, _now().date())
        self._unwritten_ends: deque[Receipt] = deque()
        self._ends_failing = False
        self._disk = DiskThread()

    async def record_agreement(self, by: str, notice: str, language: str) -> Receipt:
        """Returns once the receipt is on the disk. Otherwise the agreement must not count."""
        agreement = Receipt(
            time=_now(),
            consent=secrets.token_hex(6),
            event="agreed",
            by=by,
            notice=notice,
            language=language,
        )
        written = threading.Event()

        def write() -> None:
            self._write_ends()
            self._retention.save()  # Or a restart would take this receipt as proof of the date.
            self._append(agreement, written.set)

        def end_if_written() -> None:
            if written.is_set():
                self._unwritten_ends.append(_end_of(agreement, "ended", "not_recorded"))
                self._write_ends()

        try:
            await self._disk.run(write)
        except BaseException as error:  # Cancelled too: then nobody holds the receipt to end it.
            self._disk.submit(end_if_written)
            if not isinstance(error, OSError):
                raise
            _log_failure(error)
            raise RefusalError(
                "not_recorded", "The agreement could not be recorded, so nothing will be sent."
            ) from None
        return agreement

    def record_end(self, agreement: Receipt, event: Literal["withdrawn", "ended"], by: str) -> None:
        """Never waits or fails. What the disk refuses is tried again by `keep_pruned`."""
        self._unwritten_ends.append(_end_of(agreement, event, by))
        self._disk.submit(self._write_ends)

    async def keep_pruned(self) -> None:
        """Until cancelled: deletes what is due each hour, and retries ends that are unwritten."""
        hours_run = 0
        while True:
            await asyncio.wrap_future(self._disk.submit(partial(self._prune, hours_run)))
            hours_run, due = 1, time.monotonic() + PRUNE_SECONDS
            while time.monotonic() < due:
                await asyncio.sleep(RETRY_SECONDS)
                if self._unwritten_ends:
                    await asyncio.wrap_future(self._disk.submit(self._write_ends))

    def close(self) -> None:
        """Waits for the disk, but not for long."""
        self._disk.submit(self._write_ends)
        self._disk.close()

    def _write_ends(self) -> None:
        try:
            while self._unwritten_ends:
                self._append(self._unwritten_ends[0], self._unwritten_ends.popleft)
            self._ends_failing = False
        except OSError as error:
            if not self._ends_failing:
                _log_failure(error)
            self._ends_failing = True

    def _append(self, receipt: Receipt, when_written: Callable[[], object]) -> None:
        """`when_written` is called once the line can be read, even if syncing it then fails."""
        with (self._folder / f"{receipt.time.date()}.jsonl").open("a", encoding="utf-8") as file:
            # The line break comes first, so a line cut short by a full disk spoils no other.
            file.write("\n" + receipt.model_dump_json())
            file.flush()
            when_written()
            os.fsync(file.fileno())
        sync_folder(self._folder)

    def _prune(self, hours_run: int) -> None:
        try:
            if not self._retention.prune(_now().date(), hours_run):
                log.warning("receipts_clock_ahead")
        except OSError as error:
            _log_failure(error)


def _end_of(agreement: Receipt, event: Literal["withdrawn", "ended"], by: str) -> Receipt:
    return agreement.model_copy(update={"time": _now(), "event": event, "by": by})


def _log_failure(error: OSError) -> None:
    log.error("receipts_failed reason=%s", disk_code(error))


def export(folder: Path, out: TextIO) -> None:
    """As CSV. A damaged line is named on stderr, and the rest are still written."""
    if not folder.is_dir():
        raise UserError(f"There is no receipts folder at {folder}.")
    writer = csv.DictWriter(out, list(Receipt.model_fields))
    writer.writeheader()
    for file in sorted(p for p in folder.iterdir() if p.match(DAY_FILES)):
        for number, line in enumerate(file.read_bytes().splitlines(), start=1):
            try:
                if line:
                    writer.writerow(Receipt.model_validate_json(line).model_dump(mode="json"))
            except ValidationError:
                print(f"salon-mirror: line {number} of {file} is damaged.", file=sys.stderr)
