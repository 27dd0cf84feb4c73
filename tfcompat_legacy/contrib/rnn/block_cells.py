"""The block cells: the stock LSTM and GRU under other names and defaults."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.contrib.rnn import block_kernels
from tfcompat_legacy.contrib.rnn.base import LSTMStateTuple, UnitsCell
from tfcompat_legacy.restored.cell_math import depth, gru_step
from tfcompat_legacy.restored.linear import Linear
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf


class _BlockCell(UnitsCell):
    """Became a layer only in 1.5. Until then it found its variables in the scope of each call."""

    def _early_scope(self) -> str:
        return type(self).__name__

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        if target.within("1.5-"):
            return super().__call__(inputs, state, scope)
        with tf.variable_scope(scope or self._early_scope()):
            return self.call(inputs, state)


class LSTMBlockCell(_BlockCell):
    """An LSTM step in one kernel. Its gradient takes no notice of clipping.

    `clip_cell` is 1.3's switch for the default limit, and `use_compatible_names` gave 0.12's cell LSTMCell's names.
    """

    def __init__(
        self,
        num_units: int,
        forget_bias: float = 1.0,
        cell_clip: float | None = None,
        use_peephole: bool = False,
        dtype: Any = None,
        reuse: Any = None,
        name: str = "lstm_cell",
        *,
        clip_cell: bool = True,
        use_compatible_names: bool = False,
    ) -> None:
        super().__init__(num_units, reuse, dtype=dtype, name=name)
        self._forget_bias, self._use_peephole, self._compatible = forget_bias, use_peephole, use_compatible_names
        self._cell_clip = block_kernels.clip_limit(cell_clip) if clip_cell else block_kernels.NO_CLIP

    def _early_scope(self) -> str:
        if target.within("1.0-"):
            return self.name
        return "LSTMCell" if self._compatible else "LSTMBlockCell"

    @property
    def state_size(self) -> Any:
        return lstm_state(self._num_units, self._num_units)

    def call(self, inputs: Any, state: Any) -> Any:
        (memory, output), dtype = state, inputs.dtype.base_dtype
        weights = block_kernels.lstm_variables(
            depth(inputs), self._num_units, dtype, self._use_peephole, self._compatible
        )
        step = tf.raw_ops.LSTMBlockCell(
            x=inputs, cs_prev=memory, h_prev=output, forget_bias=self._forget_bias, cell_clip=self._cell_clip, **weights
        )
        return step.h, lstm_state(step.cs, step.h)


def lstm_state(memory: Any, output: Any) -> Any:
    """A block cell's state was a plain pair up to 1.0."""
    return (memory, output) if target.within("-1.0") else LSTMStateTuple(memory, output)


class GRUBlockCell(_BlockCell):
    """`cell_size` is the old name of `num_units`."""

    _gate_names, _candidate_names = ("w_ru", "b_ru"), ("w_c", "b_c")

    def __init__(
        self, num_units: int | None = None, cell_size: int | None = None, reuse: Any = None, name: str = "gru_cell"
    ) -> None:
        units = num_units or cell_size
        if not units or num_units and cell_size:
            raise ValueError("give either num_units or cell_size")
        super().__init__(units, reuse, name=name)

    def call(self, inputs: Any, state: Any) -> Any:
        gates = Linear([inputs, state], 2 * self._num_units, True, tf.ones_initializer(), names=self._gate_names)
        candidate = Linear([inputs, state], self._num_units, True, names=self._candidate_names)
        output = gru_step(gates([inputs, state]), state, lambda reset: tf.tanh(candidate([inputs, reset * state])))
        return output, output


class GRUBlockCellV2(GRUBlockCell):
    """With the variable names of GRUCell."""

    _gate_names, _candidate_names = ("gates/kernel", "gates/bias"), ("candidate/kernel", "candidate/bias")
