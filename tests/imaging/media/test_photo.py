import io
import itertools
import struct

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageCms, ImageOps

from edge.errors import UserError
from edge.imaging.media import photo
from edge.imaging.media.photo import read_photo
from edge.imaging.media.png import write_png
from tests.clips import PATCHES, assert_shows

SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
RGB = Image.fromarray(PATCHES[..., ::-1])
NOISE = np.random.default_rng(0).integers(0, 256, (37, 50, 3), np.uint8)


def fixed(*numbers):
    return b"".join(struct.pack(">i", round(65536 * number)) for number in numbers)


def profile(kind, tags):
    """`kind` is the class, the colour space and the connection space."""
    table, body = b"", b""
    for name, content in tags.items():
        table += name + struct.pack(">2I", 132 + 12 * len(tags) + len(body), len(content))
        body += content + bytes(-len(content) % 4)
    rest = b"\0\0\0\0\2\x10\0\0" + kind + SRGB[24:128] + len(tags).to_bytes(4) + table + body
    return (4 + len(rest)).to_bytes(4) + rest


def gamma(exponent):
    return b"curv" + struct.pack(">2IH", 0, 1, round(256 * exponent))


def rgb_profile(curve, *primaries):
    tags = {}
    for letter, xyz in zip((b"r", b"g", b"b"), primaries, strict=True):
        tags |= {letter + b"XYZ": b"XYZ \0\0\0\0" + fixed(*xyz), letter + b"TRC": curve}
    return profile(b"mntrRGB XYZ ", tags)


DISPLAY_P3 = rgb_profile(
    b"para\0\0\0\0\0\3\0\0" + fixed(2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045),
    (0.5151, 0.2412, -0.0011),
    (0.2920, 0.6922, 0.0419),
    (0.1571, 0.0666, 0.7841),
)
ADOBE_RGB = rgb_profile(
    gamma(2.2), (0.6097, 0.3111, 0.0195), (0.2053, 0.6257, 0.0609), (0.1492, 0.0632, 0.7446)
)


def in_space(icc):
    converted = ImageCms.profileToProfile(RGB, io.BytesIO(SRGB), io.BytesIO(icc))
    assert np.abs(np.asarray(converted, int) - np.asarray(RGB)).max() > 20
    converted.info.clear()
    return converted


def save(picture, path, **options):
    pillow_heif.register_heif_opener()
    picture.save(path, **{"quality": 98} if path.suffix != ".tif" else {}, **options)
    return path


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".HEIC", ".webp", ".avif", ".tif"])
@pytest.mark.parametrize("icc", [DISPLAY_P3, ADOBE_RGB], ids=["Display P3", "Adobe RGB"])
def test_a_wide_gamut_gives_the_colours_of_srgb(tmp_path, icc, suffix):
    path = save(in_space(icc), tmp_path / f"a{suffix}", icc_profile=icc)
    assert_shows(read_photo(path), PATCHES, within=6)


def test_a_camera_names_adobe_rgb_without_a_profile(tmp_path):
    exif = Image.Exif()
    exif[0x8769] = {0xA001: 0xFFFF, 0xA005: {1: "R03"}}
    assert_shows(read_photo(save(in_space(ADOBE_RGB), tmp_path / "_DSC.JPG", exif=exif)), PATCHES)


def test_a_heic_names_display_p3_by_number(tmp_path):
    numbers = {"color_primaries": 12, "transfer_characteristics": 13, "matrix_coefficients": 6}
    path = save(in_space(DISPLAY_P3), tmp_path / "a.heic", full_range_flag=1, **numbers)
    assert_shows(read_photo(path.rename(tmp_path / "a.jpg")), PATCHES, within=6)


def test_cmyk_follows_its_profile(tmp_path):
    """In this one, any ink but black gives a neutral grey of lightness 50."""
    corners = bytes([255, 128, 128] + [0, 128, 128] + [128, 128, 128, 0, 128, 128] * 7)
    straight = bytes(range(256))
    table = b"mft1\0\0\0\0\4\3\2\0" + fixed(*np.eye(3).flat) + 4 * straight + corners + 3 * straight
    cyan = Image.new("CMYK", (32, 32), (255, 0, 0, 0))
    icc = profile(b"prtrCMYKLab ", {b"A2B0": table})
    assert np.abs(read_photo(save(cyan, tmp_path / "a.jpg", icc_profile=icc)) - 119.0).max() < 4
    assert read_photo(save(cyan, tmp_path / "bare.jpg"))[0, 0].tolist() == [255, 255, 0]


def test_grey_follows_its_profile(tmp_path):
    linear = profile(b"mntrGRAYXYZ ", {b"kTRC": gamma(1)})
    path = save(Image.new("L", (32, 32), 128), tmp_path / "a.png", icc_profile=linear)
    assert np.unique(read_photo(path)).tolist() == [188]


@pytest.mark.parametrize("icc", [SRGB, b"no profile", DISPLAY_P3[:200]], ids=["sRGB", "bad", "cut"])
def test_srgb_and_unusable_profiles_change_no_pixel(tmp_path, icc):
    path = save(Image.fromarray(NOISE), tmp_path / "a.png", icc_profile=icc)
    assert np.array_equal(read_photo(path), NOISE[..., ::-1])


@pytest.mark.parametrize("suffix", [".png", ".tif", ".heic", ".avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_bands_make_up_the_upright_photo(tmp_path, monkeypatch, orientation, suffix):
    monkeypatch.setattr(photo, "BAND_PIXELS", 1000)
    stored = RGB.copy()
    stored.getexif()[0x0112] = orientation
    path = save(RGB, tmp_path / f"a{suffix}", exif=stored.getexif().tobytes())
    upright = np.asarray(ImageOps.exif_transpose(stored))[..., ::-1]
    assert cv2.absdiff(read_photo(path), upright.copy()).mean() < 4


def test_a_reduced_photo_holds_the_means(tmp_path, monkeypatch):
    monkeypatch.setattr(photo, "BAND_PIXELS", 300)
    small = read_photo(save(Image.fromarray(NOISE), tmp_path / "a.png"), most_pixels=200)
    assert small.shape == (13, 17, 3)
    means = NOISE[:36, :48, ::-1].reshape(12, 3, 16, 3, 3).mean(axis=(1, 3))
    assert np.abs(small[:12, :16] - means).max() < 1


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".heic", ".webp", ".avif", ".tif"])
def test_a_cut_off_photo_is_refused(tmp_path, suffix):
    path = save(Image.fromarray(NOISE), tmp_path / f"a{suffix}")
    path.write_bytes(path.read_bytes()[:-300])
    with pytest.raises(UserError, match="damaged"):
        read_photo(path)


@pytest.mark.filterwarnings("ignore:Image size")
def test_a_photo_past_the_limit_is_refused(tmp_path):
    with pytest.raises(UserError, match="more than 120 megapixels"):
        read_photo(save(Image.new("1", (11_000, 11_000)), tmp_path / "a.png"))


@pytest.mark.parametrize("picture", [NOISE, NOISE[..., 0]], ids=["colour", "grey"])
def test_a_png_written_in_bands_is_the_picture(tmp_path, picture):
    bands = (picture[top:bottom] for top, bottom in itertools.pairwise((0, 1, 20, 37)))
    write_png(tmp_path / "a.png", len(picture), bands)
    assert np.array_equal(cv2.imread(tmp_path / "a.png", cv2.IMREAD_UNCHANGED), picture)
