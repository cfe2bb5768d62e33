"""The stylist's remote, on the salon's network. It gets no picture, and it cannot agree."""

import re
import socket
from typing import Any

from aiohttp import web
from yarl import URL

from edge.consultation.chair import Station
from edge.errors import RefusalError
from edge.web.access.certificate import reachable_as
from edge.web.access.pairing import Pairing
from edge.web.assets import asset
from edge.web.codes import qr_code
from edge.web.guard import body, guarded_app
from edge.web.shared_routes import DECISION, ConsultationRoutes
from edge.web.sockets import Sockets

COOKIE = "__Host-remote"
COOKIE_SECONDS = 400 * 24 * 3600  # The most that browsers allow. Each visit renews it.


class RemoteApp:
    def __init__(self, station: Station, pairing: Pairing, host: str) -> None:
        self._station, self._pairing, self._host = station, pairing, host
        self._shown: dict[str, object] | None = None
        self.port = 0
        self.app = guarded_app(self._knows_host, self._admit)
        self._sockets = Sockets(self.app)
        self.app.add_routes(ConsultationRoutes(station, self._state).table())
        self.app.add_routes(
            [
                web.get("/", self._page),
                web.get("/ws/state", self._state_socket),
                web.post("/api/previews/{id}/decision", self._decide),
                web.delete("/api/invitation", self._call_off),
            ]
        )

    def new_link(self) -> str:
        self._shown = None
        host, query = reachable_as(self._host), {"pair": self._pairing.open()}
        return str(URL.build(scheme="https", host=host, port=self.port, path="/", query=query))

    def show_code(self) -> None:
        self._shown = qr_code(self.new_link())
        self._station.changes.notify()

    def hide_code(self) -> None:
        self._pairing.close()
        self._station.changes.notify()

    def code_on_mirror(self) -> dict[str, object] | None:
        return self._shown if self._pairing.code else None

    def _knows_host(self, host: str) -> bool:
        """An address or one of this device's names. Any other name could be a stranger's."""
        name = re.sub(r":[0-9]{1,5}$", "", host.lower())
        ours = self._host.lower(), "localhost", f"{socket.gethostname().lower()}.local"
        return name in ours or bool(re.fullmatch(r"[0-9.]{7,15}|\[[0-9a-f:.]+\]", name))

    def _name_of(self, request: web.Request) -> str:
        if name := self._pairing.name_of(request.cookies.get(COOKIE, "")):
            return name
        raise RefusalError("unpaired", "This device is not paired. Scan the code on the mirror.")

    def _admit(self, request: web.Request) -> None:
        if not (request.path == "/" and "pair" in request.query):
            self._name_of(request)

    def _state(self) -> dict[str, Any]:
        state, previews = self._station.state(), self._station.previews
        if previews:
            settings, count = self._station.settings.previews, previews.tally.count
            cost = count * settings.cost if self._station.settings.preview_mode == "vertex" else 0
            today = {"count": count, "cap": settings.daily_cap, "cost": round(cost, 2)}
            state["today"] = today | {"currency": settings.currency}
        return state

    async def _page(self, request: web.Request) -> web.Response:
        cookie, code = request.cookies.get(COOKIE, ""), request.query.get("pair", "")
        # A paired device may come back by its old link, from a bookmark.
        if self._pairing.accepts(code) or not self._pairing.name_of(cookie):
            cookie = self._pairing.redeem(code)
            self._station.changes.notify()
        response = asset("remote.html")
        response.set_cookie(
            COOKIE, cookie, max_age=COOKIE_SECONDS, secure=True, httponly=True, samesite="Lax"
        )
        return response

    async def _state_socket(self, request: web.Request) -> web.WebSocketResponse:
        def state_while_paired() -> dict[str, Any]:
            self._name_of(request)
            return self._state()

        return await self._sockets.push_state(request, self._station.changes, state_while_paired)

    async def _decide(self, request: web.Request) -> web.Response:
        decision = await body(request, DECISION)
        self._station.haircuts.desk.decide(
            request.match_info["id"], decision, self._name_of(request)
        )
        return web.json_response(self._state())

    async def _call_off(self, _request: web.Request) -> web.Response:
        self._station.withdraw("stylist")
        return web.json_response(self._state())
