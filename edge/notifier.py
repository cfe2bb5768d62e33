"""Wakes whoever waits, and remembers nothing: the newest state always wins."""

import asyncio
from collections.abc import Callable
from contextlib import suppress


class Notifier:
    def __init__(self) -> None:
        self._event = asyncio.Event()

    def notify(self) -> None:
        self._event.set()
        self._event.clear()

    async def wait(self, seconds: float | None = None) -> None:
        """Until the next notification, or for so long at most."""
        if seconds is None:  # As for each frame, where a time-out would cost more than the wait.
            await self._event.wait()
            return
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._event.wait()

    async def until(self, condition: Callable[[], object], seconds: float | None = None) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not condition():
                    await self._event.wait()
