"""Times one pipeline on one scene, at the scene's own pace, in a process of its own."""

import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np
import psutil
from av.video.reformatter import VideoReformatter

from edge.commands.bench.baseline import Baseline
from edge.commands.bench.scenes import Scene
from edge.host.isolation import give_up_network
from edge.imaging.frame import Image
from edge.imaging.media.planes import FrameConverter
from edge.imaging.pipeline import Pipeline
from edge.imaging.view import View
from edge.imaging.vision.inference import Networks
from edge.shades.dye import Dye

WARM_UP_SECONDS = 1.0
Show = Callable[[av.VideoFrame], None]


@dataclass(frozen=True)
class Timing:
    cpu_ms: float
    """For each frame, over all threads."""
    latency_ms: dict[str, float]
    fps: float
    memory_mb: float
    """What loading and running the pipeline added to the process."""
    stages_ms: dict[str, float]


class _Laps:
    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._mark = 0.0

    def start(self) -> None:
        self._mark = time.thread_time()

    def __call__(self, stage: str) -> None:
        self.seconds[stage] += time.thread_time() - self._mark  # type: ignore[assignment]
        self.start()


def slowed(networks: Networks, seconds: float, times: int) -> Networks:
    """Every model runs so many times, and the hair model takes at least so long."""

    def repeated(model: Any) -> Any:
        def run(*given: Any, **named: Any) -> Any:
            for _ in range(times - 1):
                model(*given, **named)
            return model(*given, **named)

        return run

    slow = Networks(**{name: repeated(model) for name, model in vars(networks).items()})

    def hair(rgb: Image) -> Image:
        done_at = time.monotonic() + seconds
        probability = slow.hair(rgb)
        time.sleep(max(done_at - time.monotonic(), 0))
        return probability

    return replace(slow, hair=hair)


def time_ours(scene: Scene, models: Path, dye: Dye, pass_seconds: float, slower: int) -> Timing:
    def build(lap: _Laps) -> Show:
        pipeline = Pipeline(
            slowed(Networks.load(models), pass_seconds, slower), ThreadPoolExecutor(1), lap=lap
        )

        convert = FrameConverter()

        def show(picture: av.VideoFrame) -> None:
            frame = convert(picture).turned(0, mirrored=True)
            lap("convert")
            pipeline.show(frame, time.monotonic(), View((dye,))).to_jpeg()
            lap("encode")

        return show

    return _time(scene, build)


def time_baseline(scene: Scene, models: Path) -> Timing:
    def build(lap: _Laps) -> Show:
        baseline, converter = Baseline(models, lap), VideoReformatter()

        def show(picture: av.VideoFrame) -> None:
            rgb = converter.reformat(picture, format="rgb24", threads=1).to_ndarray()
            lap("convert")
            baseline.show_rgb(rgb)

        return show

    return _time(scene, build)


def _time(scene: Scene, build: Callable[[_Laps], Show]) -> Timing:
    give_up_network()
    cv2.setNumThreads(0)
    frames, fps = scene.load()
    memory_before, laps = psutil.Process().memory_info().rss, _Laps()
    show = build(laps)

    def play(pictures: list[av.VideoFrame]) -> list[float]:
        latencies, due = [], time.monotonic()
        for picture in pictures:
            time.sleep(max(due - time.monotonic(), 0))
            began, due = time.monotonic(), due + 1 / fps
            laps.start()
            show(picture)
            latencies.append(1000 * (time.monotonic() - began))
        time.sleep(max(due - time.monotonic(), 0))
        return latencies

    play(frames[: round(WARM_UP_SECONDS * fps)][::-1])  # Backwards, to end where the scene begins.
    laps.seconds.clear()
    cpu, began = time.process_time(), time.monotonic()
    latencies = play(frames)
    cpu, seconds = time.process_time() - cpu, time.monotonic() - began

    stages = {**laps.seconds, "models, on other threads": cpu - laps.seconds.total()}
    return Timing(
        cpu_ms=1000 * cpu / len(frames),
        latency_ms={f"p{rank}": float(np.percentile(latencies, rank)) for rank in (50, 95, 99)},
        fps=len(frames) / seconds,
        memory_mb=(psutil.Process().memory_info().rss - memory_before) / 1e6,
        stages_ms={stage: 1000 * total / len(frames) for stage, total in stages.items()},
    )
