"""What every request passes through, on both apps: who may ask, how much, and how errors read."""

import asyncio
import logging
import time
from collections.abc import Callable
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from pydantic import TypeAdapter, ValidationError

from edge.errors import InvalidInputError, RefusalError, UserError, crash_code
from edge.languages import Language
from edge.web.refusal_page import refusal_page

log = logging.getLogger(__name__)
T = TypeVar("T")

LARGEST_BODY = 16 * 1024
BODY_SECONDS = 5
CHANGES_PER_SECOND, BURST = 200, 1000

_POLICY = "Content-Security-Policy"
_HEADERS = {
    "Cache-Control": "no-store",
    _POLICY: (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=()",
    "Referrer-Policy": "no-referrer",
    "Server": "salon-mirror",
    "X-Content-Type-Options": "nosniff",
}
_STATUS = {
    **dict.fromkeys(["no_key", "unpaired", "link_expired"], 401),
    **dict.fromkeys(["foreign", "no_consent", "button_only", "wrong_pin", "no_pin"], 403),
    "not_found": 404,
    "too_slow": 408,
    "too_large": 413,
    **dict.fromkeys(["too_many", "too_many_waiting", "gallery_full", "too_fast"], 429),
    **dict.fromkeys(["daily_cap", "pin_locked"], 429),
    "not_recorded": 503,
}


def guarded_app(
    knows_host: Callable[[str], bool], admit: Callable[[web.Request], None], language: Language
) -> web.Application:
    """`admit` raises RefusalError for a stranger."""
    allowance, counted_at = float(BURST), time.monotonic()

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        nonlocal allowance, counted_at
        host = request.headers.get("Host", "")
        ours = f"{request.scheme}://{host}"
        if not knows_host(host) or request.headers.get("Origin", ours) != ours:
            raise RefusalError("foreign", "The request's Host or Origin is not this mirror.")
        admit(request)
        # Ending, cancelling and withdrawing are never refused for their rate.
        if request.method not in ("GET", "DELETE"):
            now = time.monotonic()
            allowance, counted_at = (
                min(allowance + (now - counted_at) * CHANGES_PER_SECOND, BURST),
                now,
            )
            if allowance < 1:
                raise RefusalError(
                    "too_fast", f"The limit is {CHANGES_PER_SECOND} changes a second."
                )
            allowance -= 1
        return await handler(request)

    app = web.Application(
        middlewares=[_plain_errors(language), guard], client_max_size=LARGEST_BODY
    )
    app.on_response_prepare.append(_add_headers)
    return app


async def body(request: web.Request, shape: TypeAdapter[T]) -> T:
    try:
        if (request.content_length or 0) > LARGEST_BODY:
            raise web.HTTPRequestEntityTooLarge(LARGEST_BODY)
        async with asyncio.timeout(BODY_SECONDS):
            return shape.validate_json(await request.read())
    except web.HTTPRequestEntityTooLarge:
        raise RefusalError("too_large", f"The limit for a body is {LARGEST_BODY} bytes.") from None
    except TimeoutError:
        raise RefusalError("too_slow", f"The body took over {BODY_SECONDS} seconds.") from None
    except (web.RequestPayloadError, ConnectionError):
        raise UserError("The body is cut short or wrongly encoded.") from None
    except ValidationError as error:
        raise InvalidInputError(error) from None


def _plain_errors(language: Language) -> Middleware:
    @web.middleware
    async def answer(request: web.Request, handler: Handler) -> web.StreamResponse:
        figures: dict[str, int] = {}
        try:
            return await handler(request)
        except RefusalError as error:
            status, code, message = _STATUS.get(error.code, 409), error.code, str(error)
            figures = error.figures
        except UserError as error:
            status, code, message = 400, "bad_request", str(error)
        except web.HTTPException as error:
            status, code, message = error.status, "bad_request", error.text or error.reason
        except Exception as error:  # noqa: BLE001 - aiohttp would log its text
            log.error("request_failed reason=%s", crash_code(error))
            status, code, message = 500, "internal", "Something went wrong in the mirror."
        if request.path == "/":  # A person is reading this, not the page.
            return refusal_page(status, code, message, language)
        return web.json_response({"error": code, "message": message, **figures}, status=status)

    return answer


async def _add_headers(_request: web.Request, response: web.StreamResponse) -> None:
    own_policy = response.headers.get(_POLICY, _HEADERS[_POLICY])
    response.headers.update(_HEADERS | {_POLICY: own_policy})
