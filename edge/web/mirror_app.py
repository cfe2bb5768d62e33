"""The mirror's own app, on loopback: the only one with pictures, and the only one with consent."""

import re
import secrets
from dataclasses import dataclass
from functools import partial
from typing import Literal

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from edge.approvals.decisions import Decision
from edge.consultation.commands import Commands
from edge.consultation.state import State
from edge.errors import RefusalError
from edge.web.access.pairing import same
from edge.web.access.pairing_links import PairingLinks
from edge.web.access.pin import LONGEST_PIN, PinLock
from edge.web.assets import asset
from edge.web.facts import SalonFacts
from edge.web.guard import body, guarded_app
from edge.web.qr_code import QrCode, qr_code
from edge.web.shared_routes import SharedRoutes, json_reply
from edge.web.sockets import Sockets
from edge.web.viewers import Viewers
from edge.worker.supervisor import Supervisor


@dataclass(frozen=True)
class Portrait:
    offer: str
    picture: str

    @classmethod
    def of(cls, offer_id: str) -> "Portrait":
        return cls(offer_id, f"/api/portrait/{offer_id}")


@dataclass(frozen=True)
class MirrorState(State):
    portrait: Portrait | None
    pairing: QrCode | None


class _Agreement(BaseModel):
    offer: str


class _StaffRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")
    pin: str = Field(max_length=LONGEST_PIN)


class _StaffDecision(_StaffRequest):
    choice: Decision


class _HiddenCode(BaseModel):
    model_config = ConfigDict(extra="forbid")
    shown: Literal[False]


_AGREEMENT = TypeAdapter(_Agreement)
_STAFF_REQUEST = TypeAdapter(_StaffRequest)
_STAFF_DECISION = TypeAdapter(_StaffDecision)


class MirrorApp:
    def __init__(
        self,
        commands: Commands,
        facts: SalonFacts,
        worker: Supervisor,
        pin: PinLock,
        pairing: PairingLinks | None,
    ) -> None:
        self._commands, self._worker, self._pin, self._pairing = commands, worker, pin, pairing
        self.key = secrets.token_urlsafe(24)
        self.app = guarded_app(_is_loopback, self._admit, facts.salon.language)
        self._sockets, self._viewers = Sockets(self.app), Viewers(worker)
        routes = SharedRoutes(commands, facts, lambda _: self._state(), by_stylist=False)
        self.app.add_routes(
            [
                *routes.table(),
                *routes.decisions(self._decide),
                web.get("/", self._page),
                web.get("/healthz", self._health),
                web.get("/ws/state", self._state_socket),
                web.get("/ws/frames", self._frames_socket),
                web.post("/api/portrait", self._take_portrait),
                # A HEAD request would count as having fetched the portrait.
                web.get("/api/portrait/{id}", self._portrait, allow_head=False),
                web.post("/api/consent", routes.answering_with_state(self._agree)),
                web.delete("/api/consent", routes.plain(partial(commands.withdraw, "page"))),
                web.get("/api/previews/{id}/picture", self._result),
                web.get("/api/card", self._card),
                web.delete("/api/card", routes.plain(commands.close_card)),
                web.post("/api/pairing", routes.answering_with_state(self._show_pairing)),
                web.patch("/api/pairing", routes.with_body(_HiddenCode, self._hide_pairing)),
                web.delete("/api/pairing", routes.plain(self._cancel_pairing)),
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

    def _state(self) -> MirrorState:
        offer = self._commands.offer()
        return MirrorState(
            **vars(self._commands.state()),
            portrait=None if offer is None else Portrait.of(offer),
            pairing=None if self._pairing is None else self._pairing.on_screen,
        )

    async def _page(self, request: web.Request) -> web.Response:
        response = asset("mirror.html")
        response.set_cookie(_cookie_name(request), self.key, httponly=True, samesite="Strict")
        return response

    async def _health(self, _request: web.Request) -> web.Response:
        healthy = self._worker.healthy
        return web.json_response({"ok": healthy}, status=200 if healthy else 503)

    async def _state_socket(self, request: web.Request) -> web.WebSocketResponse:
        changes, while_open = self._commands.changes, self._commands.page_open()
        return await self._sockets.push_state(request, changes, self._state, while_open)

    async def _frames_socket(self, request: web.Request) -> web.WebSocketResponse:
        return await self._sockets.serve_frames(request, self._viewers)

    async def _take_portrait(self, _request: web.Request) -> web.Response:
        return json_reply(Portrait.of(await self._commands.take_portrait()))

    async def _portrait(self, request: web.Request) -> web.Response:
        return _jpeg(self._commands.portrait(request.match_info["id"]))

    async def _agree(self, request: web.Request) -> None:
        await self._commands.agree((await body(request, _AGREEMENT)).offer, "page")

    async def _result(self, request: web.Request) -> web.Response:
        preview_id, in_the_look = request.match_info["id"], "look" in request.query
        return _jpeg(await self._commands.result(preview_id, in_the_look=in_the_look))

    async def _decide(self, request: web.Request) -> None:
        staff = await body(request, _STAFF_DECISION)
        await self._pin.check(staff.pin)
        self._commands.decide(request.match_info["id"], staff.choice, by="mirror")

    async def _card(self, _request: web.Request) -> web.Response:
        return json_reply(qr_code(self._commands.look_card()))

    async def _show_pairing(self, request: web.Request) -> None:
        if self._pairing is None:
            raise RefusalError("not_found", "The stylist's remote is not switched on.")
        await self._pin.check((await body(request, _STAFF_REQUEST)).pin)
        self._pairing.show()

    def _hide_pairing(self, _body: _HiddenCode) -> None:
        if self._pairing is not None:
            self._pairing.hide()

    def _cancel_pairing(self) -> None:
        if self._pairing is not None:
            self._pairing.cancel()


def _is_loopback(host: str) -> bool:
    return bool(re.fullmatch(r"(127\.0\.0\.1|localhost)(:[0-9]{1,5})?", host))


def _cookie_name(request: web.Request) -> str:
    """Browsers share cookies between the ports of a host."""
    return f"mirror{request.headers['Host'].partition(':')[2]}"


def _jpeg(picture: bytes) -> web.Response:
    response = web.Response(body=picture, content_type="image/jpeg")
    response.force_close()  # aiohttp holds an idle connection's last response, picture and all.
    return response
