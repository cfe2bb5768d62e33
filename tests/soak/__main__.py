"""Endurance: many chair sessions, long live video, and faults. Run it by scripts/soak."""

import argparse
import itertools
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from random import Random
from statistics import median

from tests.served import eventually
from tests.soak.faults import AT_ANY_MOMENT, DURING_A_PREVIEW
from tests.soak.salon import Salon, Visit

SECONDS_TO_COME_BACK = 5
SEARCH_MEMORY_EVERY = 50
FULL = {"sessions": 1000, "video": 1800, "faults": 200}
SHORT = {"sessions": 8, "video": 8, "faults": 9}


def sessions(salon, count):
    for number in range(1, count + 1):
        visit = Visit(salon)
        for step in visit.steps:
            step()
        salon.read_gauges()
        visit.leave()
        if number % SEARCH_MEMORY_EVERY == 0:
            _check_that_no_picture_is_held(salon)
            print(f"after {number} chair sessions\n{salon.gauges}", file=sys.stderr)
    print(f"{count} chair sessions, each with a preview")
    return []


def video(salon, seconds):
    visit = Visit(salon)
    salon.wait_for_paint()
    worker, paints, start = salon.mirror.worker, salon.paints, time.monotonic()
    while (elapsed := time.monotonic() - start) < seconds:
        visit.try_shade()
        time.sleep(min(seconds / 16, 5))
        salon.wait_for_paint()
        salon.read_gauges()
    frames = salon.paints - paints
    print(
        f"{elapsed:.0f} s of live video: {frames} frames painted, {frames / elapsed:.1f} a second"
    )
    replaced = not worker.is_running()
    visit.leave()
    return ["the worker was replaced"] if replaced else []


def faults(salon, count):
    plan = list(itertools.islice(itertools.cycle(AT_ANY_MOMENT + DURING_A_PREVIEW), count))
    salon.random.shuffle(plan)
    waits = defaultdict(list)
    for fault in plan:
        waits[fault.__name__].append(_survive(salon, fault))
    print(f"{count} faults, and the seconds until the mirror was back")
    for name, seconds in sorted(waits.items()):
        print(f"  {name:16}{len(seconds):4}  median {median(seconds):.2f}  most {max(seconds):.2f}")
    return [
        f"{name} took {wait:.1f} s"
        for name, seconds in waits.items()
        for wait in seconds
        if wait > SECONDS_TO_COME_BACK
    ]


def _survive(salon, fault):
    """A whole visit, with the fault in the middle of one step. Returns the wait for a picture."""
    visit = Visit(salon)
    steps = visit.steps
    moment = salon.random.randrange(len(steps))
    if fault in DURING_A_PREVIEW:
        moment = steps.index(visit.try_cut)
        steps.insert(moment, visit.try_shade)
    for step in steps[:moment]:
        step()
    with ThreadPoolExecutor(1) as client:
        under_way = client.submit(steps[moment])
        time.sleep(salon.random.uniform(0, 0.15))
        fault(visit)
        over_at = time.monotonic()
        salon.wait_for_frame_after(over_at)
        if moment == 0:  # Later, the page shows the notice or the results instead.
            salon.wait_for_paint()
        wait = time.monotonic() - over_at
        under_way.result()
    for step in steps[moment + 1 :]:
        step()
    salon.read_gauges()
    visit.leave()
    return wait


def _check_that_no_picture_is_held(salon):
    eventually(lambda: not salon.mirror.held_pictures())


def soak(part, size, options):
    """Returns what fell short. A broken promise raises at once."""
    start = time.monotonic()
    with Salon(Random(options.seed), own_clock=part is faults) as salon:
        first = Visit(salon)  # It fetches the token, before any clock is stepped.
        for step in first.steps:
            step()
        first.leave()
        late = part(salon, size)
        _check_that_no_picture_is_held(salon)
        assert "error:" not in salon.mirror.output, salon.mirror.output
        assert not (errors := salon.page.evaluate("window.errors")), errors
    print(f"  medians by quarter, over {time.monotonic() - start:.0f} s\n{salon.gauges}")
    if options.short:  # Too short for a browser to settle, and run on machines too busy to time.
        return [f"{what} rose" for what in salon.gauges.climbing(["service"])]
    return late + [f"{w} rose" for w in salon.gauges.climbing(["service", "worker", "browser"])]


def main():
    parser = argparse.ArgumentParser("scripts/soak", description="Runs all parts, or those named.")
    for name, unit in (("sessions", "COUNT"), ("video", "SECONDS"), ("faults", "COUNT")):
        more = {"metavar": unit, "help": f"default: {FULL[name]}"}
        parser.add_argument(f"--{name}", type=int, nargs="?", const=FULL[name], **more)
    parser.add_argument("--short", action="store_true", help="about a minute, and untimed")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    named = {name: size for name in FULL if (size := getattr(options, name))}
    sizes = named or (SHORT if options.short else FULL)
    shortfalls = [
        shortfall
        for part in (sessions, video, faults)
        if part.__name__ in sizes
        for shortfall in soak(part, sizes[part.__name__], options)
    ]
    sys.exit(f"Failed: {'; '.join(shortfalls)}." if shortfalls else 0)


if __name__ == "__main__":
    main()
