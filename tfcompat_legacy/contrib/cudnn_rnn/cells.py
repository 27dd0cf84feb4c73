"""Ordinary cells that compute what cuDNN does, and so can load its checkpoints."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from tfcompat_legacy.contrib.cudnn_rnn.formats import GRU_SCOPES
from tfcompat_legacy.contrib.rnn.base import UnitsCell
from tfcompat_legacy.contrib.rnn.block_cells import LSTMBlockCell
from tfcompat_legacy.restored.cell_math import depth, gru_step
from tfcompat_legacy.restored.linear import affine
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf

Map = Callable[[Any], Any]


def affine_maps(kernels: list[Any], biases: list[Any]) -> list[Map]:
    return [partial(affine, kernel=kernel, bias=bias) for kernel, bias in zip(kernels, biases, strict=True)]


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

    def _maps(self, input_size: int, dtype: Any) -> list[Map]:
        """The maps that cudnn_gru_step takes. From 1.5 the candidate's kernels are made before their biases."""
        units, scopes = self._num_units, GRU_SCOPES
        shapes = [(input_size + units, 2 * units), (input_size, units), (units, units)]
        kernels, biases = [], []
        for batch in ([0], [1], [2]) if target.within("-1.4") else ([0], [1, 2]):
            kernels += [
                tf.get_variable(f"{scopes[i]}kernel", shapes[i], dtype, self._kernel_initializer) for i in batch
            ]
            biases += [
                tf.get_variable(f"{scopes[i]}bias", shapes[i][1:], dtype, tf.constant_initializer(0 if i else 1))
                for i in batch
            ]
        return affine_maps(kernels, biases)

    def call(self, inputs: Any, state: Any) -> Any:
        output = cudnn_gru_step(inputs, state, *self._maps(depth(inputs), inputs.dtype.base_dtype))
        return output, output
