"""LSTMs that recur along frequency as well as time (Sainath and Li, 2016).

One step's features are cut into windows of `feature_size`, `frequency_skip` apart, and each window has a state.
"""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Sequence
from functools import partial
from typing import Any

from tfcompat_legacy.contrib.rnn.base import UnitsCell, early_initializer, tuple_state, zero_bias
from tfcompat_legacy.restored.cell_math import clipped, depth, lstm_step, sharded_matrix, size_along
from tfcompat_legacy.restored.linear import affine
from tfcompat_legacy.runtime.modern import tf


class _WindowCell(UnitsCell):
    _feature_size: Any
    _frequency_skip: Any
    _num_unit_shards: int

    def _windows(self, inputs: Any, start: int, end: int) -> list[Any]:
        if self._feature_size is None or self._frequency_skip is None:
            raise ValueError(f"{type(self).__name__} needs feature_size and frequency_skip")
        starts = range(start, end - self._feature_size + 1, self._frequency_skip)
        return [inputs[:, first : first + self._feature_size] for first in starts]

    def _kernel_and_bias(self, suffix: str, gates: int, dtype: Any) -> tuple[Any, Any]:
        rows, columns = self._feature_size + 2 * self._num_units, gates * self._num_units
        kernel = sharded_matrix(f"W{suffix}", rows, columns, dtype, self._num_unit_shards)
        return kernel, zero_bias(f"B{suffix}", columns, dtype)

    def _zeros(self, inputs: Any) -> Any:
        return tf.zeros([size_along(inputs, 0), self._num_units], inputs.dtype)

    def _time_state(self, state: Any, window: int) -> list[Any]:
        """One window's memory and output, from a state in one tensor."""
        width = 2 * self._num_units
        return tf.split(state[:, window * width : (window + 1) * width], 2, 1)


class TimeFreqLSTMCell(_WindowCell):
    """Its sizes are those of one window, so with several the program must make the state itself."""

    _scope_name = "time_freq_lstm_cell"

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_unit_shards: int = 1,
        forget_bias: Any = 1.0,
        feature_size: int | None = None,
        frequency_skip: int | None = 1,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, reuse)
        self._use_peepholes, self._cell_clip, self._initializer = use_peepholes, cell_clip, initializer
        self._num_unit_shards, self._forget_bias = num_unit_shards, forget_bias
        self._feature_size, self._frequency_skip = feature_size, frequency_skip

    @property
    def state_size(self) -> Any:
        return 2 * self._num_units

    def call(self, inputs: Any, state: Any) -> Any:
        windows, dtype = self._windows(inputs, 0, depth(inputs)), inputs.dtype.base_dtype
        with early_initializer(self._initializer):
            weights = self._kernel_and_bias("", 4, dtype)
            names = [f"W_{gate}_diag" for gate in "FIO" if self._use_peepholes]
            peepholes = [tf.get_variable(name, [self._num_units], dtype) for name in names]
        clip = partial(clipped, limit=self._cell_clip)
        output, states = self._zeros(inputs), []
        for index, window in enumerate(windows):
            memory, earlier = self._time_state(state, index)
            gates = tf.split(affine([window, earlier, output], *weights), 4, 1)
            memory, output = lstm_step(gates, memory, self._forget_bias, peepholes=peepholes, adjust=clip)
            states += [memory, output]
        return tf.concat(states[1::2], 1), tf.concat(states, 1)


