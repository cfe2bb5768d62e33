"""What the client's button asks for at each moment."""

import asyncio
from contextlib import suppress

from edge.consultation.commands import Commands
from edge.errors import RefusalError


class ButtonActions:
    """The screen shows the cause of any refusal."""

    def __init__(self, commands: Commands, tasks: asyncio.TaskGroup) -> None:
        self._commands, self._tasks = commands, tasks

    def press(self) -> None:
        state = self._commands.state()
        if not state.session:
            with suppress(RefusalError):
                self._commands.start_session()
        else:
            self._commands.withdraw("button")

    def open_offer(self) -> str | None:
        return self._commands.answerable_offer()

    def agree(self, offer: str) -> None:
        """The receipt may take a moment, in which a press must still be heard."""
        self._tasks.create_task(self._agree(offer))

    def tap(self, offer: str) -> None:
        self._commands.withdraw("button")

    def holding(self, active: bool) -> None:
        self._commands.report_button(holding=active)

    def button_ready(self, ready: bool) -> None:
        self._commands.report_button(ready=ready)

    def consent_live(self) -> bool:
        return self._commands.state().consent == "agreed"

    async def changed(self) -> None:
        await self._commands.changes.wait()

    async def _agree(self, offer: str) -> None:
        with suppress(RefusalError):
            await self._commands.agree(offer, "button")
