"""What the client's button means at each moment."""

from contextlib import suppress

from edge.consent.consent import StaleOfferError
from edge.consultation.chair import Station
from edge.errors import RefusalError


class StationButton:
    def __init__(self, station: Station) -> None:
        self._station = station
        self._consent = station.chair.consent

    def press(self) -> None:
        screen = self._station.screen
        if self._station.chair.session is None:
            with suppress(RefusalError):  # The state carries it to the screen.
                self._station.start_session()
        elif (
            self._consent.permit or self._consent.offer or screen.invited or screen.topic == "cuts"
        ):
            self._station.withdraw("button")

    def open_offer(self) -> str | None:
        # Until a page has the portrait, or with the kiosk down, no notice is showing.
        offer, station = self._consent.offer, self._station
        showing = offer and station.mirror_pages and station.haircuts.fetched_offer == offer.id
        return offer.id if offer and showing else None

    def agree(self, offer: str) -> None:
        with suppress(StaleOfferError):
            self._station.agree(offer, "button")

    def tap(self, offer: str) -> None:
        self._station.withdraw("button")

    def holding(self, active: bool) -> None:
        self._note("holding", active)

    def button_ready(self, ready: bool) -> None:
        self._note("ready", ready)

    def consent_live(self) -> bool:
        return self._consent.permit is not None

    async def changed(self) -> None:
        await self._station.changes.wait()

    def _note(self, name: str, value: bool) -> None:
        if self._station.button[name] != value:
            self._station.button[name] = value
            self._station.changes.notify()
