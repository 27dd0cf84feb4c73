"""What the cells of tf.contrib.rnn share."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.restored.cell_bases import AnyVersionCell
from tfcompat_legacy.restored.cell_math import depth
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf

LSTMStateTuple = tf.nn.rnn_cell.LSTMStateTuple


def tuple_state(state_is_tuple: bool | None) -> bool:
    """These cells kept their state in one tensor by default up to 1.1."""
    return target.within("1.2-") if state_is_tuple is None else state_is_tuple


def early_initializer(initializer: Any) -> Any:
    """A scope with the initializer of a cell that, from 1.2, accepted one and did not use it."""
    return default_initializer(initializer if target.within("-1.1") else None)


def default_initializer(initializer: Any) -> Any:
    return tf.variable_scope(tf.get_variable_scope(), initializer=initializer, auxiliary_name_scope=False)


def zero_bias(name: str, size: int, dtype: Any) -> Any:
    return tf.get_variable(name, [size], dtype, tf.zeros_initializer())


def project(inputs: Any, name: str, size: int, initializer: Any = None) -> Any:
    """The inputs times the matrix variable `name`."""
    return tf.matmul(inputs, tf.get_variable(name, [depth(inputs), size], inputs.dtype.base_dtype, initializer))


class UnitsCell(AnyVersionCell):
    """A cell whose state and output are `num_units` wide."""

    def __init__(self, num_units: int, reuse: Any = None, **layer_options: Any) -> None:
        super().__init__(_reuse=reuse, **layer_options)
        self._num_units = num_units

    @property
    def state_size(self) -> Any:
        return self._num_units

    @property
    def output_size(self) -> Any:
        return self._num_units


class MemoryCell(UnitsCell):
    """A cell whose state is its memory and its output, which may be projected."""

    _num_proj: int | None = None

    @property
    def state_size(self) -> Any:
        return LSTMStateTuple(self._num_units, self.output_size)

    @property
    def output_size(self) -> Any:
        return self._num_proj or self._num_units
