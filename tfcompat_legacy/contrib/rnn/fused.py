"""Fused cells run over a whole time-major sequence, given as a tensor or as a list of steps."""

from __future__ import annotations

from abc import ABCMeta, abstractmethod
from typing import Any

from tfcompat_legacy.contrib.rnn import block_kernels
from tfcompat_legacy.contrib.rnn.block_cells import lstm_state
from tfcompat_legacy.restored.cell_math import depth, size_along
from tfcompat_legacy.runtime import overlay, target
from tfcompat_legacy.runtime.modern import tf

Layer: Any = tf.layers.Layer


class FusedRNNCell(metaclass=ABCMeta):
    @abstractmethod
    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        """The outputs, in the form of the inputs, and the last state."""


class FusedRNNCellAdaptor(FusedRNNCell):
    """An ordinary cell as a fused one."""

    def __init__(self, cell: Any, use_dynamic_rnn: bool = False) -> None:
        self._cell, self._use_dynamic_rnn = cell, use_dynamic_rnn

    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        options = {"initial_state": initial_state, "dtype": dtype, "sequence_length": sequence_length, "scope": scope}
        is_list = isinstance(inputs, list)
        if self._use_dynamic_rnn:
            run = overlay.resolve("tf.nn.dynamic_rnn")
            outputs, state = run(self._cell, tf.stack(inputs) if is_list else inputs, time_major=True, **options)
            return tf.unstack(outputs) if is_list else outputs, state
        run = overlay.resolve("tf.nn.static_rnn")
        outputs, state = run(self._cell, inputs if is_list else tf.unstack(inputs), **options)
        return outputs if is_list else tf.stack(outputs), state


def reverse_in_time(steps: Any, lengths: Any) -> Any:
    """A list is reversed whole, whatever the lengths."""
    if isinstance(steps, list):
        return steps[::-1]
    return tf.reverse(steps, [0]) if lengths is None else tf.reverse_sequence(steps, lengths, 0, 1)


class TimeReversedFusedRNN(FusedRNNCell):
    """Runs a fused cell from the last step to the first."""

    def __init__(self, cell: Any) -> None:
        self._cell = cell

    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        options = {"initial_state": initial_state, "dtype": dtype, "sequence_length": sequence_length, "scope": scope}
        outputs, state = self._cell(reverse_in_time(inputs, sequence_length), **options)
        return reverse_in_time(outputs, sequence_length), state


@FusedRNNCell.register
class LSTMBlockWrapper(Layer):
    """The start and the end of a fused LSTM. Subclasses define `num_units` and `_call_cell`."""

    num_units: Any

    def _call_cell(
        self, inputs: Any, initial_cell_state: Any, initial_output: Any, dtype: Any, sequence_length: Any
    ) -> Any:
        """The memory and the output after each step."""
        raise NotImplementedError(f"{type(self).__name__} must define _call_cell")

    def __call__(
        self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None, scope: Any = None
    ) -> Any:
        if target.within("1.5-"):
            return super().__call__(inputs, initial_state, dtype, sequence_length, scope=scope)
        with tf.variable_scope(scope or (type(self).__name__ if target.within("-0.12") else "lstm_block_wrapper")):
            return self.call(inputs, initial_state, dtype, sequence_length)

    def call(self, inputs: Any, initial_state: Any = None, dtype: Any = None, sequence_length: Any = None) -> Any:
        steps = tf.convert_to_tensor(inputs)
        if steps.shape.ndims != 3:
            raise ValueError(f"a fused cell takes inputs [time, batch, depth], but got {steps}")
        dtype = dtype or steps.dtype.base_dtype
        if initial_state is None:
            initial_state = [tf.zeros([size_along(steps, 1), self.num_units], dtype)] * 2
        memory, output = initial_state
        history = self._call_cell(steps, memory, output, dtype, sequence_length)
        outputs, state = block_kernels.within_lengths(initial_state, history, sequence_length)
        return tf.unstack(outputs) if isinstance(inputs, list) else outputs, lstm_state(*state)


class LSTMBlockFusedCell(LSTMBlockWrapper):
    """An LSTM over all steps in one kernel."""

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: float | None = None,
        use_peephole: bool = False,
        reuse: Any = None,
        dtype: Any = None,
        name: str = "lstm_fused_cell",
    ) -> None:
        super().__init__(_reuse=reuse, name=name, dtype=dtype)
        self.num_units, self._forget_bias, self._use_peephole = num_units, forget_bias, use_peephole
        self._cell_clip = block_kernels.clip_limit(cell_clip)

    def _call_cell(
        self, inputs: Any, initial_cell_state: Any, initial_output: Any, dtype: Any, sequence_length: Any
    ) -> Any:
        weights = block_kernels.lstm_variables(depth(inputs), self.num_units, dtype, self._use_peephole)
        self._trainable_weights = [weight for weight in weights.values() if isinstance(weight, tf.Variable)]
        return block_kernels.lstm_over_time(
            inputs, initial_cell_state, initial_output, sequence_length,
            forget_bias=self._forget_bias, cell_clip=self._cell_clip, **weights,
        )  # fmt: skip
