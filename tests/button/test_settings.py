import tomllib

import pytest
from pydantic import ValidationError

from edge.button.settings import ButtonSettings


def parse(toml):
    return ButtonSettings.model_validate(tomllib.loads(toml))


def test_false_means_no_led_but_zero_is_a_pin():
    assert parse("led_pin = false").led_pin is None
    assert parse("led_pin = 0").led_pin == 0


@pytest.mark.parametrize(
    ("toml", "complaint"),
    [
        ("only_way_to_agree = true", "needs a button"),
        ('kind = "usb"', "needs device"),
        ('kind = "bluetooth"', "kind"),
        ("pin = 27", "must differ"),
        ("pin = 40", "pin"),
        ("led_pin = true", "led_pin"),
        ("hold_seconds = 0.1", "hold_seconds"),
        ("hold_seconds = 60", "hold_seconds"),
        ("hold_seconds = nan", "hold_seconds"),
        ('key = "enter"', "key"),
        ("hold = 2", "hold"),
    ],
)
def test_bad_settings_are_refused_by_name(toml, complaint):
    with pytest.raises(ValidationError, match=complaint):
        parse(toml)
