"""Which part of the frame a portrait shows, and whether the whole head is in it."""

import numpy as np

from edge.errors import RefusalError
from edge.imaging.frame import Box, Frame, Image
from edge.imaging.vision.faces import Face

SIZE = 384, 512  # In half-size pixels: the JPEG is 768 × 1024.
# In face widths: the skull from the face's middle, and how much hair may run out of the frame.
CROWN, CHIN, EAR = 0.72, 0.5, 0.5
STRAY_HAIR = 0.4
# A head with its hair is up to two face widths each way, so a larger one has no room to move.
LARGEST_FACE = 0.38  # As a share of the frame's short side.


def check_whole_head(frame: Frame, face: Face, hair: Image) -> None:
    """Long hair may run out of the bottom of the frame, or of a side below the chin."""
    (x, y), (width, height) = face.centre, frame.box.size
    chin = y + CHIN * face.size
    skull_cut = y < CROWN * face.size or chin > height or min(x, width - x) < EAR * face.size
    edges = hair[0], hair[: max(round(chin), 0), 0], hair[: max(round(chin), 0), -1]
    hair_cut = any(np.count_nonzero(edge > 0.5) > STRAY_HAIR * face.size for edge in edges)
    if not (skull_cut or hair_cut):
        return
    if face.size > LARGEST_FACE * min(width, height):
        raise RefusalError("too_close", "The head does not fit. Sit back and try again.")
    raise RefusalError("off_centre", "The head is at the edge. Move to the middle and try again.")


def choose_view(frame: Frame, face: Face) -> Box:
    """Room above and beside the head for a bigger cut, and below it for a longer one."""
    down_to_the_edge = frame.box.height - face.centre[1] + 1.6 * face.size
    unit = round(np.clip(down_to_the_edge / 4, 0.7 * face.size, 0.85 * face.size))
    view = Box.around((face.centre[0], face.centre[1] + 0.2 * face.size), 3 * unit, 4 * unit)
    # Shoulders that end in mid-air look worse than extra ground above the head.
    return view.moved(0, min(frame.box.height - view.y - view.height, 0))
