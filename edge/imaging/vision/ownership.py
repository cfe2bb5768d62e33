"""Which of the hair that the model sees grows on the client's head."""

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, ramp, resize
from edge.imaging.vision.client import Head, Regions
from edge.imaging.vision.faces import Face

# Soft ellipses: how far below the mouth and how long, in face sizes; how wide, in eye gaps.
_EYES = -0.42, 0.3, 1.1
_CHEEKS = -0.15, 0.15, 0.6
_CHIN = 0.08, 0.16, 0.45
_WHOLE_FACE = -0.25, 0.85, 1.8
_BEARD = 0.12, 0.48, 1.0


def clients_hair(
    frame: Frame, probability: Image, regions: Regions, client: Head, others: list[Head]
) -> Image:
    """The map of hair, less other people's hair, look-alikes in the room, skin and a beard."""
    face = client.clear_face
    theirs = _regions_of(client, regions)
    own = theirs[regions.labels]
    # Beside a client who has turned away, a doubtful face is most likely their own.
    faces = [o for o in others if (o.clear_face if face is None else o.face) is not None]
    neighbours = [other for other in faces if regions.near(other, 0.9)[theirs].any()]
    if neighbours:
        own &= _clients_side(frame, regions, client, neighbours)

    keep = np.where(own, 1, _wisps(regions, client, own)).astype(np.float32)
    if face is None:
        return np.asarray(probability * resize(keep, frame.box.size))

    # Brows, glasses, stubble and hands pass for faint hair. A lock across them is sure hair.
    not_hair, golden_locks = _by_colour(frame, regions, face, own)
    beard = _on_face(face, regions, *_BEARD)
    keep *= 1 - np.maximum(_on_face(face, regions, *_EYES), beard) * ramp(
        regions.probability, 0.95, 0.7
    )
    keep *= 1 - not_hair * ramp(regions.probability, 0.85, 0.6)
    keep *= 1 - _collar(regions, client)
    chin = _on_face(face, regions, *_CHIN)
    if np.vdot(chin, regions.probability) > 0.25 * chin.sum():  # It has taken a beard for hair.
        keep *= 1 - beard
    return cv2.max(probability * resize(keep, frame.box.size), resize(golden_locks, frame.box.size))


def _regions_of(client: Head, regions: Regions) -> Image:
    """Those on the head, and those that hang below it."""
    across = np.abs(regions.x - client.centre[0]) / client.size
    below = (regions.y - client.centre[1]) / client.size
    hanging = regions.cells((across < 1.6 + 0.15 * below) & (below > -0.3)) > 0.6 * regions.areas
    on_head = regions.near(client, 0.9) > 0
    if (face := client.clear_face) is not None:
        on_head = regions.cells((client.distance(regions.x, regions.y) < 0.9) & (below < 0.5)) > 0
        beard = regions.cells(_on_face(face, regions, *_BEARD) > 0) > 0.7 * regions.areas
        return np.asarray((on_head | hanging) & ~beard)
    return np.asarray(on_head | hanging | (regions.near(client, 1.4) > 0.5 * regions.areas))


def _wisps(regions: Regions, client: Head, own: Image) -> Image:
    """Hints too faint to be a region count beside the client's hair, or as thin locks below it."""
    reach = _reach(regions, client.size)
    beside = cv2.blur(cv2.dilate(own.astype(np.float32), reach), (3, 3))
    thin = cv2.morphologyEx(regions.probability, cv2.MORPH_TOPHAT, reach) / (
        regions.probability + 0.01
    )
    across = np.abs(regions.x - client.centre[0]) / client.size
    below = (regions.y - client.centre[1]) / client.size
    under = ramp(across, 1.1, 0.9) * ramp(np.abs(below - 1), 1.2, 0.9)
    foreign = cv2.dilate(((regions.labels > 0) & ~own).view(np.uint8), np.ones((3, 3)))
    wisps: Image = np.maximum(beside, under * thin) * (1 - foreign)
    return wisps


def _collar(regions: Regions, client: Head) -> Image:
    """A dark collar or cape: it lies across the throat, with no thick lock up to the scalp."""
    reach = _reach(regions, 0.5 * client.size)
    thick = cv2.morphologyEx((regions.probability > 0.15).view(np.uint8), cv2.MORPH_OPEN, reach)
    _, patches, boxes, _ = cv2.connectedComponentsWithStats(thick)
    left, top, width, height = (boxes[:, :4] * regions.step).T
    x, y = client.centre
    across = (left < x) & (x < left + width) & (width > np.maximum(height, client.size))
    is_collar = across & (top > y + 0.3 * client.size)
    return cv2.dilate(is_collar.take(patches).astype(np.float32), reach, iterations=2)


