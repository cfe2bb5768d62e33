from datetime import date, timedelta

import pytest

from edge.errors import RefusalError
from edge.haircuts.daily_cap import DailyCap


class Calendar:
    day = 0

    def __call__(self):
        return date(2027, 1, 1) + timedelta(self.day)


@pytest.mark.parametrize(
    ("days", "count"),
    [([0], 1), ([1], 0), ([-1], 1), ([-1, 0], 1), ([-400], 1), ([-400, -399], 0)],
)
def test_only_a_new_day_starts_afresh(tmp_path, days, count):
    calendar = Calendar()
    DailyCap(5, tmp_path / "today", calendar).add()
    restarted, counts = DailyCap(5, tmp_path / "today", calendar), []
    for calendar.day in days:
        counts.append(restarted.count)
    assert counts[-1] == count


def test_a_damaged_count_is_a_full_one_until_tomorrow(tmp_path):
    calendar, file = Calendar(), tmp_path / "today"
    file.write_bytes(b"\xff")
    with pytest.raises(RefusalError, match="cap of 5"):
        DailyCap(5, file, calendar).require_room()
    calendar.day = 1
    assert DailyCap(5, file, calendar).count == 0


def test_the_cap_holds_when_the_count_cannot_be_saved(tmp_path):
    tally = DailyCap(1, tmp_path / "missing" / "today")
    tally.add()
    with pytest.raises(RefusalError):
        tally.require_room()
