"""The cells that embed or project around another cell."""

from __future__ import annotations

import math
from contextlib import nullcontext
from typing import Any

from tfcompat_legacy.private import rnn as private
from tfcompat_legacy.restored.cell_bases import AnyVersionCell, SizedByItsCell, own_scope
from tfcompat_legacy.restored.linear import linear
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf


class _Wrapper(SizedByItsCell, AnyVersionCell):
    """Up to 1.1 the wrapped cell ran beside the wrapper's scope. From 1.2 it runs inside it."""

    def __init__(self, cell: Any, reuse: Any) -> None:
        super().__init__(_reuse=reuse)
        private.assert_like_rnncell("cell", cell)
        self._cell = cell

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        if target.within("-1.1"):
            return self._step(inputs, state, lambda: own_scope(self, scope))
        return super().__call__(inputs, state, scope)

    def call(self, inputs: Any, state: Any) -> Any:
        return self._step(inputs, state, lambda: nullcontext(tf.get_variable_scope()))

    def _step(self, inputs: Any, state: Any, scope: Any) -> Any:
        raise NotImplementedError


def _positive(name: str, size: int) -> int:
    if size < 1:
        raise ValueError(f"{name} must be at least 1, but is {size}")
    return size


class EmbeddingWrapper(_Wrapper):
    def __init__(
        self, cell: Any, embedding_classes: int, embedding_size: int, initializer: Any = None, reuse: Any = None
    ) -> None:
        super().__init__(cell, reuse)
        self._embedding_classes = _positive("embedding_classes", embedding_classes)
        self._embedding_size = _positive("embedding_size", embedding_size)
        self._initializer = initializer

    def _step(self, inputs: Any, state: Any, scope: Any) -> Any:
        with scope() as variables, tf.device("/cpu:0"):
            unit_variance = tf.random_uniform_initializer(-math.sqrt(3), math.sqrt(3))
            table = tf.get_variable(
                "embedding",
                [self._embedding_classes, self._embedding_size],
                tf.nest.flatten(state)[0].dtype.base_dtype,
                self._initializer or variables.initializer or unit_variance,
            )
            embedded = tf.nn.embedding_lookup(table, tf.reshape(inputs, [-1]))
        return self._cell(embedded, state)


class InputProjectionWrapper(_Wrapper):
    """`input_size` was accepted, and unused, in every release."""

    def __init__(
        self, cell: Any, num_proj: int, activation: Any = None, input_size: Any = None, reuse: Any = None
    ) -> None:
        super().__init__(cell, reuse)
        self._num_proj, self._activation = num_proj, activation

    def _step(self, inputs: Any, state: Any, scope: Any) -> Any:
        with scope():
            projected = linear(inputs, self._num_proj, True)
        return self._cell(self._activation(projected) if self._activation else projected, state)


class OutputProjectionWrapper(_Wrapper):
    def __init__(self, cell: Any, output_size: int, activation: Any = None, reuse: Any = None) -> None:
        super().__init__(cell, reuse)
        self._output_size, self._activation = _positive("output_size", output_size), activation

    @property
    def output_size(self) -> Any:
        return self._output_size

    def _step(self, inputs: Any, state: Any, scope: Any) -> Any:
        output, state = self._cell(inputs, state)
        with scope():
            projected = linear(output, self._output_size, True)
        return self._activation(projected) if self._activation else projected, state
