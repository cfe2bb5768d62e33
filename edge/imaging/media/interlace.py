"""A camcorder weaves two moments into each picture, which would comb a moving head."""

import itertools
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

import av
from av.filter import Graph

Timed = tuple[av.VideoFrame, float, float]


def deinterlaced(pictures: Iterator[Timed]) -> Iterator[Timed]:
    """One picture for each, with the same start and end."""
    for timed in pictures:
        if timed[0].interlaced_frame:
            yield from _filtered(timed[0], itertools.chain([timed], pictures))
        else:
            yield timed


def _filtered(first: av.VideoFrame, pictures: Iterator[Timed]) -> Iterator[Timed]:
    graph = Graph()
    graph.threads = 1
    source = graph.add_buffer(first, time_base=first.time_base)
    deinterlacer = graph.add("bwdif", mode="send_frame", deint="interlaced")
    graph.link_nodes(source, deinterlacer, graph.add("buffersink")).configure()
    spans = deque[tuple[float, float]]()

    def ready() -> Iterator[Timed]:
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield graph.vpull(), *spans.popleft()

    for picture, start, end in pictures:
        spans.append((start, end))
        graph.vpush(picture)
        yield from ready()
    graph.vpush(None)
    yield from ready()
