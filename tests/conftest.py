import os
from contextlib import ExitStack
from pathlib import Path

import pytest
from hypothesis import settings

from edge.imaging.vision.models import ensure_models
from tests.served import ServedMirror

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


def pytest_sessionstart():
    # Some tests give the command another home, and so another cache.
    os.environ["SALON_MIRROR_MODELS"] = str(ensure_models())


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as failed")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def test_data():
    """Third-party photos, clips and recorded replies, which the project may not carry."""
    folder = os.environ.get("SALON_MIRROR_TEST_DATA")
    if not folder:
        pytest.skip("SALON_MIRROR_TEST_DATA names no folder of photos, clips and replies")
    return Path(folder)


@pytest.fixture(scope="session")
def networks():
    from edge.imaging.vision.inference import Networks

    return Networks.load(ensure_models())


@pytest.fixture
def serve(tmp_path_factory):
    """Starts the real command: `serve("--previews", "rehearsal", settings="TOML")`."""
    with ExitStack() as stack:
        yield lambda *options, **more: stack.enter_context(
            ServedMirror(tmp_path_factory.mktemp("mirror"), *options, **more)
        )


@pytest.fixture
def tree(tmp_path):
    """Makes a stand-in for /proc and /sys: `tree({"proc/swaps": "..."})` gives its root."""

    def make(files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        return tmp_path

    return make


@pytest.fixture
def salon():
    from tests.consultation.scripted import ScriptedChair

    with ScriptedChair(allowance=2, daily_cap=20) as salon:
        yield salon