def _on_face(face: Face, regions: Regions, drop: float, length: float, width: float) -> Image:
    centre = face.mouth + drop * face.size * face.down
    axes = width * face.eye_distance, length * face.size
    return ramp(face.radius(regions.x, regions.y, centre, axes), 1.05, 0.85)


def _by_colour(frame: Frame, regions: Regions, face: Face, own: Image) -> tuple[Image, Image]:
    """Where colour knows better than the model: ears, hands and clothes; and golden locks."""
    cheeks = _on_face(face, regions, *_CHEEKS) > 0.5
    hair = own & (regions.probability > 0.9)
    nowhere = np.zeros_like(regions.probability)
    if not cheeks.any() or not hair.any():
        return nowhere, nowhere
    grid = Box.of(own).size
    y, cb, cr = (resize(p, grid).astype(np.float32) for p in (frame.half_y, frame.cb, frame.cr))
    planes = 0.12 * y, cb, cr  # Shade changes luma, so it counts less.

    def distance_to(sample: Image) -> Image:
        return np.asarray(np.sqrt(sum((plane - plane[sample].mean()) ** 2 for plane in planes)))

    from_skin = distance_to(cheeks)
    skin = ramp(from_skin, 14, 9) * ramp(distance_to(hair) - from_skin, -1, 2)

    # Shadow keeps the hair's hue, so what is darker and of another hue is clothing.
    hue = (cb - 128 + 1j * (cr - 128)) / (y + 20)
    own_hue = complex(hue[hair].mean())
    unlike = ramp(np.abs(hue - own_hue) / (0.15 + abs(own_hue)), 0.2, 0.35)
    # Black and grey hair have no hue to go by, and a vivid red loses its own in shadow.
    has_a_hue = 0.08 < abs(own_hue) < 0.35
    clothes = unlike * ((y < y[hair].mean()) & (regions.y > face.centre[1]) & has_a_hue)
    not_hair = np.maximum(skin, clothes)

    # Lit or shaded, skin keeps its hue. Blonde hair is yellower than that.
    yellowness = -cb - 0.6 * cr
    yellowness -= yellowness[cheeks].mean()
    if yellowness[hair].mean() < 3:
        return not_hair, nowhere
    beside_hair = cv2.dilate(hair.astype(np.float32), _reach(regions, face.size))
    return not_hair, beside_hair * ramp(yellowness, 6, 11) * _on_face(face, regions, *_WHOLE_FACE)


def _reach(regions: Regions, head_size: float) -> Image:
    """About a finger's width each way."""
    return np.ones((2 * round(0.12 * head_size / regions.step) + 3,) * 2, np.uint8)


def _clients_side(frame: Frame, regions: Regions, client: Head, neighbours: list[Head]) -> Image:
    """Where two heads of hair touch, part them along the strongest edge between them."""

    def distance(head: Head) -> Image:
        # Hair hangs, so a point below a head is nearer to it than one beside it.
        drop = regions.y - head.centre[1]
        return head.distance(regions.x, head.centre[1] + np.where(drop > 0, 0.6 * drop, drop))

    lead = np.minimum.reduce([distance(neighbour) for neighbour in neighbours]) - distance(client)
    hair = regions.labels > 0
    # The client sits in front, so the doubtful band lies more on the neighbour's side.
    theirs = hair & (lead < -0.55)
    for face in filter(None, (neighbour.face for neighbour in neighbours)):
        theirs &= _on_face(face, regions, *_BEARD) == 0  # Hair across a mouth is in front of it.
    seeds = np.select([hair & (lead > 0.45), theirs], [1, 2]).astype(np.int32)
    picture = frame.to_rgb(Box.of(seeds).size)
    picture[~hair] = 0, 255, 0  # A colour unlike any hair keeps the flood within it.
    sides = cv2.watershed(np.pad(picture, ((1, 1), (1, 1), (0, 0))), np.pad(seeds, 1))
    return np.asarray(sides[1:-1, 1:-1] == 1)
