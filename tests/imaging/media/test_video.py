import itertools
import socket
from fractions import Fraction

import av
import numpy as np
import pytest

from edge.errors import UserError
from edge.imaging.camera.files import read_looping
from edge.imaging.media.mp4 import writing_mp4
from edge.imaging.media.sound import Sound
from edge.imaging.media.video import Video
from tests.clips import (
    FULL,
    PATCHES,
    TONE_HZ,
    assert_shows,
    encoded,
    steady,
    tone_in,
    write_clip,
)
from tests.journeys.pages import chromium

UNEVEN = [*steady(10), 0.45, 0.6, 0.62, 0.8, 0.92, 0.96]
AAC, OPUS = ("aac", 44_100), ("libopus", 48_000)
BROWSER = {"codec": "libvpx", "fps": 1000, "muxing": {"live": "1"}}
# Each lasts a second, and is 4:3.
KINDS = {
    "browser.webm": {"times": UNEVEN, "sound": OPUS, **BROWSER},
    "variable.mp4": {"times": UNEVEN, "sound": AAC, "options": {"bf": "0"}},
    "SLOW.MOV": {"times": steady(240, 240), "fps": 240, "sound": AAC},
    "anamorphic.mp4": {"times": steady(25), "aspect": Fraction(2), "sound": AAC},
    "old.3gp": {"times": steady(15, 15), "fps": 15, "codec": "mpeg4", "sound": ("aac", 8000)},
    "00001.MTS": {"times": steady(25), "options": {"flags": "+ildct"}, "sound": ("ac3", 48_000)},
    "camera.avi": {"times": steady(25), "codec": "mjpeg", "sound": ("pcm_s16le", 22_050)},
}
PLAY = """async (video) => {
  video.muted = true;
  await video.play();
  await new Promise((ended, failed) => { video.onended = ended; video.onerror = failed; });
  const canvas = new OffscreenCanvas(128, 96).getContext("2d");
  canvas.drawImage(video, 0, 0);
  return [video.duration, video.videoWidth, video.videoHeight, video.webkitAudioDecodedByteCount,
    [...canvas.getImageData(0, 0, 128, 96).data]];
}"""


def clip_of_kind(folder, name):
    kind = KINDS[name]
    bgr = PATCHES[:, ::2].copy() if "aspect" in kind else PATCHES
    layout = {"pixels": "yuvj422p", "span": FULL} if kind.get("codec") == "mjpeg" else {}
    return write_clip(folder / name, [encoded(bgr, **layout) for _ in kind["times"]], **kind)


def copied(source):
    target = source.with_name(f"{source.stem}.copy.mp4")
    with (
        Video(source) as video,
        Sound(source) as sound,
        writing_mp4(target, video.fps, sound) as to,
    ):
        for shot in video:
            to.write(shot)
    return target


def noise(count, **layout):
    random = np.random.default_rng(0)
    return [encoded(random.integers(0, 256, (48, 64, 3), np.uint8), **layout) for _ in range(count)]


@pytest.mark.parametrize("name", KINDS)
def test_a_copy_keeps_length_timing_shape_and_sound(tmp_path, name):
    copy = copied(clip_of_kind(tmp_path, name))
    with av.open(copy) as file:
        length, pictures = file.duration / av.time_base, list(file.decode(video=0))
    first = pictures[0].time
    assert length == pytest.approx(1, abs=0.06)
    assert [p.time - first for p in pictures] == pytest.approx(KINDS[name]["times"], abs=0.002)
    assert (pictures[0].width, pictures[0].height) == (128, 96)
    assert_shows(pictures[-1].to_ndarray(format="bgr24"), PATCHES, within=8)
    pitch, start, end = tone_in(copy)
    assert pitch == pytest.approx(TONE_HZ, abs=2)
    assert (start - first, end - first) == pytest.approx((0, 1), abs=0.03)


def test_a_copy_plays_in_chromium(tmp_path):
    copy = copied(clip_of_kind(tmp_path, "browser.webm"))
    with chromium() as browser:
        page = browser.new_page()
        page.route(
            "**/", lambda route: route.fulfill(content_type="text/html", body="<video src=a>")
        )
        page.route("**/a", lambda route: route.fulfill(content_type="video/mp4", path=copy))
        page.goto("http://127.0.0.1/")
        length, *size, sound_bytes, rgba = page.locator("video").evaluate(PLAY)
    assert (length, size) == (pytest.approx(1, abs=0.06), [128, 96])
    assert sound_bytes > 0
    assert_shows(np.array(rgba, np.uint8).reshape(96, 128, 4)[..., 2::-1], PATCHES, within=8)


@pytest.mark.parametrize("name", KINDS)
def test_the_live_loop_keeps_the_timing_up_to_60_a_second(tmp_path, name):
    frames, fps = read_looping(clip_of_kind(tmp_path, name))
    times = KINDS[name]["times"][:: 4 if name == "SLOW.MOV" else 1]
    held = list(itertools.islice(frames, 2 * len(times)))
    starts = np.cumsum([0, *(each.seconds for each in held)])
    assert starts == pytest.approx([*times, *np.add(times, 1), 2], abs=0.01)
    assert 15 <= fps <= 60
    assert {each.frame.y.shape for each in held} == {(96, 128)}


