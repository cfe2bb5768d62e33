"""Writes a LiteRT model, one operation at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import flatbuffers
import numpy as np
from ai_edge_litert import schema_py_generated as schema

from edge.imaging.frame import Image

_TYPES = {"float32": "FLOAT32", "int32": "INT32", "int8": "INT8"}
_SCHEMA_VERSION = 3
_LARGEST_WEIGHT = 127


class Tensor(NamedTuple):
    number: int
    shape: tuple[int, ...]


class Graph:
    def __init__(self) -> None:
        self._buffers = [schema.BufferT()]  # The first stands for "no data".
        self._tensors: list[Any] = []
        self._operators: list[Any] = []
        self._codes: list[int] = []

    def variable(self, shape: Sequence[int]) -> Tensor:
        return self._tensor(shape, type=schema.TensorType.FLOAT32)

    def constant(self, values: Any, dtype: str = "float32", quantization: Any = None) -> Tensor:
        array = np.ascontiguousarray(values, dtype)
        self._buffers.append(schema.BufferT(array.ravel().view(np.uint8)))
        kind, buffer = getattr(schema.TensorType, _TYPES[dtype]), len(self._buffers) - 1
        return self._tensor(array.shape, type=kind, buffer=buffer, quantization=quantization)

    def apply(
        self, name: str, inputs: Sequence[Tensor], shape: Sequence[int], options: Any = None
    ) -> Tensor:
        code, output = getattr(schema.BuiltinOperator, name), self.variable(shape)
        if code not in self._codes:
            self._codes.append(code)
        kind = "NONE" if options is None else type(options).__name__.removesuffix("T")
        self._operators.append(
            schema.OperatorT(
                self._codes.index(code),
                [tensor.number for tensor in inputs],
                [output.number],
                getattr(schema.BuiltinOptions, kind),
                options,
            )
        )
        return output

    def add(self, first: Tensor, second: Tensor) -> Tensor:
        return self.apply("ADD", [first, second], first.shape, schema.AddOptionsT())

    def reshape(self, x: Tensor, *shape: int) -> Tensor:
        return self.apply("RESHAPE", [x, self.constant(shape, "int32")], shape)

    def transpose(self, x: Tensor, *order: int) -> Tensor:
        shape = [x.shape[axis] for axis in order]
        return self.apply("TRANSPOSE", [x, self.constant(order, "int32")], shape)

    def concatenate(self, parts: Sequence[Tensor], axis: int) -> Tensor:
        shape = list(parts[0].shape)
        shape[axis] = sum(part.shape[axis] for part in parts)
        return self.apply("CONCATENATION", parts, shape, schema.ConcatenationOptionsT(axis))

    def multiply_matrices(self, left: Tensor, right: Tensor, *, transposed: bool) -> Tensor:
        shape = *left.shape[:-1], right.shape[-2 if transposed else -1]
        options = schema.BatchMatMulOptionsT(adjY=transposed)
        return self.apply("BATCH_MATMUL", [left, right], shape, options)

    def softmax(self, x: Tensor) -> Tensor:
        return self.apply("SOFTMAX", [x], x.shape, schema.SoftmaxOptionsT(beta=1))

    def gelu(self, x: Tensor) -> Tensor:
        return self.apply("GELU", [x], x.shape, schema.GeluOptionsT())

    def standardise(self, x: Tensor, epsilon: float) -> Tensor:
        """A layer norm without its gain and bias, which belong in the next weights."""

        def row_means(values: Tensor) -> Tensor:
            inputs = values, self.constant([1], "int32")
            return self.apply("MEAN", inputs, (x.shape[0], 1), schema.ReducerOptionsT(True))

        centred = self.apply("SUB", [x, row_means(x)], x.shape, schema.SubOptionsT())
        variance = row_means(self.apply("SQUARE", [centred], x.shape))
        scale = self.apply("RSQRT", [self.add(variance, self.constant([epsilon]))], variance.shape)
        return self.apply("MUL", [centred, scale], x.shape, schema.MulOptionsT())

    def linear(self, x: Tensor, weights: Image, bias: Image) -> Tensor:
        """In 8 bits, with a scale for each row of weights and, as it runs, of input."""
        scales = np.abs(weights).max(axis=1).clip(1e-12) / _LARGEST_WEIGHT
        quantization = schema.QuantizationParametersT(
            scale=scales.astype(np.float32), zeroPoint=np.zeros(len(scales), np.int64)
        )
        whole = self.constant(np.rint(weights / scales[:, None]), "int8", quantization)
        options = schema.FullyConnectedOptionsT(asymmetricQuantizeInputs=True)
        shape = x.shape[0], len(weights)
        return self.apply("FULLY_CONNECTED", [x, whole, self.constant(bias)], shape, options)

    def to_bytes(self, source: Tensor, result: Tensor) -> bytes:
        result = self.reshape(result, 1, *result.shape)  # A batch of one, as in other models.
        placeholder = schema.BuiltinOperator.PLACEHOLDER_FOR_GREATER_OP_CODES
        codes = [
            schema.OperatorCodeT(min(code, placeholder), builtinCode=code) for code in self._codes
        ]
        graph = schema.SubGraphT(self._tensors, [source.number], [result.number], self._operators)
        model = schema.ModelT(_SCHEMA_VERSION, codes, [graph], buffers=self._buffers)
        builder = flatbuffers.Builder()
        builder.Finish(model.Pack(builder), b"TFL3")
        return bytes(builder.Output())

    def _tensor(self, shape: Sequence[int], **fields: Any) -> Tensor:
        self._tensors.append(schema.TensorT(list(shape), **fields))
        return Tensor(len(self._tensors) - 1, tuple(shape))
