"""Says when each picture or piece of sound begins and ends, whatever its timestamps lack."""

import math
from collections.abc import Iterable, Iterator
from typing import TypeVar

import av
from av.container import InputContainer
from av.format import Flags

Decoded = TypeVar("Decoded", av.VideoFrame, av.AudioFrame)

_SHORTEST_SECONDS = 0.0001
# Beyond these, in seconds, a jump of the clock is a join of two recordings, and no pause.
_JOIN_BACKWARDS, _JOIN_FORWARDS = 0.25, 10
_SHORTEST_BELIEVED = 0.002  # A browser's recording says that each picture lasts a millisecond.


def timed(
    pieces: Iterable[Decoded], container: InputContainer, usual_seconds: float
) -> Iterator[tuple[Decoded, float, float]]:
    """Each piece with its start and end, in seconds from the start of the file."""
    may_jump = container.format.flags & Flags.ts_discont.value
    longest_pause = _JOIN_FORWARDS if may_jump else math.inf
    origin = (container.start_time or 0) / av.time_base
    last, start, end, briefest = None, -math.inf, 0.0, math.inf
    for piece in pieces:
        stamp, tick = piece.best_effort_timestamp, float(piece.time_base)
        time = end if stamp is None else stamp * tick - origin
        if last is not None:
            if not start - _JOIN_BACKWARDS < time < end + longest_pause:
                origin, time = origin + time - end, end
            if time < start + _SHORTEST_SECONDS:
                time = (start + end) / 2
            briefest = min(briefest, time - start)
            yield last, start, time
        stated = piece.duration * tick
        last, start = piece, max(time, 0)
        end = start + (stated if stated > _SHORTEST_BELIEVED else usual_seconds)
    if last is not None:
        # At a variable rate, an MP4 may give its last picture the duration of another.
        length = (container.duration or math.inf) / av.time_base
        yield last, start, min(end, max(length, start + briefest))
