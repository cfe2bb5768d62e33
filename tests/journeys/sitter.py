"""The demo portrait as a client who sits still, so that two frames can be compared."""

import cv2
import numpy as np

from edge.imaging.camera.demo import PORTRAIT, SIZE, place, placement
from edge.imaging.media.photo import read_photo

FPS = 6  # Low, so that the journeys leave a small machine's cores to the browser.
CHANGED, UNCHANGED = 20, 4

# Rows and columns of the mirrored frame.
LEFT_HAIR, RIGHT_HAIR = np.s_[90:120, 560:610], np.s_[90:120, 670:720]
FACE, SUIT, ROOM = np.s_[215:320, 595:685], np.s_[520:700, 500:900], np.s_[20:400, 100:420]


def write_clip(path, *, empty_chair=False):
    scene = place(read_photo(PORTRAIT), placement(0))
    clip = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, SIZE)
    for _ in range(FPS):
        clip.write(np.full_like(scene, 128) if empty_chair else scene)
    clip.release()
    return path


def change(before, after, region=np.s_[:]):
    """The mean difference in 8-bit steps. The mirror may send smaller frames when it is busy."""
    before, after = (
        cv2.resize(frame, SIZE, interpolation=cv2.INTER_AREA) for frame in (before, after)
    )
    return cv2.absdiff(*(cv2.blur(frame, (9, 9))[region] for frame in (before, after))).mean()
