"""The stock cells of TensorFlow 1.1 and earlier."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.restored.cell_bases import RNNCell
from tfcompat_legacy.restored.cell_math import clipped, depth, gru_step, lstm_step, sharded_matrix
from tfcompat_legacy.restored.linear import Linear, affine, linear
from tfcompat_legacy.rules.rnn_cells import warn_if_cells_repeat
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf

LSTMStateTuple = tf.nn.rnn_cell.LSTMStateTuple


def _scope(name: str) -> Any:
    """Scopes were capitalised before 1.0."""
    return tf.variable_scope(name if target.within("-0.12") else name.lower())


def _tuple_state(state_is_tuple: bool | None) -> bool:
    return target.within("0.11-") if state_is_tuple is None else state_is_tuple


class _UnitsCell(RNNCell):
    """A cell with `num_units` outputs. `input_size` was accepted, and unused, in every release that had it."""

    def __init__(self, num_units: int, input_size: Any = None, activation: Any = None, reuse: Any = None) -> None:
        self._num_units = num_units
        self._activation = activation or tf.tanh
        self._reuse = reuse

    @property
    def state_size(self) -> Any:
        return self._num_units

    @property
    def output_size(self) -> Any:
        return self._num_units


class BasicRNNCell(_UnitsCell):
    _scope_name = "basic_rnn_cell"

    def call(self, inputs: Any, state: Any) -> Any:
        output = self._activation(linear([inputs, state], self._num_units, True))
        return output, output


class GRUCell(_UnitsCell):
    _scope_name = "gru_cell"

    def call(self, inputs: Any, state: Any) -> Any:
        def candidate(reset: Any) -> Any:
            with _scope("Candidate"):
                return self._activation(linear([inputs, reset * state], self._num_units, True))

        with _scope("Gates"):
            gates = linear([inputs, state], 2 * self._num_units, True, 1.0)
        output = gru_step(gates, state, candidate)
        return output, output


class _LSTM(_UnitsCell):
    """The LSTM's step. Subclasses say where its variables are."""

    _cell_clip: Any = None
    _forget_bias: Any
    _state_is_tuple: bool

    @property
    def state_size(self) -> Any:
        sizes = LSTMStateTuple(self._num_units, self.output_size)
        return sizes if self._state_is_tuple else sum(sizes)

    def _gates(self, inputs: list[Any]) -> Any:
        return linear(inputs, 4 * self._num_units, True)

    def _peepholes(self, dtype: Any) -> list[Any] | None:
        return None

    def _project(self, output: Any) -> Any:
        return output

    def call(self, inputs: Any, state: Any) -> Any:
        memory, output = state if self._state_is_tuple else tf.split(state, [self._num_units, self.output_size], 1)
        gates = tf.split(self._gates([inputs, output]), 4, 1)
        peepholes, clip = self._peepholes(inputs.dtype.base_dtype), lambda new: clipped(new, self._cell_clip)
        memory, output = lstm_step(gates, memory, self._forget_bias, self._activation, peepholes, clip)
        output = self._project(output)
        return output, LSTMStateTuple(memory, output) if self._state_is_tuple else tf.concat([memory, output], 1)


class BasicLSTMCell(_LSTM):
    _scope_name = "basic_lstm_cell"

    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        input_size: Any = None,
        state_is_tuple: bool | None = None,
        activation: Any = None,
        reuse: Any = None,
    ) -> None:
        _UnitsCell.__init__(self, num_units, input_size, activation, reuse)
        self._forget_bias = forget_bias
        self._state_is_tuple = _tuple_state(state_is_tuple)


