"""No piece of a picture stays in the real service's memory, with the garbage collector off."""

import base64
import sys
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from subprocess import PIPE, Popen

import psutil
import pytest

from tests.fakes.vertex import FakeVertex, Reply, noise_portrait, restyled
from tests.privacy.memory import pieces_in
from tests.probed import ProbedMirror
from tests.served import SALON, eventually, next_frame

WITHDRAW, END = "/api/consent", "/api/session"
ENDINGS = pytest.mark.parametrize("ending", [WITHDRAW, END])


@contextmanager
def served(folder, mode, **env):
    with FakeVertex() as vertex:
        settings, env = SALON + vertex.toml(), {"PROBE_NO_COLLECTOR": "1"} | env
        with ProbedMirror(folder, "--previews", mode, settings=settings, env=env) as mirror:
            yield mirror, vertex


@pytest.fixture(scope="module")
def with_vertex(tmp_path_factory):
    with served(tmp_path_factory.mktemp("mirror"), "vertex") as running:
        yield running


@pytest.fixture
def visit(with_vertex):
    with Visit(*with_vertex) as visit:
        yield visit


class Visit(ExitStack):
    """A client who has agreed. The page's connections stay open to the last."""

    def __init__(self, mirror, vertex):
        super().__init__()
        self.mirror, self.vertex = mirror, vertex
        self.callback(vertex.start_afresh)
        self.callback(mirror.http.delete, END)
        mirror.start_session()
        self.enter_context(mirror.websocket("/ws/state"))
        self._viewer = self.enter_context(mirror.websocket("/ws/frames"))
        self.frames = {"first frame": next_frame(self._viewer)}
        self.pictures = {"portrait": mirror.agree()}

    def preview(self, piece_bytes=None):
        answer = self.pictures["answer"] = restyled(self.pictures["portrait"])
        self.vertex.replies.append(replace(Reply.picture(answer), piece_bytes=piece_bytes))
        preview = self.mirror.settled(self.mirror.request_preview())
        assert preview["status"] == "done"
        self.mirror.http.put("/api/look", json={"shade": "6.34"}).raise_for_status()
        for name, query in {"result": "", "dyed result": "?look"}.items():
            reply = self.mirror.http.get(f"/api/previews/{preview['id']}/picture{query}")
            self.pictures[name] = reply.raise_for_status().content

    def found(self):
        return pieces_in(self.mirror.process.pid, self.pictures)

    def left_after(self, ending):
        if ending == END:  # After a withdrawal the camera is still on, and frames look alike.
            self.pictures |= self.frames | {"last frame": next_frame(self._viewer)}
            self.mirror.end_session()
        else:
            self.mirror.http.delete(ending).raise_for_status()
        self.vertex.wait_until_all_closed()
        self.mirror.http.get("/healthz")
        return self.found()


@ENDINGS
def test_nothing_is_left_of_a_rehearsal(tmp_path, ending):
    with served(tmp_path, "rehearsal") as running, Visit(*running) as visit:
        visit.preview()
        assert ("portrait", "raw") in visit.found()
        assert visit.left_after(ending) == {}


@ENDINGS
@pytest.mark.parametrize("piece_bytes", [None, 300, 900])
def test_nothing_is_left_of_a_preview(visit, ending, piece_bytes):
    visit.preview(piece_bytes)
    assert visit.found().keys() >= {("portrait", "raw"), ("result", "raw")}
    assert visit.left_after(ending) == {}


@ENDINGS
@pytest.mark.parametrize("stage", ["handshake", "upload", "reply"])
def test_nothing_is_left_of_a_request_in_flight(visit, ending, stage):
    hold = visit.vertex.hold(stage)
    visit.mirror.request_preview()
    hold.wait_until_reached()
    if stage == "handshake":
        assert ("portrait", "base64") in visit.found()
    assert visit.left_after(ending) == {}


