"""Who watches the live picture, in what shape, and which frame each is due."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from aiohttp import web

from edge.imaging.area import Area
from edge.web.connection import Connection
from edge.worker.supervisor import Supervisor


class Viewer:
    def __init__(
        self, worker: Supervisor, connection: Connection, on_area: Callable[[], None]
    ) -> None:
        self._worker, self._connection, self._on_area = worker, connection, on_area
        self.watching = False
        self.area: Area | None = None
        self._asked = self._sent = 0

    def understands(self, message: object) -> bool:
        """Takes in `ready` or `area NAME`."""
        if message == "ready":
            self._asked += 1
            area = self.area
        elif isinstance(message, str) and message.startswith("area "):
            if (area := Area.named(message.removeprefix("area "))) is None:
                return False
        else:
            return False
        if not self.watching or area is not self.area:
            self.watching, self.area = True, area
            self._on_area()
        return True

    async def answer_if_due(self, socket: web.WebSocketResponse) -> None:
        worker = self._worker
        if not self._asked or worker.frame_count == self._sent or worker.latest is None:
            return
        if self.area in worker.latest.areas and not self._connection.backed_up:
            self._asked, self._sent = self._asked - 1, worker.frame_count
            await socket.send_bytes(worker.latest.picture)

    async def follow_camera(self, socket: web.WebSocketResponse) -> None:
        while True:
            await self.answer_if_due(socket)
            await self._worker.frames.wait()
            if self._worker.latest is None:  # No frame may wait for a viewer past its session.
                self._connection.cut_if_backed_up()


class Viewers:
    def __init__(self, worker: Supervisor) -> None:
        self._worker = worker
        self._viewers: set[Viewer] = set()

    @contextmanager
    def joined(self, connection: Connection) -> Iterator[Viewer]:
        viewer = Viewer(self._worker, connection, self._tell_worker)
        self._viewers.add(viewer)
        try:
            yield viewer
        finally:
            self._viewers.remove(viewer)
            self._tell_worker()

    def _tell_worker(self) -> None:
        # With no viewer the last cut stands, so that the divider opens right when the page is back.
        if areas := frozenset(viewer.area for viewer in self._viewers if viewer.watching):
            self._worker.areas = areas
