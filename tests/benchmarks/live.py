"""The live mirror: CPU for each delivered frame, memory, start-up and a starved core."""

import json
import os
import subprocess
import sys
import time
from fractions import Fraction

import av
import numpy as np
import psutil
import simplejpeg

from edge.commands.bench.scenes import Scene
from edge.shades.technique import Technique
from tests.benchmarks.outside import captured_at, cpu_seconds, percentiles, pss_mb, watch
from tests.served import run_command

SECONDS = 10


def scenes(data):
    clips = sorted(data.glob("clips/*.mp4")) if data else []
    fast = Scene("fast synthetic movement", SECONDS, 720, liveliness=4)
    return [fast, *(Scene(clip.stem, SECONDS, 720, clip) for clip in clips)]


def record(scene, path):
    """As a phone would: H.264 in limited-range BT.709."""
    pictures, fps = scene.load()
    with av.open(path, "w") as file:
        stream = file.add_stream(
            "libx264", Fraction(fps).limit_denominator(1001), {"preset": "veryfast"}
        )
        for name in ("width", "height", "colorspace", "color_range"):
            setattr(stream.cctx, name, getattr(pictures[0], name))
        for picture in [*pictures, None]:
            file.mux(stream.encode(picture))
    return path


def decoding_ms(path):
    """Bare decoding on one thread. Converting the planes is the mirror's own cost."""
    with av.open(path) as file:
        file.streams.video[0].cctx.thread_count = 1
        began = time.process_time()
        count = sum(1 for _ in file.decode(video=0))
        return 1000 * (time.process_time() - began) / count


def delivered(mirror, seconds=SECONDS):
    """CPU in ms for each frame, and the frames."""
    watch(mirror, 1)
    before = cpu_seconds(mirror.process)
    frames = watch(mirror, seconds)
    return 1000 * (cpu_seconds(mirror.process) - before) / len(frames), frames


def showing(serve, source, **options):
    mirror = serve("--source", source, **options)
    mirror.start_session()
    mirror.http.put("/api/look", json={"shade": "7.43"}).raise_for_status()
    return mirror


def frames(serve, folder, data):
    for scene in scenes(data):
        costs = {}
        for height in (1080, 720):
            video = record(Scene(**vars(scene) | {"height": height}), folder / "scene.mp4")
            mirror = showing(serve, video)
            cpu, received = delivered(mirror)
            costs[height], memory = cpu - decoding_ms(video), pss_mb(mirror.process)
            mirror.stop()
        (run,) = json.loads(run_command("bench", video, "--json").stdout).values()
        baseline, median = run["baseline"]["cpu_ms"], run["baseline"]["latency_ms"]["p50"]
        latency = np.percentile([1000 * (at - captured_at(jpeg)) for jpeg, at in received], 99)
        yield (
            f"{scene.name}: {costs[720]:.1f} ms a frame against {baseline:.1f}, "
            f"{baseline / costs[720]:.1f}× less; {len(received) / SECONDS:.1f} fps; "
            f"p99 latency {run['ours']['latency_ms']['p99'] / median:.2f} of the baseline's median "
            f"({latency / median:.2f} at the socket); 1080p costs {costs[1080] / costs[720]:.2f}×; "
            f"{memory:.0f} MB"
        )


def techniques(serve, folder, _data):
    video = record(Scene("", 3, 720), folder / "scene.mp4")
    mirror, decoding = showing(serve, video), decoding_ms(video)
    rounds = {technique: [] for technique in Technique}
    for technique in [*Technique] * 3:  # In turns, so that a noisy minute is not one technique's.
        mirror.http.put("/api/look", json={"shade": "5.3", "technique": technique})
        rounds[technique].append(delivered(mirror, 3)[0] - decoding)
    costs = {technique: np.median(cpu) for technique, cpu in rounds.items()}
    mirror.http.put("/api/favourites", json=[{"shade": code} for code in ("1", "6.4", "9", "pink")])
    mirror.http.put("/api/comparison", json={"mode": "favourites"})
    costs["four looks side by side"] = delivered(mirror, 6)[0] - decoding
    yield ", ".join(f"{name} {cost / costs['all-over']:.2f}×" for name, cost in costs.items())


def resting(serve, folder, _data):
    video = record(Scene("", 1, 720), folder / "scene.mp4")
    launches, sessions = [], []
    for _ in range(5):
        began = time.monotonic()
        mirror = serve("--source", video)
        ready = time.monotonic()
        mirror.http.post("/api/session")
        first = watch(mirror, 0)[0][1]
        launches.append(1000 * (first - began))
        sessions.append(1000 * (first - ready))
        mirror.stop()
    yield f"launch to first frame, median/worst: {percentiles(launches, 50, 100)} ms"
    yield f"Start to first frame, median/worst: {percentiles(sessions, 50, 100)} ms"

    mirror = serve()
    time.sleep(1)
    before = cpu_seconds(mirror.process)
    time.sleep(SECONDS)
    yield f"with no session: {100 * (cpu_seconds(mirror.process) - before) / SECONDS:.1f} % CPU"


def starved(serve, folder, _data):
    core = min(os.sched_getaffinity(0))
    video = record(Scene("", 5, 720, liveliness=4), folder / "scene.mp4")
    mirror = showing(serve, video, prefix=["taskset", "-c", core])

    def report(name):
        watch(mirror, 8)
        received = watch(mirror, 5)
        width = simplejpeg.decode_jpeg_header(received[-1][0])[1]
        return f"one core, {name}: {len(received) / 5:.1f} fps, {width} pixels wide"

    yield report("alone")
    for count in (1, 3, 6):
        rivals = [
            subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in range(count)
        ]
        try:
            for rival in rivals:
                psutil.Process(rival.pid).cpu_affinity([core])
            yield report(f"{count} busy rivals")
        finally:
            for rival in rivals:
                rival.kill()
                rival.wait()
    yield report("alone again")
