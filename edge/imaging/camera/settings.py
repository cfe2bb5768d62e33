"""The `[camera]` table of the settings."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class CameraSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    source: str = Field("auto", min_length=1)
    width: int = Field(1280, ge=320, le=1920, multiple_of=4)
    height: int = Field(720, ge=240, le=1920, multiple_of=4)
    fps: int = Field(30, ge=5, le=60)
    rotation: Literal[0, 90, 180, 270] = 0
    mirrored: bool = True
    mains_hz: Literal[50, 60] = 50

    @property
    def is_file(self) -> bool:
        named = self.source in ("auto", "picamera", "demo")
        return not named and not self.source.startswith(("/dev/video", "/dev/v4l/"))
