"""Has the worker decode, label and dye results, since the service decodes no picture."""

import asyncio
from collections.abc import Callable

from edge.errors import RefusalError
from edge.haircuts.preview import Preview
from edge.shades.dye import Dye
from edge.worker.supervisor import Supervisor

# A paid result outlasts a worker's death. One that kills each worker must not go on doing so.
RETRY_SECONDS = 0.1, 1.0, 1.0


class Labeller:
    def __init__(self, worker: Supervisor, label: Callable[[], str], *, generated: bool) -> None:
        """`label` gives the words in the client's present language."""
        self._worker, self._label, self._generated = worker, label, generated

    async def check(self, preview: Preview) -> None:
        """Raises RefusalError unless the result is a picture."""
        waits = list(RETRY_SECONDS)
        while True:
            try:
                await self.picture(preview, Dye())
            except RefusalError as refusal:
                if refusal.code == "undecodable" or not waits:
                    raise
                await asyncio.sleep(waits.pop(0))
            else:
                return

    async def picture(self, preview: Preview, dye: Dye) -> bytes:
        label, labelled = self._label(), preview.labelled
        if dye.changes_nothing and label in labelled:
            return labelled[label]
        picture = await self._worker.finish_result(
            preview.result, dye, label, generated=self._generated
        )
        if dye.changes_nothing:
            labelled[label] = picture
        return picture