class LSTMCell(_LSTM):
    _scope_name = "lstm_cell"

    def __init__(
        self,
        num_units: int,
        input_size: Any = None,
        use_peepholes: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_proj: int | None = None,
        proj_clip: Any = None,
        num_unit_shards: int | None = None,
        num_proj_shards: int | None = None,
        forget_bias: Any = 1.0,
        state_is_tuple: bool | None = None,
        activation: Any = None,
        reuse: Any = None,
    ) -> None:
        _UnitsCell.__init__(self, num_units, input_size, activation, reuse)
        self._use_peepholes, self._cell_clip, self._initializer = use_peepholes, cell_clip, initializer
        self._num_proj, self._proj_clip = num_proj, proj_clip
        self._num_unit_shards, self._num_proj_shards = num_unit_shards, num_proj_shards
        self._forget_bias = forget_bias
        self._state_is_tuple = _tuple_state(state_is_tuple)

    @property
    def output_size(self) -> Any:
        return self._num_proj or self._num_units

    def _gates(self, inputs: list[Any]) -> Any:
        size = 4 * self._num_units
        if target.within("-0.12"):
            kernel = self._stacked_shards("W", inputs, size, self._num_unit_shards)
            return affine(inputs, kernel, tf.get_variable("B", [size], kernel.dtype.base_dtype, tf.zeros_initializer()))
        return self._partitioned(tf.get_variable_scope(), inputs, size, True, self._num_unit_shards)

    def _peepholes(self, dtype: Any) -> list[Any] | None:
        if not self._use_peepholes:
            return None
        names = [f"W_{gate}_diag" if target.within("-0.12") else f"w_{gate.lower()}_diag" for gate in "FIO"]
        return [tf.get_variable(name, [self._num_units], dtype, self._initializer) for name in names]

    def _project(self, output: Any) -> Any:
        if self._num_proj is None:
            return output
        if target.within("-0.12"):
            output = affine([output], self._stacked_shards("W_P", [output], self._num_proj, self._num_proj_shards))
        else:
            shards = self._num_proj_shards or self._num_unit_shards
            output = self._partitioned("projection", [output], self._num_proj, False, shards)
        return clipped(output, self._proj_clip)

    def _partitioned(self, scope: Any, inputs: list[Any], size: int, bias: bool, shards: int | None) -> Any:
        with tf.variable_scope(scope, partitioner=tf.fixed_size_partitioner(shards) if shards else None):
            return Linear(inputs, size, bias, kernel_initializer=self._initializer)(inputs)

    def _stacked_shards(self, name: str, inputs: list[Any], columns: int, shards: int | None) -> Any:
        rows = sum(map(depth, inputs))
        return sharded_matrix(name, rows, columns, inputs[0].dtype.base_dtype, shards, self._initializer)


class MultiRNNCell(RNNCell):
    _scope_name = "multi_rnn_cell"

    def __init__(self, cells: list[Any], state_is_tuple: bool | None = None) -> None:
        if not cells:
            raise ValueError("MultiRNNCell needs at least one cell")
        warn_if_cells_repeat(cells)
        self._cells = cells
        self._state_is_tuple = _tuple_state(state_is_tuple)
        if not self._state_is_tuple and any(tf.nest.is_nested(cell.state_size) for cell in cells):
            if state_is_tuple is not None:
                raise ValueError("a cell's state is a tuple, so MultiRNNCell needs state_is_tuple=True")
            self._state_is_tuple = True

    @property
    def state_size(self) -> Any:
        sizes = tuple(cell.state_size for cell in self._cells)
        return sizes if self._state_is_tuple else sum(sizes)

    @property
    def output_size(self) -> Any:
        return self._cells[-1].output_size

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        if self._state_is_tuple and target.within("1.1"):
            return tuple(cell.zero_state(batch_size, dtype) for cell in self._cells)
        return RNNCell.zero_state(self, batch_size, dtype)

    def call(self, inputs: Any, state: Any) -> Any:
        if not self._state_is_tuple:
            state = tf.split(state, [cell.state_size for cell in self._cells], 1)
        elif not tf.nest.is_nested(state):
            raise ValueError(
                f"the state must be a tuple of {len(self._cells)}, but is {state}. "
                "For a program that keeps it in one tensor, set TFCOMPAT_VERSION=0.10"
            )
        prefix = "Cell" if target.within("-0.12") else "cell_"
        new_states = []
        for index, cell in enumerate(self._cells):
            with tf.variable_scope(f"{prefix}{index}"):
                inputs, new_state = cell(inputs, state[index])
            new_states.append(new_state)
        return inputs, tuple(new_states) if self._state_is_tuple else tf.concat(new_states, 1)
