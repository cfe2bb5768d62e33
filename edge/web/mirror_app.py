"""The mirror's own app, on loopback: the only one with pictures, and the only one with consent."""

import re
import secrets
from typing import Any

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from edge.consultation.chair import Station
from edge.errors import RefusalError
from edge.haircuts.requests import Decision
from edge.shades.dye import Dye
from edge.web.access.pairing import same
from edge.web.access.pin import PinLock
from edge.web.assets import asset
from edge.web.codes import look_card, qr_code
from edge.web.guard import body, guarded_app
from edge.web.remote_app import RemoteApp
from edge.web.shared_routes import ConsultationRoutes
from edge.web.sockets import Sockets


class _Agreement(BaseModel):
    offer: str


class _StaffRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    pin: str = Field(max_length=12)


class _StaffDecision(_StaffRequest):
    choice: Decision


_AGREEMENT, _STAFF, _STAFF_DECISION = (
    TypeAdapter(_Agreement),
    TypeAdapter(_StaffRequest),
    TypeAdapter(_StaffDecision),
)


class MirrorApp:
    def __init__(self, station: Station, pin: PinLock, remote: RemoteApp | None) -> None:
        self._station, self._pin, self._remote = station, pin, remote
        self.key = secrets.token_urlsafe(24)
        self.app = guarded_app(_is_loopback, self._admit)
        self._sockets = Sockets(self.app)
        self.app.add_routes(ConsultationRoutes(station, self._state).table())
        self.app.add_routes(
            [
                web.get("/", self._page),
                web.get("/healthz", self._health),
                web.get("/ws/state", self._state_socket),
                web.get("/ws/frames", self._frames_socket),
                web.post("/api/portrait", self._take_portrait),
                web.get("/api/portrait/{id}", self._portrait),
                web.post("/api/consent", self._agree),
                web.delete("/api/consent", self._withdraw),
                web.get("/api/previews/{id}/picture", self._result),
                web.post("/api/previews/{id}/decision", self._decide),
                web.get("/api/card", self._card),
                web.post("/api/pairing", self._show_pairing),
                web.delete("/api/pairing", self._hide_pairing),
            ]
        )

    def _admit(self, request: web.Request) -> None:
        if request.path == "/healthz":
            return
        offered = [request.cookies.get(_cookie_name(request), "")]
        if request.path == "/":
            offered.append(request.query.get("key", ""))
        if not any(same(key, self.key) for key in offered):
            raise RefusalError("no_key", "Open the address that the mirror printed as it started.")

    def _state(self) -> dict[str, Any]:
        consent = self._station.chair.consent
        offer = consent.offer.id if consent.offer else consent.permit and consent.permit.offer_id
        return self._station.state() | {
            "portrait": offer and _offer(offer),
            "pairing": self._remote and self._remote.code_on_mirror(),
        }

    async def _page(self, request: web.Request) -> web.Response:
        response = asset("mirror.html")
        response.set_cookie(_cookie_name(request), self.key, httponly=True, samesite="Strict")
        return response

    async def _health(self, _request: web.Request) -> web.Response:
        healthy = self._station.mirror.healthy
        return web.json_response({"ok": healthy}, status=200 if healthy else 503)

    async def _state_socket(self, request: web.Request) -> web.WebSocketResponse:
        self._station.mirror_pages += 1
        try:
            return await self._sockets.push_state(request, self._station.changes, self._state)
        finally:
            self._station.mirror_pages -= 1
            self._station.changes.notify()

    async def _frames_socket(self, request: web.Request) -> web.WebSocketResponse:
        return await self._sockets.serve_frames(request, self._station.mirror)

    async def _take_portrait(self, _request: web.Request) -> web.Response:
        return web.json_response(_offer(await self._station.take_portrait()))

    async def _portrait(self, request: web.Request) -> web.Response:
        return _jpeg(self._station.haircuts.portrait(request.match_info["id"]))

    async def _agree(self, request: web.Request) -> web.Response:
        self._station.agree((await body(request, _AGREEMENT)).offer, "page")
        return web.json_response(self._state())

    async def _withdraw(self, _request: web.Request) -> web.Response:
        self._station.withdraw("page")
        return web.json_response(self._state())

    async def _result(self, request: web.Request) -> web.Response:
        station = self._station
        dye = station.colour.look.dye(station.catalogue) if "look" in request.query else Dye()
        return _jpeg(await station.haircuts.result(request.match_info["id"], dye))

    async def _decide(self, request: web.Request) -> web.Response:
        staff = await body(request, _STAFF_DECISION)
        await self._pin.check(staff.pin)
        self._station.haircuts.desk.decide(request.match_info["id"], staff.choice, by="mirror")
        return web.json_response(self._state())

    async def _card(self, _request: web.Request) -> web.Response:
        return web.json_response(qr_code(look_card(self._station)))

    async def _show_pairing(self, request: web.Request) -> web.Response:
        if self._remote is None:
            raise RefusalError("not_found", "The stylist's remote is not switched on.")
        await self._pin.check((await body(request, _STAFF)).pin)
        self._remote.show_code()
        return web.json_response(self._state())

    async def _hide_pairing(self, _request: web.Request) -> web.Response:
        if self._remote:
            self._remote.hide_code()
        return web.json_response(self._state())


def _is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?", host))


def _cookie_name(request: web.Request) -> str:
    """Browsers share cookies between the ports of a host."""
    return f"mirror{request.headers['Host'].partition(':')[2]}"


def _offer(offer_id: str) -> dict[str, str]:
    return {"offer": offer_id, "picture": f"/api/portrait/{offer_id}"}


def _jpeg(picture: bytes) -> web.Response:
    response = web.Response(body=picture, content_type="image/jpeg")
    response.force_close()  # aiohttp holds an idle connection's last response, picture and all.
    return response
