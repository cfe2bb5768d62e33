import cv2
import numpy as np
import pytest

from edge.imaging.media.planes import FrameConverter
from edge.imaging.media.srgb import HLG, PQ
from edge.imaging.media.video import Video
from tests.clips import (
    BT601,
    BT709,
    BT2020,
    FULL,
    LIMITED,
    PATCHES,
    assert_shows,
    colours_in,
    encoded,
    write_clip,
)

# From linear sRGB to BT.2020, as ITU-R BT.2087 gives it.
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])


def first_picture(path):
    with Video(path) as video:
        return next(iter(video)).frame.to_bgr()


@pytest.mark.parametrize("span", [LIMITED, FULL])
@pytest.mark.parametrize("matrix", [BT601, BT709, BT2020])
@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p", "yuv444p", "yuv420p10le", "nv12"])
def test_each_layout_matrix_and_range_gives_the_same_colours(pixels, matrix, span):
    assert_shows(FrameConverter()(encoded(PATCHES, pixels, matrix, span)).to_bgr(), PATCHES)


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv422p", "yuv444p", "rgb24"])
def test_an_odd_row_and_column_are_left_out(pixels):
    odd = cv2.copyMakeBorder(PATCHES, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
    bgr = FrameConverter()(encoded(odd, pixels, BT709)).to_bgr()
    assert bgr.shape == PATCHES.shape
    assert_shows(bgr, PATCHES)


def test_blacker_than_black_stays_black():
    picture = encoded(PATCHES)
    picture.planes[0].update(bytes(picture.planes[0].buffer_size))
    assert FrameConverter()(picture).y.max() == 0


def test_a_change_of_size_or_shape_keeps_the_first_size():
    convert = FrameConverter()
    convert(encoded(PATCHES))
    smaller = convert(encoded(PATCHES[::2, ::2].copy())).to_bgr()
    upright = convert(encoded(cv2.resize(PATCHES, (64, 96)))).to_bgr()
    assert smaller.shape == upright.shape == PATCHES.shape
    assert_shows(smaller, PATCHES)
    assert_shows(upright[:, 32:96], PATCHES)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("quarters", range(4))
def test_a_phone_held_any_way_up(tmp_path, quarters, mirrored):
    """PyAV's turn is anticlockwise, and comes before the mirroring."""
    stored = np.rot90(PATCHES[:, ::-1] if mirrored else PATCHES, -quarters).copy()
    clip = write_clip(tmp_path / "a.mov", [encoded(stored)], turn=(90 * quarters, mirrored))
    assert_shows(first_picture(clip), PATCHES)


def in_hdr(bgr, transfer):
    """With sRGB's white at 203 cd/m², by the formulas of BT.2100."""
    signal = bgr[..., ::-1] / 255
    nits = 203 * np.where(signal < 0.04045, signal / 12.92, ((signal + 0.055) / 1.055) ** 2.4)
    nits = nits @ TO_BT2020.T + 1e-9
    if transfer == PQ:
        power = (nits / 10_000) ** 0.1593017578125
        signal = ((0.8359375 + 18.8515625 * power) / (1 + 18.6875 * power)) ** 78.84375
    else:
        scene = nits / 1000 * (nits / 1000 @ (0.2627, 0.678, 0.0593))[..., None] ** (-1 / 6)
        upper = 0.17883277 * np.log((12 * scene - 0.28466892).clip(1e-9)) + 0.55991073
        signal = np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)
    return (65535 * signal[..., ::-1]).round().astype(np.uint16)


@pytest.mark.parametrize("transfer", [HLG, PQ])
def test_hdr_keeps_its_colours_and_leaves_room_above_white(tmp_path, transfer):
    tags = {"color_primaries": BT2020, "color_trc": transfer}
    picture = encoded(in_hdr(PATCHES, transfer), "yuv420p10le", BT2020, **tags)
    quiet = {"x265-params": "log-level=none:lossless=1"}
    clip = write_clip(tmp_path / "IMG.MOV", [picture], codec="libx265", options=quiet)
    seen, meant = colours_in(first_picture(clip)).astype(int), colours_in(PATCHES)
    np.testing.assert_allclose(seen[meant < 255], meant[meant < 255], atol=6)
    assert 230 < seen[meant == 255].min() <= seen.max() < 245
