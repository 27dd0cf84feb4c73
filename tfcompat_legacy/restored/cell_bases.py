"""Base classes for cells that make their variables with get_variable as they are called."""

from __future__ import annotations

import re
from abc import ABCMeta
from typing import Any

from tfcompat_legacy.private import rnn as private
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf

LayerCell: Any = tf.nn.rnn_cell.RNNCell
_WORD_START = re.compile(r"(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])")


def own_scope(cell: Any, scope: Any) -> Any:
    """The variable scope that a cell of 1.1 or earlier opened for one call."""
    name = type(cell).__name__
    if target.within("1.0-"):
        name = cell._scope_name or _WORD_START.sub("_", name).lower()
    return tf.variable_scope(scope or name, reuse=getattr(cell, "_reuse", None) or None)


class RNNCell(metaclass=ABCMeta):  # noqa: B024
    """A cell as it was up to 1.1: it owns no variables, and finds them in the scope of each call."""

    _scope_name = ""  # in 1.0 and 1.1, where it is not the class's name in snake case

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        with own_scope(self, scope):
            return self.call(inputs, state)

    def call(self, inputs: Any, state: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")

    @property
    def state_size(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define state_size")

    @property
    def output_size(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define output_size")

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        with tf.name_scope(f"{type(self).__name__}ZeroState"):
            return private.zero_state_tensors(self.state_size, batch_size, dtype)


RNNCell.register(LayerCell)


class AnyVersionCell(LayerCell):
    """Runs `call` in the scope of each call up to 1.1, and from 1.2 in the scope of its first, as a layer does."""

    _scope_name = ""

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        if target.within("-1.1"):
            with own_scope(self, scope):
                return self.call(inputs, state)
        return super().__call__(inputs, state, scope)


class SizedByItsCell:
    """For a wrapper that has the sizes and the zero state of the cell that it wraps."""

    _cell: Any

    @property
    def state_size(self) -> Any:
        return self._cell.state_size

    @property
    def output_size(self) -> Any:
        return self._cell.output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        return self._cell.zero_state(batch_size, dtype)
