"""Cells in which each unit reads only its own past (Li et al., 2018)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.contrib.rnn.base import LSTMStateTuple, UnitsCell, project
from tfcompat_legacy.restored.cell_math import gru_step, lstm_step
from tfcompat_legacy.runtime.modern import tf


class _IndependentCell(UnitsCell):
    def __init__(
        self,
        num_units: int,
        activation: Callable[[Any], Any] | None = None,
        reuse: Any = None,
        kernel_initializer: Any = None,
        bias_initializer: Any = None,
        name: str | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(num_units, reuse, name=name, dtype=dtype)
        self._activation = activation or tf.tanh
        self._kernel_initializer, self._bias_initializer = kernel_initializer, bias_initializer

    def _gates(self, inputs: Any, state: Any, count: int, kernel: str = "kernel_w", bias_start: float = 0) -> Any:
        size, dtype = count * self._num_units, inputs.dtype.base_dtype
        direct = project(inputs, kernel, size, self._kernel_initializer)
        diagonal = tf.get_variable("kernel_u", [1, size], dtype, tf.random_uniform_initializer(-1, 1))
        bias = tf.get_variable("bias", [size], dtype, self._bias_initializer or tf.constant_initializer(bias_start))
        return direct + tf.tile(state, [1, count]) * diagonal + bias


class IndRNNCell(_IndependentCell):
    def __init__(
        self, num_units: int, activation: Any = None, reuse: Any = None, name: str | None = None, dtype: Any = None
    ) -> None:
        super().__init__(num_units, activation, reuse, name=name, dtype=dtype)

    def call(self, inputs: Any, state: Any) -> Any:
        state = self._activation(self._gates(inputs, state, 1))
        return state, state


class IndyGRUCell(_IndependentCell):
    def call(self, inputs: Any, state: Any) -> Any:
        with tf.variable_scope("gates"):
            gates = self._gates(inputs, state, 2, bias_start=1)
        with tf.variable_scope("candidate"):
            new = gru_step(
                gates, state, lambda reset: self._activation(self._gates(inputs, reset * state, 1, "kernel"))
            )
        return new, new


class IndyLSTMCell(_IndependentCell):
    def __init__(self, num_units: int, forget_bias: Any = 1.0, *args: Any, **kwargs: Any) -> None:
        super().__init__(num_units, *args, **kwargs)
        self._forget_bias = forget_bias

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._num_units, self._num_units)

    def call(self, inputs: Any, state: Any) -> Any:
        memory, output = state
        gates = tf.split(self._gates(inputs, output, 4), 4, 1)
        memory, output = lstm_step(gates, memory, self._forget_bias, self._activation)
        return output, LSTMStateTuple(memory, output)
