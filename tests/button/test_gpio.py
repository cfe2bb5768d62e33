import time
from contextlib import closing

import pytest

from edge.button.device import ButtonError
from edge.button.gpio import GpioButton
from edge.button.settings import ButtonSettings
from tests.fakes.gpio import FakeGpio


@pytest.fixture
def board(monkeypatch, tmp_path):
    return FakeGpio(monkeypatch, tmp_path)


@pytest.fixture
def button(board):
    with closing(GpioButton(board.settings)) as button:
        yield button


def read(button):
    return [(edge.down, edge.after_gap) for edge in button.read()]


def test_edges_carry_the_kernels_time(board, button):
    board.press(ago=100)
    [edge] = button.read()
    assert edge.at <= time.monotonic() - 100


def test_a_lost_edge_is_found_once_from_the_level(board, button):
    board.press(lose_edge=True)
    assert read(button) == [(True, True)]
    assert read(button) == []


def test_an_overflowed_buffer_is_a_gap(board, button):
    for _ in range(20):
        board.press()
        board.release()
    assert read(button)[:2] == [(True, True), (False, False)]


def test_the_header_is_found_past_a_chip_that_is_forbidden(board):
    board.forbidden = {board.other}
    with closing(GpioButton(board.settings)):
        assert board.in_use


def test_with_no_led_its_pin_is_left_alone(board):
    with closing(GpioButton(ButtonSettings(kind="gpio", led_pin=None))) as button:
        button.light(True)
        assert not board.led


def test_each_fault_has_its_reason(board):
    with pytest.raises(ButtonError, match="button_no_such_pin"):
        GpioButton(ButtonSettings(kind="gpio", chip=board.other))
    board.busy = True
    with pytest.raises(ButtonError, match="button_busy"):
        GpioButton(board.settings)
    board.forbidden = {board.header}
    with pytest.raises(ButtonError, match="button_forbidden"):
        GpioButton(board.settings)


def test_the_real_library_refuses_a_file_that_is_no_chip(tmp_path):
    (tmp_path / "gpiochip0").touch()
    with pytest.raises(ButtonError, match="button_io_error"):
        GpioButton(ButtonSettings(kind="gpio", chip=tmp_path / "gpiochip0"))
