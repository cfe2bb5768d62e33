"""Whether memory, threads and file descriptors level off."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

MEASURES = "MB", "threads", "descriptors"
# How far each measure may rise between the second quarter of a run and the last.
# The browser's allows for a helper process that comes and goes.
SLACK = {"service": (8, 3, 4), "worker": (20, 2, 2), "browser": (60, 12, 24)}


class Gauges:
    def __init__(self):
        self._readings = defaultdict(list)

    def read(self, name, processes):
        each = []
        for process in processes:
            with suppress(psutil.Error, OSError):
                each.append((_megabytes(process), process.num_threads(), process.num_fds()))
        if each:
            self._readings[name].append([sum(column) for column in zip(*each, strict=True)])

    def quarters(self, name):
        """For each measure, its median in each quarter of the run."""
        for series in zip(*self._readings[name], strict=True):
            size = len(series)
            yield [median(series[size * n // 4 : -(-size * (n + 1) // 4)]) for n in range(4)]

    def climbing(self, names):
        return [
            f"{name} {measure}"
            for name in names
            for measure, slack, levels in zip(
                MEASURES, SLACK[name], self.quarters(name), strict=True
            )
            if levels[3] - levels[1] > slack
        ]

    def __str__(self):
        return "\n".join(
            f"  {name:8}{measure:12}" + "".join(f"{level:8.1f}" for level in levels)
            for name in self._readings
            for measure, levels in zip(MEASURES, self.quarters(name), strict=True)
        )


def _megabytes(process):
    """Without mapped files, whose share depends on what else runs on the machine."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return sum(map(int, re.findall(r"Rss(?:Anon|Shmem):\s+(\d+) kB", status))) * 1024 / 1e6