def test_a_long_pause_does_not_stall_the_mirror(tmp_path):
    frames, _ = read_looping(write_clip(tmp_path / "a.mkv", noise(3), [0, 3, 3.04]))
    assert [each.seconds for each in itertools.islice(frames, 7)] == pytest.approx(
        [0.5] * 6 + [0.04]
    )


def test_sound_that_starts_late_stays_in_its_place(tmp_path):
    clip = write_clip(tmp_path / "a.mkv", noise(25), sound=OPUS, tone=(0.5, 0.9))
    assert tone_in(copied(clip))[1:] == pytest.approx((0.5, 0.9), abs=0.02)


def test_joined_recordings_follow_each_other(tmp_path):
    clip = clip_of_kind(tmp_path, "00001.MTS")
    clip.write_bytes(2 * clip.read_bytes())
    copy = copied(clip)
    assert [shot.start for shot in Video(copy)] == pytest.approx(steady(50), abs=0.01)
    assert tone_in(copy)[2] == pytest.approx(2, abs=0.06)


def test_interlaced_movement_is_not_combed(tmp_path):
    fields = np.zeros((12, 96, 128, 3), np.uint8)
    for number, field in enumerate(fields):
        field[:, 8 * number : 8 * number + 24] = 255
    woven = fields[::2].copy()
    woven[:, 1::2] = fields[1::2, 1::2]
    clip = write_clip(tmp_path / "a.mts", [*map(encoded, woven)], options={"flags": "+ildct"})
    combing = [np.abs(np.diff(shot.frame.y.astype(int), axis=0)).mean() for shot in Video(clip)]
    assert len(combing) == 6
    assert max(combing) < 3  # Woven, it is 32.


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("index last.mp4", {}),
        ("index first.mp4", {"muxing": {"movflags": "faststart"}}),
        ("fragments.mp4", {"muxing": {"movflags": "frag_every_frame+empty_moov"}}),
        ("a.mkv", {}),
        ("browser.webm", BROWSER),
        ("a.avi", {"codec": "mpeg4"}),
        ("a.mts", {}),
        ("a.mpg", {"codec": "mpeg2video"}),
        ("a.mjpeg", {"codec": "mjpeg"}),
        ("a.y4m", {"codec": "wrapped_avframe"}),
    ],
)
def test_a_cut_off_video_is_refused_in_silence(tmp_path, capfd, name, kind):
    clip = write_clip(tmp_path / name, noise(20, span=FULL), **kind)
    assert len(list(Video(clip))) == 20
    whole = clip.read_bytes()
    for share in (0.33, 0.52, 0.77):
        clip.write_bytes(whole[: round(share * len(whole))])
        with pytest.raises(UserError, match="cut short"):
            list(Video(clip))
    assert capfd.readouterr() == ("", "")


def test_damage_is_refused_in_a_result_and_passed_over_live(tmp_path):
    clip = write_clip(tmp_path / "a.avi", noise(20, span=FULL), codec="mjpeg")
    content = bytearray(clip.read_bytes())
    start = content.index(b"\xff\xd8\xff", len(content) // 2)
    content[start : start + 600] = bytes(600)
    clip.write_bytes(content)
    with pytest.raises(UserError, match=r"damaged or cut short, about 0\.\d s in"):
        list(Video(clip))
    held = itertools.islice(read_looping(clip)[0], 38)
    assert sum(each.seconds for each in held) == pytest.approx(1.6)


@pytest.mark.parametrize(
    ("size", "cause"), [((4400, 2200), "up to 4096 × 2304"), ((8, 8), "under")]
)
def test_sizes_past_the_limits_are_refused(tmp_path, size, cause):
    picture = encoded(np.zeros((*size[::-1], 3), np.uint8), span=FULL)
    with pytest.raises(UserError, match=cause):
        Video(write_clip(tmp_path / "a.avi", [picture], codec="mjpeg"))


def test_sound_alone_is_refused(tmp_path):
    with av.open(tmp_path / "a.mp4", "w") as file:
        stream, piece = file.add_stream(*AAC), av.AudioFrame("s16", "stereo", 4096)
        piece.sample_rate = AAC[1]
        file.mux(stream.encode(piece) + stream.encode())
    with pytest.raises(UserError, match="no video"):
        Video(tmp_path / "a.mp4")


def test_no_name_and_no_playlist_leads_anywhere_else(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip(tmp_path / "other.ts", noise(2))
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = "{}:{}".format(*server.getsockname())
        for name in (f"tcp:{address}?.mp4", "concat:other.ts", "%d.mp4", "caf\udce9.mp4"):
            clip = write_clip(tmp_path / "a.mp4", noise(3)).rename(name)
            assert len(list(Video(copied(clip)))) == 3
        for playlist in (
            f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nhttp://{address}/a.ts\n#EXT-X-ENDLIST\n",
            "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nother.ts\n#EXT-X-ENDLIST\n",
            "ffconcat version 1.0\nfile other.ts\n",
        ):
            (tmp_path / "a.mp4").write_text(playlist)
            with pytest.raises(UserError, match="not a video"):
                Video(tmp_path / "a.mp4")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
