"""The real SDK against the fake: what is sent, and what each reply comes to."""

import asyncio
import base64
import gzip
import io
import itertools
import json
import math
import tomllib
from unittest.mock import AsyncMock

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec
from PIL import Image

from edge.consent.permit import NoConsentError
from edge.errors import UserError
from edge.vertex.client import DRAWING, Vertex
from edge.vertex.failures import Failure, PreviewError
from edge.vertex.settings import VertexSettings
from edge.vertex.wire import MAX_REPLY_BYTES, UPLOAD_STEP_BYTES
from tests.consent.permits import permit_for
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


async def at_once():
    pass


def restyle(vertex, before_upload=at_once):
    return vertex.restyle(permit_for(PORTRAIT), PROMPT, before_upload)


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
        ("image-rejected.json", "refused http_400_picture"),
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
POLICY = "Organization Policy constraint constraints/vertexai.allowedModels violated"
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
    (Reply(GOOD, cut_after=5000), "interrupted reply_truncated"),
    (Reply(GOOD + b" " * MAX_REPLY_BYTES), "bad_reply reply_too_large"),
    (
        Reply(gzip.compress(GOOD + b" " * MAX_REPLY_BYTES), headers={"Content-Encoding": "gzip"}),
        "bad_reply reply_compressed",
    ),
    (Reply.dropped(), "interrupted connection_lost"),
    (Reply(raw=b"not HTTP\r\n\r\n"), "interrupted connection_lost"),
    (Reply.error(400, POLICY, "FAILED_PRECONDITION"), "not_allowed http_400_policy"),
    (Reply.error(400, "Project", "FAILED_PRECONDITION"), "not_allowed http_400_precondition"),
    (Reply.error(400, "Provided image is not valid."), "refused http_400_picture"),
    (Reply.error(400, "Unable to process input image. Retry."), "refused http_400_picture"),
    (Reply.error(400, "You said: Provided image is not valid."), "not_allowed http_400"),
    (Reply.error(400, "Provided image is not valid" + " " * 70_000), "not_allowed http_400"),
    (Reply.error(400, status_name="WORDS", details=[{"reason": "WORDS"}]), "not_allowed http_400"),
    (Reply(b"<html>", 400), "not_allowed http_400"),
    (Reply(b"{}", 400, cut_after=1), "not_allowed http_400"),
    (Reply(b"{", 400, {"Content-Length": 2}), "not_allowed http_400"),
    (
        Reply.error(403, details=[{"reason": "BILLING_DISABLED"}]),
        "not_allowed http_403_billing_disabled",
    ),
    (Reply.error(401), "bad_credentials http_401"),
    (Reply.error(429), "quota http_429 retryable"),
    (Reply.error(500), "interrupted http_500"),
    (Reply.error(503), "interrupted http_503 retryable"),
    (Reply.error(504), "interrupted http_504"),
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


@pytest.mark.parametrize(
    ("stage", "failure"),
    [
        ("handshake", "offline"),
        ("token", "offline"),
        ("upload", "timed_out"),
        ("reply", "timed_out"),
    ],
)
async def test_silence_times_out_and_is_not_retried(fake, stage, failure):
    fake.hold(stage)
    vertex, before_upload = Vertex(fake.settings(timeout_seconds=1.5)), AsyncMock()
    assert await failure_of(restyle(vertex, before_upload)) == f"{failure} timeout"
    assert before_upload.called == (failure != "offline")
    await asyncio.to_thread(fake.wait_until_all_closed)


async def test_before_upload_precedes_the_headers_and_each_piece_but_not_the_token(fake, vertex):
    seen = []

    async def before_upload():
        await asyncio.sleep(0.2 if len(seen) < 2 else 0)  # Whatever has left arrives.
        seen.append((len(fake.tokens), [upload.body_received for upload in fake.uploads]))

    await restyle(vertex, before_upload)
    assert seen[:2] == [(1, []), (1, [0])]
    assert len(seen) == 1 + math.ceil(fake.uploads[0].body_expected / UPLOAD_STEP_BYTES)


@pytest.mark.parametrize("calls_passed", [0, 1, 3])
async def test_what_before_upload_raises_comes_through(fake, vertex, calls_passed):
    def raising(error):
        return AsyncMock(side_effect=[*[None] * calls_passed, error])

    error = PreviewError(Failure.NOT_COUNTED, "count_ENOSPC")
    assert await failure_of(restyle(vertex, raising(error))) == "not_counted count_ENOSPC"
    with pytest.raises(NoConsentError):
        await restyle(vertex, raising(NoConsentError()))
    await asyncio.to_thread(fake.wait_until_all_closed)
    assert fake.pictures == []


async def test_consent_is_checked_after_before_upload(fake, vertex):
    permit, calls = permit_for(PORTRAIT), itertools.count()

    async def withdraw_before_the_first_piece():
        if next(calls) == 1:
            permit.end("page")

    with pytest.raises(NoConsentError):
        await vertex.restyle(permit, PROMPT, withdraw_before_the_first_piece)
    await asyncio.to_thread(fake.wait_until_all_closed)
    assert fake.connections[-1].body_received == 0


async def test_the_drawing_needs_no_permit(fake, vertex):
    assert await vertex.restyle_drawing() == restyled(DRAWING.read_bytes())
    assert fake.pictures == [DRAWING.read_bytes()]


async def test_being_offline_is_worth_a_retry(fake, vertex):
    await restyle(vertex)
    fake.go_offline()
    assert await failure_of(restyle(vertex)) == "offline connect_failed retryable"
    vertex._account.forget_token()
    assert await failure_of(restyle(vertex)) == "offline token_connect_failed retryable"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (Reply.json({"error": "invalid_grant"}, 400), "bad_credentials token_http_400"),
        (Reply.dropped(), "offline token_connection_lost"),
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
    [
        (Reply.error(403), "bad_credentials http_403"),
        (Reply.error(500), "offline http_500"),
        (Reply(b"<p>"), "bad_reply reply_malformed"),
    ],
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
