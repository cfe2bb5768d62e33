"""The installer's steps for a Pi, on stand-ins: the container is no Pi."""

import subprocess
from pathlib import Path

import pytest

INSTALLER = Path(__file__).parents[2] / "scripts/installer"
OPTIONS = "console=tty1 root=PARTUUID=0-02 rootwait"


@pytest.mark.parametrize("ending", ["", "\n", "\r\n"])
def test_the_memory_controller_is_switched_on_once_and_off_again(tmp_path, ending):
    file = tmp_path / "cmdline.txt"
    file.write_bytes(f"{OPTIONS}{ending}".encode())

    def run(steps):
        script = f"""
            source {INSTALLER}/ledger.sh
            ledger={tmp_path} kernel_options={file}
            is_pi() {{ true; }}
            systemctl() {{ echo "$*" >>{tmp_path}/systemctl; }}
            source {INSTALLER}/host.sh
            {steps}"""
        subprocess.run(["bash", "-euo", "pipefail", "-c", script], check=True)
        return file.read_bytes().decode()

    on = f"{OPTIONS} cgroup_enable=memory{ending}"
    assert run("keep_swap_off_disks; keep_swap_off_disks") == on
    assert run("give_swap_back") == OPTIONS + ending
    asked = (tmp_path / "systemctl").read_text().splitlines()
    assert asked[-2:] == [
        f"{verb} --quiet dphys-swapfile.service" for verb in ("disable", "enable")
    ]
