"""`staff` claims only what it did."""

import io

import pytest

from edge import cli
from edge.commands import staff
from edge.web.access.pairing import KEY_FILE, new_key
from tests.served import WITH_REMOTE, ServedMirror, run_command


@pytest.fixture
def default_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    return tmp_path / "salon-mirror"


@pytest.mark.parametrize("old_key", [False, True])
def test_without_the_servers_config_nothing_is_claimed(serve, default_folder, old_key):
    if old_key:
        new_key(default_folder)
    mirror = serve(*WITH_REMOTE)
    remote = mirror.pair()
    done = run_command("staff", "revoke")
    assert (done.returncode, done.stdout) == (1, "")
    assert "give the same --config" in done.stderr
    assert remote.get("/api/state").is_success
    assert (
        "only for a mirror started without --config"
        in run_command("staff", "pin", input="2468").stdout
    )

    done = run_command("staff", "revoke", "--config", mirror.folder / "settings.toml")
    assert "is unpaired" in done.stdout
    assert remote.get("/api/state").status_code == 401


def test_a_running_mirror_that_uses_the_default_folder_needs_no_config(default_folder):
    default_folder.mkdir()
    with ServedMirror(default_folder, *WITH_REMOTE) as mirror:
        remote = mirror.pair()
        assert "is unpaired" in run_command("staff", "revoke").stdout
        assert remote.get("/api/state").status_code == 401


def test_a_stopped_mirrors_key_is_replaced(tmp_path):
    (tmp_path / "settings.toml").touch()
    new_key(tmp_path)
    old = (tmp_path / KEY_FILE).read_text()
    done = run_command("staff", "revoke", "--config", tmp_path / "settings.toml")
    assert (done.returncode, done.stdout[:17]) == (0, "No running mirror")
    assert (tmp_path / KEY_FILE).read_text() != old


@pytest.mark.parametrize("action", ["pin", "revoke"])
def test_a_misspelt_config_changes_nothing(tmp_path, action):
    done = run_command("staff", action, "--config", tmp_path / "absent.toml", input="2468")
    assert (done.returncode, done.stdout, list(tmp_path.iterdir())) == (1, "", [])


@pytest.mark.parametrize("action", ["pin", "revoke"])
@pytest.mark.parametrize("readable", [True, False])
def test_an_installed_mirror_needs_sudo(
    tmp_path, default_folder, monkeypatch, capsys, action, readable
):
    settings = tmp_path / "etc/settings.toml"
    settings.parent.mkdir()
    if readable:
        settings.touch()
    for module in (cli, staff):
        monkeypatch.setattr(module, "INSTALLED_SETTINGS", settings)
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    monkeypatch.setattr("sys.stdin", io.StringIO("2468\n"))
    assert cli.main(["staff", action]) == 1
    assert "with sudo" in capsys.readouterr().err
    assert not default_folder.exists()
