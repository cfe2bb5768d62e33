"""The salon's service account: its key file, and the access tokens that it is exchanged for.

google-auth refreshes tokens on a thread, which a withdrawal could not stop, and through any proxy
in the environment. So it only signs here, and the request goes over our own transport.
"""

import re
import ssl
import time
from pathlib import Path
from typing import Literal

import httpx2
from cryptography.exceptions import UnsupportedAlgorithm
from google.auth import crypt, jwt
from pydantic import BaseModel, Field, ValidationError

from edge.errors import UserError
from edge.vertex.failures import Failure, PreviewError
from edge.vertex.settings import LOOPBACK_ORIGIN, VertexSettings
from edge.vertex.wire import ConsentCheck, SendGuard, exchange

GOOGLE_TOKEN_URI = "https://oauth2.googleapis.com/token"
SCOPE = "https://www.googleapis.com/auth/cloud-platform"
ASSERTION_SECONDS = 3600
RENEW_EARLY_SECONDS = 300


class _KeyFile(BaseModel):
    type: Literal["service_account"]
    client_email: str = Field(min_length=1)
    private_key: str = Field(repr=False)
    private_key_id: str | None = None
    token_uri: str


class _Grant(BaseModel):
    access_token: str = Field(pattern=r"^[!-~]+$", repr=False)  # It has to fit in a header.
    expires_in: int


class ServiceAccount:
    def __init__(self, settings: VertexSettings, tls: ssl.SSLContext) -> None:
        key = _read_key_file(settings.credentials)
        _check_token_uri(key.token_uri, settings)
        self._email = key.client_email
        self._token_uri = key.token_uri
        self._signer = _signer(key, settings.credentials)
        self._tls = tls
        self._token: str | None = None
        self._renew_at = 0.0

    async def token(self, check: ConsentCheck) -> str:
        if self._token is None or time.monotonic() >= self._renew_at:
            grant = await self._request_grant(check)
            self._token = grant.access_token
            self._renew_at = time.monotonic() + grant.expires_in - RENEW_EARLY_SECONDS
        return self._token

    def forget_token(self) -> None:
        self._token = None

    async def _request_grant(self, check: ConsentCheck) -> _Grant:
        form = {
            "grant_type": "urn:ietf:params:oauth:grant-type:jwt-bearer",
            "assertion": self._assertion(),
        }
        request = httpx2.Request("POST", self._token_uri, data=form)
        try:
            return _Grant.model_validate_json(await exchange(request, self._tls, SendGuard(check)))
        except ValidationError:
            raise PreviewError(Failure.BAD_REPLY, "token_reply_malformed") from None
        except PreviewError as error:
            rejected = error.failure in (Failure.NOT_ALLOWED, Failure.BAD_CREDENTIALS)
            failure = Failure.BAD_CREDENTIALS if rejected else Failure.OFFLINE
            raise PreviewError(failure, f"token_{error.code}", retryable=error.retryable) from None

    def _assertion(self) -> str:
        now = int(time.time())
        claims = {
            "iss": self._email,
            "aud": GOOGLE_TOKEN_URI,
            "scope": SCOPE,
            "iat": now,
            "exp": now + ASSERTION_SECONDS,
        }
        signed: bytes = jwt.encode(self._signer, claims)  # type: ignore[no-untyped-call]
        return signed.decode()


def _read_key_file(path: Path) -> _KeyFile:
    try:
        return _KeyFile.model_validate_json(path.read_bytes())
    except OSError as error:
        raise UserError(f"Cannot read the Vertex credentials {path}: {error.strerror}.") from None
    except ValidationError as error:
        # Only the field's name: pydantic's own message quotes the file, key and all.
        field = error.errors()[0]["loc"]
    cause = f"its {field[0]} is missing or wrong" if field else "it is not a JSON object"
    raise UserError(f"{path} is not a service account's key file: {cause}.")


def _check_token_uri(token_uri: str, settings: VertexSettings) -> None:
    if settings.endpoint:
        if not re.fullmatch(f"{LOOPBACK_ORIGIN}/token", token_uri):
            raise UserError(
                f"With a test endpoint, the token_uri in {settings.credentials} must be "
                "https://127.0.0.1:PORT/token."
            )
    elif token_uri != GOOGLE_TOKEN_URI:
        raise UserError(f"The token_uri in {settings.credentials} must be {GOOGLE_TOKEN_URI}.")


def _signer(key: _KeyFile, path: Path) -> crypt.Signer:
    try:
        signer: crypt.Signer = crypt.RSASigner.from_string(key.private_key, key.private_key_id)  # type: ignore[no-untyped-call]
        signer.sign(b"")  # type: ignore[no-untyped-call]  # A key of another kind loads, then fails.
    except (ValueError, TypeError, AttributeError, UnsupportedAlgorithm):
        raise UserError(f"The private_key in {path} is not a usable RSA key.") from None
    return signer
