"""The real station and supervisor, with the worker, the model and the clock in a test's hands."""

import asyncio
import itertools
from contextlib import ExitStack, suppress
from types import SimpleNamespace
from unittest.mock import patch

from edge.config import Settings
from edge.consultation.chair import Station
from edge.consultation.haircuts import PreviewService
from edge.haircuts.daily_cap import DailyCap
from edge.imaging.sitter import Sitter
from edge.imaging.view import View
from edge.shades.catalogue import Catalogue
from edge.worker import messages
from edge.worker.supervisor import Supervisor

TURNS_TO_SETTLE = 12


class Loop(asyncio.SelectorEventLoop):
    now = 0.0

    def time(self):
        return self.now


class Worker:
    """Shows one frame for each view, and keeps its jobs until it is told to answer."""

    portraits = itertools.count()

    def __init__(self):
        self.jobs, self.tasks, self.killed = [], [], False
        self._reports = asyncio.Queue()

    async def connect(self):
        pass

    def send(self, command):
        match command:
            case messages.Setup():
                self._reports.put_nowait(messages.Ready())
            case View():
                self.show()
            case messages.TakePortrait() | messages.FinishResult():
                self.jobs.append(command)
                self.tasks.append(command)

    def show(self, occupied=True):
        self._reports.put_nowait(
            messages.Shown(False, Sitter("A", hair_lightness=30) if occupied else None, b"frame")
        )

    def answer(self, refusal=None):
        while self.jobs:
            job = self.jobs.pop(0)
            picture = getattr(job, "picture", b"portrait %d." % next(self.portraits))
            self._reports.put_nowait(messages.JobDone(job.job, refusal, picture))

    async def receive(self):
        if report := await self._reports.get():
            return report
        raise EOFError

    def kill(self):
        self.killed = True
        self._reports.put_nowait(None)

    async def close(self):
        self.kill()


class Model:
    """Waits once before it sends, as for a token. It ignores cancelling, so replies come late."""

    def __init__(self):
        self.sent, self.on_send, self._calls = [], lambda portrait, prompt: None, []

    async def restyle(self, permit, prompt, before_upload):
        await asyncio.sleep(0)
        portrait = permit.portrait()
        self.sent.append((portrait, prompt))
        self.on_send(portrait, prompt)
        self._calls.append(reply := asyncio.get_running_loop().create_future())
        while not reply.done():
            with suppress(asyncio.CancelledError):
                await asyncio.shield(reply)
        if error := reply.result():
            raise error
        return portrait + b" restyled"

    def reply(self, error=None):
        while self._calls:
            self._calls.pop(0).set_result(error)


class ScriptedStation(ExitStack):
    def __init__(self, receipts=None, **tables):
        super().__init__()
        self.loop, self.workers, self.model, self._tasks = Loop(), [], Model(), []
        clock = SimpleNamespace(monotonic=self.loop.time)
        self.enter_context(patch("edge.consultation.chair.time", clock))
        self.enter_context(patch("edge.consultation.haircuts.time", clock))
        self.enter_context(patch("edge.worker.supervisor.WorkerProcess", self._new_worker))
        self.enter_context(patch("edge.worker.supervisor.SECONDS_BETWEEN_FRAMES", 1e9))
        self.callback(self._stop)
        settings = Settings.model_validate(tables)
        self.tally = DailyCap(settings.previews.daily_cap)
        self.mirror = Supervisor(messages.Setup(settings.camera, None))
        previews = PreviewService(self.model, self.tally, receipts)
        self.station = Station(settings, Catalogue(), self.mirror, previews)
        self.begin(self.mirror.run())
        self.begin(self.station.run())
        self.turn()

    @property
    def desk(self):
        return self.station.haircuts.desk

    @property
    def state(self):
        return self.station.state()

    def begin(self, work):
        self._tasks.append(self.loop.create_task(work))
        return self._tasks[-1]

    def call(self, action, *arguments, **more):
        """In one turn of the loop, as a request's handler would."""

        async def act():
            return action(*arguments, **more)

        task = self.loop.create_task(act())
        self.turn(1)
        return task.result()

    def turn(self, turns=TURNS_TO_SETTLE):
        for _ in range(turns):
            self.loop.stop()
            self.loop.run_forever()

    def wait(self, seconds):
        self.loop.now += seconds
        self.turn()

    def answer(self, refusal=None):
        self.turn()
        self.workers[-1].answer(refusal)
        self.turn()

    def start(self):
        self.call(self.station.start_session)
        self.turn()

    def offer(self):
        self.start()
        taking = self.begin(self.station.take_portrait())
        self.answer()
        return taking.result()

    def agree(self):
        self.call(self.station.agree, self.offer(), "page")

    def request(self, wish):
        return self.call(self.desk.request, wish, self.loop.now)

    def finish_previews(self, error=None):
        self.turn()
        self.model.reply(error)
        self.answer()

    def _new_worker(self):
        self.workers.append(Worker())
        return self.workers[-1]

    def _stop(self):
        while unfinished := asyncio.all_tasks(self.loop):
            for task in unfinished:
                task.cancel()
            self.model.reply()
            self.turn()
        for task in self._tasks:
            task.cancelled() or task.exception()  # Or asyncio would log each refusal.
        self.loop.close()
