"""Reads a photo as it is meant to be seen: upright, in 8-bit sRGB, with transparency on white."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import UnidentifiedImageError
from PIL.ExifTags import Base as Tag

from edge.errors import UserError, is_out_of_memory
from edge.imaging.frame import Box, Image, crop
from edge.imaging.media.kinds import SMALLEST_SIDE
from edge.imaging.media.profiles import srgb_converter

LARGEST_PHOTO = 120_000_000
BAND_PIXELS = 1_000_000
_DAMAGE_OR_MEMORY = (
    "broken data stream|decoder object|next frame"  # JPEG and WebP say one for both.
)
# By EXIF's orientation: the turn that stands it upright, whether upright rows are stored as
# columns, and whether the top one is stored last.
_ORIENTATIONS: dict[int, tuple[Pillow.Transpose | None, bool, bool]] = {
    1: (None, False, False),
    2: (Pillow.Transpose.FLIP_LEFT_RIGHT, False, False),
    3: (Pillow.Transpose.ROTATE_180, False, True),
    4: (Pillow.Transpose.FLIP_TOP_BOTTOM, False, True),
    5: (Pillow.Transpose.TRANSPOSE, True, False),
    6: (Pillow.Transpose.ROTATE_270, True, False),
    7: (Pillow.Transpose.TRANSVERSE, True, True),
    8: (Pillow.Transpose.ROTATE_90, True, True),
}

# Pillow warns of large photos and of odd EXIF data, neither of which a user need act on.
warnings.filterwarnings("ignore", module=r"PIL\.")


class Photo:
    """It is handed out in bands, so that the largest is in memory only once."""

    def __init__(self, path: Path) -> None:
        """Reads no pixels yet."""
        self.path = path
        with self._explained():
            self._stored = _open(path)
        self.pixels = self._stored.width * self._stored.height
        if self.pixels > LARGEST_PHOTO or min(self._stored.size) < SMALLEST_SIDE:
            self.close()
            if self.pixels > LARGEST_PHOTO:
                raise self._too_large()
            raise UserError(f"{path} is under {SMALLEST_SIDE} pixels wide or high.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._stored.close()
        self._stored = Pillow.Image()  # A closed WebP or AVIF still holds its decoder's copies.

    def load(self) -> None:
        with self._explained():
            self._stored.load()
            orientation = self._stored.getexif().get(Tag.Orientation, 1)
            self._to_bgr = srgb_converter(self._stored)
        self._turn, self._sideways, self._backwards = _ORIENTATIONS.get(
            orientation, _ORIENTATIONS[1]
        )
        width, height = self._stored.size
        self.width, self.height = (height, width) if self._sideways else (width, height)

    def bands(self, multiple: int = 1) -> Iterator[tuple[int, Image]]:
        """Each one's top row, which is a `multiple`, and its pixels in BGR."""
        rows = max(BAND_PIXELS // (self.width * multiple), 1) * multiple
        for top in range(0, self.height, rows):
            with self._explained():
                band = self._rows(top, min(top + rows, self.height))
            yield top, band

    def reduced(self, factor: int) -> Image:
        """The whole photo in BGR. Each pixel is the mean of a square with this side."""
        whole = np.empty((-(-self.height // factor), -(-self.width // factor), 3), np.uint8)
        for top, band in self.bands(factor):
            part = whole[top // factor : -(-(top + len(band)) // factor)]
            filled = crop(band, Box.of(part).scaled(factor))
            cv2.resize(filled, Box.of(part).size, part, interpolation=cv2.INTER_AREA)
        return whole

    def _rows(self, top: int, bottom: int) -> Image:
        if self._backwards:
            top, bottom = self.height - bottom, self.height - top
        box = (top, 0, bottom, self.width) if self._sideways else (0, top, self.width, bottom)
        part = self._stored.crop(box)
        if self._turn is not None:
            part = part.transpose(self._turn)
        if part.mode.startswith("I;16"):  # Pillow would clip these to white.
            part = Pillow.fromarray((np.asarray(part) >> 8).astype(np.uint8))
        if part.has_transparency_data:
            white = Pillow.new("RGBA", part.size, "white")
            part = Pillow.alpha_composite(white, part.convert("RGBA"))
        return self._to_bgr(part)

    def _too_large(self) -> UserError:
        return UserError(f"{self.path} has more than {LARGEST_PHOTO // 10**6} megapixels.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Pillow.DecompressionBombError:
            raise self._too_large() from None
        except UnidentifiedImageError:
            kinds = "JPEG, HEIC, PNG, WebP, AVIF or TIFF"
            raise UserError(f"{self.path} is not a {kinds} photo, or is damaged.") from None
        except (OSError, EOFError, RuntimeError, SyntaxError, ValueError) as error:
            if is_out_of_memory(error):
                raise MemoryError from None
            cause = getattr(error, "strerror", None) or "the picture is damaged or cut short"
            if re.search(_DAMAGE_OR_MEMORY, str(error)):
                cause += ", or there is not enough memory for it"
            raise UserError(f"Cannot read {self.path}: {cause}.") from None


def read_photo(path: Path, most_pixels: int = LARGEST_PHOTO) -> Image:
    """In BGR. It is reduced by a whole factor, as far as that leaves it `most_pixels`."""
    with Photo(path) as photo:
        photo.load()
        return photo.reduced(max(int((photo.pixels / most_pixels) ** 0.5), 1))


def _open(path: Path) -> Pillow.Image:
    with path.open("rb") as file:
        may_be_heic = file.read(8).endswith(b"ftyp")  # Phones also save it under the name .jpg.
    if may_be_heic:
        import pillow_heif  # Only now, as its libraries take memory.

        pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    return Pillow.open(path)
