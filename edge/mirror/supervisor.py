"""Keeps one healthy worker: a fresh one for each chair session, and after each fault."""

import asyncio
import itertools
import logging
from collections.abc import Callable
from typing import Literal

from edge.errors import RefusalError, UserError
from edge.mirror import messages
from edge.mirror.process import WorkerProcess
from edge.pulse import Pulse

log = logging.getLogger(__name__)

CameraState = Literal["closed", "starting", "live", "missing", "recovering"]

SECONDS_TO_START = 30.0
SECONDS_TO_OPEN = 8.0
SECONDS_BETWEEN_FRAMES = 2.0
SECONDS_FOR_A_JOB = 20.0
BACK_OFF_SECONDS = (0.0, 0.2, 0.5, 1.0, 2.0)
FAILED_STARTS_WHILE_HEALTHY = 3


class Supervisor:
    def __init__(self, setup: messages.Setup, first: WorkerProcess | None = None) -> None:
        self.camera: CameraState = "closed"
        self.latest: messages.Shown | None = None
        self.frame_count = 0
        self.frames = Pulse()
        self.on_change: Callable[[], None] = lambda: None
        self._setup, self._first = setup, first
        self._worker: WorkerProcess | None = None
        self._view: messages.View | None = None
        self._deadline: asyncio.Timeout | None = None
        self._jobs: dict[int, asyncio.Future[messages.JobDone]] = {}
        self._numbers = itertools.count()
        self._faults = self._failed_starts = 0
        self._started = asyncio.Event()

    @property
    def healthy(self) -> bool:
        """A missing camera is not ill health: a restart would not bring it back."""
        return self._failed_starts < FAILED_STARTS_WHILE_HEALTHY

    async def started(self) -> None:
        await self._started.wait()

    def show(self, view: messages.View) -> None:
        """Opens the camera if it is closed."""
        before, self._view = self._view, view
        if self._worker and view != before:
            self._worker.send(view)
        if before is None:
            self._expect_report(SECONDS_TO_OPEN)
            self._set_camera("starting")

    def close_camera(self) -> None:
        if self._view is not None:
            self._view, self._faults = None, 0
            self._retire()
            self._set_camera("closed")

    def forget_results(self) -> None:
        if self._worker:
            self._worker.send(messages.ForgetResults())

    async def do(self, task: messages.TakePortrait | messages.FinishResult) -> bytes:
        number = next(self._numbers)
        try:
            async with asyncio.timeout(SECONDS_FOR_A_JOB):
                while self.camera in ("starting", "recovering"):
                    await self.frames.wait()
                if self._worker is None:
                    raise TimeoutError
                self._jobs[number] = asyncio.get_running_loop().create_future()
                self._worker.send(messages.Job(number, task))
                done = await self._jobs[number]
        except TimeoutError:
            raise RefusalError("no_camera", "The mirror is not answering. Try again.") from None
        finally:
            self._jobs.pop(number, None)
        if done.refusal:
            raise RefusalError(*done.refusal)
        return done.picture

    async def run(self) -> None:
        """Raises UserError if the first worker cannot start. Later ones are tried without end."""
        while True:
            worker, self._first = self._first or WorkerProcess(), None
            await worker.connect()
            try:
                await self._attend(worker)
            except (EOFError, OSError) as error:
                if not self._started.is_set():
                    raise UserError("The frame worker died while starting.") from None
                if self._worker or self._failed_starts:
                    self._fault(
                        "worker_silent" if isinstance(error, TimeoutError) else "worker_died"
                    )
            finally:
                self._retire()
                await worker.close()
            await asyncio.sleep(BACK_OFF_SECONDS[min(self._faults, len(BACK_OFF_SECONDS) - 1)])

    async def _attend(self, worker: WorkerProcess) -> None:
        self._failed_starts += 1
        worker.send(self._setup)
        async with asyncio.timeout(SECONDS_TO_START) as deadline:
            first = await worker.receive()
            if isinstance(first, messages.Unfit):
                raise ChildProcessError if self._started.is_set() else UserError(first.message)
            self._worker, self._deadline, self._failed_starts = worker, deadline, 0
            self._started.set()
            self._expect_report(SECONDS_TO_OPEN if self._view else None)
            if self._view:
                worker.send(self._view)
            # Frames still in the socket when a session ends must not reach the next client.
            while (report := await worker.receive()) and self._worker is worker:
                self._take(report)

    def _take(self, report: messages.Report) -> None:
        match report:
            case messages.Shown():
                self.latest, self._faults = report, 0
                self.frame_count += 1
                self._expect_report(SECONDS_BETWEEN_FRAMES)
                self._set_camera("live")
                self.frames.beat()
            case messages.CameraDown(code):
                if self.camera != "missing":
                    log.warning("camera_down reason=%s", code)
                self._expect_report(SECONDS_TO_OPEN)
                self._set_camera("missing")
            case messages.JobDone(number) if (job := self._jobs.get(number)) and not job.done():
                job.set_result(report)
            case messages.Crashed(code):
                log.error("worker_crashed reason=%s", code)

    def _fault(self, code: str) -> None:
        log.warning(code)
        self._faults += 1
        if self._view:
            self._set_camera("recovering")

    def _retire(self) -> None:
        if self._worker:
            self._worker.kill()
        self._worker = self._deadline = None
        for job in self._jobs.values():
            if not job.done():
                job.set_exception(TimeoutError())

    def _expect_report(self, seconds: float | None) -> None:
        if self._deadline and not self._deadline.expired():
            now = asyncio.get_running_loop().time()
            self._deadline.reschedule(None if seconds is None else now + seconds)

    def _set_camera(self, state: CameraState) -> None:
        if state != self.camera:
            self.camera = state
            if state != "live":
                self.latest = None
            self.frames.beat()
            self.on_change()
