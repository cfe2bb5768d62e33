"""Consent ending between any two turns of the loop."""

import itertools

import pytest

from edge.consent.consent import StaleOfferError
from edge.consultation.screen import ScreenChanges
from edge.errors import RefusalError
from edge.shades.look import Look
from edge.vertex.failures import Failure, PreviewError
from tests.consultation.scripted import ScriptedChair


def withdraw(commands):
    commands.withdraw("page")


def retake(commands):
    commands.turn_screen(ScreenChanges(invited=True))


def next_client(commands):
    commands.end_session()
    commands.start_session()


@pytest.mark.parametrize("ending", [withdraw, retake, next_client])
def test_a_preview_stops_wherever_it_is_and_agreeing_again_does_not_revive_it(ending):
    for turns in itertools.count():
        with ScriptedChair() as salon:
            salon.agree()
            preview = salon.request()
            for _ in range(turns):
                busy = PreviewError(Failure.QUOTA, "http_429", retryable=True)
                salon.model.reply(busy if len(salon.model.sent) == 1 else None)
                salon.workers[-1].answer()
                salon.loop.now += 0.5
                salon.turn(1)
            finished = preview.status == "done"
            salon.call(ending, salon.commands)
            sent = len(salon.model.sent)
            salon.agree()
            salon.wait(10)
            salon.finish_previews()
            assert (len(salon.model.sent), preview.result, preview.labelled) == (sent, b"", {})
            assert salon.state.previews == []
        assert turns < 100
        if finished:
            assert sent == 2  # So the wait for a retry was among the moments.
            return


@pytest.mark.parametrize("ending", [withdraw, retake, next_client])
@pytest.mark.parametrize("refusal", [None, ("no_face", "No face.")])
def test_a_portrait_that_is_called_off_leaves_no_trace_on_the_screen(salon, ending, refusal):
    salon.start()
    taking = salon.begin(salon.commands.take_portrait())
    salon.turn()
    assert salon.state.consent == "taking"
    worker = salon.workers[-1]
    salon.call(ending, salon.commands)
    assert salon.state.consent == "none"
    worker.answer(refusal)
    salon.turn()
    assert isinstance(taking.exception(), StaleOfferError)
    assert (salon.state.consent, salon.state.screen.retake) == ("none", None)


@pytest.mark.parametrize("ending", [withdraw, next_client])
@pytest.mark.parametrize("worker_dies", [False, True])
def test_a_result_being_dyed_reaches_neither_the_page_nor_a_later_worker(
    salon, ending, worker_dies
):
    salon.agree()
    preview = salon.request()
    salon.finish_previews()
    salon.call(salon.commands.set_look, Look(shade="6.66"))
    dyeing = salon.begin(salon.commands.result(preview.id, in_the_look=True))
    salon.turn()
    assert salon.workers[0].jobs
    salon.call(lambda: (salon.workers[0].kill() if worker_dies else None, ending(salon.commands)))
    salon.workers[0].answer()
    salon.turn()
    salon.wait(1)
    salon.answer()
    with pytest.raises(RefusalError, match="discarded"):
        dyeing.result()
    assert salon.state.camera == "live"
    assert not any(worker.tasks for worker in salon.workers[1:])
