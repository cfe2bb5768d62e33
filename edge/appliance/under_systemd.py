"""The service under systemd. It prints nothing, and shows a fault instead of exiting on it."""

import asyncio
import logging
import signal
import time
from collections.abc import Callable
from pathlib import Path

from edge.appliance.sandbox import require_grants, with_secrets_from
from edge.config import Settings
from edge.errors import RefusalError, UserError, explain, first_cause
from edge.host.kiosk import KioskScreen
from edge.host.logs import start_logging
from edge.host.places import runtime_folder, secrets_folder, state_folder
from edge.host.swap import require_no_swap
from edge.service import Running, running
from edge.worker.process import WorkerProcess

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
RETRY_SECONDS = 10


class Appliance:
    def __init__(self, settings_file: Path, load: Callable[[], Settings]) -> None:
        try:
            from systemd.daemon import notify
        except ImportError:
            raise UserError("Under systemd, the mirror needs python3-systemd.") from None
        self._notify: Callable[[str], object] = notify
        self._settings_file, self._load = settings_file, load
        self._secrets, self._screen = secrets_folder(settings_file), KioskScreen(runtime_folder())
        self._files_at_start = self._files()
        self._service: Running | None = None
        self._status = ""

    async def run(self, worker: WorkerProcess | None) -> None:
        """Returns when a settings file changes after a fault: only a restart renews secrets."""
        asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, self._show_pairing_code)
        while self._files() == self._files_at_start:
            try:
                await self._serve(worker)
            except* (UserError, OSError) as faults:
                self._show_fault(first_cause(faults))
            if worker:
                worker.kill()
            worker = self._service = None
            retry_at = time.monotonic() + RETRY_SECONDS
            while time.monotonic() < retry_at and self._files() == self._files_at_start:
                self._notify("WATCHDOG=1")
                await asyncio.sleep(TICK_SECONDS)

    async def _serve(self, worker: WorkerProcess | None) -> None:
        settings = self._load()
        start_logging(settings.mirror.log_level)
        self._screen.turn(settings.mirror.screen_rotation)
        require_grants(settings)
        settings = with_secrets_from(self._secrets, settings, self._settings_file)
        async with running(
            settings,
            self._secrets,
            worker,
            state_folder=state_folder(self._settings_file),
            guard=require_no_swap,
        ) as service:
            require_no_swap()  # Last, so that this fault tells the installer that the rest works.
            self._service = service
            self._screen.show_mirror(service.url)
            await self._watch(service)

    async def _watch(self, service: Running) -> None:
        page_open = False
        while True:
            require_no_swap()
            was_open, page_open = page_open, service.commands.state().page_open
            if was_open and not page_open:
                log.warning("page_gone")
                service.commands.end_session()  # Nothing shows that the camera is on.
            if self._report("ready: on screen" if page_open else "ready: not on screen"):
                self._screen.miss_page(not page_open)
            if service.worker.healthy:
                self._notify("WATCHDOG=1")
            await asyncio.sleep(TICK_SECONDS)

    def _show_fault(self, fault: BaseException) -> None:
        code = fault.code if isinstance(fault, RefusalError) else "cannot_start"
        message = explain(fault).replace(str(self._secrets), str(self._settings_file.parent))
        self._screen.show_fault(message)
        if self._report(f"{code}: {' '.join(message.split())}"):
            log.error("fault reason=%s", code)

    def _report(self, status: str) -> bool:
        """Whether it is news. `systemctl status` shows it; the journal does not get it."""
        news, self._status = status != self._status, status
        if news:
            self._notify(f"READY=1\nSTATUS={status}")
        return news

    def _show_pairing_code(self) -> None:
        if self._service is not None and self._service.pairing is not None:
            self._service.pairing.show()

    def _files(self) -> dict[Path, int]:
        """An editor's hidden files come and go, and are no reason to restart."""
        files = self._settings_file.parent.glob("[!.]*")
        return {file: file.lstat().st_ctime_ns for file in files}
