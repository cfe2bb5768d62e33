from contextlib import ExitStack

import pytest

from tests.fakes.vertex import FakeVertex
from tests.journeys.pages import chromium
from tests.journeys.sitter import write_clip


@pytest.fixture(scope="module")
def browser():
    # No wider: Playwright's event loop would still be running when an async test needs one.
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def sitter(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("sitter") / "sitter.avi")


@pytest.fixture
def vertex():
    with FakeVertex() as fake:
        yield fake


@pytest.fixture
def visit(browser):
    """Opens a page: `visit(MirrorPage, url)`. The test fails if the page had any problem."""
    devices = []
    with ExitStack() as stack:

        def device(kind, url=None, *size):
            devices.append(kind(browser, *size))
            stack.callback(devices[-1].close)
            return devices[-1].open(url) if url else devices[-1]

        yield device
        assert [problem for each in devices for problem in each.problems] == []
