"""Which head is the client's, and which of the hair in view grows on it."""

import math
from dataclasses import dataclass
from typing import final

import cv2
import numpy as np

from edge.frame import Box, Frame, Image, ramp, resize
from edge.vision.faces import Face

LIKELY = 0.3  # Hair regions are drawn at this chance, so faint braids stay joined to the head.
SOLID = 0.65
SURE_FACE = 0.7
LOYALTY = 3.0  # How much better placed someone must be to take over from the client.


@final
@dataclass(frozen=True)
class Head:
    """`size` is a face's width, or what it would be if the head turned round."""

    centre: Image
    size: float
    face: Face | None = None

    @classmethod
    def of(cls, face: Face) -> "Head":
        return cls(face.centre - 0.2 * face.size * face.down, face.size, face)

    def moved(self, shift: Image) -> "Head":
        return Head(self.centre + shift, self.size)

    def distance(self, x: Image, y: Image) -> Image:
        """From the centre, in head sizes."""
        distance: Image = np.hypot(x - self.centre[0], y - self.centre[1]) / self.size
        return distance


class Regions:
    """The separate patches of hair in a frame, on a coarse grid."""

    def __init__(self, chance: Image) -> None:
        box = Box.of(chance)
        self.step = max(1.0, math.sqrt(box.area / 20_000))
        size = max(round(box.width / self.step), 1), max(round(box.height / self.step), 1)
        self.chance = resize(chance, size)
        self.labels: Image
        self.count, self.labels = cv2.connectedComponents((self.chance > LIKELY).view(np.uint8))
        self.x = (np.arange(size[0], dtype=np.float32)[None, :] + 0.5) * self.step
        self.y = (np.arange(size[1], dtype=np.float32)[:, None] + 0.5) * self.step
        self.areas = self.cells(self.labels > 0)

    def cells(self, flags: Image) -> Image:
        """How many flagged cells each region has. Region 0, which is not hair, has none."""
        counts = np.bincount(self.labels[flags], minlength=self.count)
        counts[0] = 0
        return counts

    def near(self, head: Head, reach: float) -> Image:
        return self.cells(head.distance(self.x, self.y) < reach)

    def head_of(self, region: int) -> Head:
        """A head seen from behind: the thickest part of its hair."""
        inside = np.pad(self.labels == region, 1)
        depth = cv2.distanceTransform(inside.view(np.uint8), cv2.DIST_L2, 3)[1:-1, 1:-1]
        rows, columns = np.nonzero(depth > 0.7 * depth.max())
        upper = rows <= rows.min() + depth.max()
        centre = (np.array([columns[upper].mean(), rows[upper].mean()]) + 0.5) * self.step
        solid = np.count_nonzero(self.chance[self.labels == region] > SOLID)
        return Head(centre, self.step * max(1.2 * float(depth.max()), 0.6 * math.sqrt(solid)))


def find_heads(faces: list[Face], regions: Regions) -> list[Head]:
    """Every face, and every solid patch of hair that has no face to go with it."""
    heads = [Head.of(face) for face in faces]
    faceless = regions.cells(regions.chance > SOLID)
    for head in heads:
        # A small face beside a mass of hair is someone further back, not its owner.
        plausible = faceless * regions.step**2 < 12 * head.size**2
        faceless[(regions.near(head, 0.8) > 0) & plausible] = 0
    largest = np.argsort(faceless)[::-1][:3]
    return heads + [regions.head_of(region) for region in largest if faceless[region] > 25]


def choose_client(heads: list[Head], frame: Box, before: Head | None) -> Head | None:
    """The large head near the middle, unless one is where the client just was."""

    def claim(head: Head) -> float:
        off_centre = abs(head.centre[0] / frame.width - 0.5)
        sureness = 0.7 if head.face is None else min(1.0, head.face.score / SURE_FACE)
        return float(head.size * (1 - off_centre) * sureness)

    def loyal_claim(head: Head) -> float:
        stayed = before is not None and before.distance(*head.centre) < 0.8
        return claim(head) * (LOYALTY if stayed else 1)

    best = max(heads, key=loyal_claim, default=None)
    # While the client is hidden, the stylist behind them does not take their place.
    if best and before and loyal_claim(best) < before.size * 0.9:
        return None
    return best


