import argparse
import asyncio

from edge.mirror.process import WorkerProcess
from edge.system.isolation import forbid_core_dumps
from edge.system.logs import start_logging
from edge.system.places import secrets_folder


def run(options: argparse.Namespace) -> None:
    worker = WorkerProcess()  # First, so that both processes load their libraries at once.
    try:
        forbid_core_dumps()
        from edge.config import load_settings
        from edge.service import serve

        overrides = {
            "camera.source": options.source,
            "mirror.port": options.port,
            "previews.mode": options.previews,
            "stylist.listen": options.stylist,
        }
        settings = load_settings(options.config, overrides)
        if options.try_out and not (settings.previews.mode or settings.vertex):
            settings = load_settings(options.config, overrides | {"previews.mode": "rehearsal"})
        start_logging(settings.mirror.log_level)
        asyncio.run(serve(settings, secrets_folder(options.config), worker, demo=options.try_out))
    finally:
        worker.kill()
