"""What `scripts/uninstall` does with the salon's data, on a stand-in for the machine."""

import os
import pty
import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
# It replaces the installer's ledger.sh whole, so no place on this machine is named.
LEDGER = """
home=$PWD/opt ledger=$PWD/opt/ledger users=()
settings_folder=$PWD/etc state_folder=$PWD/state runtime_folder=$PWD/run
for step in take_charge noted stop_and_disable_units give_swap_back reload_host chown dpkg-query; do
  eval "$step() { :; }"
done
"""


@pytest.mark.parametrize(
    ("options", "typed", "kept"),
    [
        ([], None, True),
        (["--yes"], None, False),
        (["--yes", "--keep-data"], None, True),
        ([], b"y\n", False),
        ([], b"\n", True),
        ([], b"\x04", True),
    ],
)
def test_data_is_deleted_only_after_a_yes(tmp_path, options, typed, kept):
    for folder in ("installer", "opt/ledger", "etc", "state/receipts"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "installer/ledger.sh").write_text(LEDGER)
    keyboard, terminal = pty.openpty()
    os.write(keyboard, typed or b"")
    done = subprocess.run(
        [shutil.copy(SCRIPTS / "uninstall", tmp_path), *options],
        stdin=subprocess.DEVNULL if typed is None else terminal,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=True,
    )
    os.close(keyboard)
    os.close(terminal)
    assert not (tmp_path / "opt").exists()
    assert [(tmp_path / name).exists() for name in ("etc", "state/receipts")] == [kept, kept]
    assert ("Kept " in done.stdout) == kept
