import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from edge.errors import UserError
from edge.imaging.vision import models
from tests.served import run_command


@pytest.fixture
def published(tmp_path, monkeypatch):
    """A model on a loopback server, and an empty cache."""
    monkeypatch.delenv("SALON_MIRROR_MODELS", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "*")
    (tmp_path / "model").write_bytes(b"weights")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{server.server_port}/model"
        yield models.ModelFile("a.tflite", url, hashlib.sha256(b"weights").hexdigest())
        server.shutdown()


def test_a_model_is_downloaded_once_with_progress(published, tmp_path, capsys):
    folder = models.ensure_models((published,))
    assert (folder / "a.tflite").read_bytes() == b"weights"
    assert "a.tflite: 100%" in capsys.readouterr().err
    (tmp_path / "model").unlink()
    assert models.ensure_models((published,)) == folder


@pytest.mark.parametrize(
    ("fault", "cause"), [({"sha256": "0" * 64}, "wrong SHA-256"), ({"url": "/gone"}, "404")]
)
def test_a_failed_download_says_what_from_where_and_whereto(published, tmp_path, fault, cause):
    model = replace(published, **{k: getattr(published, k) + v for k, v in fault.items()})
    with pytest.raises(UserError) as refusal:
        models.ensure_models((model,))
    for fact in (cause, model.name, model.url, str(tmp_path / "cache")):
        assert fact in str(refusal.value)
    assert not list((tmp_path / "cache/salon-mirror/models").iterdir())


def test_a_corrupt_model_is_named_and_left_alone(tmp_path, monkeypatch):
    for model in models.MODELS:
        (tmp_path / model.name).write_bytes((models.ensure_models() / model.name).read_bytes())
    (tmp_path / models.HAIR.name).write_bytes(b"cut short")
    monkeypatch.setenv("SALON_MIRROR_MODELS", str(tmp_path))
    result = run_command("serve", "--port", 0, timeout=60)
    assert result.returncode == 1
    assert models.HAIR.url in result.stderr
    assert models.FACES.name not in result.stderr
    assert "Traceback" not in result.stderr
