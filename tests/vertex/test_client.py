"""The real SDK against the fake: what is sent, and what each reply comes to."""

import asyncio
import base64
import gzip
import io
import json
import tomllib

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from PIL import Image

from edge.consent.consent import Offer, Permit
from edge.errors import UserError
from edge.vertex.client import Vertex
from edge.vertex.failures import PreviewError
from edge.vertex.settings import VertexSettings
from edge.vertex.wire import MAX_REPLY_BYTES
from tests.fakes.vertex import FakeVertex, Reply, noise_portrait, picture_part, restyled

PORTRAIT = noise_portrait()
PROMPT = "Give this person a bob, à la garçonne."


@pytest.fixture
def fake():
    with FakeVertex() as fake:
        yield fake


@pytest.fixture
def vertex(fake):
    return Vertex(fake.settings())


def restyle(vertex):
    return vertex.restyle(Permit(Offer(PORTRAIT, expires_at=0)), PROMPT)


async def failure_of(call):
    with pytest.raises(PreviewError) as raised:
        await call
    error = raised.value
    assert error.__cause__ is None
    assert error.__context__ is None
    return f"{error.failure} {error.code}" + " retryable" * error.retryable


async def test_the_portrait_goes_as_it_is_and_the_result_comes_back(fake):
    vertex = Vertex(VertexSettings(**tomllib.loads(fake.toml())["vertex"]))
    assert fake.connections == []
    assert await restyle(vertex) == restyled(PORTRAIT)
    assert (fake.pictures, fake.prompts) == ([PORTRAIT], [PROMPT])
    await asyncio.to_thread(fake.wait_until_all_closed)


@pytest.mark.parametrize(
    ("name", "kind"),
    [("recorded-success-jpeg.json", "JPEG"), ("success-image-invalid-safety-ratings.json", "PNG")],
)
async def test_recorded_successes(fake, vertex, test_data, name, kind):
    reply = Reply.recorded(test_data / "vertex" / name)
    fake.replies.append(reply)
    picture = await restyle(vertex)
    assert Image.open(io.BytesIO(picture)).format == kind
    assert b'"%s"' % base64.b64encode(picture) in reply.body


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("empty-content.json", "no_picture reply_empty"),
        ("finish-reason-safety-no-content.json", "refused finish_safety"),
        ("iam-permission-denied.json", "bad_credentials http_403"),
        ("image-rejected.json", "refused http_400"),
        ("invalid-location-url-not-found.html", "retired_model http_404_location"),
        ("malformed-content.json", "no_picture reply_empty"),
        ("model-not-found.json", "retired_model http_404"),
        ("prompt-blocked-safety.json", "refused blocked_safety"),
        ("quota-exceeded.json", "quota http_429 retryable"),
        ("unknown-enum-finish-reason.json", "no_picture finish_unknown"),
    ],
)
async def test_recorded_failures(fake, vertex, test_data, name, expected):
    fake.replies.append(Reply.recorded(test_data / "vertex" / f"failure-{name}"))
    assert await failure_of(restyle(vertex)) == expected
    assert len(fake.uploads) == 1


def inline(data):
    return Reply.parts({"inlineData": {"mimeType": "image/jpeg", "data": data}})


GOOD = Reply.picture(PORTRAIT).body
DRAFT = picture_part(b"draft", thought=True)
REFUSALS = [
    "IMAGE_SAFETY",
    "IMAGE_PROHIBITED_CONTENT",
    "IMAGE_RECITATION",
    "IMAGE_OTHER",
    "SAFETY",
    "PROHIBITED_CONTENT",
]
FAILURES = [
    *((Reply.refusal(reason), f"refused finish_{reason.lower()}") for reason in REFUSALS),
    (Reply.parts(DRAFT, finish="IMAGE_SAFETY"), "refused finish_image_safety"),
    (Reply.refusal("NO_IMAGE"), "no_picture finish_no_image"),
    (Reply.parts({"text": "I cannot edit this."}), "no_picture finish_stop"),
    (Reply.parts({"text": ""}), "no_picture finish_stop"),
    (Reply.parts(picture_part(b"sound", "audio/wav")), "no_picture finish_stop"),
    (Reply.parts(finish="CONTINUATION", continuationToken="bW9yZQ=="), "no_picture finish_unknown"),
    (inline(""), "no_picture finish_stop"),
    (inline("not base64!"), "bad_reply reply_not_base64"),
    (inline("caffè"), "bad_reply reply_not_base64"),
    (inline(7), "bad_reply reply_malformed"),
    (Reply(b""), "bad_reply reply_malformed"),
    (Reply(b"\xff\xfe"), "bad_reply reply_malformed"),
    (Reply(b"[" * 100_000), "bad_reply reply_malformed"),
    (Reply(GOOD[:-9]), "bad_reply reply_malformed"),
    (Reply(GOOD, cut_after=5000), "bad_reply reply_truncated"),
    (Reply(GOOD + b" " * MAX_REPLY_BYTES), "bad_reply reply_too_large"),
    (
        Reply(gzip.compress(GOOD + b" " * MAX_REPLY_BYTES), headers={"Content-Encoding": "gzip"}),
        "bad_reply reply_compressed",
    ),
    (Reply.dropped(), "offline connection_lost"),
    (Reply(raw=b"not HTTP\r\n\r\n"), "offline connection_lost"),
    (Reply.error(401), "bad_credentials http_401"),
    (Reply.error(429), "quota http_429 retryable"),
    (Reply.error(500), "offline http_500"),
    (Reply.error(503), "offline http_503 retryable"),
    (Reply.error(504), "offline http_504"),
]


