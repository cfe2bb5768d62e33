"""The route tables, read from the real apps."""

import functools
import tempfile
from pathlib import Path

from edge.web.access.pairing import Pairing
from edge.web.access.pin import PinLock
from edge.web.mirror_app import MirrorApp
from edge.web.remote_app import RemoteApp
from tests.consultation.scripted import ScriptedStation


@functools.cache
def routes(which):
    """Pairs of method and path, for the `mirror` or the `remote`."""
    with ScriptedStation() as salon, tempfile.TemporaryDirectory() as folder:
        remote = RemoteApp(salon.station, Pairing(Path(folder)), "127.0.0.1")
        app = {"remote": remote, "mirror": MirrorApp(salon.station, PinLock(None), remote)}[which]
    table = ((route.method, route.resource.canonical) for route in app.app.router.routes())
    return sorted(route for route in table if route[0] != "HEAD")


def filled(path, identifier="0"):
    return path.format(id=identifier, name="icon.svg")
