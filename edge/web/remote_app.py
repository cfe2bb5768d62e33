"""The stylist's remote, on the salon's network. It gets no picture, and it cannot agree."""

import re
import socket
from dataclasses import dataclass
from functools import partial

from aiohttp import web
from pydantic import TypeAdapter

from edge.approvals.decisions import Decision
from edge.consultation.commands import Commands
from edge.consultation.state import State
from edge.errors import RefusalError
from edge.web.access.pairing import Pairing
from edge.web.assets import asset
from edge.web.facts import SalonFacts
from edge.web.guard import body, guarded_app
from edge.web.shared_routes import SharedRoutes
from edge.web.sockets import Sockets

COOKIE = "__Host-remote"
COOKIE_SECONDS = 400 * 24 * 3600  # The most that browsers allow. Each visit renews it.

_DECISION: TypeAdapter[Decision] = TypeAdapter(Decision)


@dataclass(frozen=True)
class Price:
    """Of one preview."""

    amount: float
    currency: str


@dataclass(frozen=True)
class Today:
    count: int
    cap: int
    cost: float
    currency: str


@dataclass(frozen=True)
class RemoteState(State):
    name: str
    """This remote's, as its decisions are stamped."""
    today: Today | None


class RemoteApp:
    def __init__(
        self, commands: Commands, facts: SalonFacts, pairing: Pairing, host: str, price: Price
    ) -> None:
        self._commands, self._pairing, self._host, self._price = commands, pairing, host, price
        self._previews = facts.salon.previews
        self.app = guarded_app(self._knows_host, self._admit, facts.salon.language)
        self._sockets = Sockets(self.app)
        routes = SharedRoutes(commands, facts, self._state, by_stylist=True)
        self.app.add_routes(
            [
                *routes.table(),
                *routes.decisions(self._decide),
                web.get("/", self._page),
                web.get("/ws/state", self._state_socket),
                web.delete("/api/invitation", routes.plain(partial(commands.withdraw, "stylist"))),
            ]
        )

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

    def _state(self, request: web.Request) -> RemoteState:
        """Raises once the remote is unpaired, which closes its socket."""
        name = self._name_of(request)
        return RemoteState(**vars(self._commands.state()), name=name, today=self._today())

    def _today(self) -> Today | None:
        if self._previews is None:
            return None
        count, cap = self._previews.daily_cap.count, self._previews.daily_cap.cap
        return Today(count, cap, round(count * self._price.amount, 2), self._price.currency)

    async def _page(self, request: web.Request) -> web.Response:
        cookie, code = request.cookies.get(COOKIE, ""), request.query.get("pair", "")
        # A paired device may come back by its old link, from a bookmark.
        if self._pairing.accepts(code) or not self._pairing.name_of(cookie):
            cookie = self._pairing.redeem(code)
            self._commands.changes.notify()  # The code leaves the mirror.
        response = asset("remote.html")
        response.set_cookie(
            COOKIE, cookie, max_age=COOKIE_SECONDS, secure=True, httponly=True, samesite="Lax"
        )
        return response

    async def _state_socket(self, request: web.Request) -> web.WebSocketResponse:
        state = partial(self._state, request)
        return await self._sockets.push_state(request, self._commands.changes, state)

    async def _decide(self, request: web.Request) -> None:
        decision = await body(request, _DECISION)
        self._commands.decide(request.match_info["id"], decision, self._name_of(request))