@ENDINGS
def test_nothing_is_left_of_a_reply_half_received(visit, ending):
    answer = visit.pictures["answer"] = restyled(visit.pictures["portrait"])
    visit.vertex.replies.append(
        Reply(Reply.picture(answer).body, headers={"Content-Length": 10**7})
    )
    visit.mirror.request_preview()
    eventually(lambda: ("answer", "base64") in visit.found())
    assert visit.left_after(ending) == {}


def test_nothing_is_left_of_failures(visit):
    answer = visit.pictures["answer"] = restyled(visit.pictures["portrait"])
    echo = base64.b64encode(visit.pictures["portrait"]).decode()
    replies = {
        "bob": Reply.error(400, echo[9000:40_000]),
        "lob": Reply.error(400, echo[9000:9060], details=[{"detail": echo[8000:8060]}]),
        "afro": Reply.error(403, echo),
        "shag": Reply(Reply.picture(answer).body, cut_after=50_000),
        "locs": Reply(Reply.picture(answer).body[:-9]),
        "pixie": Reply.dropped(),
    }
    for cut, reply in replies.items():
        visit.vertex.replies.append(reply)
        assert visit.mirror.settled(visit.mirror.request_preview(cut))["status"] == "failed"
    assert visit.left_after(WITHDRAW) == {}


def test_nothing_is_left_after_a_dead_worker_and_a_stalled_viewer(visit):
    visit.preview()
    visit.callback(visit.mirror.stalled_viewer().close)
    (worker := visit.mirror.worker).kill()
    eventually(lambda: visit.mirror.worker != worker and visit.mirror.state["camera"] == "live")
    assert visit.left_after(END) == {}


def test_a_withdrawal_needs_no_later_frame_to_clear_the_last_result(visit):
    visit.preview()
    (worker := visit.mirror.worker).suspend()
    try:
        assert visit.left_after(WITHDRAW) == {}
    finally:
        with suppress(psutil.NoSuchProcess):
            worker.kill()


def test_the_next_worker_inherits_no_picture_and_keeps_the_fast_allocators(visit):
    visit.preview()
    visit.left_after(END)
    assert pieces_in(visit.mirror.worker.pid, visit.pictures) == {}
    inherited = visit.mirror.worker.environ()
    assert "PYTHONMALLOC" not in inherited
    assert "tcache" not in inherited["GLIBC_TUNABLES"]


@pytest.mark.parametrize("flaw", ["no overwriting", "caches on"])
def test_a_planted_flaw_is_found(tmp_path, flaw):
    with served(tmp_path, "vertex", PROBE_ALLOCATOR=flaw) as running, Visit(*running) as visit:
        visit.preview(piece_bytes=300)
        assert visit.left_after(END) != {}


@pytest.mark.parametrize("encode", [bytes, base64.b64encode, base64.urlsafe_b64encode])
@pytest.mark.parametrize("start", [5000, 70_001, -302])
def test_the_search_finds_a_short_piece_from_anywhere(encode, start):
    picture = noise_portrait()
    script = "import sys; kept = sys.stdin.buffer.read(60); print(flush=True); input()"
    with Popen([sys.executable, "-c", script], stdin=PIPE, stdout=PIPE, bufsize=0) as holder:
        assert pieces_in(holder.pid, {"picture": picture}) == {}
        holder.stdin.write(encode(picture[start:])[:60])
        holder.stdout.readline()
        assert pieces_in(holder.pid, {"picture": picture}) != {}
        holder.kill()


@pytest.mark.parametrize("planted_flaw", ["", "1"], ids=["ours", "control: no overwriting"])
def test_nor_is_anything_left_in_the_worker_that_goes_on_mirroring(tmp_path, planted_flaw):
    with (
        served(tmp_path, "vertex", PROBE_WORKER_KEEPS_MEMORY=planted_flaw) as running,
        Visit(*running) as visit,
    ):
        worker = visit.mirror.worker
        visit.preview()
        visit.mirror.http.delete(WITHDRAW).raise_for_status()
        visit.mirror.take_portrait()  # The worker takes it only after it has forgotten.
        visit.mirror.http.delete(WITHDRAW).raise_for_status()
        assert bool(pieces_in(worker.pid, visit.pictures)) == bool(planted_flaw)
