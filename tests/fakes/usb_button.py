"""A USB button. evdev's own code reads and writes real `input_event` structs, over a socket.

Only opening the device and its ioctls are stood in for.
"""

import errno
import os
import socket
import struct
import time
from contextlib import suppress

import evdev
from evdev import ecodes

from edge.button.settings import ButtonSettings

INPUT_EVENT = struct.Struct("llHHi")


def _fail(code):
    raise OSError(code, os.strerror(code))


class FakeUsbButton:
    """`FakeUsbButton(monkeypatch, tmp_path)`, then run the controls with its `settings`."""

    def __init__(self, monkeypatch, folder):
        self.settings = ButtonSettings(kind="usb", device=folder / "usb-button-event-kbd")
        self.held = set()
        self.plugged = True
        self.busy = False
        self.grabbed = False
        self.kernel_end = self.dead_end = None
        self._led = False
        monkeypatch.setattr(evdev, "InputDevice", lambda path: _InputDevice(self, path))

    @property
    def in_use(self):
        return self.kernel_end is not None

    @property
    def led(self):
        self._take_writes()
        return self._led

    def press(self, key=ecodes.KEY_ENTER, *, ago=0.0):
        self.held.add(key)
        self._report([(ecodes.EV_MSC, ecodes.MSC_SCAN, 0x70028), (ecodes.EV_KEY, key, 1)], ago=ago)

    def release(self, key=ecodes.KEY_ENTER, *, ago=0.0):
        self.held.discard(key)
        self._report([(ecodes.EV_MSC, ecodes.MSC_SCAN, 0x70028), (ecodes.EV_KEY, key, 0)], ago=ago)

    def repeat(self):
        self._report([(ecodes.EV_KEY, key, 2) for key in self.held], by_kernel=True)

    def overflow(self, *, held):
        """Lose events, during which the keys came to be `held`."""
        self.held = set(held)
        self._report(
            [(ecodes.EV_SYN, ecodes.SYN_DROPPED, 0), (ecodes.EV_KEY, ecodes.KEY_ENTER, 1)],
        )

    def begin_unplugging(self):
        """The kernel lets go of the keys a moment before the device goes."""
        self._report([(ecodes.EV_KEY, key, 0) for key in self.held], by_kernel=True)
        self.held.clear()

    def unplug(self):
        self.begin_unplugging()
        self.plugged = False
        if self.kernel_end:
            self.dead_end = self.kernel_end
            self.dead_end.shutdown(socket.SHUT_WR)

    def plug_in(self):
        self.plugged = True

    def close_kernel_end(self):
        self._take_writes()
        self.kernel_end.close()
        self.kernel_end, self.grabbed = None, False

    def _report(self, events, *, ago=0.0, by_kernel=False):
        if self.kernel_end not in (None, self.dead_end):
            stamp = divmod(int((time.time() - ago) * 1e6), 1_000_000)
            packet = [*events, (ecodes.EV_SYN, ecodes.SYN_REPORT, int(by_kernel))]
            self.kernel_end.sendall(b"".join(INPUT_EVENT.pack(*stamp, *event) for event in packet))

    def _take_writes(self):
        with suppress(BlockingIOError):
            while self.kernel_end and (written := self.kernel_end.recv(INPUT_EVENT.size)):
                *_, kind, code, value = INPUT_EVENT.unpack(written)
                assert (kind, code) == (ecodes.EV_LED, ecodes.LED_CAPSL)
                self._led = bool(value)


class _InputDevice(evdev.InputDevice):
    def __init__(self, button, path):
        if not button.plugged or path != str(button.settings.device):
            _fail(errno.ENOENT)
        ours, button.kernel_end = socket.socketpair(type=socket.SOCK_STREAM | socket.SOCK_NONBLOCK)
        self._button, self._kernel_end = button, button.kernel_end
        self.path, self.fd = path, ours.detach()
        self._rawcapabilities = {
            ecodes.EV_KEY: [ecodes.KEY_ENTER, ecodes.KEY_LEFTCTRL, ecodes.KEY_F12],
            ecodes.EV_LED: [ecodes.LED_CAPSL],
        }

    def grab(self):
        if self._button.busy or self._button.grabbed:
            _fail(errno.EBUSY)
        self._button.grabbed = True

    def active_keys(self):
        if not self._button.plugged:
            raise SystemError("ioctl_EVIOCG_bits returned NULL without setting an exception")
        return sorted(self._button.held)

    def read_one(self):
        self._check_present()
        return super().read_one()

    def set_led(self, led_num, value):
        self._check_present()
        super().set_led(led_num, value)

    def close(self):
        if self.fd > -1:
            self._button.close_kernel_end()
            super().close()

    def _check_present(self):
        # Once unplugged, a descriptor stays dead, even if the button is plugged in again.
        if self._button.dead_end is self._kernel_end:
            _fail(errno.ENODEV)
