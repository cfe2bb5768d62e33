"""The route tables, read from the real apps."""

import functools
import tempfile
from pathlib import Path

from edge.web.access.pairing import Pairing
from edge.web.access.pin import PinLock
from edge.web.facts import SalonFacts
from edge.web.mirror_app import MirrorApp
from edge.web.remote_app import Price, RemoteApp
from tests.consultation.scripted import ScriptedChair


@functools.cache
def routes(which):
    """Pairs of method and path, for the `mirror` or the `remote`."""
    with ScriptedChair() as chair, tempfile.TemporaryDirectory() as folder:
        parts = chair.commands, SalonFacts(chair.salon)
        if which == "remote":
            app = RemoteApp(*parts, Pairing(Path(folder)), "127.0.0.1", Price(0, "EUR"))
        else:
            app = MirrorApp(*parts, chair.supervisor, PinLock(None), None)
    table = ((route.method, route.resource.canonical) for route in app.app.router.routes())
    return sorted(route for route in table if route[0] != "HEAD")


def filled(path, identifier="0"):
    return path.format(id=identifier, name="icon.svg")
