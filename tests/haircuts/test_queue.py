"""Approvals, the allowance, the cap and the gallery, in a running chair."""

import pytest

from edge.approvals.decisions import Approve, Edit, Reject
from edge.consent.permit import NoConsentError
from edge.consent.purposes import Purpose
from edge.errors import RefusalError
from edge.haircuts.cuts import CUTS
from edge.haircuts.gate import Gate
from edge.haircuts.queue import MOST_PICTURES, MOST_RUNNING, MOST_WAITING
from edge.vertex.failures import Failure, PreviewError
from tests.consent.permits import permit_for
from tests.consultation.scripted import ScriptedChair

ALL_CUTS = list(CUTS)
BUSY = PreviewError(Failure.QUOTA, "http_429", retryable=True)


def decide(salon, preview, decision):
    salon.call(salon.commands.decide, preview.id, decision, "A")


def test_the_allowance_outlasts_a_retake_but_not_the_session(salon):
    salon.agree()
    assert [salon.request(cut).status for cut in ALL_CUTS[:3]] == ["running", "running", "awaiting"]
    salon.turn()
    salon.agree()
    assert salon.request().status == "awaiting"
    salon.call(salon.commands.end_session)
    salon.agree()
    assert salon.request().status == "running"


@pytest.mark.parametrize("outcome", ["running", "done", "failed"])
def test_a_double_tap_sends_once_and_only_a_failed_cut_is_sent_again(salon, outcome):
    salon.agree()
    first = salon.request()
    if outcome != "running":
        salon.finish_previews(outcome == "failed" and PreviewError(Failure.REFUSED, "http_400"))
    salon.wait(0.3)
    assert first.status == outcome
    assert salon.request() is first
    salon.wait(1)
    assert len(salon.model.sent) == 1
    assert (salon.request() is first) == (outcome != "failed")


def test_a_finished_cut_is_bought_again_only_when_asked_for(salon):
    salon.agree()
    first = salon.request()
    salon.finish_previews()
    salon.wait(1)
    second = salon.request(again=True)
    assert salon.request(again=True) is second
    salon.finish_previews()
    assert (first.status, second.status, len(salon.model.sent)) == ("done", "done", 2)


def test_no_approval_passes_the_cap():
    with ScriptedChair(allowance=0, daily_cap=1) as salon:
        salon.agree()
        first, second = map(salon.request, ALL_CUTS[:2])
        decide(salon, first, Approve())
        with pytest.raises(RefusalError, match="cap of 1"):
            decide(salon, second, Approve())
        salon.finish_previews()
        assert (len(salon.model.sent), second.status) == (1, "awaiting")


def test_a_request_that_sent_nothing_costs_nothing():
    with ScriptedChair(allowance=1, daily_cap=1) as salon:
        salon.agree()
        salon.model.unreachable = PreviewError(Failure.BAD_CREDENTIALS, "token_http_400")
        preview = salon.request()
        assert (salon.state.allowance, salon.state.cap_reached) == (0, True)  # Its place is held.
        salon.turn()
        assert (preview.status, salon.daily_cap.count) == ("failed", 0)
        assert (salon.state.allowance, salon.state.cap_reached) == (1, False)


def test_a_preview_that_cannot_be_counted_is_not_sent(salon, monkeypatch):
    async def full_disk():
        raise PreviewError(Failure.NOT_COUNTED, "count_ENOSPC")

    monkeypatch.setattr(salon.daily_cap, "add", full_disk)
    salon.agree()
    preview = salon.request()
    salon.turn()
    assert (preview.failure, salon.model.sent, salon.state.allowance) == ("not_counted", [], 2)


def test_retries_are_bounded_and_count_as_one_preview(salon):
    salon.agree()
    preview = salon.request()
    for _ in range(5):
        salon.finish_previews(BUSY)
        salon.wait(5)
    assert (len(salon.model.sent), salon.daily_cap.count, preview.failure) == (3, 1, "quota")


def test_a_failed_retry_does_not_claim_that_nothing_was_sent(salon):
    salon.agree()
    preview = salon.request()
    salon.finish_previews(BUSY)
    salon.model.unreachable = PreviewError(Failure.OFFLINE, "connect_timeout")
    salon.wait(1)
    assert preview.failure == "interrupted"


