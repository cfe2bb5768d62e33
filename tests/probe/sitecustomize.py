"""Loaded into the service and its workers by tests/probed.py, which steers it through files."""

import base64
import gc
import logging
import os
import select
import signal
import socket
import sys
import tempfile
import threading
import time
from pathlib import Path

FOLDER = Path(os.environ["PROBE_FOLDER"])
SMALLEST_PICTURE = 2000
# The start of a JPEG: raw, and in either base64 alphabet.
SIGNATURES = "\xff\xd8\xff\xe0\0\x10JFIF", "/9j/4AAQSkZJRg", "_9j_4AAQSkZJRg"


def let_the_camera_fail():
    from edge.imaging.camera.playback import Playback
    from edge.imaging.camera.protocol import CameraError

    working = Playback.read

    def read(camera):
        if (FOLDER / "lost").exists():
            raise CameraError("unplugged")
        if (FOLDER / "broken").exists():
            raise ZeroDivisionError("the text of a crash")
        if (FOLDER / "wedged").exists():
            (FOLDER / "wedged").unlink()
            threading.Event().wait()
        return working(camera)

    Playback.read = read


def try_the_network(port):
    """Now, before the worker's own code has run, and again as it opens its camera."""
    from edge.imaging.camera.playback import Playback

    def call():
        try:
            socket.create_connection(("127.0.0.1", port)).close()
            outcome = "connected"
        except OSError as error:
            outcome = type(error).__name__
        with (FOLDER / "calls").open("a") as calls:
            print(outcome, file=calls)

    def open_camera(*arguments, working=Playback.__init__):
        call()
        working(*arguments)

    call()
    Playback.__init__ = open_camera


def report_held_pictures(*_):
    """In a copy of the process, so that the search does not swell the service's own memory."""
    if (copy := os.fork()) == 0:
        try:
            (FOLDER / "held.new").write_text(" ".join(held_pictures()))
        finally:
            os._exit(0)
    os.waitpid(copy, 0)
    (FOLDER / "held.new").rename(FOLDER / "held")


def held_pictures():
    """Garbage counts: a cycle that awaits the collector still holds its picture."""
    found, seen, unvisited = [], set(), gc.get_objects()
    while unvisited:
        thing = unvisited.pop()
        if id(thing) in seen:
            continue
        seen.add(id(thing))
        if type(thing) not in (bytes, bytearray, str):
            unvisited += gc.get_referents(thing)
        elif len(thing) > SMALLEST_PICTURE:
            text = thing if type(thing) is str else thing.decode("latin-1")
            if any(signature in text for signature in SIGNATURES):
                found.append("frame" if "panels=" in text else "picture")
    return found


def plant(leak):
    """Leak each portrait as it is offered, to prove that a check would notice."""
    from edge.consent.consent import Consent

    kept, honest = [], Consent.show

    def show(consent, ticket, portrait, now):
        match leak.split():
            case ["file"]:
                with tempfile.TemporaryFile(dir=FOLDER) as file:
                    file.write(portrait)
            case ["log"]:
                logging.getLogger("edge").debug("body=%s", base64.b64encode(b"x" + portrait))
            case ["connection", port]:
                socket.create_connection(("127.0.0.1", int(port))).close()
            case ["memory"]:
                kept.append({"portrait": portrait})
        return honest(consent, ticket, portrait, now)

    Consent.show = show


def weaken_overwriting(flaw):
    from edge.host import memory

    step = {"no overwriting": "overwrite_freed_memory", "caches on": "_send_small_blocks_to_free"}
    setattr(memory, step[flaw], lambda: None)


def attach():
    from edge.host import isolation

    # It also hides a process from strace and /proc, for any user but root.
    isolation.forbid_core_dumps = lambda: None
    if "FAKETIME_TIMESTAMP_FILE" in os.environ:  # libfaketime 0.9.10 breaks Python's own sleep.
        time.sleep = lambda seconds: select.select([], [], [], seconds)
    if "edge.worker.main" in sys.orig_argv:
        if (FOLDER / "unstartable").exists():
            os._exit(1)
        let_the_camera_fail()
        if os.environ.get("PROBE_WORKER_KEEPS_MEMORY"):
            from edge.host import memory

            memory.OverwritingAtTimes.begin = memory.OverwritingAtTimes.end = lambda _: None
            memory.give_back_freed_memory = lambda: None
        if port := os.environ.get("PROBE_CALL_PORT"):
            try_the_network(int(port))
        return
    signal.signal(signal.SIGUSR2, report_held_pictures)
    if leak := os.environ.get("PROBE_LEAK"):
        plant(leak)
    if flaw := os.environ.get("PROBE_ALLOCATOR"):
        weaken_overwriting(flaw)
    if os.environ.get("PROBE_NO_COLLECTOR"):
        gc.disable()


attach()
