"""The client's head and shoulders on a plain ground, with the room and other people removed.

The person model keeps everybody and the face detector misses some faces, so neither is trusted
to remove anyone: only what lies within the client's own outline is kept.
"""

import math

import cv2
import numpy as np

from edge.errors import RefusalError
from edge.imaging.frame import Box, Frame, Image, crop, ramp, resize
from edge.imaging.vision.client import Head
from edge.imaging.vision.faces import Face, find_faces
from edge.imaging.vision.finder import HairFinder
from edge.imaging.vision.segmenter import PHOTO_DETAIL
from edge.imaging.vision.inference import PEOPLE_INPUT, Networks
from edge.imaging.vision.matte import refine

SIZE = 384, 512  # In half-size pixels: the JPEG is 768 × 1024.
GROUND = 214, 126, 130  # A warm light grey, as Y, Cb and Cr.
SMALLEST_FACE = 34
SURE_CLOSE_UP = 0.6
FRONTAL = 0.22  # The gap between the eyes, as a share of the face; about 0.4 head-on.
PASSES = 3
_X, _Y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in SIZE), sparse=True)


def take_portrait(networks: Networks, frame: Frame, client: Head | None) -> Frame:
    """`client` is where the mirror has been following them, if it has."""
    finder = HairFinder(networks, client, PHOTO_DETAIL)
    hair = None
    for _ in range(PASSES):
        hair = finder.find(frame, hair).hair
    face = finder.client.face if finder.client else None
    no_face = RefusalError("no_face", "No face is turned to the mirror. Look at it and try again.")
    if face is None:
        raise no_face
    if face.size < SMALLEST_FACE:
        raise RefusalError("too_far", "The face is too small. Come closer and try again.")

    matte = refine(frame, hair) if hair else None
    view = _framing(frame, face)
    close_up = frame.cropped(view).resized(SIZE)
    seen = resize(crop(np.ones(frame.cb.shape, np.float32), view, fill=0), SIZE)
    own_hair = np.zeros_like(seen)
    if hair and matte:
        own_hair = resize(hair.laid_over(matte.alpha, view, fill=0), SIZE)

    face = face.within(view, SIZE)
    person = cv2.resize(networks.people(close_up.to_rgb(PEOPLE_INPUT))[0], SIZE)
    keep = np.maximum(own_hair, ramp(person, 0.55, 0.9) * _outline(face)) * seen

    # A second, closer look: from afar, the back of a head can pass for a face.
    close = find_faces(networks.faces, close_up, 0.35)
    if not any(
        _same(face, found)
        and found.score > SURE_CLOSE_UP
        and found.eye_distance > FRONTAL * found.size
        for found in close
    ):
        raise no_face
    in_frame = [found.within(view, SIZE) for found in find_faces(networks.faces, frame, 0.35)]
    for other in in_frame + close:
        if not _same(face, other):
            theirs = _ellipse(other, drop=0, width=0.5, length=0.58)
            if np.vdot(theirs, keep) > 0.12 * theirs.sum():
                raise RefusalError("someone_close", "Someone else is too close. Try again alone.")
            keep *= 1 - theirs
    return _on_ground(close_up, keep * _joined_to(face, keep))


def _same(face: Face, other: Face) -> bool:
    return math.dist(face.centre, other.centre) < 0.35 * face.size


def _framing(frame: Frame, face: Face) -> Box:
    """Room above and beside the head for a bigger cut, and below it for a longer one."""
    down_to_the_edge = frame.box.height - face.centre[1] + 1.6 * face.size
    unit = round(np.clip(down_to_the_edge / 4, 0.7 * face.size, 0.85 * face.size))
    view = Box.around((face.centre[0], face.centre[1] + 0.2 * face.size), 3 * unit, 4 * unit)
    # Shoulders that end in mid-air look worse than extra ground above the head.
    return view.moved(0, min(frame.box.height - view.y - view.height, 0))


def _ellipse(face: Face, drop: float, width: float, length: float) -> Image:
    """In face sizes."""
    centre = face.centre + drop * face.size * face.down
    return ramp(face.radius(_X, _Y, centre, (width * face.size, length * face.size)), 1.03, 0.97)


def _outline(face: Face) -> Image:
    """The most that one person's head, neck and shoulders can cover."""
    x, y = (_X - face.centre[0]) / face.size, (_Y - face.centre[1]) / face.size
    collar = np.interp(np.abs(x), (0, 0.4, 0.46, 1.1, 1.5), (0, 0.1, 0.48, 0.72, 1.1))
    body = ramp((y - collar).astype(np.float32), -0.02, 0.02)
    outline: Image = np.maximum(_ellipse(face, drop=-0.12, width=0.61, length=0.8), body)
    return outline


def _joined_to(face: Face, keep: Image) -> Image:
    _, pieces = cv2.connectedComponents((keep > 0.08).view(np.uint8))
    column, row = np.clip(face.centre, 0, np.subtract(SIZE, 1)).astype(int)
    return np.asarray(pieces == pieces[row, column])


def _on_ground(picture: Frame, keep: Image) -> Frame:
    def blend(plane: Image, ground: int) -> Image:
        weight = cv2.resize(keep, Box.of(plane).size)
        return cv2.blendLinear(plane, np.full_like(plane, ground), weight, 1 - weight)

    return Frame(*map(blend, picture.planes, GROUND))


def no_face(): ...