def test_a_retry_waits_while_the_chair_is_empty(salon):
    salon.agree()
    salon.request()
    salon.finish_previews(BUSY)
    salon.seat(None)
    salon.wait(3)
    assert len(salon.model.sent) == 1
    salon.seat("A")
    assert len(salon.model.sent) == 2


def test_a_paid_result_outlasts_the_worker_that_was_labelling_it(salon):
    salon.agree()
    preview = salon.request()
    salon.turn()
    salon.model.reply()
    salon.turn()
    assert salon.workers[0].jobs
    salon.workers[0].kill()
    salon.turn()
    salon.wait(0.5)
    salon.answer()
    assert (preview.status, len(salon.model.sent)) == ("done", 1)


def test_a_result_that_the_worker_cannot_get_to_is_labelled_when_fetched(salon):
    salon.agree()
    preview = salon.request()
    salon.turn()
    salon.model.reply()
    for _ in range(3):
        salon.answer(("too_many", "Busy."))
    fetching = salon.begin(salon.commands.result(preview.id, in_the_look=False))
    salon.answer()
    assert (preview.status, fetching.result()) == ("done", preview.result)


def test_a_cancel_that_comes_too_late_keeps_the_result(salon):
    salon.agree()
    preview = salon.request()
    salon.finish_previews()
    salon.call(salon.commands.cancel_preview, preview.id, by_stylist=True)
    assert [each.status for each in salon.state.previews] == ["done"]


def test_an_edit_into_a_finished_cut_costs_nothing(salon):
    salon.agree()
    first = salon.request("bob")
    salon.finish_previews()
    decide(salon, second := salon.request("bob", "Purple"), Edit(arguments={"cut": "bob"}))
    salon.finish_previews()
    assert (second.status, second.result, len(salon.model.sent)) == ("done", first.result, 1)


def test_waiting_requests_block_no_cut_and_each_kind_is_bounded():
    with ScriptedChair(allowance=99) as salon:
        salon.agree()
        for cut in ALL_CUTS[:MOST_WAITING]:
            salon.request(cut, "Shorter")
        with pytest.raises(RefusalError, match="wait for the stylist"):
            salon.request(ALL_CUTS[-1], "Shorter")
        assert {salon.request(cut).status for cut in ALL_CUTS[:MOST_RUNNING]} == {"running"}
        with pytest.raises(RefusalError, match="under way"):
            salon.request(ALL_CUTS[-1])


def test_a_full_gallery_deletes_nothing_by_itself():
    with ScriptedChair(allowance=99) as salon:
        salon.agree()
        made = []
        for cut in ALL_CUTS[:MOST_PICTURES]:
            made.append(salon.request(cut))
            salon.finish_previews()
        waiting = salon.request("bob", "Shorter")
        with pytest.raises(RefusalError, match="Remove one"):
            decide(salon, waiting, Approve())
        assert all(preview.result for preview in made)
        salon.call(salon.commands.remove_preview, made[0].id, by_stylist=False)
        decide(salon, waiting, Approve())
        assert (made[0].result, waiting.status) == (b"", "running")


def test_the_stylists_own_words_do_not_wait_for_the_stylist(salon):
    salon.agree()
    assert salon.request("bob", "Shorter", by_stylist=True).status == "running"
    salon.finish_previews(PreviewError(Failure.REFUSED, "finish_safety"))
    salon.wait(1)
    assert salon.request("bob", "Shorter").status == "running"  # The client tries it again.


def test_the_mirror_shows_each_outcome_whichever_request_it_is_of():
    with ScriptedChair() as salon:
        salon.agree()
        rejected, edited, cancelled, last = (salon.request(c, "Shorter") for c in ALL_CUTS[:4])
        decide(salon, rejected, Reject(reason="No."))
        decide(salon, edited, Edit(arguments={"cut": "lob"}))
        assert salon.state.screen.shown == [rejected.id, edited.id, last.id]
        salon.call(salon.commands.remove_preview, cancelled.id, by_stylist=True)
        on_mirror = [preview.status for preview in salon.state.previews if preview.on_mirror]
        assert on_mirror == ["rejected", "running", "cancelled"]
        assert [approval.id for approval in salon.state.approvals] == [last.id]


def test_consent_to_another_purpose_opens_no_gate():
    permit = permit_for(b"portrait", Purpose("other", notice_version="other-1"))
    with pytest.raises(NoConsentError):
        Gate(permit, None, None, None, count=None, on_outcome=None)
