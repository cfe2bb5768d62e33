"""The routes that the mirror and the remote share. None gives a picture, and none gives consent."""

import json
import time
from collections.abc import Callable
from functools import cached_property
from typing import Any

from aiohttp import web
from pydantic import TypeAdapter

from edge.consultation.chair import Screen, Station
from edge.consultation.colour import Comparison, StartingPoint, describe
from edge.consultation.haircuts import notice_kind
from edge.haircuts.cuts import CUTS
from edge.haircuts.requests import LONGEST_WORDS, Decision, Wish
from edge.shades.catalogue import POPULAR
from edge.shades.look import Look
from edge.web.assets import asset
from edge.web.guard import body

DECISION: TypeAdapter[Decision] = TypeAdapter(Decision)
_LOOK, _LOOKS = TypeAdapter(Look), TypeAdapter(list[Look])
_COMPARISON, _HAIR = TypeAdapter(Comparison), TypeAdapter(StartingPoint)
_SCREEN, _WISH = TypeAdapter(Screen), TypeAdapter(Wish)


class ConsultationRoutes:
    def __init__(self, station: Station, state: Callable[[], dict[str, Any]]) -> None:
        self._station, self._state = station, state

    def table(self) -> list[web.RouteDef]:
        return [
            web.get("/static/{name:.+}", self._asset),
            web.get("/api/state", self._get_state),
            web.get("/api/salon", self._get_salon),
            web.post("/api/session", self._start_session),
            web.delete("/api/session", self._end_session),
            web.patch("/api/screen", self._turn_screen),
            web.put("/api/look", self._set_look),
            web.put("/api/favourites", self._set_favourites),
            web.put("/api/comparison", self._set_comparison),
            web.put("/api/hair", self._set_hair),
            web.post("/api/previews", self._request_preview),
            web.delete("/api/previews/{id}", self._cancel_preview),
        ]

    async def _asset(self, request: web.Request) -> web.Response:
        return asset(request.match_info["name"])

    async def _get_state(self, _request: web.Request) -> web.Response:
        return web.json_response(self._state())

    async def _get_salon(self, _request: web.Request) -> web.Response:
        return web.json_response(text=self._salon)

    async def _start_session(self, request: web.Request) -> web.Response:
        self._station.start_session()
        return await self._get_state(request)

    async def _end_session(self, request: web.Request) -> web.Response:
        self._station.end_session()
        return await self._get_state(request)

    async def _turn_screen(self, request: web.Request) -> web.Response:
        screen = await body(request, _SCREEN)
        self._station.turn_screen(**screen.model_dump(exclude_unset=True))
        return await self._get_state(request)

    async def _set_look(self, request: web.Request) -> web.Response:
        look = (await body(request, _LOOK)).spelt_as_in(self._station.catalogue)
        self._station.colour.look = look
        return await self._refreshed(request)

    async def _set_favourites(self, request: web.Request) -> web.Response:
        looks = [look.spelt_as_in(self._station.catalogue) for look in await body(request, _LOOKS)]
        self._station.colour.set_favourites(looks)
        return await self._refreshed(request)

    async def _set_comparison(self, request: web.Request) -> web.Response:
        comparison = await body(request, _COMPARISON)
        self._station.colour.comparison = comparison
        return await self._refreshed(request)

    async def _set_hair(self, request: web.Request) -> web.Response:
        starting_point = await body(request, _HAIR)
        self._station.colour.starting_point = starting_point
        return await self._refreshed(request)

    async def _request_preview(self, request: web.Request) -> web.Response:
        permit = self._station.chair.consent.live_permit()
        wish = await body(request, _WISH)
        permit.check()  # Consent given anew while the body arrived does not cover this request.
        preview = self._station.haircuts.desk.request(wish, time.monotonic())
        self._station.turn_screen(topic="cuts", shown=[preview.id])
        return web.json_response({"id": preview.id, "status": preview.status}, status=202)

    async def _cancel_preview(self, request: web.Request) -> web.Response:
        self._station.haircuts.desk.cancel(request.match_info["id"])
        return await self._get_state(request)

    async def _refreshed(self, request: web.Request) -> web.Response:
        self._station.refresh()
        return await self._get_state(request)

    @cached_property
    def _salon(self) -> str:
        """All that stays the same while the service runs."""
        settings, catalogue = self._station.settings, self._station.catalogue
        button = settings.button
        return json.dumps(
            {
                "name": settings.salon.name,
                "contact": settings.salon.contact,
                "shades": describe(list(catalogue)),
                "built_in": catalogue.is_built_in,
                "popular": POPULAR if catalogue.is_built_in else [],
                "language": settings.salon.language,
                "catalogue_refused": catalogue.is_built_in and bool(settings.salon.catalogue),
                "previews": settings.preview_mode,
                "notice": notice_kind(settings),
                "receipt_days": settings.receipts.folder and settings.receipts.keep_days,
                "cuts": [
                    {"id": c.id, "group": c.group, "names": dict(c.names)} for c in CUTS.values()
                ],
                "longest_words": LONGEST_WORDS,
                "button": {"only": button.only_way_to_agree, "hold_seconds": button.hold_seconds},
                "remote": bool(settings.stylist.listen),
            }
        )
