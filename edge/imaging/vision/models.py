"""The model files: where they are, and that they are the right ones."""

import hashlib
import os
import shutil
import stat
import subprocess
import sys
import urllib.request
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

from tqdm import tqdm

from edge.errors import UserError

_GOOGLE = "https://storage.googleapis.com"
_DIGEST_BYTES = 32


@dataclass(frozen=True)
class ModelFile:
    """Used as it is published."""

    name: str
    url: str
    sha256: str

    @property
    def published(self) -> "ModelFile":
        return self

    def matches(self, path: Path) -> bool:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest() == self.sha256

    def fetch(self, target: Path) -> None:
        with (
            urllib.request.urlopen(self.url, timeout=30) as reply,
            tqdm.wrapattr(reply, "read", total=reply.length, desc=self.name) as progress,
            target.open("wb") as file,
        ):
            shutil.copyfileobj(progress, file)
        if not self.matches(target):
            raise OSError(f"{self.name} arrived with the wrong SHA-256")


@dataclass(frozen=True)
class ConvertedModel:
    """Made here from a published file. Rounding varies by machine, so it ends in its own sum."""

    name: str
    """A change to the conversion needs a new name."""
    published: ModelFile
    converter: str
    """A module, run in a process of its own, as the service must not load LiteRT or OpenCV."""

    def matches(self, path: Path) -> bool:
        content = memoryview(path.read_bytes())
        return self._digest(content[:-_DIGEST_BYTES]) == content[-_DIGEST_BYTES:]

    def fetch(self, target: Path) -> None:
        source = target.with_name(self.published.name)  # Put there by hand, with no network.
        if not _holds(target.parent, self.published):
            self.published.fetch(source := target)
        done = subprocess.run(
            [sys.executable, "-P", "-m", self.converter, source], stdout=subprocess.PIPE
        )
        if done.returncode:
            raise OSError(f"{self.published.name} could not be converted")
        target.write_bytes(done.stdout + self._digest(done.stdout))

    def _digest(self, converted: bytes | memoryview) -> bytes:
        digest = hashlib.sha256(f"{self.name} {self.published.sha256}".encode())
        digest.update(converted)
        return digest.digest()


Model = ModelFile | ConvertedModel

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
BACKBONE = ConvertedModel(
    "dinov2_small_1.tflite",
    ModelFile(
        "model.safetensors",
        "https://huggingface.co/facebook/dinov2-small/resolve/"
        "ed25f3a31f01632728cabb09d1542f84ab7b0056/model.safetensors",
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    ),
    "edge.imaging.vision.backbone",
)
MODELS: tuple[Model, ...] = (HAIR, FACES, PEOPLE, BACKBONE)


def ensure_models(models: tuple[Model, ...] = MODELS, *, download: bool = False) -> Path:
    """The folder of checked models. One that the user names is completed only on request.

    If it is read-only, the user's cache is completed in its place.
    """
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "salon-mirror/models"
    named = os.environ.get("SALON_MIRROR_MODELS")
    first = Path(named) if named else cache
    if not (lacking := _lacking(models, first)):
        return first
    folder = cache if _is_read_only(first) else first
    advice = "Run 'salon-mirror models' while online."
    if download or not named:
        try:
            for model in _lacking(models, folder):
                _add(model, folder, at_hand=(first, cache))
        except (OSError, HTTPException) as error:
            advice = f"The download failed: {error}. Run 'salon-mirror models' to try again."
    if not (missing := _lacking(models, folder)):
        return folder
    sources = (model.published for model in [m for m in lacking if m in missing] or missing)
    raise UserError(
        f"Models are missing or corrupt. {advice}\n"
        f"With no network, put these files into {folder} and then run it:"
        + "".join(f"\n  {source.name} from {source.url}" for source in sources)
    )


def _is_read_only(folder: Path) -> bool:
    """Root could write to a folder that is only marked so, and should not."""
    return folder.is_dir() and not (
        os.access(folder, os.W_OK) and folder.stat().st_mode & stat.S_IWUSR
    )


def _holds(folder: Path, model: Model) -> bool:
    return os.access(folder / model.name, os.R_OK) and model.matches(folder / model.name)


def _lacking(models: tuple[Model, ...], folder: Path) -> list[Model]:
    return [model for model in models if not _holds(folder, model)]


def _add(model: Model, folder: Path, at_hand: tuple[Path, ...]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    partial = folder / f"{model.name}.{os.getpid()}.part"
    try:
        if holders := [other for other in at_hand if _holds(other, model)]:
            shutil.copyfile(holders[0] / model.name, partial)
        else:
            model.fetch(partial)
        partial.replace(folder / model.name)
    finally:
        partial.unlink(missing_ok=True)
