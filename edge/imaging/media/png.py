"""Writes a PNG band by band. The libraries need the whole picture in memory at once."""

import struct
import zlib
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from edge.imaging.frame import Image

_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_GREY, _RGB = 0, 2
_MINUS_LEFT_NEIGHBOUR = 1  # PNG's filter "Sub".


def write_png(path: Path, height: int, bands: Iterable[Image]) -> None:
    """The bands are 8-bit grey or BGR, from the top down."""
    packer = zlib.compressobj(zlib.Z_BEST_SPEED, strategy=zlib.Z_RLE)
    with path.open("wb") as file:

        def chunk(kind: bytes, content: bytes) -> None:
            checksum = zlib.crc32(content, zlib.crc32(kind))
            file.writelines((len(content).to_bytes(4), kind, content, checksum.to_bytes(4)))

        file.write(_SIGNATURE)
        for number, band in enumerate(bands):
            if number == 0:
                colours = _GREY if band.ndim == 2 else _RGB
                chunk(b"IHDR", struct.pack(">2I5B", band.shape[1], height, 8, colours, 0, 0, 0))
            if packed := packer.compress(_filtered(band).data):
                chunk(b"IDAT", packed)
        chunk(b"IDAT", packer.flush())
        chunk(b"IEND", b"")


def _filtered(band: Image) -> Image:
    step, pixels = (1, band) if band.ndim == 2 else (3, cv2.cvtColor(band, cv2.COLOR_BGR2RGB))
    rows = pixels.reshape(len(band), -1)
    lines = np.empty((len(rows), 1 + rows.shape[1]), np.uint8)
    lines[:, 0], lines[:, 1 : 1 + step] = _MINUS_LEFT_NEIGHBOUR, rows[:, :step]
    np.subtract(rows[:, step:], rows[:, :-step], out=lines[:, 1 + step :])
    return lines
