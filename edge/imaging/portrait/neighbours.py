"""Whether anybody is beside the client, and whether their hair can be told from the client's."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, resize
from edge.imaging.presence.measure import BLACK_LEVEL
from edge.imaging.vision.faces import Face
from edge.imaging.vision.inference import HAIR_INPUT, PEOPLE_INPUT, Networks

# Lengths are in face widths from the middle of the client's face, and areas in their square.
WIDE, CELLS = 5.0, 200  # The square that is searched.
PORTRAIT_REACH, BODY_REACH = 1.3, 2.2  # Half widths. A body's is with arms, in its own faces.
SCALP, WIDEST_HEAD, TURNED_HEAD = 0.85, 1.0, 0.6
STRANGE_HAIR, STRANGE_BODY = 0.06, 0.15  # So much beside the head is somebody else.
BROW, NECK, LOPSIDED = -0.4, 0.6, 0.1  # Between the two, so much on one side may be somebody.
CONTACT = 0.012  # So much of their scalp's hair joined to the client's cannot be parted from it.
HEADS_OVERLAP, FAR_BEHIND = 1.0, 0.58  # A distance between two faces; the size of a small one.
SMALL_LOBE, LARGE_LOBE = 0.06, 0.15  # Refused if under a face; if anybody is on that side.
SECOND_HEAD, NOTCH = 0.12, 0.04  # A lobe that may be a head; the dip between two crowns.
OTHER_TINT, OTHER_LIGHTNESS = 0.11, 0.6  # In chroma over luma, and in log luma.
_CELL = WIDE / CELLS
_X, _Y = np.meshgrid(*[(np.arange(CELLS, dtype=np.float32) + 0.5) * _CELL - WIDE / 2] * 2)
_SKULL = np.hypot(_X, (_Y + 0.2) / 1.1)


@dataclass(frozen=True, repr=False)
class Neighbours:
    sides: tuple[int, ...]
    """-1 if somebody is to the left, and 1 if to the right."""
    own_hair: Image
    """The client's hair over the frame, less any that may be theirs."""
    inseparable: bool


def find_neighbours(
    networks: Networks, frame: Frame, face: Face, own_hair: Image, person: Image, others: list[Face]
) -> Neighbours:
    """`person` is what the person model saw in the close-up, which is what would be kept."""
    wide = Box.around(tuple(face.centre), WIDE * face.size, WIDE * face.size)
    picture, grid = frame.cropped(wide), (CELLS, CELLS)
    in_frame = resize(crop(np.ones_like(own_hair), wide, fill=0), grid) > 0.5
    own = resize(crop(own_hair, wide, fill=0), grid) > 0.4
    probability = resize(networks.hair(picture.to_rgb(HAIR_INPUT)), grid)
    hair = own | (probability > 0.5)
    people = resize(networks.people(picture.to_rgb(PEOPLE_INPUT))[0][..., 0], grid) > 0.8

    attached = _touching(_opened(hair, 5), (_SKULL < SCALP) & (_Y < 0.1))
    beside_head = (np.abs(_X) > WIDEST_HEAD) & (np.abs(_X) < 2) & in_frame
    strange_hair = hair & ~attached & beside_head & (_Y < 1)
    strange_body = people & ~_grown(own & attached, 9) & beside_head & (_Y < 0.45)
    sides = {s for s in (-1, 1) if _area(strange_hair & (s * _X > 0)) > STRANGE_HAIR}
    sides |= {s for s in (-1, 1) if _area(strange_body & (s * _X > 0)) > STRANGE_BODY}
    hair_on_head = own & attached
    lobes = {side: _lobe(hair_on_head, side) for side in (-1, 1)}
    inseparable = False
    for other in others:
        x, y = (other.centre - face.centre) / face.size
        size = other.size / face.size
        if abs(x) < PORTRAIT_REACH + BODY_REACH * size:
            sides |= {-1, 1} if abs(x) < 1.3 * size else {1 if x > 0 else -1}
        scalp = np.hypot(_X - x, _Y - y + 0.3 * size) < 0.75 * size
        hanging = (np.abs(_X - x) < 0.9 * size) & (y - size < _Y)
        run_together = _touching(attached, own) & scalp & (~own | (_SKULL > SCALP))
        inseparable |= _area(run_together) > CONTACT
        if size > FAR_BEHIND:
            inseparable |= math.hypot(x, y) < HEADS_OVERLAP
            inseparable |= _area((lobes[-1] | lobes[1]) & hanging) > SMALL_LOBE
    for side, lobe in lobes.items():
        inseparable |= side in sides and _area(lobe) > LARGE_LOBE
        if _area(lobe & (_Y < 0.6)) > SECOND_HEAD:
            inseparable |= _has_two_crowns(hair_on_head, side)
            inseparable |= _is_another_colour(picture, lobe & (_Y < 0.6), hair_on_head)

    # Beside the head, hair that has no match on the other side may be their hair or clothes.
    matched = _grown(hair_on_head[:, ::-1], 7) | (_Y > 0.9) | (_SKULL < 0.75)
    sure = (_grown(hair_on_head, 5) & matched) | (_SKULL < 0.6)
    # Beside a blonde, a yellowish wall can pass for a lock, though neither model sees one.
    room = (_SKULL < SCALP) & (probability < 0.03) & ~people
    stray = (np.isin(np.sign(_X), list(sides)) & ~sure) | room
    stray_in_frame = crop(
        resize(cv2.blur(stray.astype(np.float32), (3, 3)), wide.size),
        frame.box.relative_to(wide),
        fill=0,
    )
    figure = people | hair | (resize(crop(person, wide, fill=0), grid) > 0.55)
    sides |= _lopsided_sides(figure, _opened(own, 5), in_frame)
    return Neighbours(tuple(sides), own_hair * (1 - stray_in_frame), inseparable)


