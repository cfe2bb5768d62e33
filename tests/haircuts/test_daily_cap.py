import asyncio
import os
import threading
from datetime import date, timedelta

import pytest

from edge.haircuts.daily_cap import DailyCap
from edge.host import disk
from edge.vertex.failures import PreviewError
from tests.served import eventually


class Calendar:
    day = 0

    def __call__(self):
        return date(2027, 1, 1) + timedelta(self.day)


@pytest.mark.parametrize(
    ("days", "count"),
    [([0], 1), ([1], 0), ([-1], 1), ([-1, 0], 1), ([-400], 1), ([-400, -399], 0), ([-400, 0], 1)],
)
async def test_only_a_new_day_starts_afresh(tmp_path, days, count):
    calendar = Calendar()
    await DailyCap(5, tmp_path / "today", calendar).add()
    restarted, counts = DailyCap(5, tmp_path / "today", calendar), []
    for calendar.day in days:
        counts.append(restarted.count)
    assert counts[-1] == count


@pytest.mark.parametrize("damage", [b"\xff", b"", b"2027-01-01 -9", b"2027-13-01 1"])
def test_a_damaged_count_is_a_full_one_until_tomorrow(tmp_path, damage):
    calendar, file = Calendar(), tmp_path / "today"
    file.write_bytes(damage)
    assert DailyCap(5, file, calendar).count == 5
    calendar.day = 1
    assert DailyCap(5, file, calendar).count == 0


def test_an_unreadable_count_is_a_full_one(tmp_path):
    (tmp_path / "today").mkdir()
    assert DailyCap(5, tmp_path / "today").count == 5


async def test_adds_at_once_are_counted_before_any_wait_and_all_saved(tmp_path):
    cap = DailyCap(50, tmp_path / "today", Calendar())
    adding = asyncio.gather(*(cap.add() for _ in range(20)))
    await asyncio.sleep(0)
    assert cap.count == 20
    await adding
    assert (tmp_path / "today").read_text() == "2027-01-01 20\n"


async def test_the_file_and_its_name_are_synced(tmp_path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    await DailyCap(5, tmp_path / "today").add()
    assert synced == [(tmp_path / "today").stat().st_ino, tmp_path.stat().st_ino]


async def test_a_count_that_cannot_be_saved_is_refused_and_undone(tmp_path):
    cap = DailyCap(5, tmp_path / "today", Calendar())
    await cap.add()
    (tmp_path / ".today.new").mkdir()
    errors = await asyncio.gather(cap.add(), cap.add(), return_exceptions=True)
    assert [str(error) for error in errors] == ["not_counted: count_EISDIR"] * 2
    assert cap.count == 1
    (tmp_path / ".today.new").rmdir()
    await cap.add()
    assert DailyCap(5, tmp_path / "today", Calendar()).count == 2


@pytest.mark.parametrize("error", [PreviewError, TimeoutError], ids=["given up", "cancelled"])
async def test_a_write_that_lands_late_is_undone(tmp_path, monkeypatch, error):
    recovered, file = threading.Event(), tmp_path / "today"
    monkeypatch.setattr(os, "fsync", lambda _: recovered.wait())
    monkeypatch.setattr(disk, "DISK_SECONDS", 0.2 if error is PreviewError else 9)
    cap = DailyCap(5, file, Calendar())
    with pytest.raises(error):
        await asyncio.wait_for(cap.add(), 1)
    assert cap.count == 0
    recovered.set()
    eventually(lambda: file.exists() and file.read_text() == "2027-01-01 0\n")
