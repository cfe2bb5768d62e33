import argparse
import asyncio
import logging
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import TYPE_CHECKING

from edge.errors import UserError, crash_code, first_cause
from edge.host.isolation import forbid_core_dumps
from edge.host.logs import start_logging
from edge.host.memory import overwrite_freed_memory
from edge.host.places import INSTALLED_SETTINGS, mark_in_use, secrets_folder, state_folder
from edge.host.units import started_by_systemd
from edge.worker.process import WorkerProcess

if TYPE_CHECKING:
    from edge.config import Settings

log = logging.getLogger(__name__)


def run(options: argparse.Namespace) -> int:
    signal.signal(signal.SIGUSR1, signal.SIG_IGN)  # It asks for a pairing code, and must not kill.
    overwrite_freed_memory()
    worker = WorkerProcess()  # First, so that both processes load their libraries at once.
    status = 0
    try:
        forbid_core_dumps()
        start_logging("info")
        asyncio.run(_until_stopped(_service(options, worker)))
    except* (UserError, OSError):
        raise
    except* Exception as crashes:  # noqa: BLE001 - a traceback could quote a picture or a prompt
        log.error("service_crashed reason=%s", crash_code(first_cause(crashes)))
        status = 1
    finally:
        worker.kill()
    return status


def _service(options: argparse.Namespace, worker: WorkerProcess) -> Coroutine[None, None, None]:
    if started_by_systemd() and not options.try_out:
        from edge.appliance.under_systemd import Appliance

        options.config = options.config or INSTALLED_SETTINGS
        return Appliance(options.config, lambda: _settings(options)).run(worker)

    from edge.service import serve

    settings = _settings(options)
    start_logging(settings.mirror.log_level)
    secrets, state = secrets_folder(options.config), state_folder(options.config)
    if settings.stylist.listen is not None:
        mark_in_use(secrets)
    return serve(settings, secrets, worker, state_folder=state, demo=options.try_out)


def _settings(options: argparse.Namespace) -> "Settings":
    from edge.config import load_settings

    overrides = {
        "camera.source": options.source,
        "mirror.port": options.port,
        "previews.mode": options.previews,
        "stylist.listen": options.stylist,
    }
    settings = load_settings(options.config, overrides)
    if options.try_out and settings.previews.mode is None and settings.vertex is None:
        return load_settings(options.config, overrides | {"previews.mode": "rehearsal"})
    return settings


async def _until_stopped(service: Coroutine[None, None, None]) -> None:
    task = asyncio.create_task(service)
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, task.cancel)
    with suppress(asyncio.CancelledError):
        await task
