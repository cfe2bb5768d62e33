"""From edges to gestures. Pure: the clock and the offer on show are passed in.

With no notice showing, the button going down is a `Press`, at once. With one showing, the release
decides: a short press is a `Tap`, and a long, unbroken one is an `Agree`. Waiting for the release
is what keeps a button that jams from agreeing.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from edge.button.device import Edge

# Contacts may chatter this long as they close or open. Any other break spoils a hold.
BOUNCE_SECONDS = 0.05
# A press is over once the button has stayed up this long.
QUIET_SECONDS = 0.1
# The time to let go, once a hold is long enough. Any longer is a jam, or a bag on the button.
RELEASE_WINDOW_SECONDS = 4.0


@dataclass(frozen=True)
class Press:
    pass


@dataclass(frozen=True)
class Tap:
    offer: str


@dataclass(frozen=True)
class Agree:
    offer: str


Gesture = Press | Tap | Agree


@dataclass
class _Hold:
    """A press that began while `offer` was showing, and can still answer it."""

    offer: str
    began_at: float
    steady_since: float
    released_at: float | None = None


class Recogniser:
    def __init__(self, hold_seconds: float, *, down: bool) -> None:
        self._hold_seconds = hold_seconds
        self._down = down
        self._last_edge_at = float("-inf")
        self._offer: str | None = None
        self._offer_since = 0.0
        self._hold: _Hold | None = None

    @property
    def holding(self) -> bool:
        return self._hold is not None

    def may_let_go(self, now: float) -> bool:
        """Whether a release now would agree."""
        hold = self._hold
        return (
            hold is not None and hold.released_at is None and self._agrees(now - hold.steady_since)
        )

    def update(self, now: float, offer: str | None, edges: Iterable[Edge] = ()) -> list[Gesture]:
        """Take the offer showing at `now`, and every new edge up to then."""
        if offer != self._offer:
            self._offer, self._offer_since, self._hold = offer, now, None
        gestures: list[Gesture] = []
        for edge in edges:
            gestures += self._advance(edge.at)
            gestures += self._take(edge)
        return gestures + self._advance(now)

    def _take(self, edge: Edge) -> list[Gesture]:
        fresh = edge.down and self._at_rest(edge.at)
        # Two edges the same way mean that the one between them was lost.
        trusted = not edge.after_gap and edge.down != self._down
        self._down, self._last_edge_at = edge.down, edge.at

        if fresh and self._offer is None:
            return [Press()]
        if not trusted:
            self._hold = None
        elif fresh and self._offer is not None and edge.at >= self._offer_since:
            self._hold = _Hold(self._offer, began_at=edge.at, steady_since=edge.at)
        elif self._hold:
            self._follow(self._hold, edge)
        return []

    def _follow(self, hold: _Hold, edge: Edge) -> None:
        if edge.down and edge.at - hold.began_at <= BOUNCE_SECONDS:
            hold.steady_since, hold.released_at = edge.at, None
        elif hold.released_at is None:
            hold.released_at = edge.at
        elif edge.at - hold.released_at > BOUNCE_SECONDS:
            self._hold = None

    def _advance(self, now: float) -> list[Gesture]:
        hold = self._hold
        if hold is None:
            return []
        if hold.released_at is None:
            if now - hold.steady_since > self._hold_seconds + RELEASE_WINDOW_SECONDS:
                self._hold = None
        elif self._at_rest(now):
            self._hold = None
            return self._answer(hold.offer, held=hold.released_at - hold.steady_since)
        elif self._down and now - hold.released_at > BOUNCE_SECONDS:
            self._hold = None
        return []

    def _answer(self, offer: str, held: float) -> list[Gesture]:
        if self._agrees(held):
            # The next press must withdraw, even if it is in this same batch of edges.
            self._offer = None
            return [Agree(offer)]
        # A hold let go a little early was not meant as a no.
        return [Tap(offer)] if held < self._hold_seconds / 2 else []

    def _agrees(self, held: float) -> bool:
        return self._hold_seconds <= held <= self._hold_seconds + RELEASE_WINDOW_SECONDS

    def _at_rest(self, now: float) -> bool:
        return not self._down and now - self._last_edge_at >= QUIET_SECONDS