class GridLSTMCell(_WindowCell):
    """Two LSTMs in each window: one passes its memory on in time, the other to the next window of the block."""

    _scope_name = "grid_lstm_cell"
    _state_prefixes: Sequence[str] = ("state",)

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        share_time_frequency_weights: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_unit_shards: int = 1,
        forget_bias: Any = 1.0,
        feature_size: int | None = None,
        frequency_skip: int | None = None,
        num_frequency_blocks: Sequence[int] | None = None,
        start_freqindex_list: Sequence[int] | None = None,
        end_freqindex_list: Sequence[int] | None = None,
        couple_input_forget_gates: bool = False,
        state_is_tuple: bool | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, reuse)
        if num_frequency_blocks is None:
            raise ValueError("num_frequency_blocks must list the number of windows in each block")
        self._use_peepholes, self._shared = use_peepholes, share_time_frequency_weights
        self._cell_clip, self._initializer, self._num_unit_shards = cell_clip, initializer, num_unit_shards
        self._forget_bias, self._feature_size, self._frequency_skip = forget_bias, feature_size, frequency_skip
        self._num_frequency_blocks, self._coupled = list(num_frequency_blocks), couple_input_forget_gates
        self._bounds = list(zip(start_freqindex_list or (), end_freqindex_list or (), strict=True))
        self._fields = [
            f"{prefix}_f{window:02}_b{block:02}_{part}"
            for prefix in self._state_prefixes
            for block, count in enumerate(num_frequency_blocks)
            for window in range(count)
            for part in "cm"
        ]
        name = "BidirectionalGridLSTMStateTuple" if len(self._state_prefixes) > 1 else "GridLSTMStateTuple"
        self.state_tuple_type: Any = namedtuple(name, self._fields) if tuple_state(state_is_tuple) else None  # type: ignore[misc]

    @property
    def state_size(self) -> Any:
        if self.state_tuple_type is None:
            return self.output_size
        return self.state_tuple_type(*[self._num_units] * len(self._fields))

    @property
    def output_size(self) -> Any:
        return self._num_units * len(self._fields)

    def _blocks(self, inputs: Any, offset: int = 0) -> list[list[Any]]:
        """The windows of each block, moved by `offset` over zeros."""
        bounds, shift = self._bounds or [(0, depth(inputs))], max(offset, 0)
        padded = tf.pad(inputs, [[0, 0], [shift - offset, shift]]) if offset else inputs
        blocks = [self._windows(padded, start + shift, end + shift) for start, end in bounds]
        if (counts := [len(block) for block in blocks]) != self._num_frequency_blocks:
            raise ValueError(f"num_frequency_blocks is {self._num_frequency_blocks}, but the inputs make {counts}")
        return blocks

    def _block_variables(self, block: int, dtype: Any) -> list[tuple[Any, dict[str, Any]]]:
        """For the frequency LSTM and then the time LSTM: the kernel and bias, and each gate's two peepholes."""
        axes, gates = ["freq"] if self._shared else ["freq", "time"], "IO" if self._coupled else "FIO"
        weights = [self._kernel_and_bias(f"_{axis[0]}_{block}", len(gates) + 1, dtype) for axis in axes]
        peepholes = [
            {
                gate: [tf.get_variable(f"W_{gate}_diag_{axis}{of}_{block}", [self._num_units], dtype) for of in "ft"]
                for gate in gates
                if self._use_peepholes
            }
            for axis in axes
        ]
        return [(weights[index], peepholes[index]) for index in (0, -1)]

    def _window_step(self, inputs: list[Any], memories: list[Any], variables: Any) -> tuple[list[Any], list[Any]]:
        """The memories and the outputs, each for frequency and then time."""

        def opened(gate: Any, peepholes: Any, seen: list[Any]) -> Any:
            return tf.sigmoid(gate + peepholes[0] * seen[0] + peepholes[1] * seen[1] if peepholes else gate)

        updated, reads = [], []
        for memory, (weights, peepholes) in zip(memories, variables, strict=True):
            write, candidate, *forget, read = tf.split(affine(inputs, *weights), 3 if self._coupled else 4, 1)
            admit = opened(write, peepholes.get("I"), memories)
            keep = opened(forget[0] + self._forget_bias, peepholes.get("F"), memories) if forget else 1 - admit
            updated.append(clipped(keep * memory + admit * tf.tanh(candidate), self._cell_clip))
            reads.append((read, peepholes.get("O")))
        return updated, [opened(*read, updated) * tf.tanh(new) for read, new in zip(reads, updated, strict=True)]

    def _sweep(self, blocks: list[list[Any]], state: Any, prefix: str) -> tuple[list[Any], list[Any]]:
        """The parts of the output and of the next state."""
        outputs, states = [], []
        for block, windows in enumerate(blocks):
            with early_initializer(self._initializer):
                variables = self._block_variables(block, windows[0].dtype.base_dtype)
            lower_memory = lower_output = self._zeros(windows[0])
            for index, window in enumerate(windows):
                if self.state_tuple_type is None:  # as it did, every block reads the first block's part
                    memory, output = self._time_state(state, index)
                else:
                    memory, output = (getattr(state, f"{prefix}_f{index:02}_b{block:02}_{part}") for part in "cm")
                (lower_memory, memory), (lower_output, output) = self._window_step(
                    [window, output, lower_output], [lower_memory, memory], variables
                )
                outputs += [output, lower_output]
                states += [memory, output]
        return outputs, states

    def call(self, inputs: Any, state: Any) -> Any:
        outputs, states = self._sweep(self._blocks(inputs), state, "state")
        return tf.concat(outputs, 1), self.state_tuple_type(*states) if self.state_tuple_type else tf.concat(states, 1)


class BidirectionalGridLSTMCell(GridLSTMCell):
    """A GridLSTMCell in each direction of frequency. `backward_slice_offset` comes in place of `state_is_tuple`."""

    _scope_name = "bidirectional_grid_lstm_cell"
    _state_prefixes = ("fwd_state", "bwd_state")
    _SHARED_PARAMETERS = 13

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        shared, own = args[: self._SHARED_PARAMETERS], args[self._SHARED_PARAMETERS :]
        options: dict[str, Any] = dict(zip(("backward_slice_offset", "reuse"), own, strict=False)) | kwargs
        offset = options.pop("backward_slice_offset", 0)
        options["state_is_tuple"] = True
        super().__init__(*shared, **options)
        self._backward_slice_offset = int(offset)

    def call(self, inputs: Any, state: Any) -> Any:
        with tf.variable_scope("fwd"):
            up_outputs, up_states = self._sweep(self._blocks(inputs), state, "fwd_state")
        with tf.variable_scope("bwd"):
            blocks = [windows[::-1] for windows in self._blocks(inputs, self._backward_slice_offset)]
            down_outputs, down_states = self._sweep(blocks, state, "bwd_state")
        return tf.concat(up_outputs + down_outputs, 1), self.state_tuple_type(*up_states, *down_states)
