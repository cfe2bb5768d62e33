"""Google's SDK, with every choice that it would leave to the environment made for it."""

import logging
import ssl
from typing import Any

import anyio
import httpx2
from google import genai
from google.genai import types
from google.genai.client import DebugConfig
from google.oauth2.credentials import Credentials

from edge.vertex.failures import Failure, PreviewError
from edge.vertex.settings import VertexSettings
from edge.vertex.wire import ConsentCheck, exchange

# At DEBUG these quote reply headers, and the raw bytes of a reply that they cannot parse.
TALKATIVE_LIBRARIES = ("google_genai", "httpcore2", "httpx2")


class Sdk:
    def __init__(self, settings: VertexSettings, tls: ssl.SSLContext) -> None:
        self._settings = settings
        self._tls = tls
        for library in TALKATIVE_LIBRARIES:
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)
        self._warm_up()

    async def generate(self, portrait: bytes, prompt: str, token: str, check: ConsentCheck) -> str:
        """Return the reply's JSON. Each call has its own client, bound to its own consent."""
        transport = _SendOnce(self._settings.origin, self._tls, check)
        async with httpx2.AsyncClient(transport=transport, trust_env=False) as http:
            client = self._client(token, http)
            reply = await client.aio.models.generate_content(**self._arguments(portrait, prompt))
        return (reply.sdk_http_response and reply.sdk_http_response.body) or ""

    def _client(self, token: str, http: httpx2.AsyncClient) -> genai.Client:
        # Given no blocking client and no TLS context, the SDK builds them from the environment.
        nowhere = httpx2.MockTransport(lambda _: httpx2.Response(200, json={}))
        return genai.Client(
            vertexai=True,
            project=self._settings.project,
            location=self._settings.location,
            credentials=Credentials(token),  # type: ignore[no-untyped-call]
            # Its record mode would write the portrait and the result to disk.
            debug_config=DebugConfig(client_mode=None, replays_directory=None, replay_id=None),
            http_options=types.HttpOptions(
                base_url=self._settings.origin,
                api_version="v1",
                retry_options=types.HttpRetryOptions(attempts=1),
                httpx_async_client=http,
                httpx_client=httpx2.Client(transport=nowhere, trust_env=False),
                async_client_args={"ssl": self._tls},
            ),
        )

    def _arguments(self, portrait: bytes, prompt: str) -> dict[str, Any]:
        return {
            "model": self._settings.model,
            "contents": [types.Part.from_bytes(data=portrait, mime_type="image/jpeg"), prompt],
            "config": types.GenerateContentConfig(
                response_modalities=["TEXT", "IMAGE"],
                image_config=types.ImageConfig(
                    aspect_ratio="3:4",
                    image_size="1K",
                    person_generation="ALLOW_ADULT",
                    output_mime_type="image/jpeg",
                ),
                # Either of these would send the portrait again at the reply's request.
                automatic_continuation=False,
                automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
                should_return_http_response=True,
            ),
        }

    def _warm_up(self) -> None:
        """The libraries finish loading on first use, which must not happen on the event loop."""
        transport = httpx2.AsyncHTTPTransport(verify=self._tls)
        client = self._client("unused", httpx2.AsyncClient(transport=transport, trust_env=False))
        client.models.generate_content(**self._arguments(b"unused", "unused"))  # Goes nowhere.
        anyio.get_available_backends()


class _SendOnce(httpx2.AsyncBaseTransport):
    """The SDK's only way out: one request, to one host, whatever a later version may try."""

    def __init__(self, origin: str, tls: ssl.SSLContext, check: ConsentCheck) -> None:
        self._origin = httpx2.URL(origin)
        self._tls = tls
        self._check = check
        self._used = False

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        if self._used or request.url.copy_with(raw_path=None) != self._origin:
            raise PreviewError(Failure.OFFLINE, "request_stopped")
        self._used = True
        return httpx2.Response(200, content=await exchange(request, self._tls, self._check))
