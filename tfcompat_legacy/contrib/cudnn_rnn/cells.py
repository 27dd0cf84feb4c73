"""Ordinary cells that compute what cuDNN does, and so can load its checkpoints."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.contrib.rnn.base import UnitsCell
from tfcompat_legacy.contrib.rnn.block_cells import LSTMBlockCell
from tfcompat_legacy.restored.cell_math import gru_step
from tfcompat_legacy.restored.linear import Linear
from tfcompat_legacy.runtime.modern import tf

Map = Callable[[Any], Any]


def cudnn_gru_step(inputs: Any, state: Any, gates: Map, from_input: Map, from_state: Map) -> Any:
    """cuDNN's GRU resets the state after its projection, not before."""
    return gru_step(
        gates([inputs, state]), state, lambda reset: tf.tanh(from_input([inputs]) + reset * from_state([state]))
    )


class CudnnCompatibleLSTMCell(LSTMBlockCell):
    def __init__(self, num_units: int, reuse: Any = None) -> None:
        super().__init__(num_units, forget_bias=0, reuse=reuse, name="cudnn_compatible_lstm_cell", clip_cell=False)


class CudnnCompatibleGRUCell(UnitsCell):
    def __init__(self, num_units: int, reuse: Any = None, kernel_initializer: Any = None) -> None:
        super().__init__(num_units, reuse)
        self._kernel_initializer = kernel_initializer

    def _map(self, scope: str, operands: list[Any], count: int = 1, bias_initializer: Any = None) -> Map:
        with tf.variable_scope(scope):
            return Linear(operands, count * self._num_units, True, bias_initializer, self._kernel_initializer)

    def call(self, inputs: Any, state: Any) -> Any:
        gates = self._map("gates", [inputs, state], 2, tf.ones_initializer())
        from_input = self._map("candidate/input_projection", [inputs])
        output = cudnn_gru_step(inputs, state, gates, from_input, self._map("candidate/hidden_projection", [state]))
        return output, output
