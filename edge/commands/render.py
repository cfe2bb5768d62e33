import argparse
import signal
from functools import partial

from edge.config import load_settings
from edge.errors import UserError
from edge.host.isolation import forbid_core_dumps, give_up_network
from edge.imaging.render.batch import render_files
from edge.imaging.vision.inference import Networks
from edge.imaging.vision.models import ensure_models
from edge.shades.look import Look
from edge.shades.sheet import catalogue_at
from edge.shades.technique import Technique


def run(options: argparse.Namespace) -> int:
    settings = load_settings(options.config)
    catalogue = catalogue_at(options.catalogue or settings.salon.catalogue)
    technique = Technique(options.technique)
    if not 0 <= options.intensity <= 1:
        raise UserError("--intensity must be from 0 to 1.")
    if options.second and not technique.takes_second:
        takers = ", ".join(other for other in Technique if other.takes_second)
        raise UserError(f"--second needs a --technique that uses it: {takers}.")
    given = None if options.shade == "own" else options.shade, options.second
    shade, second = (None if code is None else catalogue.find(code).code for code in given)
    look = Look(shade=shade, second=second, technique=technique, intensity=options.intensity)

    models = ensure_models()
    give_up_network()
    forbid_core_dumps()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that drafts are removed.
    load = partial(Networks.load, models, settings.mirror.engine)
    failures = render_files(options.files, options.out, look.dye(catalogue), load, options.masks)
    return 1 if failures else 0