def clients_hair(
    frame: Frame, chance: Image, regions: Regions, client: Head, others: list[Head]
) -> Image:
    """The chance of hair, less other people's hair, look-alikes in the room and a beard."""
    across = np.abs(regions.x - client.centre[0]) / client.size
    below = (regions.y - client.centre[1]) / client.size
    hanging = regions.cells((across < 1.6 + 0.15 * below) & (below > -0.3)) > 0.6 * regions.areas
    theirs = (regions.near(client, 0.9) > 0) | hanging
    if client.face is None:
        theirs |= regions.near(client, 1.4) > 0.5 * regions.areas
    beard = _on_face(client.face, regions, drop=0.08, length=0.42, width=0.95)
    theirs &= regions.cells(beard > 0) < 0.7 * regions.areas
    own = theirs[regions.labels]

    rivals = [other for other in others if other.face and regions.near(other, 0.9)[theirs].any()]
    if rivals:
        own &= _clients_side(frame, regions, client, rivals)

    # Wisps too faint to be a region count when they are close to the client's own hair.
    reach = 2 * round(0.12 * client.size / regions.step) + 3
    around = cv2.blur(cv2.dilate(own.view(np.uint8), np.ones((reach, reach))) * 255, (3, 3))
    around = np.maximum(
        around / np.float32(255), ramp(across, 1.1, 0.9) * ramp(below, 2.2, 1.8) * (below > 0)
    )
    foreign = cv2.dilate(((regions.labels > 0) & ~own).view(np.uint8), np.ones((3, 3)))
    keep = np.where(own, 1, around * (1 - foreign)) * (1 - beard)
    # Brows, lashes and glasses pass for faint hair. A fringe over them is sure hair.
    eyes = _on_face(client.face, regions, drop=-0.42, length=0.3, width=1.1)
    keep *= 1 - eyes * ramp(regions.chance, 0.95, 0.7)
    if client.face and client.face.score > SURE_FACE:
        keep *= 1 - _like_skin(frame, regions, client.face, own) * ramp(regions.chance, 0.85, 0.6)
    kept: Image = chance * resize(keep.astype(np.float32), frame.box.size)
    return kept


def _on_face(
    face: Face | None, regions: Regions, drop: float, length: float, width: float
) -> Image:
    """A soft ellipse: `drop` below the mouth and `length` in face sizes, `width` in eye gaps."""
    if face is None or face.score < SURE_FACE:
        return np.zeros_like(regions.chance)
    x, y = regions.x - face.mouth[0], regions.y - face.mouth[1]
    along = (x * face.down[0] + y * face.down[1]) / face.size - drop
    across = (x * face.down[1] - y * face.down[0]) / max(face.eye_distance, 1)
    return 1 - ramp(np.hypot(along / length, across / width), 0.85, 1.05)


def _like_skin(frame: Frame, regions: Regions, face: Face, own: Image) -> Image:
    """1 where the colour is the face's rather than the hair's: an ear, or a hand in the hair."""
    cheeks = _on_face(face, regions, drop=-0.15, length=0.15, width=0.6) > 0.5
    hair = own & (regions.chance > 0.9)
    if not cheeks.any() or not hair.any():
        return np.zeros_like(regions.chance)
    grid = Box.of(own).size
    colours = cv2.merge([resize(plane, grid) for plane in (frame.half_y, frame.cb, frame.cr)])
    colours = colours * np.array([0.12, 1, 1], np.float32)  # Shade changes luma, so it counts less.

    def distance_to(sample: Image) -> Image:
        apart = colours - np.median(colours[sample], axis=0)
        return np.sqrt(np.einsum("ijk,ijk->ij", apart, apart))  # type: ignore[no-any-return]

    from_skin = distance_to(cheeks)
    return ramp(from_skin, 14, 9) * ramp(distance_to(hair) - from_skin, -1, 2)


def _clients_side(frame: Frame, regions: Regions, client: Head, rivals: list[Head]) -> Image:
    """Where two heads of hair touch, part them along the strongest edge between them."""

    def distance(head: Head) -> Image:
        # Hair hangs, so a point below a head is nearer to it than one beside it.
        drop = regions.y - head.centre[1]
        return head.distance(regions.x, head.centre[1] + np.where(drop > 0, 0.6 * drop, drop))

    lead = np.minimum.reduce([distance(rival) for rival in rivals]) - distance(client)
    hair = regions.labels > 0
    # The client sits in front, so the doubtful band lies more on the rival's side.
    theirs = hair & (lead < -0.55)
    for rival in rivals:  # Hair across their mouth is in front of them.
        theirs &= _on_face(rival.face, regions, drop=0.15, length=0.6, width=1.2) == 0
    seeds = np.select([hair & (lead > 0.45), theirs], [1, 2]).astype(np.int32)
    picture = frame.to_rgb(Box.of(seeds).size)
    picture[~hair] = 0, 255, 0  # A colour unlike any hair keeps the flood within it.
    sides = cv2.watershed(np.pad(picture, ((1, 1), (1, 1), (0, 0))), np.pad(seeds, 1))
    return np.asarray(sides[1:-1, 1:-1] == 1)
