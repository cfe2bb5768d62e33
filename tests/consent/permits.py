"""Real permits, for tests of what lies behind the gate."""

from edge.consent.consent import Consent
from edge.consent.purposes import PREVIEWS


def offered(consent, portrait=b"portrait", now=0):
    """The id of an offer that a page has fetched."""
    offer_id = consent.show(consent.await_portrait(now), portrait, now)
    consent.fetch(offer_id)
    return offer_id


def permit_for(portrait, purpose=PREVIEWS):
    consent = Consent(purpose, pause=lambda: None, on_end=lambda *_: None)
    return consent.agree(offered(consent, portrait), now=0)
