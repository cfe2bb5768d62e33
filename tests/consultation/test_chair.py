import pytest

from edge.button.actions import StationButton
from edge.consultation.colour import Comparison, StartingPoint
from edge.errors import RefusalError
from edge.haircuts.requests import Wish
from edge.shades.look import Look
from tests.consultation.scripted import ScriptedStation


def test_the_next_client_starts_from_nothing(salon):
    salon.start()
    salon.wait(1)
    fresh, station = salon.state, salon.station
    salon.agree()
    salon.request(Wish(cut="bob"))
    salon.finish_previews()
    station.colour.look = Look(shade="6.34")
    station.colour.set_favourites([station.colour.look])
    station.colour.comparison = Comparison(mode="split", split=0.2)
    station.colour.starting_point = StartingPoint(level=2, dyed=True)
    station.turn_screen(language="it", topic="card")
    salon.call(station.end_session)
    salon.start()
    salon.wait(1)
    assert salon.state == fresh
    assert [worker.killed for worker in salon.workers] == [True, False]


def test_an_empty_chair_ends_the_session_and_its_consent(salon):
    salon.agree()
    salon.workers[-1].show(occupied=False)
    salon.turn()
    salon.wait(30)
    assert salon.state.items() >= {"ended": "empty_chair", "consent": "none"}.items()
    assert salon.workers[0].killed


def test_a_session_ends_at_its_maximum_length(salon):
    salon.start()
    salon.wait(3599)
    assert salon.state["session"]
    salon.wait(1)
    assert (salon.state["ended"], salon.state["camera"]) == ("time_up", "closed")


def test_an_unusable_portrait_asks_for_a_retake_and_says_why(salon):
    salon.start()
    taking = salon.begin(salon.station.take_portrait())
    salon.answer(("someone_close", "Someone else is too close."))
    assert taking.exception().code == salon.state["screen"]["retake"] == "someone_close"
    assert salon.state["consent"] == "none"


def test_a_double_tap_takes_one_portrait(salon):
    salon.start()
    first, second = (salon.begin(salon.station.take_portrait()) for _ in range(2))
    salon.answer()
    assert second.exception().code == "busy"
    assert salon.station.chair.consent.offer.id == first.result()


def test_the_button_starts_then_agrees_then_withdraws(salon):
    button = StationButton(salon.station)
    salon.call(button.press)
    assert salon.state["session"]
    offer = salon.offer()
    assert button.open_offer() is None  # No page is showing the notice.
    salon.station.mirror_pages = 1
    assert button.open_offer() is None  # The page has not fetched the portrait.
    salon.station.haircuts.portrait(offer)
    assert button.open_offer() == offer
    salon.call(button.agree, offer)
    assert button.consent_live()
    salon.call(button.press)
    salon.call(button.agree, offer)
    assert not button.consent_live()
    assert salon.state["session"]


def test_a_refused_press_is_explained_on_the_screen(salon):
    def refuse():
        raise RefusalError("swap_unsafe", "Memory could reach a disk.")

    salon.station.before_session = refuse
    salon.call(StationButton(salon.station).press)
    assert (salon.state["session"], salon.state["refused"]) == (False, "swap_unsafe")


def test_where_only_the_button_agrees_the_page_still_withdraws():
    with ScriptedStation(button={"kind": "gpio", "only_way_to_agree": True}) as salon:
        offer = salon.offer()
        with pytest.raises(RefusalError, match="by the button"):
            salon.call(salon.station.agree, offer, "page")
        salon.call(salon.station.agree, offer, "button")
        assert salon.state["consent"] == "agreed"
        salon.call(salon.station.withdraw, "page")
        assert salon.state["consent"] == "none"
