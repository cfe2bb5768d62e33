"""`serve` outside systemd. tests/appliance has it under the real thing."""

import signal
import subprocess
import sys

CRASHING = """
from edge.cli import main
from edge.consultation.chair import Chair

async def crash(_):
    raise ValueError("a client's words")

Chair.run = crash
raise SystemExit(main(["serve", "--source", "demo", "--port", "0"]))
"""


def test_a_crash_is_logged_by_its_type_and_place_alone():
    done = subprocess.run([sys.executable, "-c", CRASHING], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == "error: service_crashed reason=ValueError@<string>:6\n"


def test_a_shell_inside_another_unit_is_not_the_appliance(serve, tmp_path):
    (tmp_path / "staff-pin").write_text("another unit's")
    inherited = {
        "INVOCATION_ID": "1",
        "SYSTEMD_EXEC_PID": "1",
        "CREDENTIALS_DIRECTORY": str(tmp_path),
    }
    mirror = serve("--previews", "rehearsal", env=inherited)
    assert mirror.printed("Staff PIN for this run")


def test_asking_for_a_pairing_code_never_kills_a_mirror_with_no_remote(serve):
    mirror = serve()
    mirror.process.send_signal(signal.SIGUSR1)
    mirror.start_session()
    mirror.process.terminate()
    assert mirror.process.wait(20) == 0
