"""The matte against labelled photos: TYPE_NAME.jpg, each with TYPE_NAME.mask.png."""

import tempfile
from collections import defaultdict
from pathlib import Path

import cv2
import numpy as np

from edge.imaging.camera import demo
from edge.imaging.frame import Box, Frame, crop
from edge.imaging.pipeline import Pipeline
from edge.imaging.view import View
from edge.imaging.vision import models
from edge.imaging.vision.inference import Networks
from edge.imaging.vision.mediapipe_engine import TasksHair
from edge.shades.dye import Dye
from tests.benchmarks.outside import in_a_process_of_its_own
from tests.scenes import SlowPasses, iou
from tests.served import run_command

NO_DATA = "SALON_MIRROR_TEST_DATA names no folder with labelled/ in it"
WORST, COLUMNS, TILE = 24, 6, 360


def in_a_frame(picture, fill, size=demo.SIZE):
    scale = min(np.divide(size, Box.of(picture).size))
    fitted = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return crop(fitted, Box.around(Box.of(fitted).centre, *size), fill)


def labelled(data):
    """Each photo and its mask, set into a 720p frame."""
    for path in sorted(data.glob("labelled/*.jpg")) if data else []:
        mask = cv2.imread(str(path.with_suffix(".mask.png")), cv2.IMREAD_GRAYSCALE)
        yield path.stem, in_a_frame(cv2.imread(str(path)), 128), in_a_frame(mask, 0)


def by_type(scores):
    groups = defaultdict(list)
    for name, score in scores.items():
        groups["all"].append(score)
        groups[name.split("_")[0]].append(score)
    return groups


def tasks_scores(data):
    scores = {}
    for name, photo, truth in labelled(data):
        # Video mode carries each mask into the next frame, so every photo gets its own.
        segment = TasksHair(models.ensure_models((models.HAIR,)) / models.HAIR.name)
        scores[name] = iou(255 * segment(cv2.cvtColor(photo, cv2.COLOR_BGR2RGB)), truth)
    return scores


def masks(_serve, folder, data):
    cases = {name: (photo, truth) for name, photo, truth in labelled(data)}
    if not cases:
        yield NO_DATA
        return
    for name, (photo, _) in cases.items():
        cv2.imwrite(str(folder / f"{name}.png"), photo)
    photos, out = sorted(folder.glob("*.png")), folder / "out"
    options = "--shade", "7.43", "--masks", "--out", out
    run_command("render", *photos, *options, timeout=3600).check_returncode()
    found = {n: cv2.imread(str(out / f"{n}.mask.png"), cv2.IMREAD_GRAYSCALE) for n in cases}
    ours = {name: iou(found[name], truth) for name, (_, truth) in cases.items()}
    theirs = by_type(in_a_process_of_its_own(tasks_scores, data))
    for kind, scores in by_type(ours).items():
        tasks = np.mean(theirs[kind])
        yield f"{kind} ({len(scores)}): IoU {np.mean(scores):.3f}, Tasks {tasks:.3f}"

    worst = sorted(ours, key=ours.get)[:WORST]
    sheet = Path(tempfile.mkdtemp(prefix="salon-mirror-")) / "worst-masks.png"
    tiles = [tile(f"{ours[name]:.2f} {name}", *cases[name], found[name]) for name in worst]
    tiles += [np.zeros_like(tiles[0])] * (-len(tiles) % COLUMNS)
    rows = [cv2.hconcat(tiles[start : start + COLUMNS]) for start in range(0, len(tiles), COLUMNS)]
    cv2.imwrite(str(sheet), cv2.vconcat(rows))
    yield f"The worst, with missed hair in blue and false hair in red: {sheet}"


def tile(caption, photo, truth, found):
    marked, truth, found = photo.copy(), truth > 127, found > 127
    marked[truth & ~found] = marked[truth & ~found] // 3 + (170, 60, 0)
    marked[found & ~truth] = marked[found & ~truth] // 3 + (0, 0, 170)
    shown = Box.bounding(truth | found).grown(40).overlap(Box.of(photo))
    square = in_a_frame(marked[shown.slices], 0, (TILE, TILE)).copy()
    return cv2.putText(square, caption, (6, 20), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 255, 255), 2)


def settling(_serve, _folder, data):
    """Live, from the first frame of a chair session, with passes two frames long."""
    networks, at_three_seconds, waits = Networks.load(models.ensure_models()), {}, []
    for name, photo, truth in labelled(data):
        passes, frame, coloured = SlowPasses(2), Frame.from_bgr(photo), []
        pipeline = Pipeline(networks, passes)
        for number in range(3 * round(demo.FPS)):
            passes.next_frame()
            pipeline.show(frame, number / demo.FPS, View((Dye((40, 30, 30)),)))
            coloured.append(pipeline.matte is not None)
        waits.append(coloured.index(True) / demo.FPS if any(coloured) else np.inf)
        at_three_seconds[name] = iou(pipeline.matte.as_mask(frame), truth) if coloured[-1] else 0
    if not waits:
        yield NO_DATA
        return
    for kind, scores in by_type(at_three_seconds).items():
        yield f"{kind} ({len(scores)}): IoU {np.mean(scores):.3f} after 3 s"
    prompt = np.mean(np.less_equal(waits, 0.5))
    yield f"first colour: median {np.median(waits):.2f} s, {prompt:.0%} within 0.5 s"
    never = [name for name, score in at_three_seconds.items() if not score]
    yield f"no colour after 3 s: {', '.join(never) or 'none'}"
