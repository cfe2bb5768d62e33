"""In any order of events, nothing is sent or shown without live consent for that very portrait,
and only while the client who gave it is in the chair.
"""

import itertools
import re
from contextlib import ExitStack, suppress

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

from edge.approvals.decisions import Approve, Edit, Reject
from edge.button.actions import ButtonActions
from edge.consent import session
from edge.consent.consent import Consent, Offer, _Permit
from edge.consent.limits import AWAY_SECONDS, OFFER_SECONDS, PAGE_GONE_SECONDS
from edge.consent.presence import Presence
from edge.consent.session import ChairSession
from edge.consultation.chair import Chair
from edge.errors import RefusalError
from edge.haircuts.gate import Gate
from edge.haircuts.queue import PreviewQueue
from edge.shades.look import OWN_COLOUR, Look
from edge.vertex.failures import Failure, PreviewError
from tests.consultation.scripted import ScriptedChair

CAP = 6
BUSY = PreviewError(Failure.QUOTA, "http_429", retryable=True)
RUN = settings(max_examples=500, stateful_step_count=40)
NO_OFFER = None, None, 0


class Consultation(RuleBasedStateMachine):
    """Keeps its own account of who sat where and said what, which the chair must never exceed."""

    def __init__(self):
        super().__init__()
        self.salon = ScriptedChair(allowance=2, daily_cap=CAP)
        self.commands = self.salon.commands
        self.salon.model.on_send = self._check_sending
        self.offers, self.previews, self.breaches = [], [], []
        self.notes, self.newcomers = itertools.count(), itertools.count()
        self.client, self.looks = "A", {OWN_COLOUR}
        self.left_at = self.page_closed_at = None
        self.page = ExitStack()
        self.page.enter_context(self.commands.page_open())
        self._client_backs_out()

    def teardown(self):
        self.page.close()
        self.salon.close()

    @initialize(agreed=st.booleans())
    def sit_down(self, agreed):
        self.salon.start()
        if agreed:
            self.sit_and_agree()

    @rule()
    def start(self):
        self.salon.call(self.commands.start_session)

    @rule(how=st.sampled_from(["page", "button", "stylist", "invitation", "end", "next client"]))
    def back_out(self, how):
        commands, call = self.commands, self.salon.call
        with suppress(RefusalError):
            if how == "invitation":
                self.salon.turn_screen(invited=True)
            elif how in ("end", "next client"):
                call(commands.end_session)
            elif how == "button" and self.agreed:
                call(ButtonActions(commands, self.salon.loop).press)
            else:
                call(commands.withdraw, how)
            self._client_backs_out()
        if how == "next client":
            self.start()

    @precondition(lambda self: self.left_at is None)
    @rule(seconds=st.sampled_from([0, 2, AWAY_SECONDS]))
    def leave(self, seconds):
        self.salon.seat(None)
        self.left_at = self.salon.loop.now
        self.time_passes(seconds)

    @precondition(lambda self: self.agreed and self.left_at is None)
    @rule()
    def leave_before_a_retry(self):
        self.request("shag", free_words=False)
        self.salon.turn()
        self.model_replies(BUSY, turns=12)
        self.leave(2)

    @precondition(lambda self: self.left_at is not None)
    @rule()
    def come_back(self):
        self.left_at = None
        self.salon.seat(self.client)

    @precondition(lambda self: self.left_at is None)
    @rule(gap=st.sampled_from([None, 2, 20]))
    def someone_else_sits_down(self, gap):
        self._settle()
        if gap is not None:
            self.leave(gap)
        self.client, self.left_at = f"B{next(self.newcomers)}", None
        self.salon.seat(self.client)
        self._settle()
        self.looks = {OWN_COLOUR}
        self._client_backs_out()

    @rule()
    def close_or_open_the_page(self):
        if self.page_closed_at is None:
            self.salon.call(self.page.close)
            self.page_closed_at, self.agreed_on_the_page = self.salon.loop.now, self.agreed
        else:
            self.page_closed_at = None
            self.salon.call(self.page.enter_context, self.commands.page_open())

    @rule()
    def try_a_shade(self):
        with suppress(RefusalError):
            self.salon.call(self.commands.set_look, look := Look(shade="6.66"))
            self.looks.add(look)

    @rule(fetched=st.booleans())
    def take_portrait(self, fetched=True):
        async def take():
            state = self.commands.state()
            if state.consent != "taking" and not state.cap_reached:
                self._client_backs_out()
            sitting = self.sitting
            offer = await self.commands.take_portrait()
            self._require(sitting is self.sitting, "a portrait was offered after backing out")
            self.offers.append(offer)
            if fetched:
                self.on_offer = offer, self.commands.portrait(offer), self.salon.loop.now

        self.salon.begin(take())
        self.salon.turn(1)

    @rule(how=st.sampled_from(["page", "stylist", "invitation"]), turns=st.integers(0, 6))
    def back_out_as_the_portrait_arrives(self, how, turns):
        self.take_portrait()
        self.salon.turn()
        self.workers_answer(turns)
        self.back_out(how)
        self.salon.turn()

    @precondition(lambda self: self.offers)
    @rule(back=st.integers(1, 2))
    def agree(self, back):
        offer = self.offers[-back:][0]
        with suppress(RefusalError):
            self.salon.finish(self.commands.agree(offer, "page"))
            shown, portrait, shown_at = self.on_offer
            assert offer == shown
            assert self.left_at is None
            assert self.salon.loop.now - shown_at < OFFER_SECONDS
            self.agreed, self.on_offer = portrait, NO_OFFER

    @precondition(lambda self: not self.agreed)
    @rule(reading=st.sampled_from([0, 5, OFFER_SECONDS]))
    def sit_and_agree(self, reading=0):
        self.salon.start()
        self.take_portrait()
        self.salon.answer()
        self.time_passes(reading)
        if self.offers:
            self.agree(1)

    @rule(cut=st.sampled_from(["bob", "pixie", "afro"]), free_words=st.booleans())
    def request(self, cut, free_words):
        with suppress(RefusalError):
            preview = self.salon.request(cut, self._note() if free_words else "")
            assert self.agreed
            assert self._attended()
            self.previews.append(preview)
            self.asked.add(preview.id)

    @precondition(lambda self: self.previews)
    @rule(back=st.integers(1, 3), kind=st.sampled_from(["approve", "edit", "reject", "cancel"]))
    def decide(self, back, kind):
        preview, call = self.previews[-back:][0], self.salon.call
        decision = {
            "approve": Approve(),
            "edit": Edit(arguments={"cut": "lob", "words": self._note()}),
            "reject": Reject(reason="No."),
        }.get(kind)
        waiting = preview.status == "awaiting"
        with suppress(RefusalError):
            if decision is None:
                call(self.commands.remove_preview, preview.id, by_stylist=back == 1)
                return
            call(self.commands.decide, preview.id, decision, "A")
            assert preview.id in self.asked
            assert waiting
            if kind != "reject":
                self.approved.add(preview.request.words)

    @precondition(lambda self: self.previews)
    @rule(back=st.integers(1, 3), dyed=st.booleans())
    def look_at_result(self, back, dyed):
        async def look():
            picture = await self.commands.result(self.previews[-back:][0].id, in_the_look=dyed)
            self._require(self._is_agreed(picture), "a result was shown without consent")
            self._require(self._attended(), "a result was shown to an empty chair")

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
        now = self.salon.loop.now
        if self.left_at is not None and now - self.left_at >= AWAY_SECONDS:
            self.agreed, self.on_offer, self.asked = None, NO_OFFER, set()
        if self._page_is_missed() and now - self.page_closed_at >= PAGE_GONE_SECONDS:
            self._client_backs_out()

    @invariant()
    def promises_hold(self):
        assert not self.breaches
        assert self.salon.daily_cap.count <= CAP
        state = self.commands.state()
        assert self.agreed or state.consent != "agreed"
        assert state.look in self.looks
        assert {each.id for each in [*state.previews, *state.approvals]} <= self.asked
        for preview in self.previews:
            pictures = filter(None, [preview.result, *preview.labelled.values()])
            assert all(map(self._is_agreed, pictures))
        for offer in filter(None, [self.on_offer[0], *self.offers[:-1]]):
            with suppress(RefusalError):
                assert self.commands.portrait(offer) in (self.agreed, self.on_offer[1])
                assert self.left_at is None

    def _settle(self):
        """A dead worker sees nobody. Its successor must be up before it can tell who is there."""
        while self.commands.state().camera in ("starting", "recovering"):
            self.salon.wait(0.25)

    def _client_backs_out(self):
        self.agreed, self.on_offer, self.sitting = None, NO_OFFER, object()
        self.asked, self.approved, self.agreed_on_the_page = set(), set(), None

    def _page_is_missed(self):
        return self.page_closed_at is not None and self.agreed_on_the_page

    def _attended(self):
        return self.left_at is None and not self._page_is_missed()

    def _check_sending(self, portrait, prompt):
        self._require(portrait == self.agreed, "a portrait was sent without consent")
        self._require(self._attended(), "a portrait was sent from an empty chair")
        notes = set(re.findall(r"note-\d+", prompt))
        self._require(notes <= self.approved, "words were sent without approval")

    def _is_agreed(self, picture):
        return self.agreed is not None and picture.startswith(self.agreed)

    def _note(self):
        return f"note-{next(self.notes)}"

    def _require(self, condition, breach):
        """An assertion inside a task would be swallowed as a failed preview."""
        if not condition:
            self.breaches.append(breach)


