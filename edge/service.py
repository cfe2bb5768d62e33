"""`salon-mirror serve`: builds the parts from the settings, and runs them until told to stop."""

import asyncio
import logging
import os
import secrets
import signal
import ssl
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from edge.button.actions import StationButton
from edge.button.runner import run_controls
from edge.config import Settings
from edge.consent.receipts import ReceiptBook
from edge.consultation.chair import Station
from edge.consultation.haircuts import PreviewService
from edge.errors import UserError
from edge.haircuts.daily_cap import DailyCap
from edge.haircuts.gate import Rehearsal, Restyler
from edge.imaging.vision.models import ensure_models
from edge.shades.catalogue import Catalogue
from edge.shades.sheet import catalogue_at
from edge.web.access.certificate import CERTIFICATE_FILE, make_certificate, server_context
from edge.web.access.pairing import Pairing
from edge.web.access.pin import PIN_FILE, PinLock, hash_pin
from edge.web.mirror_app import MirrorApp
from edge.web.remote_app import RemoteApp
from edge.worker.messages import Setup
from edge.worker.process import WorkerProcess
from edge.worker.supervisor import Supervisor

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Running:
    station: Station
    url: str
    remote: RemoteApp | None
    pin_for_this_run: str | None


async def serve(
    settings: Settings,
    secrets_folder: Path,
    worker: WorkerProcess,
    *,
    state_folder: Path,
    demo: bool,
) -> None:
    """From a terminal, until cancelled."""
    async with running(
        settings, secrets_folder, worker, state_folder=state_folder, demo=demo
    ) as service:
        lines = [f"Mirror ready: {service.url}"]
        if service.remote:
            asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, service.remote.show_code)
            lines.append(f"Stylist pairing: {service.remote.new_link()}")
        if service.pin_for_this_run:
            lines.append(f"Staff PIN for this run: {service.pin_for_this_run}")
        print("\n".join(lines), flush=True)
        await asyncio.Future()


@asynccontextmanager
async def running(
    settings: Settings,
    secrets_folder: Path,
    worker: WorkerProcess | None = None,
    *,
    state_folder: Path | None = None,
    demo: bool = False,
    guard: Callable[[], None] = lambda: None,
) -> AsyncIterator[Running]:
    """`demo` shows the demo portrait if there is no camera. `guard` may refuse a chair session."""
    mirror = Supervisor(
        Setup(settings.camera, ensure_models(), settings.mirror.engine, demo), worker
    )
    async with AsyncExitStack() as stack:
        tasks = await stack.enter_async_context(asyncio.TaskGroup())

        def keep_running(work: Coroutine[object, object, None]) -> None:
            stack.callback(tasks.create_task(work).cancel)

        keep_running(mirror.run())
        await asyncio.sleep(0.001)  # The worker gets its setup, and loads while the rest is built.
        book = None
        if settings.receipts.folder is not None:
            book = ReceiptBook(settings.receipts.folder, settings.receipts.keep_days)
            stack.callback(book.close)
            keep_running(book.keep_pruned())
        previews = _previews(settings, state_folder or secrets_folder, book)
        station = Station(settings, _catalogue(settings), mirror, previews)
        station.before_session = guard
        stack.callback(station.end_session)
        keep_running(station.run())
        keep_running(run_controls(settings.button, StationButton(station)))
        await mirror.started()

        remote = None
        if settings.stylist.address:
            host, port = settings.stylist.address
            remote = RemoteApp(station, Pairing(secrets_folder), host)
            remote.port = await _listen(
                stack, remote.app, host, port, _tls(settings, secrets_folder, host)
            )
        pin, pin_for_this_run = _pin(secrets_folder, needed=settings.needs_pin)
        page = MirrorApp(station, pin, remote)
        port = await _listen(stack, page.app, "127.0.0.1", settings.mirror.port)
        yield Running(station, f"http://127.0.0.1:{port}/?key={page.key}", remote, pin_for_this_run)


def _catalogue(settings: Settings) -> Catalogue:
    try:
        return catalogue_at(settings.salon.catalogue)
    except UserError as error:
        log.warning("%s\nThe mirror offers the built-in shades instead.", error)
        return Catalogue()


def _previews(
    settings: Settings, state_folder: Path, book: ReceiptBook | None
) -> PreviewService | None:
    restyler: Restyler
    if settings.preview_mode == "off":
        return None
    if settings.preview_mode == "vertex" and settings.vertex:
        from edge.vertex.client import Vertex  # Google's SDK takes most of a second to load.

        restyler, count_file = (
            Vertex(settings.vertex),
            state_folder / f"previews-today-{settings.vertex.project}",
        )
    else:
        restyler, count_file = Rehearsal(), None
    return PreviewService(restyler, DailyCap(settings.previews.daily_cap, count_file), book)


def _pin(folder: Path, *, needed: bool) -> tuple[PinLock, str | None]:
    if not needed:
        return PinLock(None), None
    if (folder / PIN_FILE).exists():
        return PinLock((folder / PIN_FILE).read_text().strip()), None
    pin = f"{secrets.randbelow(10**6):06}"
    return PinLock(hash_pin(pin)), pin


def _tls(settings: Settings, folder: Path, host: str) -> ssl.SSLContext:
    path = settings.stylist.certificate or folder / CERTIFICATE_FILE
    if not settings.stylist.certificate and not path.exists():
        make_certificate(path, host)
    return server_context(path)


async def _listen(
    stack: AsyncExitStack,
    app: web.Application,
    host: str,
    port: int,
    tls: ssl.SSLContext | None = None,
) -> int:
    runner = web.AppRunner(
        app, access_log=None, shutdown_timeout=1, keepalive_timeout=30, auto_decompress=False
    )
    await runner.setup()
    stack.push_async_callback(runner.cleanup)
    try:
        await web.TCPSite(runner, host, port, ssl_context=tls).start()
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise UserError(f"Cannot listen on {host} port {port}: {cause}.") from None
    return int(runner.addresses[0][1])
