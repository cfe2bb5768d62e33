import asyncio
import csv
import errno
import io
import os
import threading
import time
from datetime import UTC, datetime, timedelta

import pytest

from edge.consent import receipts
from edge.consent.receipts import ReceiptBook, export
from edge.consent.retention import HOURS_TO_TRUST
from edge.errors import RefusalError
from edge.host import disk
from tests.served import eventually, run_command

# Salons keep these for years. Never change this line: add a format.
FORMAT_1 = (
    '{"format":1,"time":"2027-01-02T10:30:00Z","consent":"0a1b2c3d4e5f","event":"agreed",'
    '"by":"button","notice":"1-standard","language":"it"}'
)


def day_file(folder, days_ago=0):
    return folder / f"{datetime.now(UTC).date() - timedelta(days_ago)}.jsonl"


def test_a_served_mirror_records_and_exports_the_bare_facts(serve):
    mirror = serve("--previews", "rehearsal", settings='[receipts]\nfolder = "receipts"')
    mirror.start_session()
    mirror.http.patch("/api/screen", json={"language": "de"})
    mirror.agree()
    mirror.http.delete("/api/consent")
    mirror.agree()
    eventually(lambda: len(events(mirror.folder / "receipts")) == 3)
    mirror.stop()
    exported = run_command("receipts", "--config", mirror.folder / "settings.toml").stdout
    rows = list(csv.DictReader(io.StringIO(exported)))
    assert [(row["event"], row["by"]) for row in rows] == [
        ("agreed", "page"),
        ("withdrawn", "page"),
        ("agreed", "page"),
        ("ended", "session"),
    ]
    assert {(row["notice"], row["language"]) for row in rows} == {("2-rehearsal", "de")}
    assert rows[0]["consent"] == rows[1]["consent"] != rows[2]["consent"]


def test_format_1_is_exported_past_a_damaged_line(tmp_path, capsys):
    (tmp_path / "2027-01-02.jsonl").write_text(f"\n{FORMAT_1[:40]}\n{FORMAT_1}")
    export(tmp_path, out := io.StringIO())
    assert out.getvalue().splitlines() == [
        "format,time,consent,event,by,notice,language",
        "1,2027-01-02T10:30:00Z,0a1b2c3d4e5f,agreed,button,1-standard,it",
    ]
    assert "line 2 of" in capsys.readouterr().err


@pytest.fixture
def clock(monkeypatch):
    """Sets it so many days ahead."""

    def set_ahead(days):
        now = datetime.now(UTC).replace(microsecond=0) + timedelta(days)
        monkeypatch.setattr(receipts, "_now", lambda: now)

    return set_ahead


def agree(book):
    return book.record_agreement("button", "1-standard", "it")


def events(folder):
    export(folder, out := io.StringIO())
    return [f"{row['event']} {row['by']}" for row in csv.DictReader(out.getvalue().splitlines())]


def fill(folder, *ages):
    for days_ago in ages:
        day_file(folder, days_ago).touch()


def ages(folder):
    return [age for age in range(1000) if day_file(folder, age).exists()]


async def run_once(folder, keep_days, *, consent=False):
    book = ReceiptBook(folder, keep_days)
    pruning = asyncio.create_task(book.keep_pruned())
    if consent:
        await agree(book)
    await asyncio.sleep(0)
    book.close()
    pruning.cancel()


async def test_format_1_is_written_and_synced_before_the_agreement_counts(tmp_path, monkeypatch):
    synced, file = [], tmp_path / "2027-01-02.jsonl"
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    monkeypatch.setattr(receipts.secrets, "token_hex", lambda _: "0a1b2c3d4e5f")
    monkeypatch.setattr(receipts, "_now", lambda: datetime(2027, 1, 2, 10, 30, tzinfo=UTC))
    await agree(ReceiptBook(tmp_path, 30))
    assert file.read_text() == f"\n{FORMAT_1}"
    assert synced[-2:] == [file.stat().st_ino, tmp_path.stat().st_ino]


@pytest.mark.parametrize(
    ("keep_days", "before", "after"),
    [
        (30, [0, 30, 31, 500], [0, 30]),
        (30, [45, 60], []),
        (365, [10, 400], [10]),
        (365, [300, 366, 800], [300]),
    ],
)
async def test_a_first_start_deletes_what_is_due(tmp_path, keep_days, before, after):
    fill(tmp_path, *before)
    (tmp_path / "0-notes.txt").touch()
    await run_once(tmp_path, keep_days)
    assert ages(tmp_path) == after
    assert (tmp_path / "0-notes.txt").exists()