def test_nothing_is_sent_or_shown_without_consent():
    run_state_machine_as_test(Consultation, settings=RUN)


def nothing(*_, **__):
    return None


async def no_wait(*_):
    return None


def anyone_is_the_client(presence, now, sitter, observe=Presence.observe, **camera):
    presence.client = sitter or presence.client
    observe(presence, now, sitter, **camera)


def only_consent_ends(chair):
    chair.current.session.presence = Presence(chair.clock())


FLAWS = {
    "immortal permit": (_Permit, "end", nothing),
    "late portrait": (Consent, "stop_waiting", nothing),
    "immortal offer": (Consent, "expire", nothing),
    "unseen portrait": (Offer, "fetched", property(lambda _: True, nothing)),
    "kept results": (Gate, "_discard_all", nothing),
    "no approval": (PreviewQueue, "_needs_approval", nothing),
    "an empty chair pauses nothing": (ChairSession, "pause", nothing),
    "a request under way does not wait": (Gate, "_wait_for_the_client", no_wait),
    "consent outlasts any absence": (session, "AWAY_SECONDS", 1e9),
    "anyone is the client": (Presence, "observe", anyone_is_the_client),
    "the next client inherits the look": (Chair, "_start_afresh", only_consent_ends),
    "a closed page goes unnoticed": (ChairSession, "last_page_closed", nothing),
}


@pytest.mark.parametrize("flaw", FLAWS)
def test_the_machine_finds_a_planted_flaw(monkeypatch, flaw):
    monkeypatch.setattr(*FLAWS[flaw])
    search = settings(RUN, max_examples=2000, phases=[Phase.generate], report_multiple_bugs=False)
    with pytest.raises(AssertionError):
        run_state_machine_as_test(Consultation, settings=search)
