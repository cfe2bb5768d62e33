"""Which heads are in the chair's place, at a sitter's size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from edge.imaging.camera.settings import CameraSettings

# A head that is being followed has more room, so that one at a limit does not come and go.
LEAN = 0.6  # Past the chair's sides, in face widths.
SHRINK = 0.75  # Of the smallest face.
# Compared with the last client: someone further back is smaller, and someone standing is higher.
SMALLER, HIGHER, MUCH_HIGHER = 0.8, 0.6, 1.2
CLEARLY_NEAR = 1.5  # Of the smallest face. A head this large is not behind the chair by size alone.
HAIR_ONLY = 0.8  # A size that is judged from hair alone can be short by this much.
SAME_SPOT, SAME_SIZE = 0.6, 1.25
SECONDS_AVERAGED = 5.0  # For where the client has lately been.
SECONDS_REMEMBERED = 2.5  # A bystander's face can be missed for a pass or two.


@dataclass(frozen=True)
class Position:
    """A head's middle and its face's width, in units of the frame's shorter side."""

    x: float
    y: float
    size: float
    has_face: bool = True

    def distance(self, other: "Position") -> float:
        """In face widths."""
        return math.hypot(self.x - other.x, self.y - other.y) / max(self.size, other.size)

    def same_spot(self, other: "Position") -> bool:
        sizes = self.size, other.size
        alike = max(sizes) < SAME_SIZE * min(sizes) or not (self.has_face and other.has_face)
        return self.distance(other) < SAME_SPOT and alike


class Chair:
    """The place from the settings, narrowed by where the client and others have been seen."""

    def __init__(self, settings: CameraSettings, frame_width: float) -> None:
        """`frame_width` is in the units of a `Position`."""
        self._left = settings.chair_left * frame_width
        self._right = settings.chair_right * frame_width
        self._smallest = settings.smallest_face
        self._seats: tuple[Position, ...] = ()  # Where the client sat at first, and lately.
        self._bystanders: list[tuple[float, Position]] = []  # Each with when they were seen.
        self._noted_at = -math.inf

    @property
    def seat(self) -> Position | None:
        """Where the client has lately been."""
        return self._seats[-1] if self._seats else None

    def admits(self, head: Position) -> bool:
        """For a head that has not been followed here."""
        size = head.size if head.has_face else head.size / HAIR_ONLY
        if not (self._left <= head.x <= self._right and size >= self._smallest):
            return False
        if not self._seats:
            return True
        from_seat = min(map(head.distance, self._seats))
        if any(head.same_spot(b) and head.distance(b) < from_seat for _, b in self._bystanders):
            return False
        small = size < CLEARLY_NEAR * self._smallest
        return not all(
            _stands_behind(head, size, seat)
            or (small and size < SMALLER * seat.size)
            or (head.has_face and seat.y - head.y > MUCH_HIGHER * seat.size)
            for seat in self._seats
        )

    def keeps(self, head: Position) -> bool:
        """For a head that has been followed since it was admitted."""
        size = head.size if head.has_face else head.size / HAIR_ONLY
        lean = LEAN * head.size
        if not self._left - lean <= head.x <= self._right + lean or size < SHRINK * self._smallest:
            return False
        return not self._seats or not all(_stands_behind(head, size, s) for s in self._seats)

    def prominence(self, head: Position) -> float:
        """The larger and the nearer the chair's middle, the higher."""
        off_centre = abs(head.x - (self._left + self._right) / 2) / (self._right - self._left)
        return head.size * (1 - 0.6 * off_centre) * (1 if head.has_face else 0.85)

    def fits_better(self, head: Position, than: Position) -> bool:
        """Whether an admitted head takes over from the one that is being followed."""
        if not head.has_face or head == than:
            return False
        if not than.has_face and (seat := self.seat) is not None:
            # With no face to hold it, tracking can drift off a head.
            return head.distance(seat) < min(than.distance(seat), SAME_SPOT / 2)
        # The other was only standing behind an empty chair.
        return (
            than.size < CLEARLY_NEAR * self._smallest
            and _stands_behind(than, than.size, head)
            and self.prominence(than) < SMALLER * self.prominence(head)
        )

    def note(self, client: Position, others: Iterable[Position], now: float) -> None:
        """Whoever is seen at the same time as the client is not the next one, while they stay."""
        seconds, self._noted_at = now - self._noted_at, now
        self._bystanders = [seen for seen in self._bystanders if now - seen[0] < SECONDS_REMEMBERED]
        self._bystanders += [(now, other) for other in others if other.distance(client) > SAME_SPOT]
        if not self._seats or (client.has_face and not self._seats[0].has_face):
            self._seats = client, client
        elif client.has_face:
            first, old = self._seats
            share = min(seconds, 1) / SECONDS_AVERAGED
            pairs = (old.x, client.x), (old.y, client.y), (old.size, client.size)
            x, y, size = (was + share * (new - was) for was, new in pairs)
            self._seats = first, Position(x, y, size)

    def forget_client(self) -> None:
        self._seats = ()


def _stands_behind(head: Position, size: float, seat: Position) -> bool:
    higher = HIGHER if head.has_face else MUCH_HIGHER  # Hair's middle is above the head's.
    return size < SMALLER * seat.size and seat.y - head.y > higher * seat.size
