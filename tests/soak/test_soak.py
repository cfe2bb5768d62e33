import mmap
import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from tests.soak.gauges import Gauges


@pytest.mark.timeout(900)
def test_the_short_soak():
    command = [sys.executable, "-m", "tests.soak", "--short"]
    root = Path(__file__).parents[2]
    run = subprocess.run(command, cwd=root, capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stdout + run.stderr
    assert "9 faults" in run.stdout


def test_the_gauges_notice_a_leak():
    gauges, kept = Gauges(), []
    with ExitStack() as files:
        for _ in range(16):
            kept.append(mmap.mmap(-1, 8_000_000))  # New pages, whatever earlier tests have freed.
            kept[-1].write(b"x" * 8_000_000)
            files.enter_context(Path(os.devnull).open())
            gauges.read("service", [psutil.Process()])
    assert gauges.climbing(["service"]) == ["service MB", "service descriptors"]
