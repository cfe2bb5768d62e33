"""A USB button or pedal, which the kernel sees as a keyboard, through evdev 1.6 to 2.0."""

import time
from contextlib import suppress
from pathlib import Path

import evdev
from evdev import ecodes

from edge.button.device import ButtonError, Edge, as_button_error

_KEY_UP, _KEY_DOWN = 0, 1


class UsbButton:
    def __init__(self, path: Path, key: str | None) -> None:
        self._packet: list[evdev.InputEvent] = []
        self._dropped = False
        with as_button_error():
            self._device: evdev.InputDevice[str] = evdev.InputDevice(str(path))
            try:
                capabilities = self._device.capabilities()
                self._leds = capabilities.get(ecodes.EV_LED, [])
                self._keys = _watched_keys(capabilities.get(ecodes.EV_KEY, []), key)
                # Otherwise the browser would get the key too, and press whatever has the focus.
                self._device.grab()
                self._held = self._keys_held_now()
            except (OSError, ButtonError):
                self._device.close()
                raise

    @property
    def down(self) -> bool:
        return bool(self._held)

    def fileno(self) -> int:
        return self._device.fd

    def read(self) -> list[Edge]:
        edges: list[Edge] = []
        with as_button_error():
            while event := self._device.read_one():
                if event.type == ecodes.EV_KEY and event.code in self._keys:
                    self._packet.append(event)
                elif (event.type, event.code) == (ecodes.EV_SYN, ecodes.SYN_DROPPED):
                    self._dropped = True
                elif (event.type, event.code) == (ecodes.EV_SYN, ecodes.SYN_REPORT):
                    edges += self._end_packet(event)
        return edges

    def light(self, on: bool) -> None:
        # evdev refuses to write to a device that it could open only for reading.
        with as_button_error(), suppress(evdev.EvdevError):
            for led in self._leds:
                self._device.set_led(led, int(on))

    def close(self) -> None:
        with suppress(ButtonError):
            self.light(False)
        self._device.close()

    def _end_packet(self, report: evdev.InputEvent) -> list[Edge]:
        packet, self._packet = self._packet, []
        if self._dropped:
            self._dropped = False
            self._held = self._keys_held_now()
            return [Edge(self.down, time.monotonic(), after_gap=True)]

        was_down = self.down
        for event in packet:
            if event.value == _KEY_DOWN:
                self._held.add(event.code)
            elif event.value == _KEY_UP:
                self._held.discard(event.code)
        if self.down == was_down:
            return []
        # evdev's stamps are on the wall clock, which can be set: use only the event's age.
        age = max(0.0, time.time() - report.timestamp())
        # The kernel lets go of an unplugged device's keys itself, in a report of value 1.
        return [Edge(self.down, time.monotonic() - age, after_gap=report.value != 0)]

    def _keys_held_now(self) -> set[int]:
        """Not for polling: the kernel discards our unread key events when it answers."""
        try:
            return self._keys.intersection(self._device.active_keys())
        except SystemError as error:
            # evdev sets no exception when this ioctl fails, so Python raises its own.
            raise ButtonError("button_unplugged") from error


def _watched_keys(available: list[int], name: str | None) -> set[int]:
    keys = {code for code in available if name is None or code == ecodes.ecodes.get(name)}
    if not keys:
        raise ButtonError("button_no_such_key")
    return keys
