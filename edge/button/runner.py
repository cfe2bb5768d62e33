"""Joins the button and its LED to the chair, for as long as the service runs."""

import asyncio
import logging
import time
from contextlib import closing, suppress
from typing import Protocol

from edge.button.device import Button, ButtonError
from edge.button.gestures import Agree, Gesture, Press, Recogniser, Tap
from edge.button.gpio import GpioButton
from edge.button.settings import ButtonSettings

log = logging.getLogger(__name__)

# Edges wake us at once. These timers find lost edges, and follow a hold.
IDLE_TICK_SECONDS = 0.25
HOLD_TICK_SECONDS = 0.025
# Under three flashes a second, the limit for photosensitive eyes.
BLINK_PERIOD_SECONDS = 0.4
FIRST_RETRY_SECONDS = 0.25
LONGEST_RETRY_SECONDS = 5.0


class Actions(Protocol):
    """The chair as the button sees it. An exception from any of these ends `run_button`."""

    def press(self) -> None:
        """The button has just gone down, with no notice showing."""

    def open_offer(self) -> str | None:
        """The id of the offer whose notice is showing now."""

    def agree(self, offer: str) -> None:
        """The button was pressed, held and let go, all while this offer was showing."""

    def tap(self, offer: str) -> None:
        """The button was pressed briefly while this offer was showing."""

    def holding(self, active: bool) -> None:
        """A hold that may agree has begun, or has ended either way."""

    def consent_live(self) -> bool: ...

    def button_ready(self, ready: bool) -> None:
        """The device has been opened, or has gone. It is not ready until this says so."""

    async def changed(self) -> None:
        """Return at the next change of state."""


async def run_button(settings: ButtonSettings, chair: Actions) -> None:
    """Run until cancelled."""
    wake = asyncio.Event()
    async with asyncio.TaskGroup() as tasks:
        if settings.kind != "none":
            tasks.create_task(_keep_open(settings, chair, wake))
        while True:
            await chair.changed()
            wake.set()


async def _keep_open(settings: ButtonSettings, chair: Actions, wake: asyncio.Event) -> None:
    delay = FIRST_RETRY_SECONDS
    logged: set[str] = set()
    while True:
        tried_at = time.monotonic()
        try:
            with closing(_open(settings)) as button:
                await _follow(button, settings.hold_seconds, chair, wake)
        except ButtonError as error:
            # A device that opens and fails straight away is still the same fault.
            if time.monotonic() - tried_at > LONGEST_RETRY_SECONDS:
                delay, logged = FIRST_RETRY_SECONDS, set()
            if (reason := str(error)) not in logged:
                logged.add(reason)
                log.warning("The button is out of use until this is mended: %s", reason)
        await asyncio.sleep(delay)
        delay = min(2 * delay, LONGEST_RETRY_SECONDS)


def _open(settings: ButtonSettings) -> Button:
    if settings.kind == "gpio":
        return GpioButton(settings)
    try:
        from edge.button.usb import UsbButton
    except ImportError as error:
        raise ButtonError("button_needs_evdev") from error
    assert settings.device is not None
    return UsbButton(settings.device, settings.key)


async def _follow(button: Button, hold_seconds: float, chair: Actions, wake: asyncio.Event) -> None:
    # A recogniser lasts as long as its device, so no hold outlives a fault.
    recogniser = Recogniser(hold_seconds, down=button.down)
    holding = False
    lit: bool | None = None
    loop = asyncio.get_running_loop()
    loop.add_reader(button.fileno(), wake.set)
    try:
        chair.button_ready(True)
        while True:
            wake.clear()
            # The clock before the edges: a quiet spell counts only once a read has confirmed it.
            now = time.monotonic()
            for gesture in recogniser.update(now, chair.open_offer(), button.read()):
                _deliver(gesture, chair)
            if holding != recogniser.holding:
                holding = recogniser.holding
                chair.holding(holding)
            on = chair.consent_live() or (recogniser.may_let_go(now) and _blink(now))
            if on != lit:
                lit = on
                button.light(on)
            with suppress(TimeoutError):
                async with asyncio.timeout(HOLD_TICK_SECONDS if holding else IDLE_TICK_SECONDS):
                    await wake.wait()
    finally:
        loop.remove_reader(button.fileno())
        if holding:
            chair.holding(False)
        chair.button_ready(False)


def _deliver(gesture: Gesture, chair: Actions) -> None:
    match gesture:
        case Press():
            chair.press()
        case Tap(offer):
            chair.tap(offer)
        case Agree(offer):
            chair.agree(offer)


def _blink(now: float) -> bool:
    return now % BLINK_PERIOD_SECONDS < BLINK_PERIOD_SECONDS / 2
