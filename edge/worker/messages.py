"""What the service and the worker say to each other."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import final

from edge.imaging.camera.settings import CameraSettings
from edge.imaging.view import View
from edge.shades.dye import Dye


@dataclass(frozen=True)
class Setup:
    camera: CameraSettings
    models: Path
    engine: str = "litert"
    demo_without_camera: bool = False


@dataclass(frozen=True)
class TakePortrait:
    pass


@dataclass(frozen=True)
class FinishResult:
    """Check, label and mark a generated picture, and try a dye on it if one is given."""

    picture: bytes = field(repr=False)
    rehearsal: bool
    dye: Dye = field(default_factory=Dye)


@dataclass(frozen=True)
class Job:
    number: int
    task: TakePortrait | FinishResult


@dataclass(frozen=True)
class ForgetResults:
    pass


@dataclass(frozen=True)
class Ready:
    pass


@dataclass(frozen=True)
class Unfit:
    """The worker cannot run with this setup."""

    message: str


@dataclass(frozen=True)
class Crashed:
    code: str


@dataclass(frozen=True)
class CameraDown:
    code: str


@final
@dataclass(frozen=True)
class Shown:
    jpeg: bytes = field(repr=False)
    demo: bool
    occupied: bool
    hair_lightness: float | None


@dataclass(frozen=True)
class JobDone:
    number: int
    picture: bytes = field(default=b"", repr=False)
    refusal: tuple[str, str] | None = None


Command = Setup | View | Job | ForgetResults
Report = Ready | Unfit | Crashed | CameraDown | Shown | JobDone
