"""The package as someone installs it, away from the checkout."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from edge.imaging.camera.demo import PORTRAIT
from tests.served import run_command

ROOT = Path(__file__).parents[1]


def test_the_wheel_serves_and_renders_by_itself(tmp_path, serve):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        packed = {name for name in wheel.namelist() if name.startswith("edge/")}
    sources = (path for path in ROOT.glob("edge/**/*.*") if "__pycache__" not in path.parts)
    assert packed == {str(path.relative_to(ROOT)) for path in sources}

    installed = {"PYTHONPATH": str(tmp_path / "site")}
    (tmp_path / "site/edge/web/static/proof.json").write_text("{}")
    mirror = serve(env=installed)
    mirror.start_session()
    assert mirror.http.get("/static/proof.json").status_code == 200
    arguments = "render", PORTRAIT, "--shade", "6.34", "--out", tmp_path
    assert run_command(*arguments, env=os.environ | installed, cwd=tmp_path).returncode == 0
    assert (tmp_path / "demo.png").exists()