@pytest.mark.parametrize(("reply", "expected"), FAILURES, ids=[case[1] for case in FAILURES])
async def test_each_failure_has_its_reason_and_sends_one_picture(fake, vertex, reply, expected):
    fake.replies.append(reply)
    assert await failure_of(restyle(vertex)) == expected
    await asyncio.to_thread(fake.wait_until_all_closed)
    assert len(fake.uploads) == 1
    assert fake.uploads[0].headers["accept-encoding"] == "identity"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply.parts(DRAFT, picture_part(b"first"), picture_part(b"last"), DRAFT), b"last"),
        (Reply.parts({"text": "Here you are."}, DRAFT), b"draft"),
        (inline("-_8"), b"\xfb\xff"),
        (Reply.picture(PORTRAIT * 5), PORTRAIT * 5),
    ],
    ids=["last finished picture", "only a draft", "URL-safe and unpadded", "decoded in steps"],
)
async def test_the_picture_is_found(fake, vertex, reply, expected):
    fake.replies.append(reply)
    assert await restyle(vertex) == expected


@pytest.mark.parametrize("stage", ["handshake", "token", "upload", "reply"])
async def test_silence_times_out_and_is_not_retried(fake, stage):
    fake.hold(stage)
    vertex = Vertex(fake.settings(timeout_seconds=0.2))
    assert await failure_of(restyle(vertex)) == "offline timeout"
    await asyncio.to_thread(fake.wait_until_all_closed)


async def test_being_offline_is_worth_a_retry(fake, vertex):
    await restyle(vertex)
    fake.go_offline()
    assert await failure_of(restyle(vertex)) == "offline connect_failed retryable"
    await vertex.close()
    assert await failure_of(restyle(vertex)) == "offline token_connect_failed retryable"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply.json({"error": "invalid_grant"}, 400), "bad_credentials token_http_400"),
        (Reply.error(503), "offline token_http_503 retryable"),
        (Reply.json({}), "bad_reply token_reply_malformed"),
        (Reply.json({"access_token": "a\nb", "expires_in": 9}), "bad_reply token_reply_malformed"),
    ],
)
async def test_without_a_token_no_picture_is_sent(fake, vertex, reply, expected):
    fake.token_replies.append(reply)
    assert await failure_of(restyle(vertex)) == expected
    assert fake.uploads == []


@pytest.mark.parametrize(("lifetime", "tokens"), [(3600, 1), (60, 2)])
async def test_a_token_is_reused_until_it_nears_its_end(fake, vertex, lifetime, tokens):
    fake.token_seconds = lifetime
    await restyle(vertex)
    await restyle(vertex)
    assert len(fake.tokens) == tokens


async def test_a_rejected_token_is_not_used_again(fake, vertex):
    fake.replies.append(Reply.error(401))
    await failure_of(restyle(vertex))
    await restyle(vertex)
    assert len(fake.tokens) == 2


@pytest.mark.parametrize("disabled", [True, False])
async def test_the_cache_setting_is_read(fake, vertex, disabled):
    fake.cache_disabled = disabled
    assert await vertex.cache_disabled() is disabled


@pytest.mark.parametrize(
    ("reply", "expected"),
    [(Reply.error(403), "bad_credentials http_403"), (Reply(b"<p>"), "bad_reply reply_malformed")],
)
async def test_an_unreadable_cache_setting_is_an_error(fake, vertex, reply, expected):
    fake.replies.append(reply)
    assert await failure_of(vertex.cache_disabled()) == expected


EC_KEY = ec.generate_private_key(ec.SECP256R1()).private_bytes(
    serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"type": "external_account"}, "its type is missing or wrong"),
        ({"client_email": None}, "its client_email is missing or wrong"),
        ({"private_key": "secret"}, "not a usable RSA key"),
        ({"private_key": EC_KEY.decode()}, "not a usable RSA key"),
        ({"token_uri": "http://127.0.0.1:8443/token"}, "token_uri"),
        ({"token_uri": "https://oauth2.googleapis.com/token"}, "With a test endpoint"),
    ],
)
def test_a_wrong_key_file_is_explained_and_not_quoted(fake, change, cause):
    fake.credentials.write_text(json.dumps(json.loads(fake.credentials.read_text()) | change))
    with pytest.raises(UserError, match=cause) as raised:
        Vertex(fake.settings())
    assert "PRIVATE KEY" not in str(raised.value)


def test_unreadable_files_are_explained(fake, tmp_path):
    with pytest.raises(UserError, match="No such file"):
        Vertex(fake.settings(credentials=tmp_path / "absent.json"))
    with pytest.raises(UserError, match="not a JSON object"):
        Vertex(fake.settings(credentials=fake.ca_file))
    with pytest.raises(UserError, match="PEM certificates"):
        Vertex(fake.settings(ca_file=fake.credentials))


def test_outside_tests_tokens_come_from_google_alone(fake):
    with pytest.raises(UserError, match=r"must be https://oauth2\.googleapis\.com/token"):
        Vertex(fake.settings(endpoint=None, ca_file=None))
