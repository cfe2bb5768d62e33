"""A strict stand-in for Vertex AI and Google's token server, over TLS on loopback.

    with FakeVertex() as fake:
        fake.replies.append(Reply.error(429))  # The next reply; later ones are pictures again.
        hold = fake.hold("upload")
        ...                                    # Use fake.settings(), or fake.toml() in a file.
        hold.wait_until_reached()

It runs on threads of its own. The `wait_` methods block: in a coroutine, use `asyncio.to_thread`.
A request that Google would not accept is answered with 400 and fails the `with` block.
"""

import base64
import contextlib
import http.client
import io
import json
import random
import secrets
import select
import socket
import ssl
import tempfile
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import parse_qsl

import trustme
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import serialization
from PIL import Image, ImageOps

from edge.vertex.settings import VertexSettings
from tests.fakes.vertex_rules import (
    ACCOUNT,
    PROJECT,
    BadRequestError,
    account_key,
    portrait_and_prompt,
    require,
    verify_assertion,
)

MODEL = "gemini-3.1-flash-image"
GENERATE = f"/v1/projects/{PROJECT}/locations/eu/publishers/google/models/{MODEL}:generateContent"
CACHE_CONFIG = f"/v1/projects/{PROJECT}/cacheConfig"
STAGES = ("token", "handshake", "upload", "reply")
PATIENCE_SECONDS = 20
READ_BYTES = 4096


