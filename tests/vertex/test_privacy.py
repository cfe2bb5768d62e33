"""Consent at every wait, and each way in which the libraries would leak if left to themselves."""

import asyncio
import base64
import gc
import itertools
import logging
import socket
import time
import traceback
import tracemalloc

import pytest

from edge.consent.permit import NoConsentError
from edge.vertex import sdk, wire
from edge.vertex.client import Vertex
from edge.vertex.failures import PreviewError
from tests.consent.permits import permit_for
from tests.fakes.vertex import STAGES, FakeVertex, Reply, noise_portrait

PORTRAIT = noise_portrait()
PROMPT = "Give this person a pixie cut."


@pytest.fixture
def fake():
    with FakeVertex() as fake:
        yield fake


@pytest.fixture
def stranger():
    """A second server, which must never hear from us."""
    with FakeVertex() as stranger:
        yield stranger


@pytest.fixture
def vertex(fake):
    return Vertex(fake.settings(timeout_seconds=10))


@pytest.fixture
def permit():
    return permit_for(PORTRAIT)


@pytest.fixture
def no_collector():
    """What must go at once may not wait for the garbage collector."""
    gc.disable()
    yield
    gc.enable()


async def at_once():
    pass


async def held_at(hold, call):
    task = asyncio.create_task(call)
    await asyncio.to_thread(hold.wait_until_reached)
    return task


async def cancel(task, fake):
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()
    await asyncio.to_thread(fake.wait_until_all_closed)


async def test_without_consent_nothing_connects(fake, vertex, permit):
    permit.end("page")
    with pytest.raises(NoConsentError):
        await vertex.restyle(permit, PROMPT, at_once)
    assert fake.connections == []


async def test_consent_ending_during_the_token_request_stops_there(fake, vertex, permit):
    hold = fake.hold("token")
    task = await held_at(hold, vertex.restyle(permit, PROMPT, at_once))
    permit.end("page")
    hold.release()
    with pytest.raises(NoConsentError):
        await task
    assert [connection.path for connection in fake.connections] == ["/token"]


async def test_consent_ending_during_the_handshake_sends_no_byte_of_body(fake, vertex, permit):
    await vertex.cache_disabled()  # Earns the token, so the next handshake is the picture's.
    hold = fake.hold("handshake")
    task = await held_at(hold, vertex.restyle(permit, PROMPT, at_once))
    permit.end("page")
    hold.release()
    with pytest.raises(NoConsentError):
        await task
    await asyncio.to_thread(fake.wait_until_all_closed)
    assert fake.connections[-1].body_received == 0


async def test_a_result_that_comes_after_consent_is_dropped(fake, vertex, permit):
    hold = fake.hold("reply")
    task = await held_at(hold, vertex.restyle(permit, PROMPT, at_once))
    permit.end("page")
    hold.release()
    with pytest.raises(NoConsentError):
        await task


async def test_one_withdrawal_leaves_another_permit_alone(fake, vertex, permit):
    other = permit_for(noise_portrait(seed=1))
    hold = fake.hold("token")
    withdrawn = await held_at(hold, vertex.restyle(permit, PROMPT, at_once))
    live = asyncio.create_task(vertex.restyle(other, PROMPT, at_once))
    permit.end("page")
    hold.release()
    await live
    with pytest.raises(NoConsentError):
        await withdrawn
    assert fake.pictures == [other.portrait()]


@pytest.mark.usefixtures("no_collector")
@pytest.mark.parametrize("stage", STAGES)
async def test_cancelling_closes_the_socket(fake, vertex, permit, stage):
    await cancel(await held_at(fake.hold(stage), vertex.restyle(permit, PROMPT, at_once)), fake)
    assert fake.pictures == ([PORTRAIT] if stage == "reply" else [])


@pytest.mark.usefixtures("no_collector")
async def test_withdrawal_at_each_turn_of_the_loop_leaves_nothing_open(fake, vertex):
    hold = fake.hold("reply")
    for turns in itertools.count(1):
        vertex._account.forget_token()
        permit = permit_for(PORTRAIT)
        task = asyncio.create_task(vertex.restyle(permit, PROMPT, at_once))
        for _ in range(turns):
            await asyncio.sleep(0)
            time.sleep(0.0002)  # noqa: ASYNC251  # The server's turn, which must not be the loop's.
        permit.end("page")
        await cancel(task, fake)
        if hold.reached.is_set():
            break


