"""Which part of the frame the models are shown."""

import numpy as np

from edge.imaging.frame import Box
from edge.imaging.vision.client import LIKELY, Head
from edge.imaging.vision.hair import Hair

# Each pass has another margin, in the hair's own size, so a still sitter gets the average of all.
MARGINS = 1.3, 1.45, 1.2, 1.55, 1.25
REACH, FIRST_REACH = 0.7, 1.1  # From a head's middle in head sizes, with and without known hair.
SMALLEST_SIDE = 16
# The size of a head with no face is a guess from its hair, and braids make that far too small.
FIRST_FACELESS_SIDE = 0.75  # Of the frame's shorter side.
EDGE = 0.03  # Of a view's side. Hair so near its edge may go on beyond it.


def hair_extent(head: Head, known: Hair | None, frame: Box) -> Box:
    """Around the head and all that is known of its hair, within the frame."""
    side = 2 * head.size * (FIRST_REACH if known is None else REACH)
    extent = Box.around(tuple(head.centre), side, side)
    if known is None and head.clear_face is None:
        side = max(side, FIRST_FACELESS_SIDE * min(frame.size))
        extent = Box.around(tuple(head.centre), side, side).pushed_inside(frame)
    if known is not None and (likely := Box.bounding(known.probability > LIKELY)).area:
        extent = extent.joined(likely.stretched(Box.of(known.probability), known.box))
    return extent.overlap(frame)


def square_view(extent: Box, frame: Box, number: int) -> Box:
    """It shows no more of what is past the frame than it must."""
    side = max(*extent.size, SMALLEST_SIDE) * MARGINS[number % len(MARGINS)]
    side = min(side, max(frame.size))
    spare = np.subtract(frame.size, side)
    corner = np.clip(np.subtract(extent.centre, side / 2), spare.clip(max=0), spare.clip(min=0))
    return Box.around(tuple(corner + side / 2), side, side)


def shows_all(view: Box, extent: Box, frame: Box) -> bool:
    wanted = extent.grown(round(EDGE * view.width)).overlap(frame)
    return wanted.overlap(view) == wanted
