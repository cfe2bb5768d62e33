import base64
import hashlib
import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from edge.errors import UserError
from edge.imaging.camera import demo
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


@pytest.fixture
def converted(published):
    """Its converter is Python's own, which writes a file in base64."""
    return models.ConvertedModel("b.tflite", published, "base64")


def test_a_converted_model_is_made_once_and_made_again_if_damaged(converted):
    folder = models.ensure_models((converted,))
    assert [path.name for path in folder.iterdir()] == ["b.tflite"]
    whole = (folder / "b.tflite").read_bytes()
    assert whole.startswith(base64.b64encode(b"weights"))
    (folder / "b.tflite").write_bytes(b"X" + whole[1:])
    assert (models.ensure_models((converted,)) / "b.tflite").read_bytes() == whole


def test_with_no_network_the_published_file_can_be_brought_by_hand(
    converted, tmp_path, monkeypatch
):
    monkeypatch.setenv("SALON_MIRROR_MODELS", str(tmp_path))
    (tmp_path / "model").rename(tmp_path / converted.published.name)
    assert converted.matches(models.ensure_models((converted,), download=True) / converted.name)


def test_a_read_only_folder_is_completed_in_the_cache(published, converted, tmp_path, monkeypatch):
    at_hand, named = (
        replace(published, name="c.tflite", url=f"{published.url}/gone"),
        tmp_path / "named",
    )
    named.mkdir()
    (named / at_hand.name).write_bytes(b"weights")
    named.chmod(0o555)
    monkeypatch.setenv("SALON_MIRROR_MODELS", str(named))
    with pytest.raises(UserError, match="Run 'salon-mirror models'"):
        models.ensure_models((at_hand, converted))
    folder = models.ensure_models((at_hand, converted), download=True)
    assert (
        folder
        == tmp_path / "cache/salon-mirror/models"
        == models.ensure_models((at_hand, converted))
    )
    assert [path.name for path in named.iterdir()] == [at_hand.name]


def test_with_only_mediapipes_models_it_says_what_to_run(tmp_path, monkeypatch):
    for model in (models.HAIR, models.FACES, models.PEOPLE):
        shutil.copy(models.ensure_models() / model.name, tmp_path)
    monkeypatch.setenv("SALON_MIRROR_MODELS", str(tmp_path))
    result = run_command("render", demo.PORTRAIT, "--shade", "5", "--out", tmp_path / "out")
    assert result.returncode == 1
    assert "Run 'salon-mirror models'" in result.stderr
    assert models.BACKBONE.published.url in result.stderr
    assert models.HAIR.url not in result.stderr
