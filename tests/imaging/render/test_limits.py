"""A result is whole or absent, whatever runs out."""

import signal
import subprocess
import sys

import cv2
import numpy as np
import pytest
from PIL import Image

from edge.imaging.media.photo import Photo
from edge.imaging.render import photo
from edge.shades.dye import Dye
from tests.clips import TONE_HZ, encoded, steady, tone_in, write_clip
from tests.scenes import DEMO_FACE, demo_frame, iou
from tests.served import COMMAND, eventually

RENDER = "render", "--shade", "6.34", "--masks", "--out", "out"
SMALL = cv2.resize(demo_frame(), (320, 180), interpolation=cv2.INTER_AREA)


def limited(folder, limit, *arguments):
    command = ["prlimit", limit, COMMAND, *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_full_disk_leaves_earlier_results_as_they_were(tmp_path):
    """A limit on a file's size fails a write as a full disk does, and needs no mount."""
    cv2.imwrite(tmp_path / "a.jpg", SMALL)
    write_clip(tmp_path / "b.mov", [encoded(SMALL) for _ in range(5)])
    (tmp_path / "out").mkdir()
    (tmp_path / "out/a.png").write_bytes(b"earlier")
    rendered = limited(tmp_path, "--fsize=5000", *RENDER, "a.jpg", "b.mov")
    drawn = limited(tmp_path, "--fsize=5000", "shades", "--draw", "out/chart.png")
    assert (rendered.returncode, drawn.returncode) == (1, 1)
    for name in ("a.png", "b.mp4", "chart.png"):
        assert f"Cannot write out/{name}: File too large." in rendered.stderr + drawn.stderr
    assert files_in(tmp_path / "out") == {"a.png": b"earlier"}


def test_a_chart_can_go_down_a_pipe():
    png = subprocess.check_output([COMMAND, "shades", "--draw", "/dev/stdout"])
    assert cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR).shape[1] == 1496


def test_a_cut_off_video_leaves_nothing_and_a_whole_one_has_its_sound(tmp_path):
    for name in ("whole.webm", "cut.mpg"):
        pictures = [encoded(np.roll(SMALL, 9 * shift, axis=1)) for shift in range(25)]
        kind = {"codec": "libvpx", "sound": ("libopus", 48_000)}
        clip = write_clip(
            tmp_path / name, pictures, **kind if "webm" in name else {"codec": "mpeg2video"}
        )
    clip.write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    done = limited(tmp_path, "--core=0", *RENDER, "whole.webm", "cut.mpg")
    assert done.returncode == 1
    assert "cut.mpg: it is damaged or cut short" in done.stderr
    assert files_in(tmp_path / "out").keys() == {"whole.mp4", "whole.mask.mp4"}
    assert tone_in(tmp_path / "out/whole.mp4") == pytest.approx((TONE_HZ, 0, 1), rel=0.03, abs=0.03)


def test_stopping_in_mid_video_leaves_nothing(tmp_path):
    write_clip(tmp_path / "a.mp4", [encoded(SMALL) for _ in range(400)], steady(400))
    with subprocess.Popen([COMMAND, *RENDER, "a.mp4"], cwd=tmp_path) as process:
        eventually(lambda: list(tmp_path.glob("out/.*")))
        process.send_signal(signal.SIGTERM)
    assert (process.returncode, files_in(tmp_path / "out")) == (130, {})


def test_the_largest_photo_fits_a_gigabyte_and_less_is_said_plainly(tmp_path):
    Image.fromarray(SMALL[..., ::-1]).resize((14_600, 8200), Image.NEAREST).save(tmp_path / "a.jpg")
    done = limited(tmp_path, f"--data={450 << 20}", *RENDER, "a.jpg")
    assert (done.returncode, files_in(tmp_path / "out")) == (1, {})
    assert "not enough memory" in done.stderr
    assert "Traceback" not in done.stderr
    assert peak_mb(tmp_path, *RENDER, "a.jpg") < 1000


def peak_mb(folder, *arguments):
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    output = subprocess.check_output(
        [sys.executable, "-c", measure, COMMAND, *arguments], cwd=folder
    )
    return int(output.split()[-1]) / 1000


def test_a_chart_is_never_in_memory_whole(tmp_path):
    rows = "".join(f"A{number},Shade,#{4099 * number:06x}\n" for number in range(1000))
    (tmp_path / "ours.csv").write_text(f"code,name,colour\n{rows}")
    few = peak_mb(tmp_path, "shades", "--draw", "few.png")
    assert peak_mb(tmp_path, "shades", "ours.csv", "--draw", "many.png") < few + 50
    with Image.open(tmp_path / "many.png") as chart:
        assert chart.size == (32 * 148 + 16, 32 * 222 + 16)  # That is 100 MB.


@pytest.mark.parametrize("limits", [(0,), (0, 0)], ids=["a half", "a third"])
def test_painting_a_smaller_copy_gives_nearly_the_same(tmp_path, monkeypatch, networks, limits):
    original = demo_frame()[:719, :1279]
    cv2.imwrite(tmp_path / "a.png", original)
    dye, targets = Dye((45, 30, 30)), [tmp_path / "b.png", tmp_path / "b.mask.png"]
    monkeypatch.setattr(photo, "REDUCED_ABOVE", limits)
    monkeypatch.setattr("edge.imaging.media.photo.BAND_PIXELS", 50_000)
    assert photo.render_photo(Photo(tmp_path / "a.png"), targets, dye, networks)
    result, matte = (cv2.imread(path, cv2.IMREAD_UNCHANGED) for path in targets)
    full_result, full_matte = photo.recolour_photo(networks, original, dye)
    assert iou(matte, full_matte) > 0.85
    assert cv2.absdiff(result, full_result)[full_matte > 200].mean() < 12
    assert np.array_equal(result[DEMO_FACE], original[DEMO_FACE])
