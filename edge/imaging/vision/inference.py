"""The models as plain functions of an RGB picture."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

from edge.imaging.frame import Image
from edge.imaging.vision import models
from edge.imaging.vision.parts_model import PARTS_INPUT, WEIGHTS, part_logits

HAIR_INPUT = 512, 512
# Under half the cost. It fails on braids, locs and curls, so it only follows hair that is known.
SMALL_HAIR_INPUT = 320, 320
FACES_INPUT = 192, 192
PEOPLE_INPUT = 256, 256


class HairEngine(Protocol):
    def __call__(self, rgb: Image, /) -> Image:
        """The probability of hair at each pixel of a picture of HAIR_INPUT or SMALL_HAIR_INPUT."""


class PartsEngine(Protocol):
    def __call__(self, rgb: Image, /) -> Image:
        """The probability of each `Part`, in a picture of PARTS_INPUT."""


class LiteRtModel:
    def __init__(self, path: Path) -> None:
        # A second thread would shorten a pass but cost more CPU, which the display needs.
        self._interpreter = Interpreter(str(path), num_threads=1)
        self._interpreter.allocate_tensors()
        self._index = self._interpreter.get_input_details()[0]["index"]
        self._input = self._interpreter.tensor(self._index)
        self._outputs = [output["index"] for output in self._interpreter.get_output_details()]

    def __call__(self, pixels: Image, scale: float = 1 / 255, offset: float = 0) -> list[Image]:
        if self._input().shape[1:] != pixels.shape:
            self._interpreter.resize_tensor_input(self._index, (1, *pixels.shape))
            self._interpreter.allocate_tensors()
        cv2.addWeighted(pixels, scale, pixels, 0, offset, self._input()[0], cv2.CV_32F)
        self._interpreter.invoke()
        return [self._interpreter.get_tensor(index)[0] for index in self._outputs]


class LiteRtHair:
    def __init__(self, path: Path) -> None:
        self._model = LiteRtModel(path)

    def __call__(self, rgb: Image) -> Image:
        # The fourth channel takes the previous mask. Left empty, one pass's error cannot last.
        pixels = np.zeros((*rgb.shape[:2], 4), np.uint8)
        cv2.mixChannels([rgb], [pixels], [0, 0, 1, 1, 2, 2])
        background, hair = cv2.split(self._model(pixels)[0])
        return _probability(against=cv2.subtract(background, hair))


class LiteRtParts:
    def __init__(self, backbone: Path, weights: Path = WEIGHTS) -> None:
        self._backbone = LiteRtModel(backbone)
        with np.load(weights) as stored:
            self._weights = {name: stored[name].astype(np.float32) for name in stored}

    def __call__(self, rgb: Image) -> Image:
        (tokens,) = self._backbone(rgb)
        return _probability(against=-part_logits(self._weights, tokens[None])[0])


def _probability(against: Image) -> Image:
    odds: Image = cv2.exp(against)
    odds += 1
    return np.reciprocal(odds, out=odds)


@dataclass(frozen=True)
class Networks:
    hair: HairEngine
    parts: PartsEngine
    faces: LiteRtModel
    people: LiteRtModel

    def forget(self) -> None:
        """A model keeps its last input, and all that it made of it, until it runs again."""
        self.hair(np.zeros((*HAIR_INPUT, 3), np.uint8))
        self.parts(np.zeros((*PARTS_INPUT, 3), np.uint8))
        self.faces(np.zeros((*FACES_INPUT, 3), np.uint8))
        self.people(np.zeros((*PEOPLE_INPUT, 3), np.uint8))

    @classmethod
    def load(cls, folder: Path, engine: str = "litert") -> "Networks":
        hair: HairEngine
        if engine == "mediapipe":
            from edge.imaging.vision.mediapipe_engine import TasksHair

            hair = TasksHair(folder / models.HAIR.name)
        else:
            hair = LiteRtHair(folder / models.HAIR.name)
        faces, people = (LiteRtModel(folder / m.name) for m in (models.FACES, models.PEOPLE))
        return cls(hair, LiteRtParts(folder / models.BACKBONE.name), faces, people)
