"""MediaPipe's model files: where they are, and that they are the right ones."""

import hashlib
import os
import shutil
import urllib.request
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from tqdm import tqdm

from edge.errors import UserError

_GOOGLE = "https://storage.googleapis.com"


@dataclass(frozen=True)
class ModelFile:
    name: str
    url: str
    sha256: str

    def matches(self, path: Path) -> bool:
        return hashlib.sha256(path.read_bytes()).hexdigest() == self.sha256


HAIR = ModelFile(
    "hair_segmenter.tflite",
    f"{_GOOGLE}/mediapipe-models/image_segmenter/hair_segmenter/float32/1/hair_segmenter.tflite",
    "2628cf3ce5f695f604cbea2841e00befcaa3624bf80caf3664bef2656d59bf84",
)
FACES = ModelFile(
    "face_detection_full_range.tflite",
    f"{_GOOGLE}/mediapipe-assets/modules/face_detection/face_detection_full_range.tflite"
    "?generation=1782183493595806",
    "99bf9494d84f50acc6617d89873f71bf6635a841ea699c17cb3377f9507cfec3",
)
PEOPLE = ModelFile(
    "selfie_segmentation.tflite",
    f"{_GOOGLE}/mediapipe-assets/modules/selfie_segmentation/selfie_segmentation.tflite"
    "?generation=1782183681393267",
    "8d13b7fae74af625c641226813616a2117bd6bca19eb3b75574621fc08557f27",
)
MODELS = (HAIR, FACES, PEOPLE)


def ensure_models(models: tuple[ModelFile, ...] = MODELS, *, download: bool = False) -> Path:
    """The folder of checked models. A folder that the user names is filled only on request."""
    named = os.environ.get("SALON_MIRROR_MODELS")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    folder = Path(named) if named else cache / "salon-mirror" / "models"
    try:
        if download or not named:
            for model in _lacking(models, folder):
                _download(model, folder)
        cause = "they are missing or corrupt"
    except (OSError, HTTPException) as error:
        cause = f"the download failed: {error}"
    if lacking := _lacking(models, folder):
        files = "".join(f"\n  {model.name} from {model.url}" for model in lacking)
        raise UserError(
            f"Models are needed, but {cause}.\n"
            f"Run 'salon-mirror models' while online, or put these files into {folder}:{files}"
        )
    return folder


def _lacking(models: tuple[ModelFile, ...], folder: Path) -> list[ModelFile]:
    return [m for m in models if not ((folder / m.name).is_file() and m.matches(folder / m.name))]


def _download(model: ModelFile, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{model.name}.{os.getpid()}.part"
    try:
        with (
            urllib.request.urlopen(model.url, timeout=30) as reply,
            tqdm.wrapattr(reply, "read", total=reply.length, desc=model.name) as progress,
            partial.open("wb") as file,
        ):
            shutil.copyfileobj(progress, file)
        if not model.matches(partial):
            raise OSError(f"{model.name} arrived with the wrong SHA-256")
        partial.replace(folder / model.name)
    finally:
        partial.unlink(missing_ok=True)
