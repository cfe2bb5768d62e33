"""A Raspberry Pi 5's GPIO chips, with a button and an LED wired to the header.

Stands in for `gpiod.Chip` and `gpiod.LineRequest`; every other gpiod type is the real one.
"""

import errno
import os
import select
import time
from collections import deque

import gpiod
from gpiod.line import Bias, Clock, Direction, Edge, Value

from edge.button import gpio
from edge.button.settings import ButtonSettings

EVENTS_PER_LINE = 16


def _fail(code):
    raise OSError(code, os.strerror(code))


class FakeGpio:
    """`FakeGpio(monkeypatch, tmp_path)`, then run the controls with its `settings`."""

    def __init__(self, monkeypatch, folder, pin=17, led_pin=27):
        self.settings = ButtonSettings(kind="gpio", pin=pin, led_pin=led_pin)
        self.pin, self.led_pin = pin, led_pin
        self.pressed = False
        self.led = False
        self.plugged = True
        self.busy = False
        self.forbidden = set()
        self.request = None
        self.other, self.header = folder / "gpiochip0", folder / "gpiochip4"
        self.chips = {
            self.other: gpiod.ChipInfo("gpiochip0", "gpio-brcmstb@107d508520", 4),
            self.header: gpiod.ChipInfo("gpiochip4", "pinctrl-rp1", 54),
        }
        for path in self.chips:
            path.touch()
        monkeypatch.setattr(gpio, "DEVICES", folder)
        monkeypatch.setattr(gpiod, "Chip", lambda path: _Chip(self, path))

    @property
    def in_use(self):
        return self.request is not None

    def press(self, *, ago=0.0, lose_edge=False):
        self._move(True, ago, lose_edge)

    def release(self, *, ago=0.0, lose_edge=False):
        self._move(False, ago, lose_edge)

    def unplug(self):
        self.plugged = False
        if self.request:
            self.request.hang_up()

    def plug_in(self):
        self.plugged = True

    def _move(self, pressed, ago, lose_edge):
        moved, self.pressed = pressed != self.pressed, pressed
        if moved and self.request and not lose_edge:
            self.request.report_edge(time.monotonic() - ago)


class _Chip:
    def __init__(self, board, path):
        if not isinstance(path, str):
            raise TypeError("argument 1 must be str")
        self._board = board
        self._path = next((chip for chip in board.chips if str(chip) == path), None)
        if self._path is None or not board.plugged:
            _fail(errno.ENOENT)
        if self._path in board.forbidden:
            _fail(errno.EACCES)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._path = None

    def get_info(self):
        if self._path is None:
            raise gpiod.ChipClosedError
        return self._board.chips[self._path]

    def request_lines(self, config, consumer=None):
        if max(config) >= self.get_info().num_lines:
            raise ValueError("line offset of out range")
        if self._board.busy or self._board.request:
            _fail(errno.EBUSY)
        for line in config.values():
            watched = line.edge_detection is not Edge.NONE or line.debounce_period
            if watched and line.direction is not Direction.INPUT:
                _fail(errno.EINVAL)
        assert self._path == self._board.header, "nothing is wired to this chip"
        self._board.request = _LineRequest(self._board, config)
        return self._board.request


class _LineRequest:
    def __init__(self, board, config):
        self._board, self._config = board, config
        self._fd = os.eventfd(0, os.EFD_NONBLOCK)
        self._gone = False
        self._seqno = 0
        # Like the kernel's buffer, this loses its oldest events when full.
        self._events = deque(maxlen=EVENTS_PER_LINE * len(config))
        if board.led_pin in config:
            self.set_value(board.led_pin, config[board.led_pin].output_value)

    @property
    def fd(self):
        if self._fd is None:
            raise gpiod.RequestReleasedError
        return self._fd

    def get_value(self, line):
        self._check_present()
        assert line == self._board.pin, "no button is wired to this pin"
        assert self._config[line].bias is Bias.PULL_UP, "the pin floats"
        return Value.ACTIVE if self._active() else Value.INACTIVE

    def set_value(self, line, value):
        self._check_present()
        if self._config[line].direction is not Direction.OUTPUT:
            _fail(errno.EPERM)
        assert line == self._board.led_pin, "no LED is wired to this pin"
        self._board.led = (value is Value.ACTIVE) != self._config[line].active_low

    def wait_edge_events(self, timeout=None):
        return bool(select.select([self.fd], [], [], timeout)[0])

    def read_edge_events(self):
        self._check_present()
        # The real call would block where this one raises.
        os.eventfd_read(self.fd)
        return [self._events.popleft() for _ in range(len(self._events))]

    def release(self):
        # The LED keeps its level, as on a Pi.
        os.close(self.fd)
        self._fd = self._board.request = None

    def report_edge(self, at):
        line = self._config[self._board.pin]
        assert (line.edge_detection, line.event_clock) == (Edge.BOTH, Clock.MONOTONIC)
        kinds = gpiod.EdgeEvent.Type
        kind = kinds.RISING_EDGE if self._active() else kinds.FALLING_EDGE
        self._seqno += 1
        self._events.append(
            gpiod.EdgeEvent(kind.value, int(at * 1e9), self._board.pin, self._seqno, self._seqno)
        )
        os.eventfd_write(self.fd, 1)

    def hang_up(self):
        self._gone = True
        os.eventfd_write(self.fd, 1)

    def _active(self):
        # A press pulls the pin low.
        return self._board.pressed == self._config[self._board.pin].active_low

    def _check_present(self):
        if self._fd is None:
            raise gpiod.RequestReleasedError
        if self._gone:
            _fail(errno.ENODEV)
