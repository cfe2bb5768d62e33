"""Which of the hair that the models see grows on the client's head. Lengths are in head sizes."""

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, resize
from edge.imaging.vision.client import Head, Regions

SCALP = 0.9  # Hair so near a head's middle grows on it.
FACELESS_REACH = 1.4  # With no face to go by, the head's middle is only a guess.
# A lock that a hand or a shoulder has parted from the rest hangs below the ears, within a cone.
EARS, CONE, CONE_FLARE = -0.3, 1.6, 0.15
MOSTLY = 0.6
WISP_REACH = 0.3  # Hints too faint to be a region count so far from the client's hair.
HANGING = 0.6  # Hair hangs, so a distance straight down counts for only so much.
# How much nearer to one head hair must be, to be surely its own. The client sits in front.
SURELY_THE_CLIENTS, SURELY_THEIRS = 0.45, 0.55
LOWER_FACE = 0.45  # Around a mouth. Hair there is in front of that face, so it is not its own.
_UNLIKE_HAIR = 0, 255, 0


def clients_hair(
    frame: Frame, probability: Image, regions: Regions, client: Head, others: list[Head]
) -> Image:
    """The map of hair, less other people's."""
    theirs = _regions_of(client, regions)
    own = theirs[regions.labels]
    # Beside a client who has turned away, a doubtful face is most likely their own.
    faces = [o for o in others if (o.face if client.clear_face else o.clear_face) is not None]
    neighbours = [other for other in faces if regions.near(other, SCALP)[theirs].any()]
    if neighbours:
        own &= _clients_side(frame, regions, client, neighbours)
    keep = np.where(own, 1, _wisps(regions, client, own)).astype(np.float32)
    return np.asarray(probability * resize(keep, frame.box.size))


def _regions_of(client: Head, regions: Regions) -> Image:
    across = np.abs(regions.x - client.centre[0]) / client.size
    below = (regions.y - client.centre[1]) / client.size
    hangs = (across < CONE + CONE_FLARE * below) & (below > EARS)
    if client.clear_face is None:
        hangs |= client.distance(regions.x, regions.y) < FACELESS_REACH
    return np.asarray(
        (regions.near(client, SCALP) > 0) | (regions.cells(hangs) > MOSTLY * regions.areas)
    )


def _wisps(regions: Regions, client: Head, own: Image) -> Image:
    reach = np.ones((2 * round(WISP_REACH * client.size / regions.step) + 1,) * 2, np.uint8)
    beside = cv2.blur(cv2.dilate(own.astype(np.float32), reach), (3, 3))
    foreign = cv2.dilate(((regions.labels > 0) & ~own).view(np.uint8), np.ones((3, 3)))
    return np.asarray(beside * (1 - foreign))


def _clients_side(frame: Frame, regions: Regions, client: Head, neighbours: list[Head]) -> Image:
    """Where two heads of hair touch, part them along the strongest edge between them."""

    def distance(head: Head) -> Image:
        drop = regions.y - head.centre[1]
        return head.distance(regions.x, head.centre[1] + np.where(drop > 0, HANGING * drop, drop))

    lead = np.minimum.reduce([distance(neighbour) for neighbour in neighbours]) - distance(client)
    hair = regions.labels > 0
    theirs = hair & (lead < -SURELY_THEIRS)
    for face in filter(None, (neighbour.face for neighbour in neighbours)):
        theirs &= Head(face.mouth, face.size).distance(regions.x, regions.y) > LOWER_FACE
    seeds = np.select([hair & (lead > SURELY_THE_CLIENTS), theirs], [1, 2]).astype(np.int32)
    picture = frame.to_rgb(Box.of(seeds).size)
    picture[~hair] = _UNLIKE_HAIR  # It keeps the flood within the hair.
    sides = cv2.watershed(np.pad(picture, ((1, 1), (1, 1), (0, 0))), np.pad(seeds, 1))
    return np.asarray(sides[1:-1, 1:-1] == 1)
