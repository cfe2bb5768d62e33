from contextlib import ExitStack

import pytest

from tests.fakes.vertex import FakeVertex
from tests.probed import ProbedMirror
from tests.served import SALON, WITH_REMOTE


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    """One service for each file of tests. It collects no garbage, so cycles show as leaks."""
    with FakeVertex() as vertex:
        settings = f"{SALON}[previews]\ndaily_cap = 1000\n{vertex.toml()}"
        folder, env = tmp_path_factory.mktemp("mirror"), {"PROBE_NO_COLLECTOR": "1"}
        with ProbedMirror(folder, *WITH_REMOTE, settings=settings, env=env) as mirror:
            yield mirror, vertex
            assert "request_failed" not in mirror.output
            assert "worker_crashed" not in mirror.output


@pytest.fixture
def mirror(running):
    mirror, vertex = running
    yield mirror
    mirror.http.delete("/api/session")
    vertex.wait_until_all_closed()
    vertex.start_afresh()


@pytest.fixture
def vertex(running, mirror):
    return running[1]


@pytest.fixture(scope="module")
def remote(running):
    return running[0].pair()


@pytest.fixture
def portrait(mirror):
    """A client has agreed to this."""
    mirror.start_session()
    return mirror.agree()


@pytest.fixture
def pages(mirror):
    """Keeps the sockets that stand for open pages until the test ends."""
    with ExitStack() as stack:
        yield stack
