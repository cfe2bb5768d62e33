"""Turns the published DINOv2-small into a LiteRT model, so that nobody needs PyTorch.

The model takes an RGB picture from 0 to 1. It gives a row for the whole picture and one for each
patch: the standardised tokens of TAPPED_BLOCKS, side by side.
"""

import sys
from pathlib import Path

import cv2
import numpy as np
from safetensors.numpy import load_file

from edge.imaging.frame import Image
from edge.imaging.vision.litert_graph import Graph, Tensor
from edge.imaging.vision.parts_model import PATCH, PATCHES

# The early block knows where edges are, the late ones what things are. Two more add nothing.
TAPPED_BLOCKS = 3, 6, 8, 10
_WIDTH, _HEADS, _EPSILON = 384, 6, 1e-6
_TRAINED_PATCHES = 37
_MEAN, _DEVIATION = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # ImageNet's, as it was trained.

Weights = dict[str, Image]


def convert(published: Path) -> bytes:
    weights, graph = load_file(published), Graph()
    picture = graph.variable((1, PATCH * PATCHES, PATCH * PATCHES, 3))
    tokens, tapped = _embed(graph, picture, _under("embeddings.", weights)), []
    for number in range(1, max(TAPPED_BLOCKS) + 1):
        block = _under(f"encoder.layer.{number - 1}.", weights)
        tokens = graph.add(tokens, _attend(graph, graph.standardise(tokens, _EPSILON), block))
        tokens = graph.add(tokens, _transform(graph, graph.standardise(tokens, _EPSILON), block))
        if number in TAPPED_BLOCKS:
            tapped.append(graph.standardise(tokens, _EPSILON))
    return graph.to_bytes(picture, graph.concatenate(tapped, axis=1))


def _under(prefix: str, weights: Weights) -> Weights:
    return {name.removeprefix(prefix): weights[name] for name in weights if name.startswith(prefix)}


def _embed(graph: Graph, picture: Tensor, weights: Weights) -> Tensor:
    rows = graph.reshape(picture, PATCHES, PATCH, PATCHES, PATCH * 3)
    patches = graph.reshape(graph.transpose(rows, 0, 2, 1, 3), PATCHES**2, PATCH * PATCH * 3)
    kernel = weights["patch_embeddings.projection.weight"].transpose(0, 2, 3, 1) / _DEVIATION
    bias = weights["patch_embeddings.projection.bias"] - (kernel * _MEAN).sum(axis=(1, 2, 3))
    projected = graph.linear(patches, kernel.reshape(_WIDTH, -1), bias)
    tokens = graph.concatenate([graph.constant(weights["cls_token"][0]), projected], axis=0)

    whole, places = np.split(weights["position_embeddings"][0], [1])
    planes = places.T.reshape(_WIDTH, _TRAINED_PATCHES, _TRAINED_PATCHES)
    fitted = [cv2.resize(p, (PATCHES, PATCHES), interpolation=cv2.INTER_CUBIC) for p in planes]
    return graph.add(tokens, graph.constant(np.vstack([whole, np.reshape(fitted, (_WIDTH, -1)).T])))


def _attend(graph: Graph, tokens: Tensor, block: Weights) -> Tensor:
    count, depth = tokens.shape[0], _WIDTH // _HEADS

    def by_head(name: str, scale: float = 1) -> Tensor:
        weights, bias = _after_norm(block, "norm1", f"attention.attention.{name}")
        rows = graph.linear(tokens, weights * scale, bias * scale)
        return graph.transpose(graph.reshape(rows, count, _HEADS, depth), 1, 0, 2)

    query, key = by_head("query", depth**-0.5), by_head("key")
    attention = graph.softmax(graph.multiply_matrices(query, key, transposed=True))
    mixed = graph.multiply_matrices(attention, by_head("value"), transposed=False)
    joined = graph.reshape(graph.transpose(mixed, 1, 0, 2), count, _WIDTH)
    return graph.linear(joined, *_before_scale(block, "attention.output.dense", "layer_scale1"))


def _transform(graph: Graph, tokens: Tensor, block: Weights) -> Tensor:
    hidden = graph.gelu(graph.linear(tokens, *_after_norm(block, "norm2", "mlp.fc1")))
    return graph.linear(hidden, *_before_scale(block, "mlp.fc2", "layer_scale2"))


def _after_norm(block: Weights, norm: str, layer: str) -> tuple[Image, Image]:
    weights, bias = block[f"{layer}.weight"], block[f"{layer}.bias"]
    return weights * block[f"{norm}.weight"], bias + weights @ block[f"{norm}.bias"]


def _before_scale(block: Weights, layer: str, scale: str) -> tuple[Image, Image]:
    gains = block[f"{scale}.lambda1"]
    return block[f"{layer}.weight"] * gains[:, None], block[f"{layer}.bias"] * gains


if __name__ == "__main__":
    sys.stdout.buffer.write(convert(Path(sys.argv[1])))
