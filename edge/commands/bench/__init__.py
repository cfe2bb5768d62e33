import argparse
import json
import multiprocessing
import os
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from typing import Any

from edge.commands.bench.scenes import Scene
from edge.commands.bench.timing import Timing, time_baseline, time_ours
from edge.errors import UserError
from edge.imaging.vision.models import ensure_models
from edge.shades import notation
from edge.shades.dye import Dye
from edge.shades.technique import Technique
from edge.worker.process import WORKER_ENVIRONMENT

LONGEST_SECONDS = 30  # The frames are held in memory, decoded.


def run(options: argparse.Namespace) -> None:
    if not 1 <= options.seconds <= LONGEST_SECONDS:
        raise UserError(f"--seconds must be from 1 to {LONGEST_SECONDS}.")
    models, length = ensure_models(), (options.seconds, options.height)
    scenes = [Scene(file.name, *length, file) for file in options.files] or [
        Scene("demo, gentle movement", *length),
        Scene("demo, fast movement", *length, liveliness=4),
    ]
    dye = Dye(notation.compose(7, "43"), technique=Technique(options.technique))
    os.environ.update(WORKER_ENVIRONMENT)  # For both sides alike.
    results = {}
    for scene in scenes:
        ours = _in_a_fresh_process(
            time_ours, scene, models, dye, options.pass_ms / 1000, options.slower
        )
        baseline = _in_a_fresh_process(time_baseline, scene, models)
        ratio = baseline.cpu_ms / ours.cpu_ms
        results[scene.name] = {
            "ours": asdict(ours),
            "baseline": asdict(baseline),
            "cpu_ratio": ratio,
        }
        if not options.json:
            print(f"{scene.name}, {scene.height}p: {ratio:.1f}× less CPU a frame than the baseline")
            print(_report("ours", ours), _report("baseline", baseline), sep="\n", flush=True)
    if options.json:
        print(json.dumps(results, indent=2))


def _in_a_fresh_process(timer: Callable[..., Timing], *arguments: Any) -> Timing:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _hush) as process:
        return process.submit(timer, *arguments).result()


def _hush() -> None:
    """MediaPipe's start-up chatter would bury the report. Errors come back as exceptions."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)


def _report(name: str, timing: Timing) -> str:
    latency = ", ".join(f"{rank} {ms:.1f}" for rank, ms in timing.latency_ms.items())
    stages = "; ".join(f"{stage} {ms:.2f}" for stage, ms in timing.stages_ms.items())
    return (
        f"  {name:9} CPU {timing.cpu_ms:.1f} ms, {timing.fps:.1f} fps, {timing.memory_mb:.0f} MB, "
        f"latency in ms: {latency}\n  {'':9} {stages}"
    )
