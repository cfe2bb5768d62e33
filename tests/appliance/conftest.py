import os
import shutil
import subprocess
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import cv2
import pytest

from edge.imaging.camera.demo import demo_scene
from tests.appliance.container import Container, make_debian
from tests.appliance.installed import PIN, InstalledMirror
from tests.fakes.vertex import FakeVertex

CHECKOUT = Path(__file__).parents[2]
HEADLESS = "[Service]\nEnvironment=WLR_BACKENDS=headless WLR_RENDERER=pixman\n"


@pytest.fixture(scope="session")
def box():
    with tempfile.TemporaryDirectory(prefix="salon-mirror-test-") as name:
        root, shared = Path(name, "root"), Path(name, "shared")
        shared.mkdir()
        make_debian(root)
        _lay_out(shared, root / "etc/apt/sources.list")
        drop_in = root / "etc/systemd/system/salon-kiosk.service.d/headless.conf"
        drop_in.parent.mkdir()
        drop_in.write_text(HEADLESS)
        (root / "var/log/journal").mkdir(exist_ok=True)
        container = Container(root, shared)
        container.boot()
        container.fresh_disk = container.disk()
        container.fresh_packages = container.run("dpkg-query --show").splitlines()
        try:
            yield container
        finally:
            container.power_off()


@pytest.fixture(scope="session")
def mirror(box):
    return InstalledMirror(box)


@pytest.fixture(scope="session")
def vertex(box):
    """From here on the tests share the container's loopback, so it must not reboot."""
    with box.network(), FakeVertex() as fake:
        yield fake


def _lay_out(shared, sources):
    bundle = shared / "bundle"
    subprocess.run([CHECKOUT / "scripts/bundle", "--sources", sources, bundle], check=True)
    _later_version(bundle, shared / "next", "9.0.0")
    _later_version(bundle, shared / "broken", "9.0.1", breaking="edge/worker/main.py")
    unit = shared / "broken/systemd/salon-mirror.service"
    changed = unit.read_text().replace("Description=Salon Mirror", "Description=Broken")
    unit.unlink()  # It is a hard link to the good one.
    unit.write_text(changed)
    unwanted = shutil.ignore_patterns(".*", "node_modules", "tests", "__pycache__")
    shutil.copytree(CHECKOUT, shared / "checkout", ignore=unwanted)
    (shared / "checkout/docs/new.md").touch()  # Not the version that is built already.
    cv2.imwrite(shared / "client.jpg", next(demo_scene()[0]).frame.to_bgr())
    (shared / "pin").write_text(PIN)
    (shared / "wrong.json").write_text('{"type": "authorized_user", "project_id": "test-salon"}')
    subprocess.run(["chmod", "-R", "a+rX", shared], check=True)


def _later_version(bundle, copy, number, breaking=None):
    shutil.copytree(bundle, copy, copy_function=os.link)
    (copy / "release-name").unlink()
    (copy / "release-name").write_text(f"{number}-test\n")
    (wheel,) = copy.glob("wheels/salon_mirror-*.whl")
    old = version("salon-mirror")
    renamed = wheel.with_name(wheel.name.replace(old, number))
    with zipfile.ZipFile(wheel) as source, zipfile.ZipFile(renamed, "w") as target:
        for name in source.namelist():
            content = b"raise SystemExit(1)" if name == breaking else source.read(name)
            if ".dist-info/" in name:
                content = content.replace(old.encode(), number.encode())
            target.writestr(name.replace(old, number), content)
    wheel.unlink()
