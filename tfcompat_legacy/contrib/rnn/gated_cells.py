"""Gated cells that are not LSTMs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.contrib.rnn.base import (
    LSTMStateTuple,
    MemoryCell,
    UnitsCell,
    default_initializer,
    project,
    zero_bias,
)
from tfcompat_legacy.restored.cell_math import blend, depth
from tfcompat_legacy.restored.linear import linear
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf


class NASCell(MemoryCell):
    """The cell that Zoph and Le's architecture search found (2017): a tree over eight pairs of projections."""

    _scope_name = "nas_rnn"

    def __init__(
        self, num_units: int, num_proj: int | None = None, use_bias: bool = False, reuse: Any = None, **kwargs: Any
    ) -> None:
        super().__init__(num_units, reuse, **kwargs)
        self._num_proj, self._use_bias = num_proj, use_bias

    def call(self, inputs: Any, state: Any) -> Any:
        (memory, output), width = state, 8 * self._num_units
        kernel = "weights" if target.within("-1.1") else "kernel"
        recurrent, direct = project(output, f"recurrent_{kernel}", width), project(inputs, kernel, width)
        if self._use_bias:
            recurrent += zero_bias("bias", width, recurrent.dtype)
        pairs = enumerate(zip(tf.split(direct, 8, 1), tf.split(recurrent, 8, 1), strict=True))
        a, b, c, d, e, f, g, h = (x * m if index == 3 else x + m for index, (x, m) in pairs)
        sigmoid, tanh, relu = tf.sigmoid, tf.tanh, tf.nn.relu
        memory = tanh(tanh(sigmoid(a) * relu(b)) + memory) * tanh(sigmoid(c) + relu(d))
        output = tanh(memory * tanh(tanh(tanh(e) * sigmoid(f)) + sigmoid(tanh(g) + sigmoid(h))))
        if self._num_proj:
            output = project(output, "projection_weights", self._num_proj)
        return output, LSTMStateTuple(memory, output)


class UGRNNCell(UnitsCell):
    """A plain RNN with an update gate (Collins et al., 2017)."""

    def __init__(
        self,
        num_units: int,
        initializer: Any = None,
        forget_bias: Any = 1.0,
        activation: Callable[[Any], Any] | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, reuse)
        self._initializer, self._forget_bias, self._activation = initializer, forget_bias, activation or tf.tanh

    def call(self, inputs: Any, state: Any) -> Any:
        with default_initializer(self._initializer):
            keep, candidate = tf.split(linear([inputs, state], 2 * self._num_units, True), 2, 1)
        state = blend(tf.sigmoid(keep + self._forget_bias), state, self._activation(candidate))
        return state, state


class IntersectionRNNCell(UnitsCell):
    """Has one update gate through time and one through depth (Collins et al., 2017)."""

    def __init__(
        self,
        num_units: int,
        num_in_proj: int | None = None,
        initializer: Any = None,
        forget_bias: Any = 1.0,
        y_activation: Callable[[Any], Any] | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, reuse)
        self._num_input_proj, self._initializer = num_in_proj, initializer
        self._forget_bias, self._y_activation = forget_bias, y_activation or tf.nn.relu

    def call(self, inputs: Any, state: Any) -> Any:
        units = self._num_units
        with default_initializer(self._initializer):
            if depth(inputs) != units:
                if not self._num_input_proj:
                    raise ValueError(f"{depth(inputs)} inputs to {units} units need a projection: set num_in_proj")
                with tf.variable_scope("in_projection"):
                    inputs = linear(inputs, units, True)
            keep_state, new_state, keep_input, new_output = tf.split(linear([inputs, state], 4 * units, True), 4, 1)
        output = blend(tf.sigmoid(keep_input + self._forget_bias), inputs, self._y_activation(new_output))
        return output, blend(tf.sigmoid(keep_state + self._forget_bias), state, tf.tanh(new_state))


class SRUCell(UnitsCell):
    """The simple recurrent unit (Lei et al., 2017), whose gates do not read the state."""

    def __init__(
        self,
        num_units: int,
        activation: Callable[[Any], Any] | None = None,
        reuse: Any = None,
        name: str | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(num_units, reuse, name=name, **kwargs)
        self._activation = activation or tf.tanh

    def call(self, inputs: Any, state: Any) -> Any:
        units = self._num_units
        candidate, gates, skipped = tf.split(project(inputs, "kernel", 4 * units), [units, 2 * units, units], 1)
        keep, read = tf.split(tf.sigmoid(gates + zero_bias("bias", 2 * units, gates.dtype)), 2, 1)
        state = blend(keep, state, candidate)
        return blend(read, self._activation(state), skipped), state