@pytest.mark.parametrize("keep_days", [30, 365, 410])
@pytest.mark.parametrize("first_start", [True, False])
async def test_a_clock_far_ahead_deletes_nothing_early(tmp_path, clock, keep_days, first_start):
    fill(tmp_path, 0, 29)
    if not first_start:
        await run_once(tmp_path, keep_days)
    clock(400)
    for _ in range(5):
        await run_once(tmp_path, keep_days, consent=True)
    assert ages(tmp_path) == [0, 29]
    clock(0)
    await run_once(tmp_path, keep_days)
    assert ages(tmp_path) == [0, 29]
    clock(2)
    await run_once(tmp_path, 30)
    assert ages(tmp_path) == [0]


async def test_a_clock_weeks_ahead_does_not_empty_a_short_retention(tmp_path, clock):
    fill(tmp_path, 0, 29)
    await run_once(tmp_path, 30)
    clock(60)
    await run_once(tmp_path, 30)
    assert ages(tmp_path) == [0, 29]


async def test_a_mirror_that_is_often_off_and_writes_nothing_still_deletes(tmp_path, clock):
    fill(tmp_path, 0, 100)
    kept = []
    for weeks in range(0, 70, 10):
        clock(7 * weeks)
        await run_once(tmp_path, 365)
        kept.append(len(ages(tmp_path)))
    assert kept == [2, 2, 2, 2, 1, 1, 0]


async def test_a_long_gap_is_trusted_after_a_week_of_running(tmp_path, monkeypatch):
    fill(tmp_path, 400)
    for _ in range(HOURS_TO_TRUST - 1):
        receipts.Retention(tmp_path, 30, today := datetime.now(UTC).date()).prune(today, 1)
    await run_once(tmp_path, 30)
    assert ages(tmp_path) == [400]
    monkeypatch.setattr(receipts, "PRUNE_SECONDS", 0)
    pruning = asyncio.create_task(ReceiptBook(tmp_path, 30).keep_pruned())
    await asyncio.to_thread(eventually, lambda: ages(tmp_path) == [])
    pruning.cancel()


def test_a_served_mirror_with_previews_off_deletes_what_is_due(serve, tmp_path):
    fill(tmp_path, 1, 40)
    serve(settings=f'[receipts]\nfolder = "{tmp_path}"\nkeep_days = 30')
    eventually(lambda: ages(tmp_path) == [1])


async def test_a_full_disk_refuses_an_agreement_and_delays_an_end(
    tmp_path, clock, caplog, monkeypatch
):
    monkeypatch.setattr(receipts, "RETRY_SECONDS", 0.01)
    book = ReceiptBook(tmp_path, 30)
    agreement = await agree(book)
    clock(2)
    (full := day_file(tmp_path, -2)).symlink_to("/dev/full")
    pruning = asyncio.create_task(book.keep_pruned())
    book.record_end(agreement, "withdrawn", "page")
    with pytest.raises(RefusalError) as refused:
        await agree(book)
    assert refused.value.code == "not_recorded"
    await asyncio.sleep(0.1)
    assert caplog.messages == ["receipts_failed reason=ENOSPC"] * 2
    full.unlink()
    await asyncio.to_thread(eventually, lambda: len(events(tmp_path)) > 1)
    pruning.cancel()
    book.close()
    assert events(tmp_path) == ["agreed button", "withdrawn page"]


@pytest.mark.parametrize("fault", ["hung", "failing"])
async def test_a_line_that_lands_though_refused_is_ended(tmp_path, monkeypatch, fault):
    recovered, book = threading.Event(), ReceiptBook(tmp_path, 30)
    earlier = await agree(book)

    def fsync(_descriptor):
        if fault == "failing" and not recovered.is_set():
            raise OSError(errno.EIO, "")
        recovered.wait()

    monkeypatch.setattr(os, "fsync", fsync)
    monkeypatch.setattr(disk, "DISK_SECONDS", 0.3)
    with pytest.raises(RefusalError):
        await agree(book)
    started = time.monotonic()
    book.record_end(earlier, "withdrawn", "page")
    assert time.monotonic() - started < 0.2
    recovered.set()
    eventually(lambda: len(events(tmp_path)) == 4)
    assert sorted(events(tmp_path)[2:]) == ["ended not_recorded", "withdrawn page"]


def test_a_hung_disk_does_not_keep_the_service_from_stopping(serve):
    mirror = serve("--previews", "rehearsal", settings='[receipts]\nfolder = "receipts"')
    mirror.start_session()
    mirror.agree()
    (file,) = eventually(lambda: list(mirror.folder.glob("receipts/*.jsonl")))
    file.unlink()
    os.mkfifo(file)  # Opening it to write waits for a reader.
    assert mirror.http.delete("/api/consent").json()["consent"] == "none"
    mirror.process.terminate()
    assert mirror.process.wait(10) == 0
