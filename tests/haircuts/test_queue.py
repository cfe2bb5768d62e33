"""Approvals, the allowance and the cap, in a running station."""

import pytest

from edge.errors import RefusalError
from edge.haircuts.cuts import CUTS
from edge.haircuts.queue import GALLERY_SIZE, MOST_OPEN
from edge.haircuts.requests import Approve, Wish
from edge.vertex.failures import Failure, PreviewError
from tests.consultation.scripted import ScriptedStation

WISHES = [Wish(cut=cut) for cut in CUTS]
APPROVE = Approve(decision="approve")


def test_the_allowance_outlasts_a_retake_but_not_the_session(salon):
    salon.agree()
    assert [salon.request(w).status for w in WISHES[:3]] == ["running", "running", "awaiting"]
    salon.agree()
    assert salon.request(WISHES[0]).status == "awaiting"
    salon.call(salon.station.end_session)
    salon.agree()
    assert salon.request(WISHES[0]).status == "running"


@pytest.mark.parametrize("outcome", ["running", "done", "failed"])
def test_a_double_tap_sends_once(salon, outcome):
    salon.agree()
    first = salon.request(WISHES[0])
    if outcome != "running":
        salon.finish_previews(outcome == "failed" and PreviewError(Failure.REFUSED, "http_400"))
    salon.wait(0.3)
    assert first.status == outcome
    assert salon.request(WISHES[0]) is first
    salon.turn()
    assert len(salon.model.sent) == 1
    salon.wait(1)
    assert (salon.request(WISHES[0]) is first) == (outcome == "running")


def test_no_approval_passes_the_cap():
    with ScriptedStation(previews={"allowance": 0, "daily_cap": 1}) as salon:
        salon.agree()
        first, second = map(salon.request, WISHES[:2])
        salon.call(salon.desk.decide, first.id, APPROVE, "A")
        with pytest.raises(RefusalError, match="cap of 1"):
            salon.call(salon.desk.decide, second.id, APPROVE, "A")
        salon.finish_previews()
        assert (len(salon.model.sent), second.status) == (1, "awaiting")


def test_retries_are_bounded_and_count_as_one_preview(salon):
    salon.agree()
    preview = salon.request(WISHES[0])
    for _ in range(5):
        salon.finish_previews(PreviewError(Failure.QUOTA, "http_429", retryable=True))
        salon.wait(5)
    assert (len(salon.model.sent), salon.tally.count, preview.failure) == (3, 1, "quota")


def test_open_requests_are_bounded(salon):
    salon.agree()
    for wish in WISHES[:MOST_OPEN]:
        salon.request(wish)
    with pytest.raises(RefusalError, match="under way"):
        salon.request(WISHES[-1])


def test_a_full_gallery_drops_its_oldest_picture():
    with ScriptedStation(previews={"allowance": 99}) as salon:
        salon.agree()
        made = []
        for wish in WISHES[: GALLERY_SIZE + 1]:
            made.append(salon.request(wish))
            salon.finish_previews()
        assert salon.desk.previews == made[1:]
        assert [bool(preview.picture) for preview in made] == [False] + [True] * GALLERY_SIZE
