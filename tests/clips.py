"""Small videos, as phones, browsers and camcorders write them."""

from fractions import Fraction

import av
import cv2
import numpy as np

# Skin, copper, blue and green over black, grey, white and pink, in BGR.
COLOURS = np.array(
    [
        [(130, 160, 210), (30, 80, 170), (200, 60, 40), (60, 170, 50)],
        [(0, 0, 0), (110, 110, 110), (255, 255, 255), (180, 90, 230)],
    ],
    np.uint8,
)
PATCHES = COLOURS.repeat(48, axis=0).repeat(32, axis=1)
TONE_HZ = 440
BT709, BT601, BT2020 = 1, 6, 9
LIMITED, FULL = 1, 2


def colours_in(bgr, grid=COLOURS):
    """At the middle of each patch."""
    smooth = cv2.blur(bgr, (5, 5))
    return cv2.resize(
        smooth, (2 * grid.shape[1], 2 * grid.shape[0]), interpolation=cv2.INTER_NEAREST
    )[1::2, 1::2]


def assert_shows(bgr, patches, within=4):
    np.testing.assert_allclose(colours_in(bgr).astype(int), colours_in(patches), atol=within)


def encoded(bgr, pixels="yuv420p", matrix=BT601, span=LIMITED, **tags):
    """From 8 or 16 bits."""
    picture = av.VideoFrame.from_ndarray(bgr, "bgr24" if bgr.dtype == np.uint8 else "bgr48le")
    names = {BT709: "itu709", BT601: "itu601", BT2020: "bt2020"}
    picture = picture.reformat(format=pixels, dst_colorspace=names[matrix], dst_color_range=span)
    for name, value in tags.items():
        setattr(picture, name, value)
    return picture


def steady(count, fps=25):
    return [number / fps for number in range(count)]


def write_clip(path, pictures, times=None, codec="libx264", sound=None, tone=(0, 1), **more):
    """`sound` is a codec and its rate, and `tone` the span in seconds that has any.

    `more` may hold `fps`, `options`, `muxing`, `aspect` and `turn`.
    """
    times, first, fps = times or steady(len(pictures)), pictures[0], more.get("fps", 25)
    with av.open(f"file:{path}", "w", container_options=more.get("muxing", {})) as file:
        tick = Fraction(1, fps if path.suffix in (".avi", ".mpg", ".y4m") else 1200)
        video = file.add_stream(codec, fps, more.get("options", {}), time_base=tick)
        video.cctx.pix_fmt = first.format.name
        for name in (
            "width",
            "height",
            "colorspace",
            "color_range",
            "color_primaries",
            "color_trc",
        ):
            setattr(video.cctx, name, getattr(first, name))
        if "aspect" in more:
            video.cctx.sample_aspect_ratio = more["aspect"]
        if "turn" in more:
            video.set_display_rotation(*more["turn"])
        packets = _tone(file.add_stream(*sound, layout="mono"), *tone) if sound else []
        for picture, time in zip(pictures, times, strict=True):
            picture.pts, picture.time_base = round(time / tick), tick
            packets += video.encode(picture)
        file.mux(packets + video.encode())
    return path


def _tone(stream, start, end):
    rate = stream.cctx.sample_rate
    wave = 0.5 * np.sin(2 * np.pi * TONE_HZ * np.arange(round((end - start) * rate)) / rate)
    piece = av.AudioFrame.from_ndarray(wave[None].astype(np.float32), "fltp", "mono")
    piece.sample_rate, piece.pts, piece.time_base = rate, round(start * rate), Fraction(1, rate)
    return stream.encode(piece) + stream.encode()


def tone_in(path):
    """The pitch of the sound, and when it starts and ends."""
    with av.open(f"file:{path}") as file:
        pieces = list(file.decode(audio=0))
    wave, rate = np.concatenate([p.to_ndarray()[0] for p in pieces]), pieces[0].sample_rate
    loud = pieces[0].time + np.flatnonzero(abs(wave) > 0.2) / rate
    return abs(np.fft.rfft(wave)).argmax() * rate / len(wave), loud[0], loud[-1]
