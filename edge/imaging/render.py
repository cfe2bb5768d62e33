"""The live pipeline, on photos and videos from disk."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

from edge.errors import UserError
from edge.imaging.camera.files import Video, is_video, read_photo
from edge.imaging.frame import Box, Frame, Image, crop
from edge.imaging.paint.painter import paint
from edge.imaging.recolourer import Recolourer
from edge.imaging.still import read_still
from edge.imaging.view import View
from edge.imaging.vision.finder import HairFinder
from edge.imaging.vision.follower import HairFollower
from edge.imaging.vision.inference import Networks
from edge.shades.dye import Dye

FILES_AT_ONCE = 2  # The largest photos take most of a gigabyte each.


def render_files(
    sources: list[Path], out: Path, dye: Dye, load: Callable[[], Networks], masks: bool
) -> int:
    """Goes on past a bad file. Returns how many there were."""
    targets, mine = _targets(sources, out, masks), threading.local()

    def render_file(source: Path) -> bool:
        if not hasattr(mine, "networks"):  # A model serves one thread.
            mine.networks = load()
        render, target = _render_video if is_video(source) else _render_photo, targets[source]
        try:
            if not render(
                source, target, _mask_path(target) if masks else None, dye, mine.networks
            ):
                tqdm.write(f"No hair was found in {source}; it is unchanged.", sys.stderr)
        except UserError as error:
            tqdm.write(f"salon-mirror: {error}", sys.stderr)
            return False
        return True

    with ThreadPoolExecutor(FILES_AT_ONCE) as threads:
        hidden = True if len(targets) == 1 else None  # None shows it on a terminal only.
        done = tqdm(
            threads.map(render_file, targets), total=len(targets), unit="file", disable=hidden
        )
        return list(done).count(False)


def recolour_photo(networks: Networks, bgr: Image, dye: Dye) -> tuple[Image, Image]:
    """The recoloured photo and its matte. Outside the matte, every pixel stays as it was."""
    whole = Box.of(bgr)
    frame = Frame.from_bgr(crop(bgr, Box(0, 0, *(side + side % 2 for side in whole.size))))
    reading = read_still(networks, frame)
    if reading is None:
        return bgr, np.zeros(bgr.shape[:2], np.uint8)

    # Only the change is carried over, so the photo keeps its full chroma resolution.
    box = reading.matte.box.overlap(frame.box)
    before, after = (picture.cropped(box).to_bgr() for picture in (frame, paint(reading, dye)))
    area = box.scaled(2).overlap(whole)
    change = cv2.subtract(after, before, dtype=cv2.CV_16S)[: area.height, : area.width]
    result = bgr.copy()
    result[area.slices] = cv2.add(bgr[area.slices], change, dtype=cv2.CV_8U)
    return result, reading.matte.as_mask(frame)[whole.slices]


def _targets(sources: list[Path], out: Path, masks: bool) -> dict[Path, Path]:
    targets = {s: out / (s.stem + (".mp4" if is_video(s) else ".png")) for s in sources}
    taken = {source.resolve(): f"the input {source}" for source in sources}
    for source, target in targets.items():
        for path in (target, _mask_path(target))[: 1 + masks]:
            if clash := taken.get(path.resolve()):
                raise UserError(f"The result for {source} would overwrite {clash}.")
            taken[path.resolve()] = f"the result for {source}"
    out.mkdir(parents=True, exist_ok=True)
    return targets


def _mask_path(target: Path) -> Path:
    return target.with_suffix(f".mask{target.suffix}")


def _render_photo(
    source: Path, target: Path, mask: Path | None, dye: Dye, networks: Networks
) -> bool:
    picture, matte = recolour_photo(networks, read_photo(source), dye)
    target.write_bytes(cv2.imencode(".png", picture)[1].data)
    if mask is not None:
        mask.write_bytes(cv2.imencode(".png", matte)[1].data)
    return bool(matte.any())


def _render_video(
    source: Path, target: Path, mask: Path | None, dye: Dye, networks: Networks
) -> bool:
    video, found = Video(source), False
    with ExitStack() as stack:
        passes = stack.enter_context(ThreadPoolExecutor(1))
        follower = HairFollower(HairFinder(networks), passes)
        recolourer, view = Recolourer(), View((dye,))
        write = _writer(target, video.fps, stack)
        write_mask = None if mask is None else _writer(mask, video.fps, stack)
        for number, bgr in enumerate(tqdm(video, source.name, video.length, unit="frame")):
            frame, now = Frame.from_bgr(bgr), number / video.fps
            if number == 0:
                follower.settle_on(frame, now)
            write(recolourer.show(frame, follower.follow(frame, now), view).to_bgr())
            follower.wait()  # So that the result does not depend on the machine's speed.
            matte = recolourer.matte
            found |= matte is not None
            if write_mask is not None:
                grey = np.zeros_like(frame.y) if matte is None else matte.as_mask(frame)
                write_mask(cv2.cvtColor(grey, cv2.COLOR_GRAY2BGR))
    return found


def _writer(path: Path, fps: float, stack: ExitStack) -> Callable[[Image], None]:
    writer = cv2.VideoWriter()
    stack.callback(writer.release)

    def write(bgr: Image) -> None:
        codec = cv2.VideoWriter.fourcc(*"mp4v")
        if not (
            writer.isOpened() or writer.open(str(path.resolve()), codec, fps, Box.of(bgr).size)
        ):
            raise UserError(f"Cannot write {path}.")
        writer.write(bgr)

    return write
