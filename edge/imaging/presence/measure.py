"""Measures an `Appearance` from a frame and its map of hair."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from edge.imaging.frame import Frame, Image, ramp
from edge.imaging.presence.appearance import ZONES, Appearance
from edge.imaging.vision.client import Head
from edge.imaging.vision.faces import Face

CELL, REACH = 0.04, 1.7  # In face widths.
BLACK_LEVEL = 20  # Added to luma, so that noise in black hair is no large ratio.
THIN = 0.15  # With less hair than this, the crown itself gives the colour.
LEAST_FACING = 0.05
PROFILE = 0.4  # How far to the side the nose is in a profile, in face widths.
_SIDE = round(2 * REACH / CELL)
_OUTSIDE = -1
_X, _Y = np.meshgrid(*[(np.arange(_SIDE) + 0.5) * CELL - REACH] * 2)
_RADIUS = np.hypot(_X, _Y)
_CROWN = np.hypot(_X / 0.25, (_Y + 0.47) / 0.09) < 1


def _zones() -> Image:
    """Five wedges from the crown down to the chest, what hangs below them, and the forehead."""
    from_crown = np.degrees(np.arctan2(np.abs(_X), -_Y))
    zones = np.digitize(from_crown, (30, 65, 100, 130))
    zones[(from_crown > 100) & (_RADIUS > 1.15)] = 5
    zones[(from_crown < 65) & (_RADIUS < 0.5)] = 6
    return np.where(_RADIUS > REACH, 2 * ZONES, zones + ZONES * (_X > 0))


_ZONE = _zones()


def measure(frame: Frame, probability: Image, head: Head, others: Iterable[Head]) -> Appearance:
    """`probability` covers the frame, and holds this head's hair alone."""
    face = head.clear_face
    to_frame = _upright_grid(head, face)

    def sampled(plane: Image) -> Image:
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(plane, to_frame, (_SIDE, _SIDE), flags=flags, borderValue=[_OUTSIDE])

    hair = sampled(probability.astype(np.float32, copy=False))
    hidden = hair == _OUTSIDE
    theirs = np.zeros_like(hidden)
    for other in others:  # Where two heads of hair meet, it is not certain which is whose.
        x, y = (cv2.invertAffineTransform(to_frame) @ (*other.centre, 1)) * CELL - REACH
        reach = np.hypot(_X - x, (_Y - y) / np.where(y < _Y, 1.5, 1)) * head.size / other.size
        shared = _per_zone((reach < 1) & (_RADIUS < 1)) > 3
        hidden |= np.append(shared, False)[_ZONE] | (reach < 1)
        theirs |= reach < 1
    # Opened, as the model outlines a bald head with a thin rim.
    solid = cv2.morphologyEx(ramp(hair, 0.3, 0.7), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    sample = solid > 0.9
    if np.count_nonzero(sample) * CELL**2 < THIN:
        sample |= _CROWN & (hair != _OUTSIDE)
    if (sample & ~theirs).any():
        sample &= ~theirs
    solid[hidden] = 0
    amounts = _per_zone(solid) * CELL**2
    at_edge = cv2.dilate(hidden.view(np.uint8), np.ones((5, 5), np.uint8)) * solid
    cut_off = _per_zone(at_edge + (hidden & (_RADIUS < 0.9))) > 3
    amounts = np.where(cut_off, -np.maximum(amounts, 1e-3), amounts)

    y, cb, cr = (
        _middle_mean(sampled(plane)[sample]) if sample.any() else 128.0
        for plane in (frame.half_y, frame.cb, frame.cr)
    )
    y += BLACK_LEVEL
    facing = 0.0 if face is None else _facing(face)
    return Appearance(facing, math.log(y), (cb - 128) / y, (cr - 128) / y, tuple(amounts.tolist()))


def _upright_grid(head: Head, face: Face | None) -> Image:
    across = np.array([1.0, 0.0])
    if face is not None and face.eye_distance > 0.25 * face.size:
        across = (face.eyes[1] - face.eyes[0]) / face.eye_distance
        across *= np.sign(across[0]) or 1
    axes = np.array([[across[0], -across[1]], [across[1], across[0]]]) * head.size * CELL
    return np.column_stack([axes, head.centre - axes @ np.full(2, _SIDE / 2)])


def _per_zone(values: Image) -> Image:
    return np.bincount(_ZONE.ravel(), values.ravel())[: 2 * ZONES]


def _middle_mean(values: Image) -> float:
    """Like a median it ignores a comb or a highlight, but it is finer than whole levels."""
    quarter = len(values) // 4
    return float(np.sort(values)[quarter : len(values) - quarter].mean())


def _facing(face: Face) -> float:
    """As a head turns, its nose moves off the middle of the face's box."""
    off_x, off_y = face.nose - face.centre
    sideways = abs(off_x * face.down[1] - off_y * face.down[0]) / face.size
    return max(1 - float(sideways) / PROFILE, LEAST_FACING)
