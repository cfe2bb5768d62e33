"""Who may ask, on every route of both apps."""

import httpx2
import psutil
import pytest

from tests.served import cookie_of, refusal, run_command
from tests.web.routes import filled, routes


@pytest.fixture(params=["mirror", "remote"])
def app(request, mirror, remote):
    return {"mirror": mirror.http, "remote": remote}[request.param], routes(request.param)


def statuses(app, **headers):
    client, table = app
    headers = {"Cookie": cookie_of(client)} | headers
    return {
        path: client.request(method, filled(path), headers=headers).status_code
        for method, path in table
    }


def test_only_the_health_check_needs_no_cookie(app):
    name = cookie_of(app[0]).partition("=")[0]
    for cookie in ("other=1", f"{name}=", f"{name}=guess.guess"):
        found = statuses(app, Cookie=cookie)
        assert found.pop("/healthz", 200) == 200
        assert set(found.values()) == {401}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "stranger.example"},
        {"Host": "127.0.0.1.stranger.example"},
        {"Origin": "https://stranger.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_cookie(app, headers):
    assert set(statuses(app, **headers).values()) == {403}


def test_websockets_check_the_origin_and_the_cookie(mirror, app):
    client, table = app
    for path in (path for _, path in table if path.startswith("/ws/")):
        assert mirror.handshake(path, client, Origin=str(client.base_url).rstrip("/")) == 101
        assert mirror.handshake(path, client, Origin="https://stranger.example") == 403
        assert mirror.handshake(path, client, Cookie="other=1") == 401


def test_the_key_becomes_a_cookie_on_the_page_alone(mirror):
    key = mirror.url.partition("?")[2]
    with httpx2.Client(base_url=mirror.origin, trust_env=False) as browser:
        assert browser.get("/?key=guess").status_code == 401
        assert refusal(browser.get(f"/api/state?{key}")) == (401, "no_key")
        cookie = browser.get(mirror.url).headers["Set-Cookie"]
        assert {"HttpOnly", "SameSite=Strict"} <= set(cookie.split("; "))
        assert browser.get("/api/state").is_success


@pytest.mark.parametrize("path", ["/", "/api/state", "/static/icon.svg", "/nowhere"])
def test_nothing_may_be_stored_framed_or_loaded_from_elsewhere(app, path):
    headers = app[0].get(path).headers
    assert (headers["Cache-Control"], headers["X-Content-Type-Options"]) == ("no-store", "nosniff")
    policy = dict(rule.split(" ", 1) for rule in headers["Content-Security-Policy"].split("; "))
    assert policy["default-src"] == policy["frame-ancestors"] == "'none'"
    assert set(policy.values()) == {"'none'", "'self'"}


def test_only_the_pages_own_files_are_served(app):
    for name in ("..%2Fguard.py", "%2E%2E/%2E%2E/camera/demo.jpg", "/etc/hostname", "%00"):
        assert refusal(app[0].get(f"/static/{name}")) == (404, "not_found")


def test_the_service_listens_on_loopback_and_logs_no_request(mirror):
    before = mirror.output
    mirror.http.get(mirror.url)
    listening = [c for c in mirror.process.net_connections() if c.status == psutil.CONN_LISTEN]
    assert [c.laddr.ip for c in listening] == ["127.0.0.1"] * 2
    assert mirror.output == before


def test_a_busy_port_is_named(mirror):
    port = mirror.http.base_url.port
    run = run_command("serve", "--source", "demo", "--port", port)
    assert run.returncode == 1
    assert f"port {port}: Address already in use" in run.stderr
    assert "Traceback" not in run.stderr
