"""What the mirror needs from any camera."""

from typing import Protocol

from edge.imaging.frame import Frame

SETTLING_SECONDS = 2.0
"""Exposure and white balance are locked after this, or hair would change colour as it moves."""


class CameraError(Exception):
    """The camera is not there, or no longer. The message is a reason code."""


class Camera(Protocol):
    fps: float

    def read(self) -> Frame:
        """Wait for the next frame."""

    def close(self) -> None: ...
