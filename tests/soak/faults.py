"""Faults. Each returns once its cause is over: from then on, recovery is the mirror's job."""

import signal
import time
from email.utils import parsedate_to_datetime

from tests.fakes.vertex import Reply
from tests.served import eventually

DAY = 24 * 3600


def camera_lost(visit):
    mirror = visit.salon.mirror
    with mirror.fault("lost"):
        eventually(lambda: mirror.state["camera"] == "missing")
        time.sleep(visit.salon.random.uniform(0, 1))


def camera_wedged(visit):
    visit.salon.mirror.wedge_camera()


def worker_killed(visit):
    visit.salon.mirror.worker.kill()


def worker_stopped(visit):
    visit.salon.mirror.worker.send_signal(signal.SIGSTOP)


def viewers_stalled(visit):
    for _ in range(3):
        visit.salon.callback(visit.salon.mirror.stalled_viewer().close)


def clock_stepped(visit):
    salon = visit.salon

    def step_to(offset):
        salon.set_clock(offset)
        eventually(lambda: abs(_clock_offset(salon.mirror) - offset) < 600)

    step_to(salon.random.choice([-400 * DAY, -3600, 3600, DAY, 400 * DAY]))
    salon.wait_for_frame_after(time.monotonic())
    assert salon.mirror.state["session"], "The step ended the chair session."
    step_to(0)


def vertex_slow(visit):
    hold = visit.salon.vertex.hold(visit.salon.random.choice(["handshake", "upload", "reply"]))
    preview_id = visit.request()
    hold.wait_until_reached()
    visit.salon.wait_for_frame_after(time.monotonic() + 0.5)
    hold.release()
    assert visit.salon.mirror.settled(preview_id)["status"] == "done"


def vertex_down(visit):
    cut_short = Reply(bytes(5000), cut_after=99)
    _fails_as(
        "interrupted", visit, [Reply.dropped(), cut_short, Reply.error(500), Reply.error(504)]
    )


def vertex_garbled(visit):
    noise = visit.salon.random.randbytes(5000)
    _fails_as("bad_reply", visit, [Reply(noise), Reply.picture(noise)])


def _fails_as(failure, visit, replies):
    visit.salon.vertex.replies.append(visit.salon.random.choice(replies))
    assert visit.salon.mirror.settled(visit.request())["failure"] == failure


def _clock_offset(mirror):
    date = mirror.http.get("/healthz").headers["Date"]
    return parsedate_to_datetime(date).timestamp() - time.time()


AT_ANY_MOMENT = [
    camera_lost,
    camera_wedged,
    worker_killed,
    worker_stopped,
    viewers_stalled,
    clock_stepped,
]
DURING_A_PREVIEW = [vertex_slow, vertex_down, vertex_garbled]
