"""The pages' own files."""

import json
from functools import cache
from pathlib import Path

from aiohttp import web

from edge.errors import RefusalError
from edge.languages import Language

STATIC = Path(__file__).with_name("static")
_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".json": "application/json",
    ".svg": "image/svg+xml",
}


@cache
def _files() -> dict[str, Path]:
    return {str(p.relative_to(STATIC)): p for p in STATIC.rglob("*") if p.suffix in _TYPES}


def asset(name: str) -> web.Response:
    if not (path := _files().get(name)):
        raise RefusalError("not_found", "There is no such file.")
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")


@cache
def texts(language: Language) -> dict[str, str]:
    words: dict[str, str] = json.loads((STATIC / "texts" / f"{language}.json").read_bytes())
    return words
