"""Whether the picture of a head goes on from one frame to another, or is replaced.

It compares two frames that are moments apart, and keeps nothing to know a face by later.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from edge.imaging.frame import Box, Frame, Image, crop, resize
from edge.imaging.presence.measure import BLACK_LEVEL
from edge.imaging.vision.client import Head
from edge.imaging.vision.hair import Hair

# Mean differences over the head, in levels of luma and chroma, that need no closer look.
UNCHANGED_LUMA, UNCHANGED_CHROMA = 9.0, 2.5
ROW_STEP = 4
# In cells of a thumbnail: a face's width, the head with some hair, and how far it may have moved.
FACE, PATCH, SEARCH = 20, 32, 14
# The correlation, once aligned, below which it is another picture.
NEXT_FRAME, NEXT_PASS = 0.8, 0.6
NEXT_FRAME_NO_FACE = 0.55  # The back of a head has little detail that lasts.
NOISE = 1.0  # Levels of luma in a thumbnail's detail.
STRONGEST_EDGE = 12.0  # So that a comb, or a sleeve behind the head, does not outweigh the rest.
NODS = 0.8, 1.25, 0.65, 1.5  # Heights to start fitting from.
MOST_DISTORTION = 0.7
MOST_GAIN = 2.0  # Light can change this much at once.
RECOLOURED_LUMA, RECOLOURED_CHROMA = 0.3, 7.0  # A share of the luma; levels of chroma.
_RADIUS = np.hypot(*np.meshgrid(*[np.arange(PATCH) - (PATCH - 1) / 2] * 2)) / FACE
_MIDDLE = _RADIUS < 0.55
_INNER = np.s_[5:-5, 5:-5]
_FIT = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 20, 0.002


def goes_on(
    before: Frame, after: Frame, head: Head, moved: Image, hair: Hair | None, least: float
) -> bool:
    """`head` and `hair` are as expected in `after`, having `moved` so far since `before`."""
    if before is after:
        return True
    if before.box != after.box:
        return False
    return _unchanged(before, after, head, moved) or _fits(before, after, head, moved, hair, least)


def _unchanged(before: Frame, after: Frame, head: Head, moved: Image) -> bool:
    """Settles most frames, in a few microseconds."""
    (x, y), reach = head.centre.tolist(), 0.75 * head.size
    dx, dy = (round(pixels) for pixels in moved.tolist())
    height, width = after.cb.shape
    left, right = max(int(x - reach), dx, 0), min(int(x + reach), width + dx, width)
    top, bottom = max(int(y - reach), dy, 0), min(int(y + reach), height + dy, height)
    if right <= left or bottom <= top:
        return False
    now = np.s_[top:bottom:ROW_STEP, left:right]
    then = np.s_[top - dy : bottom - dy : ROW_STEP, left - dx : right - dx]
    area = after.cb[now].size
    return (
        cv2.norm(before.half_y[then], after.half_y[now], cv2.NORM_L1) < UNCHANGED_LUMA * area
        and cv2.norm(before.cb[then], after.cb[now], cv2.NORM_L1) < UNCHANGED_CHROMA * area
        and cv2.norm(before.cr[then], after.cr[now], cv2.NORM_L1) < UNCHANGED_CHROMA * area
    )


def _fits(
    before: Frame, after: Frame, head: Head, moved: Image, hair: Hair | None, least: float
) -> bool:
    cell, wide = head.size / FACE, PATCH + 2 * SEARCH
    old_box = Box.around(tuple(head.centre - moved), PATCH * cell, PATCH * cell)
    new_box = Box.around(tuple(head.centre), wide * cell, wide * cell)
    old, new = _thumbnails(before, old_box, PATCH), _thumbnails(after, new_box, wide)

    template = np.ascontiguousarray(old[0][_INNER])
    detail = _detail(old[0])
    for warp in _alignments(template, new[0]):
        warp[:, 2] -= warp[:, :2].sum(axis=1) * _INNER[0].start
        if _correlation(detail, _detail(_aligned(new[0], warp))) >= least:
            if hair is None:
                return True
            box = Box.around(tuple(head.centre), *old_box.size)
            solid = hair.regridded(hair.probability, box, (PATCH, PATCH)) > 0.8
            return not _recoloured(old, [_aligned(plane, warp) for plane in new], solid)
    return False


def _thumbnails(frame: Frame, box: Box, side: int) -> list[Image]:
    planes = frame.half_y, frame.cb, frame.cr
    return [resize(crop(plane, box), (side, side)).astype(np.float32) for plane in planes]


def _alignments(template: Image, new: Image) -> Iterator[Image]:
    """Affine maps from the template into the new picture, the cheapest to find first."""
    middle, centred = len(template) / 2, (len(new) - len(template)) / 2
    yield np.array([[1, 0, centred], [0, 1, centred]], np.float32)
    _, _, _, corner = cv2.minMaxLoc(cv2.matchTemplate(new, template, cv2.TM_CCOEFF_NORMED))
    yield np.array([[1, 0, corner[0]], [0, 1, corner[1]]], np.float32)
    # A head nods about its chin, so its middle sinks as it foreshortens.
    nods = [(centred, centred + (1 - height) * 0.7 * FACE, height) for height in NODS]
    for x, y, height in ((*corner, 1), *nods):
        start = np.array([[1, 0, x], [0, height, y + middle * (1 - height)]], np.float32)
        try:
            _, warp = cv2.findTransformECC(  # type: ignore[call-overload]
                template, new, start, cv2.MOTION_AFFINE, _FIT, None, 1
            )
        except cv2.error:  # It found nothing alike.
            continue
        if np.abs(warp[:, :2] - np.eye(2)).max() < MOST_DISTORTION:
            yield warp


def _aligned(plane: Image, warp: Image) -> Image:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(plane, warp, (PATCH, PATCH), None, flags, cv2.BORDER_REPLICATE)


def _detail(luma: Image) -> Image:
    """Less the broad shading that all heads share."""
    detail = cv2.GaussianBlur(luma, (3, 3), 0.6) - cv2.GaussianBlur(luma, (9, 9), 2)
    return np.asarray(detail[_MIDDLE].clip(-STRONGEST_EDGE, STRONGEST_EDGE))


def _correlation(first: Image, second: Image) -> float:
    """Two blank patches are alike, whatever their noise."""
    floor = len(first) * NOISE**2
    both, one, other = (
        float(np.vdot(a, b)) + floor for a, b in ((first, second), (first, first), (second, second))
    )
    return both / math.sqrt(one * other)


def _recoloured(old: list[Image], new: list[Image], hair: Image) -> bool:
    """Most of the hair has changed, in a way that the light on the rest of the head has not."""
    rest = _MIDDLE & ~hair
    if np.count_nonzero(hair) < 20:
        return False
    ratio = np.log((new[0] + BLACK_LEVEL) / (old[0] + BLACK_LEVEL))
    light = float(np.median(ratio[rest if np.count_nonzero(rest) > 40 else _MIDDLE]))
    if abs(light) > math.log(MOST_GAIN):
        return True
    # Dark hair shows less of a change in the light than skin does.
    luma = float(np.median(ratio[hair]))
    if not min(light, 0) - RECOLOURED_LUMA < luma < max(light, 0) + RECOLOURED_LUMA:
        return True
    shifts = (
        (n[hair] - 128) - math.exp(light) * (o[hair] - 128)
        for o, n in zip(old[1:], new[1:], strict=True)
    )
    return math.hypot(*(float(np.median(shift)) for shift in shifts)) > RECOLOURED_CHROMA
