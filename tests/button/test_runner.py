import asyncio
import sys
from contextlib import asynccontextmanager, suppress

import pytest

from edge.button import gestures, runner
from edge.button.settings import ButtonSettings
from tests.fakes.gpio import FakeGpio
from tests.fakes.usb_button import FakeUsbButton


class Chair:
    def __init__(self, offer=None, live=False):
        self.offer, self.live = offer, live
        self.calls = []
        self.ready = self.held = False
        self._change = asyncio.Event()

    def press(self):
        self.calls.append("press")
        self.live = False

    def agree(self, offer):
        self.calls.append(f"agree {offer}")
        self.offer, self.live = None, True

    def tap(self, offer):
        self.calls.append(f"tap {offer}")

    def holding(self, active):
        self.held = active

    def button_ready(self, ready):
        self.ready = ready

    def open_offer(self):
        return self.offer

    def consent_live(self):
        return self.live

    async def changed(self):
        await self._change.wait()
        self._change.clear()

    def set_consent_on_the_page(self, live):
        self.live = live
        self._change.set()


async def until(condition):
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110 - a wire has no event to wait for
            await asyncio.sleep(0.005)


@asynccontextmanager
async def running(settings, chair):
    settings = settings.model_copy(update={"hold_seconds": 0.5})
    task = asyncio.create_task(runner.run_button(settings, chair))
    try:
        yield task
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


@pytest.fixture(autouse=True)
def _independent_of_timing(monkeypatch):
    # With no idle tick to fall back on, a missed wake-up fails the test.
    monkeypatch.setattr(runner, "IDLE_TICK_SECONDS", 3600)
    monkeypatch.setattr(runner, "FIRST_RETRY_SECONDS", 0.001)
    monkeypatch.setattr(gestures, "RELEASE_WINDOW_SECONDS", 3600)


@pytest.fixture(params=[FakeGpio, FakeUsbButton])
def button(request, monkeypatch, tmp_path):
    return request.param(monkeypatch, tmp_path)


async def test_a_client_holds_until_the_led_blinks_lets_go_and_later_withdraws(button):
    chair = Chair(offer="a")
    async with running(button.settings, chair):
        await until(lambda: chair.ready)
        button.press()
        await until(lambda: button.led)
        await until(lambda: not button.led)
        assert (chair.held, chair.calls) == (True, [])

        button.release()
        await until(lambda: chair.live)
        assert (button.led, chair.held, chair.calls) == (True, False, ["agree a"])

        button.press()
        await until(lambda: not chair.live)
        assert (button.led, chair.calls) == (False, ["agree a", "press"])


async def test_a_tap_that_is_read_late_is_still_a_tap(button):
    chair = Chair(offer="a")
    async with running(button.settings, chair):
        await until(lambda: chair.ready)
        loop = asyncio.get_running_loop()
        pressed_at = loop.time()
        button.press()
        await until(lambda: button.led)
        button.release(ago=loop.time() - pressed_at - 0.1)
        await until(lambda: chair.calls)
        assert chair.calls == ["tap a"]


async def test_the_led_follows_the_page_and_goes_out_on_exit(button):
    chair = Chair()
    async with running(button.settings, chair):
        await until(lambda: chair.ready)
        for live in (True, False, True):
            chair.set_consent_on_the_page(live)
            await until(lambda live=live: button.led == live)
    assert (button.led, button.in_use, chair.ready) == (False, False, False)


async def test_a_button_down_at_start_up_does_nothing_until_pressed_afresh(button):
    chair = Chair()
    button.press()
    async with running(button.settings, chair):
        await until(lambda: chair.ready)
        button.release(ago=2.02)
        button.press(ago=2.01)
        button.release(ago=2)
        button.press()
        await until(lambda: chair.calls)
        assert chair.calls == ["press"]


async def test_unplugging_is_not_letting_go_and_the_button_comes_back(button):
    chair = Chair(offer="a")
    async with running(button.settings, chair):
        await until(lambda: chair.ready)
        button.press()
        await until(lambda: button.led)
        button.unplug()
        await until(lambda: not chair.ready)
        assert not chair.held

        button.release()
        button.plug_in()
        await until(lambda: chair.ready)
        assert (button.led, chair.calls) == (False, [])
        button.press()
        await until(lambda: chair.held)


async def test_a_missing_button_is_logged_once_and_retried_ever_more_slowly(
    button, monkeypatch, caplog
):
    waits = []
    real_sleep = asyncio.sleep
    enough = asyncio.Event()

    async def sleep(seconds):
        waits.append(seconds)
        if len(waits) == 20:
            enough.set()
        await real_sleep(0)

    monkeypatch.setattr(asyncio, "sleep", sleep)
    button.unplug()
    async with running(button.settings, Chair()):
        await enough.wait()
    assert waits[:3] == [0.001, 0.002, 0.004]
    assert max(waits) == runner.LONGEST_RETRY_SECONDS
    assert [record.args for record in caplog.records] == [("button_missing",)]


async def test_a_lost_edge_still_withdraws(monkeypatch, tmp_path):
    monkeypatch.setattr(runner, "IDLE_TICK_SECONDS", 0.01)
    board, chair = FakeGpio(monkeypatch, tmp_path), Chair(live=True)
    async with running(board.settings, chair):
        await until(lambda: board.led)
        board.press(lose_edge=True)
        await until(lambda: not chair.live)


async def test_without_evdev_the_technician_is_told(monkeypatch, tmp_path, caplog):
    monkeypatch.delitem(sys.modules, "edge.button.usb", raising=False)
    monkeypatch.setitem(sys.modules, "evdev", None)
    async with running(ButtonSettings(kind="usb", device=tmp_path / "event0"), Chair()) as task:
        await until(lambda: "button_needs_evdev" in caplog.text)
        assert not task.done()
