"""Renders many files, and goes on past a bad one."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from tqdm import tqdm

from edge.errors import UserError, is_out_of_memory
from edge.host.memory import give_back_freed_memory
from edge.imaging.media.kinds import is_video
from edge.imaging.media.photo import Photo
from edge.imaging.render.photo import render_photo
from edge.imaging.vision.inference import Networks
from edge.shades.dye import Dye

FILES_AT_ONCE = 2
# Only one file with more pixels than these is in memory at a time.
LARGE_PHOTO, LARGE_VIDEO = 13_000_000, 1920 * 1088


def render_files(
    sources: list[Path], out: Path, dye: Dye, load: Callable[[], Networks], masks: bool
) -> int:
    """Returns how many failed."""
    targets, batch = _targets(sources, out, masks), _Batch(dye, load)
    with ThreadPoolExecutor(FILES_AT_ONCE) as threads:
        hidden = True if len(targets) == 1 else None  # None shows it on a terminal only.
        try:
            done = threads.map(batch.render, targets, targets.values())
            return list(tqdm(done, total=len(targets), unit="file", disable=hidden)).count(False)
        finally:  # After Ctrl-C, nobody should wait for the end of a video.
            batch.stop.set()


class _Batch:
    def __init__(self, dye: Dye, load: Callable[[], Networks]) -> None:
        self._dye, self._load = dye, load
        self._mine, self._one_large = threading.local(), threading.Lock()
        self.stop = threading.Event()

    def render(self, source: Path, targets: list[Path]) -> bool:
        if not hasattr(self._mine, "networks"):  # A model serves one thread.
            self._mine.networks = self._load()
        try:
            if not self._render(source, targets, self._mine.networks):
                tqdm.write(f"No hair was found in {source}; it is unchanged.", sys.stderr)
        except UserError as error:
            problem = str(error)
        except Exception as error:
            if not is_out_of_memory(error):
                raise
            problem = f"There is not enough memory to render {source}."
        else:
            return True
        tqdm.write(f"salon-mirror: {problem}", sys.stderr)
        return False

    def _render(self, source: Path, targets: list[Path], networks: Networks) -> bool:
        if not is_video(source):
            with Photo(source) as photo, self._turn(large=photo.pixels > LARGE_PHOTO):
                return render_photo(photo, targets, self._dye, networks)

        # Only now, as FFmpeg takes time and memory to load.
        from edge.imaging.media.video import Video
        from edge.imaging.render.video import render_video

        with Video(source) as video, self._turn(large=video.pixels > LARGE_VIDEO):
            return render_video(video, targets, self._dye, networks, self.stop)

    @contextmanager
    def _turn(self, *, large: bool) -> Iterator[None]:
        if not large:
            yield
            return
        with self._one_large:
            give_back_freed_memory()  # The other thread's, which this one cannot reuse.
            yield


def _targets(sources: list[Path], out: Path, masks: bool) -> dict[Path, list[Path]]:
    """For each source, its result and perhaps its matte."""
    kinds = ("", ".mask") if masks else ("",)
    targets = {
        source: [
            out / (source.stem + kind + (".mp4" if is_video(source) else ".png")) for kind in kinds
        ]
        for source in sources
    }
    taken = {source.resolve(): f"the input {source}" for source in sources}
    for source, paths in targets.items():
        for path in paths:
            if clash := taken.get(path.resolve()):
                raise UserError(f"The result for {source} would overwrite {clash}.")
            taken[path.resolve()] = f"the result for {source}"
    out.mkdir(parents=True, exist_ok=True)
    return targets
