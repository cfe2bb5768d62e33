"""Has the worker decode, label and dye results, since the service decodes no picture."""

from collections.abc import Callable

from edge.errors import RefusalError
from edge.haircuts.preview import Preview
from edge.shades.dye import Dye
from edge.worker.supervisor import Supervisor

ATTEMPTS = 3


class Labeller:
    def __init__(self, worker: Supervisor, label: Callable[[], str], *, generated: bool) -> None:
        """`label` gives the words in the client's present language."""
        self._worker, self._label, self._generated = worker, label, generated

    async def check(self, preview: Preview) -> None:
        """Raises only if the result is no picture. It is paid for, so it outlasts a busy or dying
        worker, and is then labelled when it is fetched.
        """
        for _ in range(ATTEMPTS):
            try:
                await self.picture(preview, Dye())
            except RefusalError as refusal:
                if refusal.code == "undecodable":
                    raise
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
