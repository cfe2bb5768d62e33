"""The `[button]` table of the settings file."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

HeaderPin = Annotated[int, Field(strict=True, ge=0, le=27)]


class ButtonSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    kind: Literal["none", "gpio", "usb"] = "none"
    hold_seconds: float = Field(default=1.5, ge=0.5, le=5.0)
    only_way_to_agree: bool = False

    # GPIO, by BCM number. The button shorts its pin to ground; the LED lights when its pin is high.
    pin: HeaderPin = 17
    led_pin: HeaderPin | None = 27
    chip: Path | None = None

    # USB. Without `key`, any key of the device is the button.
    device: Path | None = None
    key: str | None = Field(default=None, pattern=r"^(KEY|BTN)_[A-Z0-9_]+$")

    @field_validator("led_pin", mode="before")
    @classmethod
    def _false_means_no_led(cls, value: object) -> object:
        # TOML has no null.
        return None if value is False else value

    @model_validator(mode="after")
    def _describes_a_working_button(self) -> Self:
        if self.kind == "none" and self.only_way_to_agree:
            raise ValueError('only_way_to_agree needs a button: set kind to "gpio" or "usb"')
        if self.kind == "usb" and self.device is None:
            raise ValueError("a USB button needs device, a path under /dev/input/by-id")
        if self.pin == self.led_pin:
            raise ValueError("pin and led_pin must differ")
        return self
