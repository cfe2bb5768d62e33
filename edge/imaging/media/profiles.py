"""Brings a photo's colours to sRGB, whichever way the photo states its own."""

import io
from collections.abc import Callable

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageCms
from PIL.ExifTags import IFD, Interop

from edge.imaging.frame import Image
from edge.imaging.media.srgb import ADOBE_RGB, ColourSpace

_MODES = {"RGB ": "RGB", "GRAY": "L", "CMYK": "CMYK"}
_ROUNDING = 2  # How far the many sRGB profiles differ from each other, in 8-bit steps.


def srgb_converter(photo: Pillow.Image) -> Callable[[Pillow.Image], Image]:
    """What turns any 8-bit part of this photo into BGR."""
    if profile := photo.info.get("icc_profile"):
        transform = _transform(profile, photo.mode)
        if transform is not None:
            return lambda part: _bgr(transform.apply(part.convert(transform.input_mode)))
    elif not (space := _named_space(photo)).passes_for_srgb:
        return lambda part: space.to_srgb(_bgr(part))
    return _bgr


def _bgr(part: Pillow.Image) -> Image:
    rgb = part if part.mode == "RGB" else part.convert("RGB")
    return cv2.cvtColor(np.asarray(rgb), cv2.COLOR_RGB2BGR)


def _transform(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform | None:
    """None for sRGB, whose pixels must stay as they are. As in a browser, so does a bad profile."""
    own = mode if mode == "CMYK" else "L" if mode.startswith(("L", "I", "1")) else "RGB"
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if _MODES.get(source.profile.xcolor_space) != own:
            return None
        transform = ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), own, "RGB")
    except (OSError, ImageCms.PyCMSError):
        return None
    cube = np.mgrid[0:256:51, 0:256:51, 0:256:51].T.reshape(1, -1, 3).astype(np.uint8)
    sample = Pillow.fromarray(cube).convert(own)
    change = cv2.absdiff(_bgr(transform.apply(sample)), _bgr(sample))
    return transform if change.max() > _ROUNDING else None


def _named_space(photo: Pillow.Image) -> ColourSpace:
    # A camera set to Adobe RGB embeds no profile. It says so with this code.
    exif = photo.getexif()
    has_code = IFD.Interop in exif.get_ifd(IFD.Exif)
    if has_code and exif.get_ifd(IFD.Interop).get(Interop.InteropIndex) == "R03":
        return ColourSpace(ADOBE_RGB, ADOBE_RGB)
    numbers = photo.info.get("nclx_profile", {})
    return ColourSpace(
        numbers.get("color_primaries", 0), numbers.get("transfer_characteristics", 0)
    )
