"""A button and an LED on a Raspberry Pi's header, through gpiod 2."""

import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import gpiod
from gpiod import line

from edge.button.device import ButtonError, Edge, as_button_error
from edge.button.settings import ButtonSettings

DEVICES = Path("/dev")
# Pi 5, Pi 4, earlier. The chips' numbers have moved between kernels; their labels have not.
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")

_BUTTON_LINE = gpiod.LineSettings(
    direction=line.Direction.INPUT,
    bias=line.Bias.PULL_UP,
    active_low=True,
    edge_detection=line.Edge.BOTH,
    debounce_period=timedelta(milliseconds=10),
    event_clock=line.Clock.MONOTONIC,
)
_LED_LINE = gpiod.LineSettings(direction=line.Direction.OUTPUT, output_value=line.Value.INACTIVE)


class GpioButton:
    def __init__(self, settings: ButtonSettings) -> None:
        self._pin = settings.pin
        self._led_pin = settings.led_pin
        self._last_seqno = 0
        with as_button_error():
            self._lines = _request_lines(settings)
            try:
                self.down = self._level()
            except OSError:
                self.close()
                raise

    def fileno(self) -> int:
        return self._lines.fd

    def read(self) -> list[Edge]:
        with as_button_error():
            # Level first: a change between the two reads then shows as the edge that it is.
            level = self._level()
            edges: list[Edge] = []
            while self._lines.wait_edge_events(0):
                edges.extend(self._edge(event) for event in self._lines.read_edge_events())
        if not edges and level != self.down:
            edges.append(Edge(level, time.monotonic(), after_gap=True))
        if edges:
            self.down = edges[-1].down
        return edges

    def light(self, on: bool) -> None:
        if self._led_pin is not None:
            with as_button_error():
                value = line.Value.ACTIVE if on else line.Value.INACTIVE
                self._lines.set_value(self._led_pin, value)

    def close(self) -> None:
        # A released line can keep its last level.
        with suppress(ButtonError):
            self.light(False)
        self._lines.release()

    def _level(self) -> bool:
        return self._lines.get_value(self._pin) is line.Value.ACTIVE

    def _edge(self, event: gpiod.EdgeEvent) -> Edge:
        after_gap = event.line_seqno != self._last_seqno + 1
        self._last_seqno = event.line_seqno
        # Edges are logical: on an active-low line, a press rises.
        down = event.event_type is gpiod.EdgeEvent.Type.RISING_EDGE
        return Edge(down, event.timestamp_ns / 1e9, after_gap)


def _request_lines(settings: ButtonSettings) -> gpiod.LineRequest:
    lines = {settings.pin: _BUTTON_LINE}
    if settings.led_pin is not None:
        lines[settings.led_pin] = _LED_LINE
    with gpiod.Chip(str(settings.chip or _header_chip())) as chip:
        if max(lines) >= chip.get_info().num_lines:
            raise ButtonError("button_no_such_pin")
        return chip.request_lines(dict(lines.items()), consumer="salon-mirror")


def _header_chip() -> Path:
    reason = "button_missing"
    for path in sorted(DEVICES.glob("gpiochip*")):
        try:
            with as_button_error(), gpiod.Chip(str(path)) as chip:
                if chip.get_info().label in HEADER_LABELS:
                    return path
        except ButtonError as error:
            # The service may be allowed the header's chip and no other.
            reason = str(error)
    raise ButtonError(reason)
