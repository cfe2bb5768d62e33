"""The installer's step that writes and checks settings. It touches only the staging folder."""

import os
import stat
from pathlib import Path

import pytest

from edge.appliance import prepare
from edge.appliance.sandbox import ABSENT, require_grants, with_secrets_from
from edge.config import Settings, load_settings
from edge.errors import UserError
from edge.host.kiosk import KioskScreen
from edge.host.places import INSTALLED_SETTINGS, state_folder
from tests.fakes.vertex import FakeVertex

SYSTEMD = Path(__file__).parents[2] / "systemd"
BUTTON = "/dev/input/by-id/usb-Big_Button-event-kbd"


@pytest.fixture
def stage(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pin").write_text("2468\n")
    return tmp_path / "stage"


def install(stage, *options):
    return prepare.main([str(stage), str(SYSTEMD / "grants"), *options])


def granted(stage):
    return {file.stem for file in stage.glob("etc/systemd/system/salon-mirror.service.d/*")}


def test_with_no_options_there_is_no_secret_and_no_grant(stage):
    assert install(stage) == 0
    (file,) = (path for path in stage.rglob("*") if path.is_file())
    assert load_settings(file) == Settings()


def test_the_remote_gets_secrets_of_its_own_that_a_second_run_keeps(stage):
    def secrets(folder):
        assert install(folder, "--remote=127.0.0.1:8461", "--pin-file=pin") == 0
        files = [folder / "etc/salon-mirror" / name for name in ("pairing-key", "remote.pem")]
        assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
        return {file.read_text() for file in files}

    assert secrets(stage) == secrets(stage)
    assert not secrets(stage) & secrets(stage.with_name("another"))
    assert granted(stage) == {"network"}


def test_a_usb_button_is_granted_by_name(stage):
    assert install(stage, f"--button={BUTTON}", "--receipts") == 0
    assert granted(stage) == {"usb-button", "receipts"}
    (rule,) = stage.glob("etc/udev/rules.d/*")
    assert 'SYMLINK=="input/by-id/usb-Big_Button-event-kbd"' in rule.read_text()


def test_a_terminal_is_asked(stage, monkeypatch, capsys):
    with FakeVertex() as fake:
        key = fake.credentials.read_text().replace(fake.endpoint, "https://oauth2.googleapis.com")
    Path("key.json").write_text(key)
    replies = iter(['Chez "Zoë" \\ 💇', "fr", "gpio", "", "key.json", "zoe@example.com"])
    pins = iter(["12", "1234", "1243", "1234", "1234"])
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("builtins.input", lambda _: next(replies))
    monkeypatch.setattr("getpass.getpass", lambda _: next(pins))
    assert install(stage) == 0
    settings = load_settings(stage / "etc/salon-mirror/settings.toml")
    assert (settings.salon.name, settings.vertex.project) == ('Chez "Zoë" \\ 💇', "test-salon")
    assert granted(stage) == {"gpio-button", "network", "preview-count"}
    assert capsys.readouterr().err == "The staff PIN must be 4 to 12 digits.\nThe two differ.\n"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--previews=rehearsal"], "need a staff PIN"),
        (["--pin-file=/dev/null"], "4 to 12 digits"),
        (["--language=xx"], "salon.language"),
        (["--button=/dev/input/event3"], "by-id"),
        (["--vertex-key=pin"], "not a service account's key file"),
        (["--certificate=pin"], "needs the remote"),
        (["--remote=127.0.0.1:1", "--pin-file=pin", "--certificate=pin"], "must be a PEM file"),
    ],
)
def test_a_bad_answer_stops_with_its_cause(stage, capsys, options, cause):
    assert install(stage, *options) == 1
    assert cause in capsys.readouterr().err


def test_the_stand_in_for_a_missing_key_is_never_used_as_one(tmp_path):
    unit = (SYSTEMD / "salon-mirror.service").read_bytes()
    assert unit.count(b":" + ABSENT + b"\n") == unit.count(b"\nLoadCredential=") == 4
    (tmp_path / "staff-pin").write_text("scrypt:a:b")
    (tmp_path / "pairing-key").write_bytes(ABSENT)
    settings = Settings(stylist={"listen": "127.0.0.1:1"})
    with pytest.raises(UserError, match="/etc/salon-mirror/pairing-key is missing"):
        with_secrets_from(tmp_path, settings, INSTALLED_SETTINGS)


def test_settings_beyond_the_sandbox_are_named(tmp_path):
    with pytest.raises(UserError, match="lacks: gpio-button"):
        require_grants(Settings(button={"kind": "gpio"}), tmp_path)
    with pytest.raises(UserError, match="must be /var/lib/salon-mirror/receipts"):
        require_grants(Settings(receipts={"folder": "/home"}), tmp_path)


def test_the_count_goes_where_the_unit_grants_or_else_beside_the_settings(tmp_path, monkeypatch):
    grant = (SYSTEMD / "grants/preview-count.conf").read_text()
    folder = Path("/var/lib", grant.partition("StateDirectory=")[2].split()[0])
    monkeypatch.setenv("STATE_DIRECTORY", f"{folder}:/var/lib/salon-mirror/receipts")
    assert state_folder(tmp_path / "settings.toml") == tmp_path
    monkeypatch.setenv("SYSTEMD_EXEC_PID", str(os.getpid()))
    assert state_folder(INSTALLED_SETTINGS) == folder


def test_a_fault_stays_text_and_takes_the_key_away(tmp_path):
    screen = KioskScreen(tmp_path)
    screen.show_mirror("http://127.0.0.1:1/?key=k")
    screen.show_fault('<meta content="0; url=x"> $5')
    assert screen.mirror_url() is None
    assert "&lt;meta" in (tmp_path / "start.html").read_text()