def _lopsided_sides(figure: Image, own_hair: Image, in_frame: Image) -> set[int]:
    """One head and neck are much the same on both sides, apart from their own hair."""
    unmatched = figure & ~_grown(figure[:, ::-1] | own_hair, 5) & in_frame & in_frame[:, ::-1]
    near = (np.abs(_X) > TURNED_HEAD) & (np.abs(_X) < PORTRAIT_REACH) & (_Y > BROW) & (_Y < NECK)
    beside = _opened(unmatched & near, 5)
    return {side for side in (-1, 1) if _area(beside & (side * _X > 0)) > LOPSIDED}


def _lobe(hair: Image, side: int) -> Image:
    """A mass of hair on one side only, which is how a second head shows in the client's hair."""
    outer = hair & (_Y < 0.9) & (_SKULL > 0.7)
    return _opened(outer & (side * _X > 0) & ~_grown(hair[:, ::-1], 7), 7)


def _has_two_crowns(hair: Image, side: int) -> bool:
    """Outwards from the middle, one head's outline only falls. A second makes it rise again."""
    thick = _opened(hair, 9)[:, CELLS // 2 :: side]
    tops = thick.argmax(axis=0)[thick.any(axis=0)] * _CELL
    outer = tops[round(0.5 / _CELL) :]
    return outer.size > 0 and bool((np.maximum.accumulate(outer) - outer).max() > NOTCH)


def _is_another_colour(picture: Frame, lobe: Image, hair: Image) -> bool:
    crown = hair & (np.abs(_X) < 0.4) & (_SKULL < SCALP) & (_Y < 0)
    if _area(crown) < CONTACT:
        return True  # It does not grow on this head.
    y, cb, cr = (resize(p, (CELLS, CELLS)).astype(np.float32) for p in picture.planes)
    y += BLACK_LEVEL
    tints = (cb - 128 + 1j * (cr - 128)) / y
    return bool(
        abs(tints[lobe].mean() - tints[crown].mean()) > OTHER_TINT
        or abs(math.log(y[lobe].mean() / y[crown].mean())) > OTHER_LIGHTNESS
    )


def _area(flags: Image) -> float:
    return float(np.count_nonzero(flags)) * _CELL**2


def _disc(cells: int) -> Image:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (cells, cells))


def _opened(flags: Image, cells: int) -> Image:
    return cv2.morphologyEx(flags.astype(np.uint8), cv2.MORPH_OPEN, _disc(cells)) > 0


def _grown(flags: Image, cells: int) -> Image:
    return cv2.dilate(flags.astype(np.uint8), _disc(cells)) > 0


def _touching(flags: Image, seeds: Image) -> Image:
    """The connected pieces that have a seed in them."""
    _, pieces = cv2.connectedComponents(flags.astype(np.uint8))
    return np.isin(pieces, pieces[flags & seeds])
