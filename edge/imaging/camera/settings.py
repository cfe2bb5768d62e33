"""The `[camera]` table of the settings."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

NARROWEST_CHAIR = 0.1


class CameraSettings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    source: str = Field("auto", min_length=1)
    width: int = Field(1280, ge=320, le=1920, multiple_of=4)
    height: int = Field(720, ge=240, le=1920, multiple_of=4)
    fps: int = Field(30, ge=5, le=60)
    rotation: Literal[0, 90, 180, 270] = 0
    mirrored: bool = True
    mains_hz: Literal[50, 60] = 50
    chair_left: float = Field(0.27, ge=0, le=1)
    chair_right: float = Field(0.73, ge=0, le=1)
    smallest_face: float = Field(0.16, ge=0.08, le=0.6)

    @model_validator(mode="after")
    def _chair_has_room_for_a_head(self) -> Self:
        if round(self.chair_right - self.chair_left, 6) < NARROWEST_CHAIR:
            raise ValueError(
                f"chair_right ({self.chair_right}) must be at least {NARROWEST_CHAIR} more than "
                f"chair_left ({self.chair_left}); both are shares of the picture's width"
            )
        return self

    @property
    def is_file(self) -> bool:
        named = self.source in ("auto", "picamera", "demo")
        return not named and not self.source.startswith(("/dev/video", "/dev/v4l/"))
