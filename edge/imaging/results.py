"""Generated pictures: checked, labelled, marked, and recoloured on request."""

import io
from functools import lru_cache

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from edge.errors import RefusalError
from edge.imaging.frame import Frame
from edge.imaging.paint.painter import paint
from edge.imaging.paint.reading import Reading
from edge.imaging.still import read_still
from edge.imaging.vision.inference import Networks
from edge.shades.dye import Dye

LARGEST_RESULT = 4096 * 4096
SMALLEST_SIDE = 64
SHOWN_SIZE = 1200, 1200
# IPTC's mark for generated pictures, which Google's carry too.
GENERATED_MARK = (
    b'<x:xmpmeta xmlns:x="adobe:ns:meta/">'
    b'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
    b'<rdf:Description rdf:about="" '
    b'xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/" '
    b'Iptc4xmpExt:DigitalSourceType="http://cv.iptc.org/newscodes/digitalsourcetype/'
    b'trainedAlgorithmicMedia"/></rdf:RDF></x:xmpmeta>'
)


class Results:
    def __init__(self, networks: Networks) -> None:
        self._networks = networks
        # Finding the hair is the slow part of trying a shade, and need only happen once.
        self._reading = lru_cache(maxsize=3)(self._read)

    def forget(self) -> None:
        self._reading.cache_clear()

    def finish(self, result: bytes, dye: Dye, label: str, *, generated: bool) -> bytes:
        if not dye.changes_nothing and (reading := self._reading(result)) is not None:
            bgr = paint(reading, dye).to_bgr()
            picture = Pillow.fromarray(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))
        else:
            picture = _decode(result)
        _label(picture, label)
        jpeg = io.BytesIO()
        picture.save(jpeg, "JPEG", quality=92, xmp=GENERATED_MARK if generated else b"")
        return jpeg.getvalue()

    def _read(self, picture: bytes) -> Reading | None:
        frame = Frame.from_bgr(cv2.cvtColor(np.asarray(_decode(picture)), cv2.COLOR_RGB2BGR))
        return read_still(self._networks, frame)


def _decode(picture: bytes) -> Pillow.Image:
    try:
        opened = Pillow.open(io.BytesIO(picture), formats=["JPEG", "PNG", "WEBP"])
        if opened.width * opened.height <= LARGEST_RESULT and min(opened.size) >= SMALLEST_SIDE:
            decoded = opened.convert("RGB")
            decoded.info.clear()
            decoded.thumbnail(SHOWN_SIZE)
            return decoded
    except (OSError, SyntaxError, ValueError, Pillow.DecompressionBombError):
        pass
    raise RefusalError("undecodable", "The result is not a usable picture.")


def _label(picture: Pillow.Image, text: str) -> None:
    unit = max(picture.height // 28, 8)
    font, draw = ImageFont.load_default(unit), ImageDraw.Draw(picture)
    width, middle = font.getlength(text), picture.height - 1.7 * unit
    pill = 0.7 * unit, middle - unit, 2.3 * unit + width, middle + unit
    draw.rounded_rectangle(pill, unit, fill=(24, 21, 20))
    draw.text((1.5 * unit, middle), text, (250, 245, 238), font, anchor="lm")
