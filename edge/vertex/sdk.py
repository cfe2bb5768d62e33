"""Google's SDK, which builds the request and sends nothing.

Left to send, it would hold three copies of the portrait until its connection had finished closing.
"""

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

# At DEBUG these quote reply headers, and the raw bytes of a reply that they cannot parse.
SILENCED_LIBRARIES = ("google_genai", "httpcore2", "httpx2")


class Sdk:
    def __init__(self, settings: VertexSettings, tls: ssl.SSLContext) -> None:
        self._settings = settings
        self._tls = tls
        for library in SILENCED_LIBRARIES:
            logging.getLogger(library).setLevel(logging.CRITICAL + 1)
        self._warm_up()

    def request(self, portrait: bytes, prompt: str, token: str) -> httpx2.Request:
        """One request, to our host, whatever the environment or a later version may try."""
        built = self._requests(portrait, prompt, token)
        if [r.url.copy_with(raw_path=None) for r in built] != [httpx2.URL(self._settings.origin)]:
            raise PreviewError(Failure.OFFLINE, "request_stopped")
        return built.pop()

    def _requests(self, portrait: bytes, prompt: str, token: str) -> list[httpx2.Request]:
        built = []

        def keep(request: httpx2.Request) -> httpx2.Response:
            built.append(request)
            return httpx2.Response(200, json={})

        client = self._client(token, httpx2.MockTransport(keep))
        client.models.generate_content(**self._arguments(portrait, prompt))
        return built

    def _client(self, token: str, transport: httpx2.MockTransport) -> genai.Client:
        # Given no HTTP clients and no TLS context, the SDK builds them from the environment.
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
                httpx_async_client=httpx2.AsyncClient(transport=transport, trust_env=False),
                httpx_client=httpx2.Client(transport=transport, trust_env=False),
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
        self._requests(b"unused", "unused", "unused")
        httpx2.AsyncHTTPTransport(verify=self._tls)
        anyio.get_available_backends()
