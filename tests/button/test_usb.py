import time
from contextlib import closing

import pytest
from evdev.ecodes import KEY_ENTER, KEY_F12, KEY_LEFTCTRL

from edge.button.device import ButtonError
from edge.button.usb import UsbButton
from tests.fakes.usb_button import FakeUsbButton


@pytest.fixture
def device(monkeypatch, tmp_path):
    return FakeUsbButton(monkeypatch, tmp_path)


@pytest.fixture
def button(device):
    with closing(UsbButton(device.settings.device, None)) as button:
        yield button


def read(button):
    return [(edge.down, edge.after_gap) for edge in button.read()]


def test_the_device_is_kept_from_the_browser(device, button):
    assert device.grabbed


def test_edges_carry_the_kernels_time_on_the_monotonic_clock(device, button):
    device.press(ago=100)
    [edge] = button.read()
    assert edge.at <= time.monotonic() - 99


def test_a_repeating_key_combination_is_one_press(device, button):
    device.press(KEY_LEFTCTRL)
    device.press(KEY_F12)
    device.repeat()
    device.release(KEY_F12)
    assert read(button) == [(True, False)]
    device.release(KEY_LEFTCTRL)
    assert read(button) == [(False, False)]


def test_only_the_named_key_counts(device):
    with closing(UsbButton(device.settings.device, "KEY_F12")) as button:
        device.press(KEY_ENTER)
        assert read(button) == []
        device.press(KEY_F12)
        assert read(button) == [(True, False)]


@pytest.mark.parametrize("held", [{KEY_ENTER}, set()])
def test_after_dropped_events_the_level_is_asked_for(device, button, held):
    device.press()
    button.read()
    device.overflow(held=held)
    assert read(button) == [(bool(held), True)]


def test_the_release_that_the_kernel_makes_up_on_unplugging_is_not_trusted(device, button):
    device.press()
    device.begin_unplugging()
    assert read(button) == [(True, False), (False, True)]


@pytest.mark.parametrize("key", ["KEY_A", "KEY_NONSENSE"])
def test_a_key_that_the_device_lacks_is_refused(device, key):
    with pytest.raises(ButtonError, match="button_no_such_key"):
        UsbButton(device.settings.device, key)
    assert not device.in_use


def test_a_device_grabbed_by_another_program_is_refused(device):
    device.busy = True
    with pytest.raises(ButtonError, match="button_busy"):
        UsbButton(device.settings.device, None)
    assert not device.in_use


def test_the_real_library_refuses_a_file_that_is_no_device(tmp_path):
    (tmp_path / "event0").touch()
    with pytest.raises(ButtonError, match="button_io_error"):
        UsbButton(tmp_path / "event0", None)
