"""LSTMs whose gates are convolutions (Shi et al., 2015)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from tfcompat_legacy.contrib.rnn.base import LSTMStateTuple, MemoryCell, zero_bias
from tfcompat_legacy.restored.cell_math import depth, lstm_step
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf


class ConvLSTMCell(MemoryCell):
    """`input_shape` is one example's, with the channels last. `initializers` never had an effect."""

    def __init__(
        self,
        conv_ndims: int,
        input_shape: Sequence[int],
        output_channels: int,
        kernel_shape: Sequence[int],
        use_bias: bool = True,
        skip_connection: bool = False,
        forget_bias: Any = 1.0,
        initializers: Any = None,
        name: str = "conv_lstm_cell",
    ) -> None:
        super().__init__(output_channels, name=name)
        if len(input_shape) != conv_ndims + 1:
            raise ValueError(f"input_shape needs {conv_ndims} sizes and the channels, but is {input_shape}")
        self._input_shape, self._kernel_shape = list(input_shape), list(kernel_shape)
        self._use_bias, self._skip_connection, self._forget_bias = use_bias, skip_connection, forget_bias

    def _image_shape(self, channels: int) -> Any:
        return tf.TensorShape([*self._input_shape[:-1], channels])

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._image_shape(self._num_units), self._image_shape(self._num_units))

    @property
    def output_size(self) -> Any:
        return self._image_shape(self._num_units + (self._input_shape[-1] if self._skip_connection else 0))

    def call(self, inputs: Any, state: Any) -> Any:
        (memory, output), width = state, 4 * self._num_units
        joined = tf.concat([inputs, output], -1)
        kernel = tf.get_variable("kernel", [*self._kernel_shape, depth(joined), width], joined.dtype)
        gates = tf.nn.convolution(joined, kernel, "SAME")
        if self._use_bias:
            gates += zero_bias("biases", width, gates.dtype)
        memory, output = lstm_step(tf.split(gates, 4, -1), memory, self._forget_bias)
        if self._skip_connection:
            output = tf.concat([output, inputs], -1)
        return output, LSTMStateTuple(memory, output)


class _FixedRankCell(ConvLSTMCell):
    _conv_ndims: int

    def __init__(self, name: str | None = None, **kwargs: Any) -> None:
        """Up to 1.6 the name was dropped."""
        name = "conv_lstm_cell" if target.within("-1.6") else name or f"conv_{self._conv_ndims}d_lstm_cell"
        super().__init__(self._conv_ndims, name=name, **kwargs)


class Conv1DLSTMCell(_FixedRankCell):
    _conv_ndims = 1


class Conv2DLSTMCell(_FixedRankCell):
    _conv_ndims = 2


class Conv3DLSTMCell(_FixedRankCell):
    _conv_ndims = 3
