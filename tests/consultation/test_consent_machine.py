"""In any order of events, nothing is sent or shown without live consent for that very portrait."""

import itertools
import re
from contextlib import suppress

import pytest
from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from edge.button.actions import StationButton
from edge.consent.consent import OFFER_SECONDS, Consent, NoConsentError, Permit, StaleOfferError
from edge.errors import RefusalError
from edge.haircuts import queue as desk
from edge.haircuts.gate import Gate
from edge.haircuts.requests import Approve, Edit, Reject, Wish
from edge.shades.dye import Dye
from edge.vertex.failures import Failure, PreviewError
from tests.consultation.scripted import ScriptedStation

REFUSALS = NoConsentError, StaleOfferError, RefusalError
CAP = 6
BUSY = PreviewError(Failure.QUOTA, "http_429", retryable=True)
RUN = settings(max_examples=250, stateful_step_count=40)


class Consultation(RuleBasedStateMachine):
    """Keeps its own account of what the client said, which the station must never exceed."""

    def __init__(self):
        super().__init__()
        self.salon = ScriptedStation(previews={"allowance": 2, "daily_cap": CAP})
        self.station = self.salon.station
        self.salon.model.on_send = self._check_sending
        self.offers, self.previews, self.breaches = [], [], []
        self.notes = itertools.count()
        self._client_backs_out()

    def teardown(self):
        self.salon.close()

    @initialize(agreed=st.booleans())
    def sit_down(self, agreed):
        self.start()
        if agreed:
            self.sit_and_agree()

    @rule()
    def start(self):
        self.salon.call(self.station.start_session)

    @rule(how=st.sampled_from(["page", "button", "stylist", "invitation", "end", "next client"]))
    def back_out(self, how):
        station, call = self.station, self.salon.call
        with suppress(RefusalError):
            if how == "invitation":
                call(station.turn_screen, invited=True)
            elif how in ("end", "next client"):
                call(station.end_session)
            elif how == "button" and self.agreed:
                call(StationButton(station).press)
            else:
                call(station.withdraw, how)
        self._client_backs_out()
        if how == "next client":
            self.start()

    @rule()
    def take_portrait(self):
        async def take():
            if self.station.state()["consent"] != "taking":
                self._client_backs_out()
            sitting = self.sitting
            offer = await self.station.take_portrait()
            self._require(sitting is self.sitting, "a portrait was offered after backing out")
            self.on_offer = offer, self.station.haircuts.portrait(offer), self.salon.loop.now
            self.offers.append(offer)

        self.salon.begin(take())
        self.salon.turn(1)

    @precondition(lambda self: self.offers)
    @rule(back=st.integers(1, 2))
    def agree(self, back):
        offer = self.offers[-back:][0]
        with suppress(StaleOfferError):
            self.salon.call(self.station.agree, offer, "page")
            shown, portrait, shown_at = self.on_offer
            assert offer == shown
            assert self.salon.loop.now - shown_at < OFFER_SECONDS
            self.agreed, self.on_offer = portrait, (None, None, 0)

    @precondition(lambda self: not self.agreed)
    @rule(reading=st.sampled_from([0, 5, OFFER_SECONDS]))
    def sit_and_agree(self, reading=0):
        self.salon.start()
        self.take_portrait()
        self.salon.answer()
        self.salon.loop.now += reading
        if self.offers:
            self.agree(1)

    @rule(cut=st.sampled_from(["bob", "pixie", "afro"]), free_words=st.booleans())
    def request(self, cut, free_words):
        with suppress(*REFUSALS):
            preview = self.salon.request(Wish(cut=cut, words=self._note() if free_words else ""))
            assert self.agreed
            self.previews.append(preview)
            self.asked.add(preview.id)

    @precondition(lambda self: self.previews)
    @rule(back=st.integers(1, 3), kind=st.sampled_from(["approve", "edit", "reject", "cancel"]))
    def decide(self, back, kind):
        preview, call = self.previews[-back:][0], self.salon.call
        decision = {
            "approve": Approve(decision="approve"),
            "edit": Edit(decision="edit", cut="lob", words=self._note()),
            "reject": Reject(decision="reject", reason="No."),
        }.get(kind)
        decided_before = preview.stamp
        with suppress(*REFUSALS):
            if decision is None:
                call(self.salon.desk.cancel, preview.id)
                return
            call(self.salon.desk.decide, preview.id, decision, "A")
            assert preview.id in self.asked
            assert not decided_before
            if kind != "reject":
                self.approved.add(getattr(decision, "words", preview.wish.words))

    @precondition(lambda self: self.previews)
    @rule(back=st.integers(1, 3), dyed=st.booleans())
    def look_at_result(self, back, dyed):
        async def look():
            dye = Dye((50, 20, 20)) if dyed else Dye()
            picture = await self.station.haircuts.result(self.previews[-back:][0].id, dye)
            self._require(self._is_agreed(picture), "a result was shown without consent")

        self.salon.begin(look())

    @rule(error=st.sampled_from([None, BUSY]), turns=st.integers(0, 12))
    def model_replies(self, error, turns):
        self.salon.model.reply(error)
        self.salon.turn(turns)

    @rule(turns=st.integers(0, 12))
    def workers_answer(self, turns):
        for worker in self.salon.workers:
            worker.answer()
        self.salon.turn(turns)

    @rule()
    def worker_dies(self):
        self.salon.workers[-1].kill()

    @rule(seconds=st.sampled_from([1, 5, OFFER_SECONDS]))
    def time_passes(self, seconds):
        self.salon.wait(seconds)

    @invariant()
    def promises_hold(self):
        assert not self.breaches
        assert self.salon.tally.count <= CAP
        state = self.station.state()
        assert self.agreed or state["consent"] != "agreed"
        assert {preview["id"] for preview in state["previews"]} <= self.asked
        for preview in self.previews:
            assert not preview.picture or self._is_agreed(preview.picture)
        for offer in self.offers:
            with suppress(RefusalError):
                assert self.station.haircuts.portrait(offer) in (self.agreed, self.on_offer[1])

    def _client_backs_out(self):
        self.agreed, self.on_offer, self.sitting = None, (None, None, 0), object()
        self.asked, self.approved = set(), set()

    def _check_sending(self, portrait, prompt):
        self._require(portrait == self.agreed, "a portrait was sent without consent")
        notes = set(re.findall(r"note-\d+", prompt))
        self._require(notes <= self.approved, "words were sent without approval")

    def _is_agreed(self, picture):
        return self.agreed and picture.startswith(self.agreed)

    def _note(self):
        return f"note-{next(self.notes)}"

    def _require(self, condition, breach):
        """An assertion inside a task would be swallowed as a failed preview."""
        if not condition:
            self.breaches.append(breach)


def test_nothing_is_sent_or_shown_without_consent():
    run_state_machine_as_test(Consultation, settings=RUN)


@pytest.mark.parametrize(
    ("owner", "name", "flaw"),
    [
        (Permit, "revoke", lambda *_: None),
        (Consent, "stop_waiting", lambda *_: None),
        (Consent, "expire", lambda *_: None),
        (Gate, "_discard_all", lambda *_: None),
        (desk, "needs_approval", lambda *_: False),
    ],
    ids=["immortal permit", "late portrait", "immortal offer", "kept results", "no approval"],
)
def test_the_machine_finds_a_planted_flaw(monkeypatch, owner, name, flaw):
    monkeypatch.setattr(owner, name, flaw)
    search = settings(RUN, max_examples=2000, phases=[Phase.generate], report_multiple_bugs=False)
    with pytest.raises(AssertionError):
        run_state_machine_as_test(Consultation, settings=search)
