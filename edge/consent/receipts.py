"""Consent receipts: that someone agreed or withdrew, and never who, to which picture or cut."""

import csv
import errno
import logging
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Literal, TextIO

from pydantic import BaseModel, Field, ValidationError

from edge.errors import UserError

log = logging.getLogger(__name__)

_DAY_FILES = "????-??-??.jsonl"


class Receipt(BaseModel):
    format: Literal[1] = 1
    time: datetime = Field(default_factory=lambda: datetime.now(UTC).replace(microsecond=0))
    consent: str
    """Random. It pairs an agreement with its end."""
    event: Literal["agreed", "withdrawn", "ended"]
    by: str
    notice: str
    language: str


class ReceiptBook:
    """One file of JSON lines for each day. A thread does the writing, so no disk delays anyone."""

    def __init__(self, folder: Path, keep_days: int) -> None:
        self._folder, self._keep_days = folder, keep_days
        self._writer = ThreadPoolExecutor(1)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def record(self, receipt: Receipt) -> None:
        self._writer.submit(self._logging_failure, lambda: self._append(receipt))

    def prune(self) -> None:
        self._writer.submit(self._logging_failure, self._prune)

    def close(self) -> None:
        self._writer.shutdown()

    def _append(self, receipt: Receipt) -> None:
        with (self._folder / f"{receipt.time.date()}.jsonl").open("a", encoding="utf-8") as file:
            # The line break comes first, so a line cut short by a full disk spoils no other.
            file.write("\n" + receipt.model_dump_json())

    def _prune(self) -> None:
        oldest = str(datetime.now(UTC).date() - timedelta(days=self._keep_days))
        for file in self._folder.glob(_DAY_FILES):
            if file.stem < oldest:
                file.unlink()

    @staticmethod
    def _logging_failure(work: Callable[[], None]) -> None:
        try:
            work()
        except OSError as error:
            log.error("receipts_failed reason=%s", errno.errorcode.get(error.errno or 0))


def export(folder: Path, out: TextIO) -> None:
    """As CSV. A damaged line is named on stderr, and the rest are still written."""
    if not folder.is_dir():
        raise UserError(f"There is no receipts folder at {folder}.")
    writer = csv.DictWriter(out, list(Receipt.model_fields))
    writer.writeheader()
    for file in sorted(p for p in folder.iterdir() if p.match(_DAY_FILES)):
        for number, line in enumerate(file.read_bytes().splitlines(), start=1):
            try:
                if line:
                    writer.writerow(Receipt.model_validate_json(line).model_dump(mode="json"))
            except ValidationError:
                print(f"salon-mirror: line {number} of {file} is damaged.", file=sys.stderr)
