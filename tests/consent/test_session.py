import pytest

from edge.consent.consent import OFFER_SECONDS, NoConsentError, StaleOfferError
from edge.consent.session import Chair


@pytest.fixture
def chair():
    chair = Chair(empty_seconds=30, longest_seconds=600)
    chair.start(now=0)
    return chair


def offer_on(chair):
    return chair.consent.show(chair.consent.await_portrait(), b"portrait", now=0)


def test_the_chair_is_empty_only_after_an_unbroken_absence(chair):
    seen = [(29, False), (29.5, True), (59, False), (59.5, False)]
    assert [chair.observe(*moment) for moment in seen] == [None, None, None, "empty_chair"]


def test_starting_again_does_not_lengthen_a_session(chair):
    chair.start(now=500)
    assert chair.observe(600, occupied=True) == "time_up"


def test_a_long_spell_without_a_camera_ends_consent_but_not_the_session(chair):
    permit = chair.consent.agree(offer_on(chair).id, now=0)
    chair.observe(29, occupied=None)
    assert permit.portrait() == b"portrait"
    assert chair.observe(30, occupied=None) is None
    with pytest.raises(NoConsentError):
        permit.portrait()


def test_an_offer_is_answered_once(chair):
    offer = offer_on(chair)
    chair.consent.agree(offer.id, now=0)
    chair.consent.withdraw("page")
    with pytest.raises(StaleOfferError):
        chair.consent.agree(offer.id, now=0)


def test_an_unanswered_offer_expires(chair):
    with pytest.raises(StaleOfferError):
        chair.consent.agree(offer_on(chair).id, now=OFFER_SECONDS)


def test_what_registered_first_is_discarded_first_and_once(chair):
    permit, calls = chair.consent.agree(offer_on(chair).id, now=0), []
    permit.when_revoked(lambda how: calls.append(("results", how)))
    permit.when_revoked(lambda how: calls.append(("receipt", how)))
    chair.end()
    permit.revoke()
    assert calls == [("results", "session"), ("receipt", "session")]
