"""Consent ending between any two turns of the loop."""

import itertools

import pytest

from edge.consent.consent import StaleOfferError
from edge.errors import RefusalError
from edge.haircuts.requests import Wish
from edge.shades.dye import Dye
from edge.vertex.failures import Failure, PreviewError
from tests.consultation.scripted import ScriptedStation

BOB, RED = Wish(cut="bob"), Dye((40, 50, 30))


def withdraw(station):
    station.withdraw("page")


def retake(station):
    station.turn_screen(invited=True)


def next_client(station):
    station.end_session()
    station.start_session()


@pytest.mark.parametrize("ending", [withdraw, retake, next_client])
def test_a_preview_stops_wherever_it_is_and_agreeing_again_does_not_revive_it(ending):
    for turns in itertools.count():
        with ScriptedStation() as salon:
            salon.agree()
            preview = salon.request(BOB)
            for _ in range(turns):
                busy = PreviewError(Failure.QUOTA, "http_429", retryable=True)
                salon.model.reply(busy if len(salon.model.sent) == 1 else None)
                salon.workers[-1].answer()
                salon.loop.now += 0.5
                salon.turn(1)
            finished = preview.status == "done"
            salon.call(ending, salon.station)
            sent = len(salon.model.sent)
            salon.agree()
            salon.wait(10)
            salon.finish_previews()
            assert (len(salon.model.sent), preview.picture) == (sent, b"")
            assert salon.state["previews"] == []
        assert turns < 100
        if finished:
            assert sent == 2  # So the wait for a retry was among the moments.
            return


@pytest.mark.parametrize("ending", [withdraw, retake, next_client])
@pytest.mark.parametrize("refusal", [None, ("no_face", "No face.")])
def test_a_portrait_that_is_called_off_leaves_no_trace_on_the_screen(salon, ending, refusal):
    salon.start()
    taking = salon.begin(salon.station.take_portrait())
    salon.turn()
    assert salon.state["consent"] == "taking"
    worker = salon.workers[-1]
    salon.call(ending, salon.station)
    assert salon.state["consent"] == "none"
    worker.answer(refusal)
    salon.turn()
    assert isinstance(taking.exception(), StaleOfferError)
    assert (salon.state["consent"], salon.state["screen"]["retake"]) == ("none", None)


@pytest.mark.parametrize("ending", [withdraw, next_client])
@pytest.mark.parametrize("worker_is_down", [False, True])
def test_a_result_being_dyed_reaches_neither_the_page_nor_a_later_worker(
    salon, ending, worker_is_down
):
    salon.agree()
    preview = salon.request(BOB)
    salon.finish_previews()
    if worker_is_down:
        salon.workers[0].kill()
        salon.turn()
    dyeing = salon.begin(salon.station.haircuts.result(preview.id, RED))
    salon.turn()
    salon.workers[0].answer()
    salon.call(ending, salon.station)
    salon.wait(1)
    salon.answer()
    with pytest.raises(RefusalError, match="discarded"):
        dyeing.result()
    assert salon.state["camera"] == "live"
    assert not any(worker.tasks for worker in salon.workers[1:])
