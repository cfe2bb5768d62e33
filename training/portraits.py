"""Photographs as labelled scenes. MediaPipe's three models make the labels."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, ramp, resize
from edge.imaging.media.photo import read_photo
from edge.imaging.vision.faces import Face, find_faces, look_closer
from edge.imaging.vision.inference import HAIR_INPUT, PEOPLE_INPUT, Networks
from edge.imaging.vision.parts_model import Part
from training.scene import Scene

NOTES = Path(__file__).with_name("portraits.toml")
FACE_PIXELS = 128
EXTENT = Box(-300, -220, 600, 600)  # What is kept of a photo, in pixels from the face's middle.
HAIR_VIEWS = 2.2, 2.6, 3.0, 3.5, 4.0, 4.6  # Their sides, in face widths.
EYES, BROW_LINE, MOUTH = -0.22, -0.42, 0.23
LONG_HAIR = 0.08  # Square face widths of it below the chin.


@dataclass(frozen=True)
class Portrait:
    scene: Scene
    in_photo: Image
    wears_hat: bool

    @cached_property
    def has_long_hair(self) -> bool:
        below_ears = self.scene.hair[self.scene.places[1] > MOUTH]
        return bool(below_ears.sum() > LONG_HAIR * FACE_PIXELS**2)

    @cached_property
    def patches(self) -> dict[Part | None, Image]:
        """The largest square of hair alone, of cloth and of the room (None), if of any use."""
        scene, found = self.scene, dict[Part | None, Image]()
        cloth = scene.parts[..., Part.COVERING] * ramp(scene.blurred(scene.hair, 0.1), 0.05, 0)
        room = 1 - np.maximum(scene.person, scene.hair)
        for part, share in ((Part.HAIR, scene.hair), (Part.COVERING, cloth), (None, room)):
            solid = (share * self.in_photo > 0.8).view(np.uint8)
            depth = cv2.distanceTransform(np.pad(solid, 1), cv2.DIST_C, 3)[1:-1, 1:-1]
            _, reach, _, (column, row) = cv2.minMaxLoc(depth)
            if reach > 0.17 * FACE_PIXELS:
                found[part] = crop(self.scene.rgb, Box.around((column, row), 2 * reach, 2 * reach))
        return found


def load_portraits(folder: Path, networks: Networks) -> Iterator[Portrait]:
    """The largest face in each photo."""
    notes = tomllib.loads(NOTES.read_text())
    for path in sorted(folder.glob("*.jpg")):
        traits = {trait for trait, names in notes.items() if path.stem in names}
        bgr = read_photo(path)
        frame = Frame.from_bgr(bgr)
        faces = find_faces(networks.faces, frame, 0.6)
        if faces and "left_out" not in traits:
            face = look_closer(networks.faces, frame, max(faces, key=lambda face: face.size))
            yield _labelled(networks, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), face.scaled(2), traits)


def _labelled(networks: Networks, photo: Image, face: Face, traits: set[str]) -> Portrait:
    scale = FACE_PIXELS / face.size
    photo, face = resize(photo, Box.of(photo).scaled(scale).size), face.scaled(scale)
    box = EXTENT.moved(*np.rint(face.centre).astype(int))
    rgb, in_photo = crop(photo, box, 128), crop(np.ones(photo.shape[:2], np.float32), box, 0)
    person = cv2.resize(networks.people(resize(rgb, PEOPLE_INPUT))[0], box.size) * in_photo

    eye_line = (face.eyes[1] - face.eyes[0]) / face.eye_distance
    down = face.down + np.array(
        [-eye_line[1], eye_line[0]]
    )  # Each alone misleads on a turned face.
    down /= np.linalg.norm(down)
    across = np.array([down[1], -down[0]])
    to_pixels = np.column_stack([across * FACE_PIXELS, down * FACE_PIXELS, (-EXTENT.x, -EXTENT.y)])
    turn = float((face.nose - face.centre) @ across) / FACE_PIXELS
    blank = np.zeros((*box.size, len(Part)), np.float32)
    scene = Scene(rgb / np.float32(255), blank, blank + 1, person, to_pixels, turn)
    _label(scene, _hair_from_all_views(networks, rgb) * in_photo, traits)
    return Portrait(scene, in_photo, "hat" in traits)


def _hair_from_all_views(networks: Networks, rgb: Image) -> Image:
    total, count = np.zeros((2, *rgb.shape[:2]), np.float32)
    for side in HAIR_VIEWS:
        centre = -EXTENT.x, -EXTENT.y + (0.35 * side - 1) * FACE_PIXELS
        view = Box.around(centre, side * FACE_PIXELS, side * FACE_PIXELS).pushed_inside(Box.of(rgb))
        picture = resize(crop(rgb, view), HAIR_INPUT)
        both = networks.hair(picture) + cv2.flip(networks.hair(cv2.flip(picture, 1)), 1)
        total[view.slices] += resize(both, view.size)
        count[view.slices] += 2
    return np.asarray(total / count.clip(1))


def _label(scene: Scene, likely: Image, traits: set[str]) -> None:
    y, turn = scene.places[1], scene.turn
    face = scene.ellipse((0.2 * turn, -0.02), (0.38, 0.52), 0.1)
    jaw = scene.ellipse((0.3 * turn, 0.32), (0.52, 0.46), 0.1) * ramp(y, 0, 0.1)
    above_brows = scene.ellipse(scene.skull, (0.8, 1.1)) * ramp(y, BROW_LINE + 0.1, BROW_LINE)

    hair = ramp(likely, 0.25, 0.65) * (1 - face * ramp(likely, 0.9, 0.7))
    hair *= 1 - ("bald" in traits)
    hair *= 1 - jaw * bool(traits & {"beard", "stubble"})
    hair *= 1 - above_brows * ("hat" in traits)
    cups = np.maximum(*(scene.ellipse((side * 0.56, -0.2), (0.17, 0.42)) for side in (-1, 1)))
    cups *= "headphones" in traits
    hair *= 1 - cups
    body = ramp(scene.person, 0.4, 0.8) * (1 - hair)

    like_skin = _like_cheeks(scene)
    skin = np.maximum(face * (1 - hair), body * like_skin * (1 - above_brows * ("hat" in traits)))
    lips = scene.ellipse((0.8 * turn, MOUTH), (0.17, 0.08), 0.3)
    chin = scene.ellipse((0.4 * turn, 0.3), (0.42, 0.33), 0.1) * ramp(y, 0.06, 0.14)
    beard = chin * (1 - lips) * body * ("beard" in traits)
    on_bare_head = scene.ellipse(scene.skull, (0.75, 0.9)) * ("hat" not in traits) * (1 - cups)
    covering = body * (1 - skin) * (1 - jaw) * (1 - on_bare_head)
    scene.parts = cv2.merge([hair, skin * (1 - beard), beard, covering, np.zeros_like(hair)])

    # The hair model is unsure inside curls and at the ends, and colour alone is weak evidence.
    unsure_hair = ramp(likely, 0.08, 0.2) * ramp(likely, 0.8, 0.6) * (1 - face)
    by_colour = body * (1 - face)
    unsure_beard = jaw * (1 - beard) * (1 - lips) * bool(traits & {"beard", "stubble"})
    far_aside = np.maximum(scene.person, hair) * ramp(np.abs(scene.places[0]), 1.1, 1.5) * 0.7
    doubts = (
        0.7 * unsure_hair,
        np.maximum(0.7 * by_colour, unsure_beard),
        unsure_beard,
        0.5 * by_colour,
        far_aside,
    )
    scene.certainty = 1 - cv2.merge(doubts)


def _like_cheeks(scene: Scene) -> Image:
    y, cr, cb = cv2.split(cv2.cvtColor(scene.rgb, cv2.COLOR_RGB2YCrCb))
    cheeks = scene.ellipse((0.5 * scene.turn, -0.03), (0.28, 0.1)) > 0.5
    apart = sum((plane - np.median(plane[cheeks])) ** 2 for plane in (0.12 * y, cb, cr))
    return ramp(np.sqrt(apart), 0.055, 0.035)