@pytest.mark.parametrize("protected", [True, False], ids=["ours", "control: a plain close"])
async def test_cancelling_cuts_a_slow_upload(fake, vertex, monkeypatch, protected):
    # Small enough to sit whole in the kernel's send buffer, as a real portrait soon does.
    permit = permit_for(noise_portrait(width=240))
    if not protected:
        harmless = (socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        monkeypatch.setattr(wire, "DISCARD_UNSENT_ON_CLOSE", harmless)
    all_written = asyncio.Event()

    async def watched(upload, chunks=wire._CheckedUpload.__aiter__):
        async for chunk in chunks(upload):
            yield chunk
        all_written.set()

    await vertex.cache_disabled()
    monkeypatch.setattr(wire._CheckedUpload, "__aiter__", watched)
    hold = fake.hold("upload")
    task = await held_at(hold, vertex.restyle(permit, PROMPT, at_once))
    await all_written.wait()
    task.cancel()
    await asyncio.wait([task])
    hold.release()
    await asyncio.to_thread(fake.wait_until_all_closed)
    assert fake.pictures == ([] if protected else [permit.portrait()])


@pytest.mark.parametrize("script", ["replies", "token_replies"])
async def test_a_redirect_is_not_followed(fake, stranger, vertex, permit, script):
    getattr(fake, script).append(Reply(status=307, headers={"Location": stranger.endpoint}))
    with pytest.raises(PreviewError, match="http_307"):
        await vertex.restyle(permit, PROMPT, at_once)
    assert stranger.connections == []


async def test_the_environment_moves_and_writes_nothing(
    fake, stranger, permit, monkeypatch, tmp_path
):
    proxy = f"http://127.0.0.1:{stranger.port}"
    environment = {
        **dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "https_proxy"], proxy),
        **dict.fromkeys(["NO_PROXY", "no_proxy"], ""),
        "GOOGLE_VERTEX_BASE_URL": stranger.endpoint,
        "GOOGLE_GEMINI_BASE_URL": stranger.endpoint,
        "GOOGLE_API_KEY": "stray-key",
        "GEMINI_API_KEY": "stray-key",
        "GOOGLE_APPLICATION_CREDENTIALS": stranger.credentials,
        "GOOGLE_CLOUD_LOCATION": "global",
        "GOOGLE_CLOUD_PROJECT": "another-project",
        "GOOGLE_GENAI_API_VERSION": "v1beta1",
        "GOOGLE_GENAI_USE_VERTEXAI": "false",
        "GOOGLE_GENAI_CLIENT_MODE": "record",
        "GOOGLE_GENAI_REPLAYS_DIRECTORY": tmp_path,
        "GOOGLE_GENAI_REPLAY_ID": "salon/preview/vertex",
        "SSLKEYLOGFILE": tmp_path / "keys.log",
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, str(value))
    vertex = Vertex(fake.settings(timeout_seconds=5))
    await vertex.restyle(permit, PROMPT, at_once)
    assert fake.pictures == [PORTRAIT]
    assert stranger.connections == []
    assert list(tmp_path.iterdir()) == []


async def test_an_untrusted_server_is_told_nothing(fake, stranger, permit, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(fake.ca_file))
    vertex = Vertex(fake.settings(ca_file=stranger.ca_file))
    with pytest.raises(PreviewError, match="token_tls_untrusted") as raised:
        await vertex.restyle(permit, PROMPT, at_once)
    assert not raised.value.retryable
    assert [connection.path for connection in fake.connections] == [None]


@pytest.mark.parametrize("flaw", ["another host", "a second request"])
async def test_the_sdk_gets_one_request_to_one_host(
    fake, stranger, vertex, permit, monkeypatch, flaw
):
    build = sdk.Sdk._requests

    def flawed(*arguments):
        (request,) = build(*arguments)
        if flaw == "a second request":
            return [request, request]
        request.url = request.url.copy_with(port=stranger.port)
        return [request]

    monkeypatch.setattr(sdk.Sdk, "_requests", flawed)
    with pytest.raises(PreviewError, match="request_stopped"):
        await vertex.restyle(permit, PROMPT, at_once)
    assert fake.uploads == stranger.connections == []


async def test_nothing_private_is_logged_or_raised(fake, permit, caplog, capfd, recwarn):
    caplog.set_level(logging.DEBUG)
    vertex = Vertex(fake.settings())
    await vertex.restyle(permit, PROMPT, at_once)
    encoded = base64.urlsafe_b64encode(PORTRAIT)[3000:3040].decode()
    echo = f"{PROMPT} {encoded}"
    output = []
    for reply in [
        Reply.error(400, echo),
        Reply(echo.encode(), headers={"X-Debug": echo}),
        Reply(raw=f"{echo}\r\n\r\n".encode()),
        Reply.parts({"text": echo}, finish=echo),
        Reply.json({"candidates": echo}),
    ]:
        fake.replies.append(reply)
        with pytest.raises(PreviewError) as raised:
            await vertex.restyle(permit, PROMPT, at_once)
        output += traceback.format_exception(raised.value)
        frames = [frame.f_code.co_name for frame, _ in traceback.walk_tb(raised.tb)]
        assert frames[1:] == ["restyle", "_attempt"]
    output += [caplog.text, *capfd.readouterr(), *(str(warning.message) for warning in recwarn)]
    for secret in [PROMPT, encoded, *fake.tokens]:
        assert secret.lower() not in "".join(output).lower()


@pytest.mark.usefixtures("no_collector")
@pytest.mark.parametrize("ending", ["result", "error", "dropped", "cancelled"])
async def test_no_copy_of_the_portrait_outlives_the_request(fake, vertex, permit, ending):
    tracemalloc.start()
    try:
        hold = fake.hold("reply")
        task = await held_at(hold, vertex.restyle(permit, PROMPT, at_once))
        replies = {"error": Reply.error(429), "dropped": Reply.dropped()}
        fake.replies.append(replies.get(ending, Reply.picture(b"small")))
        if ending == "cancelled":
            task.cancel()
        else:
            hold.release()
        await asyncio.gather(task, return_exceptions=True)
        await asyncio.to_thread(fake.wait_until_all_closed)
        fake.pictures.clear()
        blocks = tracemalloc.take_snapshot().traces
    finally:
        tracemalloc.stop()
    assert [block for block in blocks if block.size >= len(PORTRAIT)] == []
