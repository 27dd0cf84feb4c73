"""Rough sizes and times of a step, from the graph's shapes and those of one call's feeds."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from typing import Any

from tfcompat_legacy.fast.callables import Signature

SECONDS_PER_MULTIPLICATION = 1.5e-11
_SECONDS_PER_ELEMENT = 1e-9
_USUAL_SIZE = 64
_MOVES_NO_DATA = re.compile(r"Variable|Placeholder|Identity|Const|Read|Reshape|Shape|Size|Rank|Enter|TensorArray")


class Estimate:
    def __init__(self, graph: Any, signature: Signature, values: Sequence[Any]) -> None:
        self._fetches = [graph.get_tensor_by_name(name) for name in signature.fetches]
        shapes = (graph.get_tensor_by_name(name).shape for name in signature.feeds)
        open_sizes = {
            size
            for shape, value in zip(shapes, values, strict=True)
            for axis, size in enumerate(value.shape)
            if shape.ndims is None or shape.as_list()[axis] is None
        }
        self._guesses = sorted(open_sizes, reverse=True) or [_USUAL_SIZE]

    def _shape(self, tensor: Any) -> list[int]:
        """Its shape, with the sizes that the graph leaves open taken from those of the feeds, largest first."""
        guesses = iter(self._guesses)
        shape = [None] if tensor.shape.ndims is None else tensor.shape.as_list()
        return [next(guesses, self._guesses[-1]) if size is None else size for size in shape]

    def _elements(self, tensor: Any) -> int:
        return math.prod(self._shape(tensor))

    @property
    def fetched_elements(self) -> int:
        return sum(map(self._elements, self._fetches))

    def seconds(self, op: Any) -> float:
        """The time of `op` on one core."""
        if _MOVES_NO_DATA.match(op.type) or not op.outputs:
            return 0
        output = self._elements(op.outputs[0])
        if "MatMul" in op.type:  # m*k*n is the root of the product of m*k, k*n and m*n
            return math.sqrt(math.prod(map(self._elements, op.inputs[:2])) * output) * SECONDS_PER_MULTIPLICATION
        if op.type in ("Conv2D", "Conv3D"):  # with its two gradients
            return 3 * output * math.prod(self._shape(op.inputs[1])[:-1]) * SECONDS_PER_MULTIPLICATION
        inputs = () if "Gather" in op.type else op.inputs
        return max([output, *map(self._elements, inputs)]) * _SECONDS_PER_ELEMENT
