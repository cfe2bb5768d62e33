"""The route tables, read from the real apps."""

import functools
import tempfile
from pathlib import Path

from edge.staff.pairing import Pairing
from edge.staff.pin import PinLock
from edge.web.mirror_app import MirrorApp
from edge.web.stylist_app import StylistApp
from tests.station.scripted import ScriptedStation


@functools.cache
def routes(which):
    """Pairs of method and path, for the `mirror` or the `remote`."""
    with ScriptedStation() as salon, tempfile.TemporaryDirectory() as folder:
        remote = StylistApp(salon.station, Pairing(Path(folder)), "127.0.0.1")
        app = {"remote": remote, "mirror": MirrorApp(salon.station, PinLock(None), remote)}[which]
    table = ((route.method, route.resource.canonical) for route in app.app.router.routes())
    return sorted(route for route in table if route[0] != "HEAD")


def filled(path, identifier="0"):
    return path.format(id=identifier, name="icon.svg")
