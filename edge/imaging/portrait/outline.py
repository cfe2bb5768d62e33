"""What in a close-up is the client, and what may be somebody else.

The person model keeps everybody and the face detector misses some faces, so neither is trusted
to remove anyone: only what lies within the client's own outline is kept.
"""

from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from edge.errors import RefusalError
from edge.imaging.frame import Frame, Image, ramp
from edge.imaging.portrait.framing import SIZE
from edge.imaging.vision.faces import Face

_X, _Y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in SIZE), sparse=True)
# A head's half width and half length, and points along a neck and shoulder, in face widths from the
# face's middle: the most that one person can cover, what nearly all do, and what all do.
_LARGEST = (0.61, 0.8), ((0, 0), (0.4, 0.1), (0.46, 0.48), (1.1, 0.72), (1.5, 1.1))
_SLIGHT = (0.5, 0.7), ((0, 0), (0.27, 0.1), (0.31, 0.72), (0.7, 1), (0.95, 1.38), (1.08, 3))
_CORE = (0.36, 0.55), ((0, 0), (0.17, 0.1), (0.2, 1), (0.5, 1.2), (0.55, 3))


def someone_close() -> RefusalError:
    return RefusalError("someone_close", "Someone else is too close. Try again alone.")


def client_alone(
    close_up: Frame, person: Image, face: Face, own_hair: Image, shared_sides: Iterable[int]
) -> Image:
    """On a side where somebody else is, only what is surely the client's is kept."""
    body = ramp(person, 0.55, 0.9) * _outline(face, *_LARGEST)
    for side in shared_sides:
        weight = ramp(side * (_X - float(face.centre[0])), 0, 0.2 * face.size)
        body *= 1 - weight * (1 - _surely_own(close_up, face, own_hair, side))
    keep: Image = np.maximum(own_hair, body)
    return keep


def without_faces(keep: Image, face: Face, others: Iterable[Face]) -> Image:
    for other in others:
        theirs = _ellipse(other, drop=0, width=0.5, length=0.58)
        if np.vdot(theirs, keep) > 0.12 * theirs.sum():
            raise someone_close()
        keep = keep * (1 - theirs)
    return np.asarray(keep * _joined_to(face, keep))


def _surely_own(close_up: Frame, face: Face, own_hair: Image, side: int) -> Image:
    """A slight figure's outline, less what has the colours of what is beside it."""
    size = SIZE[0] // 2, SIZE[1] // 2
    slight, core = _outline(face, *_SLIGHT), _outline(face, *_CORE)
    labels = np.select(
        [core > 0.5, slight > 0.5, (_outline(face, *_LARGEST) > 0.5) | (own_hair > 0.3)],
        [cv2.GC_FGD, cv2.GC_PR_FGD, cv2.GC_PR_BGD],
        cv2.GC_BGD,
    ).astype(np.uint8)
    # The other side is the client's alone, so it shows what their clothes look like.
    far_side = np.broadcast_to(side * (_X - face.centre[0]) < 0, labels.shape)
    labels[far_side & (labels == cv2.GC_PR_BGD)] = cv2.GC_PR_FGD
    labels = np.ascontiguousarray(labels[::2, ::2])
    cv2.setRNGSeed(0)
    models = np.zeros((2, 1, 65))
    cv2.grabCut(
        close_up.to_rgb(size), labels, (0, 0, 0, 0), models[0], models[1], 2, cv2.GC_INIT_WITH_MASK
    )
    own = np.isin(labels, (cv2.GC_FGD, cv2.GC_PR_FGD)).astype(np.float32)
    return np.asarray(slight * ramp(cv2.resize(cv2.GaussianBlur(own, (7, 7), 0), SIZE), 0.55, 0.85))


def _ellipse(face: Face, drop: float, width: float, length: float) -> Image:
    """In face sizes."""
    centre = face.centre + drop * face.size * face.down
    return ramp(face.radius(_X, _Y, centre, (width * face.size, length * face.size)), 1.03, 0.97)


def _outline(
    face: Face, head: tuple[float, float], shoulder: Sequence[tuple[float, float]]
) -> Image:
    x, y = (_X - face.centre[0]) / face.size, (_Y - face.centre[1]) / face.size
    collar = np.interp(
        np.abs(x), [point[0] for point in shoulder], [point[1] for point in shoulder]
    )
    body = ramp((y - collar).astype(np.float32), -0.02, 0.02)
    outline: Image = np.maximum(_ellipse(face, -0.12, *head), body)
    return outline


def _joined_to(face: Face, keep: Image) -> Image:
    _, pieces = cv2.connectedComponents((keep > 0.08).view(np.uint8))
    column, row = np.clip(face.centre, 0, np.subtract(SIZE, 1)).astype(int)
    return np.asarray(pieces == pieces[row, column])