def noise_portrait(width=768, seed=0):
    """A 3:4 JPEG of nobody, about as large as a real portrait."""
    size = (width, width * 4 // 3)
    noise = Image.frombytes("L", size, random.Random(seed).randbytes(size[0] * size[1]))
    portrait = io.BytesIO()
    noise.convert("RGB").save(portrait, "JPEG", quality=30)
    return portrait.getvalue()


def restyled(portrait):
    """The default result: the portrait in sepia, at the size that the model returns."""
    grey = Image.open(io.BytesIO(portrait)).convert("L").resize((896, 1200))
    result = io.BytesIO()
    ImageOps.colorize(grey, "#201005", "#fff0dc").save(result, "JPEG", quality=90)
    return result.getvalue()


def picture_part(picture, mime_type="image/jpeg", **extra):
    data = base64.b64encode(picture).decode()
    return {"inlineData": {"mimeType": mime_type, "data": data}, **extra}


@dataclass(frozen=True)
class Reply:
    body: bytes = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_after: int | None = None  # Hang up after this many bytes of the body.
    raw: bytes | None = None  # Send this instead of HTTP.
    piece_bytes: int | None = None  # Send it in TLS records of this size.

    @classmethod
    def json(cls, document, status=200):
        return cls(json.dumps(document).encode(), status)

    @classmethod
    def parts(cls, *parts, finish="STOP", **extra):
        content = {"role": "model", "parts": parts}
        return cls.json({"candidates": [{"content": content, "finishReason": finish, **extra}]})

    @classmethod
    def picture(cls, picture):
        return cls.parts(picture_part(picture))

    @classmethod
    def refusal(cls, reason="IMAGE_SAFETY"):
        return cls.parts(finish=reason)

    @classmethod
    def error(cls, status, message="Scripted failure", status_name="UNKNOWN", details=()):
        error = {"code": status, "message": message, "status": status_name, "details": details}
        return cls.json({"error": error}, status)

    @classmethod
    def dropped(cls):
        return cls(raw=b"")

    @classmethod
    def recorded(cls, path):
        body = path.read_bytes()
        if path.suffix == ".html":
            return cls(body, 404, {"Content-Type": "text/html; charset=UTF-8"})
        return cls(body, json.loads(body).get("error", {}).get("code", 200))

    def __bytes__(self):
        if self.raw is not None:
            return self.raw
        headers = {"Content-Type": "application/json", "Content-Length": len(self.body)}
        lines = [f"{name}: {value}\r\n" for name, value in (headers | self.headers).items()]
        head = f"HTTP/1.1 {self.status} Scripted\r\n{''.join(lines)}\r\n"
        return head.encode() + self.body[: self.cut_after]


@dataclass
class Connection:
    path: str | None = None
    headers: dict = field(default_factory=dict)
    body_expected: int = 0
    body_received: int = 0
    closed_at: float | None = None  # By time.monotonic.


class Hold:
    """Stops every request at one stage until it is released, or the caller hangs up."""

    def __init__(self):
        self.reached = threading.Event()
        self.released = threading.Event()

    def wait_until_reached(self):
        assert self.reached.wait(PATIENCE_SECONDS), "No request reached the hold"

    def release(self):
        self.released.set()


class FakeVertex:
    def __init__(self):
        # The script.
        self.replies = deque()
        self.token_replies = deque()
        self.delay_seconds = 0.0
        self.upload_bytes_per_second = None
        self.token_seconds = 3600
        self.cache_disabled = False
        # The record. Pictures and prompts count only when their whole request has arrived.
        self.connections = []
        self.pictures = []
        self.prompts = []
        self.tokens = []
        self.complaints = []

        self._holds = {}
        self._handlers = []

    def __enter__(self):
        self._folder = tempfile.TemporaryDirectory(prefix="fake-vertex-")
        self._listener = socket.socket()
        # Small, so that an unread upload waits on the caller's side, as it does on a slow line.
        self._listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 8192)
        self._listener.bind(("127.0.0.1", 0))
        self._listener.listen()
        self.port = self._listener.getsockname()[1]
        self.endpoint = f"https://127.0.0.1:{self.port}"
        self._issue_certificate()
        self._issue_credentials()
        self._acceptor = threading.Thread(target=self._accept, daemon=True)
        self._acceptor.start()
        return self

    def __exit__(self, error_type, *_):
        self.go_offline()
        for thread, peer in self._handlers:
            with contextlib.suppress(OSError):
                peer.shutdown(socket.SHUT_RDWR)
            thread.join()
        self._listener.close()
        self._folder.cleanup()
        assert error_type or not self.complaints, self.complaints

    def settings(self, **changes):
        return VertexSettings(**self._table() | changes)

    def toml(self, **changes):
        table = self._table() | changes
        return "[vertex]\n" + "".join(f"{key} = {json.dumps(table[key])}\n" for key in table)

    def hold(self, stage):
        """`handshake` is before TLS on any connection; `upload` is just into a picture's body."""
        assert stage in STAGES
        self._holds[stage] = Hold()
        return self._holds[stage]

    def start_afresh(self):
        """Drop the script and the record. Tokens stay valid."""
        for kept in (self.replies, self._holds, self.connections, self.pictures, self.prompts):
            kept.clear()
        self.upload_bytes_per_second = None

    def go_offline(self):
        """Refuse every connection from now on."""
        if self._acceptor.is_alive():
            self._listener.shutdown(socket.SHUT_RDWR)
            self._acceptor.join()

    @property
    def uploads(self):
        """Every attempt to send a picture, finished or not."""
        return [connection for connection in self.connections if connection.path == GENERATE]

    def wait_until_all_closed(self):
        for thread, _ in list(self._handlers):
            thread.join(PATIENCE_SECONDS)
            assert not thread.is_alive(), "The caller keeps a connection open"

    def _table(self):
        return {
            "project": PROJECT,
            "model": MODEL,
            "credentials": str(self.credentials),
            "endpoint": self.endpoint,
            "ca_file": str(self.ca_file),
        }

    def _issue_certificate(self):
        authority = trustme.CA()
        self.ca_file = Path(self._folder.name, "ca.pem")
        authority.cert_pem.write_to_path(self.ca_file)
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(self._tls)

    def _issue_credentials(self):
        pem = account_key().private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        key_file = {
            "type": "service_account",
            "project_id": PROJECT,
            "private_key_id": "key-1",
            "private_key": pem.decode(),
            "client_email": ACCOUNT,
            "token_uri": f"{self.endpoint}/token",
        }
        self.credentials = Path(self._folder.name, "credentials.json")
        self.credentials.write_text(json.dumps(key_file))

    def _accept(self):
        while True:
            try:
                plain, _ = self._listener.accept()
            except OSError:
                return
            connection = Connection()
            self.connections.append(connection)
            plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            handle = plain.dup()  # TLS takes the original over; this one can still hang up.
            thread = threading.Thread(
                target=self._serve, args=(plain, handle, connection), daemon=True
            )
            thread.start()
            self._handlers.append((thread, handle))

    def _serve(self, plain, handle, connection):
        with contextlib.suppress(OSError), plain, handle:
            self._pause("handshake", plain)
            with self._tls.wrap_socket(plain, server_side=True) as peer:
                reply = self._answer(peer, connection)
                data = bytes(reply)
                step = reply.piece_bytes or len(data) + 1
                for start in range(0, len(data), step):
                    peer.sendall(data[start : start + step])
                if reply.raw is None and reply.cut_after is None:
                    hung_up(peer, None)  # Keep alive, as Google does: closing is the caller's job.
        connection.closed_at = time.monotonic()

    def _answer(self, peer, connection):
        with peer.makefile("rb") as stream:
            request_line = stream.readline().decode().split()
            if not request_line:
                raise ConnectionResetError
            method, connection.path, _ = request_line
            headers = http.client.parse_headers(stream)
            connection.headers = {name.lower(): value for name, value in headers.items()}
            body = self._receive(peer, stream, connection)
        routes = {
            ("POST", "/token"): self._grant_token,
            ("POST", GENERATE): self._generate,
            ("GET", CACHE_CONFIG): self._cache_config,
        }
        try:
            require("x-goog-api-key" not in connection.headers, "An API key was sent")
            return routes[method, connection.path](peer, connection.headers, body)
        except (BadRequestError, InvalidSignature, KeyError, OSError, ValueError) as error:
            if isinstance(error, ConnectionError):
                raise
            self.complaints.append(f"{method} {connection.path}: {error!r}")
            return Reply.error(400)

    def _receive(self, peer, stream, connection):
        connection.body_expected = int(connection.headers.get("content-length", 0))
        body = bytearray()
        while missing := connection.body_expected - len(body):
            chunk = stream.read(min(missing, READ_BYTES))
            if not chunk:
                raise ConnectionResetError
            body += chunk
            connection.body_received = len(body)
            if connection.path == GENERATE:
                # Read on after a hang-up, to count all that the caller's kernel still delivers.
                with contextlib.suppress(ConnectionResetError):
                    self._pause("upload", peer)
                if self.upload_bytes_per_second:
                    hung_up(peer, len(chunk) / self.upload_bytes_per_second)
        return bytes(body)

    def _pause(self, stage, peer):
        if hold := self._holds.get(stage):
            hold.reached.set()
            while not hold.released.is_set():
                if hung_up(peer, 0.005):
                    raise ConnectionResetError

    def _grant_token(self, peer, headers, body):
        require(headers["content-type"] == "application/x-www-form-urlencoded", "Not a form")
        form = dict(parse_qsl(body.decode(), strict_parsing=True))
        require(form["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer", "Wrong grant")
        verify_assertion(form["assertion"])
        self._pause("token", peer)
        if self.token_replies:
            return self.token_replies.popleft()
        token = f"ya29.{secrets.token_urlsafe()}"
        self.tokens.append(token)
        return Reply.json(
            {"access_token": token, "expires_in": self.token_seconds, "token_type": "Bearer"}
        )

    def _generate(self, peer, headers, body):
        self._verify_bearer(headers)
        require(headers["content-type"] == "application/json", "Not JSON")
        portrait, prompt = portrait_and_prompt(json.loads(body))
        self.pictures.append(portrait)
        self.prompts.append(prompt)
        self._pause("reply", peer)
        if hung_up(peer, self.delay_seconds):
            raise ConnectionResetError
        return self.replies.popleft() if self.replies else Reply.picture(restyled(portrait))

    def _cache_config(self, _peer, headers, _body):
        self._verify_bearer(headers)
        if self.replies:
            return self.replies.popleft()
        disabled = {"disableCache": True} if self.cache_disabled else {}
        return Reply.json({"name": f"projects/{PROJECT}/cacheConfig", **disabled})

    def _verify_bearer(self, headers):
        issued = [f"Bearer {token}" for token in self.tokens]
        require(headers["authorization"] in issued, "A token that was never issued")


def hung_up(peer, seconds):
    """Wait so long for the caller to close or reset the connection, without reading from it."""
    poll = select.poll()
    poll.register(peer, select.POLLRDHUP)
    return bool(poll.poll(None if seconds is None else seconds * 1000))
