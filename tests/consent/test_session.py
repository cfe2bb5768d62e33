"""The pure state machines: presence, the chair session and consent."""

import pytest

from edge.consent.consent import StaleOfferError
from edge.consent.limits import CALL_OFF_SECONDS, OFFER_SECONDS, SessionLimits
from edge.consent.permit import NoConsentError, PausedError, Permit
from edge.consent.purposes import PREVIEWS, Purpose
from edge.consent.session import ChairSession
from edge.errors import RefusalError
from tests.consent.permits import offered

OTHER_PURPOSE = Purpose("other", notice_version="other-1")


@pytest.fixture
def endings():
    return []


@pytest.fixture
def session(endings):
    def note(_purpose, stage, ending):
        if stage in ("offered", "agreed"):
            endings.append(ending)

    session = ChairSession(SessionLimits(empty_seconds=30, longest_seconds=600), 0, note)
    session.observe(0, "A", camera_live=True)
    return session


@pytest.fixture
def consent(session):
    return session.consent(PREVIEWS)


@pytest.fixture
def permit(consent):
    return consent.agree(offered(consent), now=0)


def watch(session, *sightings, camera_live=True):
    return [session.observe(*sighting, camera_live=camera_live) for sighting in sightings]


def test_the_chair_is_empty_only_after_an_unbroken_absence(session):
    sightings = (29, None), (29.5, "A"), (59, None), (59.5, None)
    assert watch(session, *sightings) == [None, None, None, "empty_chair"]


def test_a_session_has_a_longest_length(session):
    assert watch(session, (599, "A"), (600, "A")) == [None, "time_up"]


def test_a_short_absence_pauses_consent_and_a_longer_one_ends_it(session, permit, endings):
    watch(session, (0.1, None), (4.9, None))
    with pytest.raises(PausedError):
        permit.check_unpaused()
    watch(session, (4.95, "A"))
    permit.check_unpaused()
    watch(session, (5, None), (9.95, None), (10, "A"))
    with pytest.raises(NoConsentError):
        permit.check()
    assert endings == ["empty_chair"]


def test_an_absence_counts_though_nothing_was_observed_during_it(session, permit, endings):
    watch(session, (1, None), (20, "A"))
    assert endings == ["empty_chair"]


def test_an_offer_can_be_neither_seen_nor_taken_from_an_empty_chair(session, consent, endings):
    offer = offered(consent)
    watch(session, (1, None))
    for attempt in (lambda: consent.fetch(offer), lambda: consent.agree(offer, 1)):
        with pytest.raises(PausedError):
            attempt()
    watch(session, (5, None))
    assert (consent.stage, endings) == ("none", ["empty_chair"])


@pytest.mark.parametrize("gap", [[], [(1, None)]])
def test_someone_else_ends_every_consent_for_good(session, permit, endings, gap):
    other = session.consent(OTHER_PURPOSE)
    other.agree(offered(other), now=0)
    assert watch(session, *gap, (2, "B"), (3, "A"))[-2:] == ["new_client"] * 2
    assert (endings, session.presence.seated) == (["new_client"] * 2, False)


def test_without_a_camera_consent_ends_but_not_the_session(session, permit, endings):
    assert watch(session, (1, None), (5, None), (99, None), camera_live=False) == [None] * 3
    assert endings == ["no_camera"]
    assert watch(session, (99.5, None), (100, "A")) == [None, None]


def test_a_reload_keeps_consent_and_a_closed_page_ends_it(session, permit, endings):
    session.last_page_closed(1)
    assert permit.pause() == "page_closed"
    session.page_opened()
    watch(session, (4, "A"))
    permit.check_unpaused()
    session.last_page_closed(4)
    watch(session, (6, "A"))
    assert endings == ["page_closed"]


def test_each_purpose_is_agreed_to_and_withdrawn_by_itself(session, permit):
    other = session.consent(OTHER_PURPOSE)
    with pytest.raises(NoConsentError):
        other.live_permit()
    other.end("page", now=0)
    assert (permit.purpose, permit.portrait()) == (PREVIEWS, b"portrait")


def test_a_portrait_that_was_never_fetched_cannot_be_agreed_to(consent):
    offer = consent.show(consent.await_portrait(0), b"portrait", now=0)
    with pytest.raises(RefusalError, match="show it to the client"):
        consent.agree(offer, now=0)


def test_a_countdown_that_is_called_off_takes_no_portrait(consent):
    consent.invite(0)
    consent.end("stylist", now=3)
    with pytest.raises(RefusalError, match="called off"):
        consent.await_portrait(3.1)
    consent.await_portrait(3 + CALL_OFF_SECONDS)
    consent.invite(20)
    consent.end("stylist", now=20)
    consent.invite(21)
    consent.await_portrait(24)


def test_an_offer_is_answered_once(consent):
    offer = offered(consent)
    consent.agree(offer, now=0)
    with pytest.raises(StaleOfferError):
        consent.agree(offer, now=0)
    consent.end("page", now=0)
    with pytest.raises(StaleOfferError):
        consent.agree(offer, now=0)


def test_an_unanswered_offer_expires(consent, endings):
    with pytest.raises(StaleOfferError):
        consent.agree(offered(consent), now=OFFER_SECONDS)
    assert endings == ["expired"]


def test_what_registered_first_is_discarded_first_and_once(session, permit):
    calls = []
    permit.when_ended(lambda how: calls.append(("results", how)))
    permit.when_ended(lambda how: calls.append(("receipt", how)))
    session.end("session", now=0)
    permit.end("page")
    assert calls == [("results", "session"), ("receipt", "session")]


def test_there_is_one_kind_of_permit_and_it_is_made_in_one_place(permit):
    """An import contract holds who may reach that place."""
    import edge.commands.doctor.cloud
    import edge.service  # noqa: F401

    assert Permit.__subclasses__() == [type(permit)]
    with pytest.raises(TypeError):
        Permit()
