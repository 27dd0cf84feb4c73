"""Variants of the LSTM."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

from tfcompat_legacy.contrib.rnn.base import (
    LSTMStateTuple,
    MemoryCell,
    default_initializer,
    early_initializer,
    project,
    tuple_state,
    zero_bias,
)
from tfcompat_legacy.restored.cell_math import blend, clipped, depth, lstm_step, sharded_matrix
from tfcompat_legacy.restored.linear import affine, linear
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.versions import span_of

Activation = Callable[[Any], Any] | None


class _NormalizingCell(MemoryCell):
    """A cell that may apply layer normalization (Ba et al., 2016) to its gates and its memory."""

    _layer_norm: bool
    _norm_gain: float
    _norm_shift: float

    def _norm(self, inputs: Any, scope: str) -> Any:
        if not self._layer_norm:
            return inputs
        shape, dtype = [depth(inputs)], inputs.dtype.base_dtype
        with tf.variable_scope(scope):
            gain = tf.get_variable("gamma", shape, dtype, tf.constant_initializer(self._norm_gain))
            shift = tf.get_variable("beta", shape, dtype, tf.constant_initializer(self._norm_shift))
            mean, variance = tf.nn.moments(inputs, [1], keepdims=True)
            return tf.nn.batch_normalization(inputs, mean, variance, shift, gain, 1e-12)

    def _split_gates(self, gates: Any, names: Sequence[str] = ("input", "transform", "forget", "output")) -> list[Any]:
        return list(map(self._norm, tf.split(gates, len(names), 1), names))

    def _norm_memory(self, memory: Any) -> Any:
        return self._norm(memory, "state")


class LayerNormBasicLSTMCell(_NormalizingCell):
    """With dropout on the candidate memory (Semeniuta et al., 2016). `input_size` never had an effect."""

    _scope_name = "layer_norm_basic_lstm_cell"

    def __init__(
        self,
        num_units: int,
        forget_bias: Any = 1.0,
        input_size: Any = None,
        activation: Activation = None,
        layer_norm: bool = True,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        dropout_keep_prob: Any = 1.0,
        dropout_prob_seed: int | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, reuse)
        self._forget_bias, self._activation = forget_bias, activation or tf.tanh
        self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, norm_gain, norm_shift
        self._keep_prob, self._seed = dropout_keep_prob, dropout_prob_seed

    def _linear(self, args: Any) -> Any:
        """The bias, which only a cell without normalization has, starts from the default initializer."""
        if target.within("-0.12"):
            kernel, bias = "linear/weights", "linear/b"
        else:
            kernel, bias = ("weights", "biases") if target.within("-1.1") else ("kernel", "bias")
        gates = project(args, kernel, 4 * self._num_units)
        return gates if self._layer_norm else gates + tf.get_variable(bias, [depth(gates)], gates.dtype)

    def _candidate(self, values: Any) -> Any:
        values = self._activation(values)
        if not tf.is_tensor(self._keep_prob) and self._keep_prob >= 1:
            return values
        return tf.nn.dropout(values, rate=1 - self._keep_prob, seed=self._seed)

    def call(self, inputs: Any, state: Any) -> Any:
        memory, output = state
        gates = self._split_gates(self._linear(tf.concat([inputs, output], 1)))
        memory, output = lstm_step(
            gates, memory, self._forget_bias, self._activation, None, self._norm_memory, self._candidate
        )
        return output, LSTMStateTuple(memory, output)


class LayerNormLSTMCell(_NormalizingCell):
    """LSTMCell with optional normalization, which leaves its bias unused."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        cell_clip: Any = None,
        initializer: Any = None,
        num_proj: int | None = None,
        proj_clip: Any = None,
        forget_bias: Any = 1.0,
        activation: Activation = None,
        layer_norm: bool = False,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, reuse)
        self._use_peepholes, self._cell_clip, self._initializer = use_peepholes, cell_clip, initializer
        self._num_proj, self._proj_clip = num_proj, proj_clip
        self._forget_bias, self._activation = forget_bias, activation
        self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, norm_gain, norm_shift

    def call(self, inputs: Any, state: Any) -> Any:
        (memory, output), units, dtype = state, self._num_units, inputs.dtype.base_dtype
        with default_initializer(self._initializer):
            gates, bias = (
                project(tf.concat([inputs, output], 1), "kernel", 4 * units),
                zero_bias("bias", 4 * units, dtype),
            )
            gates = self._split_gates(gates if self._layer_norm else gates + bias)
            peepholes = [tf.get_variable(f"w_{gate}_diag", [units], dtype) for gate in "fio" if self._use_peepholes]
            memory, output = lstm_step(
                gates, memory, self._forget_bias, self._activation, peepholes,
                lambda memory: clipped(self._norm_memory(memory), self._cell_clip),
            )  # fmt: skip
            if self._num_proj:
                output = clipped(project(output, "projection/kernel", self._num_proj), self._proj_clip)
        return output, LSTMStateTuple(memory, output)


class CoupledInputForgetGateLSTMCell(_NormalizingCell):
    """Writes as much as it forgets (Greff et al., 2015)."""

    _scope_name = "coupled_input_forget_gate_lstm_cell"

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        initializer: Any = None,
        num_proj: int | None = None,
        proj_clip: Any = None,
        num_unit_shards: int = 1,
        num_proj_shards: int = 1,
        forget_bias: Any = 1.0,
        state_is_tuple: bool | None = None,
        activation: Activation = None,
        reuse: Any = None,
        layer_norm: bool = False,
        norm_gain: float = 1.0,
        norm_shift: float = 0.0,
    ) -> None:
        super().__init__(num_units, reuse)
        self._use_peepholes, self._initializer = use_peepholes, initializer
        self._num_proj, self._proj_clip = num_proj, proj_clip
        self._num_unit_shards, self._num_proj_shards = num_unit_shards, num_proj_shards
        self._forget_bias, self._state_is_tuple, self._activation = forget_bias, tuple_state(state_is_tuple), activation
        self._layer_norm, self._norm_gain, self._norm_shift = layer_norm, norm_gain, norm_shift

    @property
    def state_size(self) -> Any:
        return super().state_size if self._state_is_tuple else self._num_units + self.output_size

    def call(self, inputs: Any, state: Any) -> Any:
        units, dtype = self._num_units, inputs.dtype.base_dtype
        memory, output = state if self._state_is_tuple else tf.split(state, [units, self.output_size], 1)
        with early_initializer(self._initializer):
            kernel = sharded_matrix("W", depth(inputs) + self.output_size, 3 * units, dtype, self._num_unit_shards)
            bias = zero_bias("B", 3 * units, dtype)
            gates = affine([inputs, output], kernel, None if self._layer_norm else bias)
            gates = [None, *self._split_gates(gates, ("transform", "forget", "output"))]
            peepholes = None
            if self._use_peepholes:
                forget, read = (tf.get_variable(f"W_{gate}_diag", [units], dtype) for gate in "FO")
                peepholes = [forget, None, read]
            memory, output = lstm_step(gates, memory, self._forget_bias, self._activation, peepholes, self._norm_memory)
            if self._num_proj:
                kernel = sharded_matrix("W_P", units, self._num_proj, dtype, self._num_proj_shards)
                output = clipped(tf.matmul(output, kernel), self._proj_clip)
        return output, LSTMStateTuple(memory, output) if self._state_is_tuple else tf.concat([memory, output], 1)


class GLSTMCell(MemoryCell):
    """Splits its inputs and units into groups, each with its own matrix (Kuchaiev and Ginsburg, 2017)."""

    def __init__(
        self,
        num_units: int,
        initializer: Any = None,
        num_proj: int | None = None,
        number_of_groups: int = 1,
        forget_bias: Any = 1.0,
        activation: Activation = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, reuse)
        if num_units % number_of_groups or (num_proj or 0) % number_of_groups:
            raise ValueError(f"{number_of_groups} groups must divide num_units={num_units} and num_proj={num_proj}")
        self._initializer, self._num_proj, self._number_of_groups = initializer, num_proj, number_of_groups
        self._forget_bias, self._activation = forget_bias, activation

    def _group_gates(self, inputs: Any, output: Any) -> list[Any]:
        groups, dtype = self._number_of_groups, inputs.dtype.base_dtype
        if target.within("-1.6") and depth(inputs) >= self.output_size:  # only so many inputs were read
            inputs = inputs[:, : self.output_size]
        if depth(inputs) % groups:
            raise ValueError(f"{groups} groups must divide the {depth(inputs)} inputs")
        shape = [(depth(inputs) + self.output_size) // groups, 4 * self._num_units // groups]
        is_shared = groups > 1 and target.decide(span_of("1.4-1.6"), "Whether GLSTMCell's groups share one matrix")
        distinct = 1 if is_shared else groups
        kernels = [tf.get_variable(f"group{group}/kernel", shape, dtype) for group in range(distinct)]
        pairs = enumerate(zip(tf.split(inputs, groups, 1), tf.split(output, groups, 1), strict=True))
        return [tf.split(affine(list(pair), kernels[group % distinct]), 4, 1) for group, pair in pairs]

    def call(self, inputs: Any, state: Any) -> Any:
        memory, output = state
        with default_initializer(self._initializer):
            gates = [
                tf.concat(parts, 1) + zero_bias(f"bias_{gate}", self._num_units, inputs.dtype.base_dtype)
                for gate, *parts in zip("ijfo", *self._group_gates(inputs, output), strict=True)
            ]
        memory, output = lstm_step(gates, memory, self._forget_bias, self._activation, candidate_activation=tf.tanh)
        if self._num_proj:
            output = project(output, "projection/kernel", self._num_proj)
        return output, LSTMStateTuple(memory, output)


class PhasedLSTMCell(MemoryCell):
    """Each unit updates only in a phase of its own period (Neil et al., 2016). The inputs are (times, features)."""

    def __init__(
        self,
        num_units: int,
        use_peepholes: bool = False,
        leak: float = 0.001,
        ratio_on: float = 0.1,
        trainable_ratio_on: bool = True,
        period_init_min: float = 1.0,
        period_init_max: float = 1000.0,
        reuse: Any = None,
    ) -> None:
        super().__init__(num_units, reuse)
        self._use_peepholes, self._leak = use_peepholes, leak
        self._ratio_on, self._trainable_ratio_on = ratio_on, trainable_ratio_on
        self._period_init_min, self._period_init_max = period_init_min, period_init_max

    def _random_periods(self, shape: Any, dtype: Any = None, partition_info: Any = None) -> Any:
        return tf.exp(tf.random_uniform(shape, math.log(self._period_init_min), math.log(self._period_init_max)))

    def _openness(self, time: Any) -> Any:
        """The time gate: it rises and falls while the unit is on, and otherwise only leaks."""
        shape = [self._num_units]
        period = tf.get_variable("period", shape, initializer=self._random_periods)
        phase = tf.get_variable("phase", shape, initializer=tf.random_uniform_initializer(0.0, period.initial_value))
        on = tf.get_variable(
            "ratio_on", shape, initializer=tf.constant_initializer(self._ratio_on), trainable=self._trainable_ratio_on
        )
        elapsed, period = time - tf.cast(phase, time.dtype), tf.cast(period, time.dtype)
        position = tf.cast((elapsed + tf.stop_gradient(elapsed % period - elapsed)) / period, tf.float32)
        rise = 2 * position / on
        return tf.where(position < on / 2, rise, tf.where(position < on, 2 - rise, self._leak * position))

    def call(self, inputs: Any, state: Any) -> Any:
        (time, features), (memory, output) = inputs, state

        def gate(scope: str, count: int, peeked: Any = None) -> Any:
            extra = [peeked] if self._use_peepholes and peeked is not None else []
            with tf.variable_scope(scope):
                return linear([features, output, *extra], count * self._num_units, True)

        write, keep = tf.split(tf.sigmoid(gate("mask_gates", 2, memory)), 2, 1)
        new_memory = keep * memory + write * tf.tanh(gate("new_input", 1))
        new_output = tf.tanh(new_memory) * tf.sigmoid(gate("output_gate", 1, new_memory))
        openness = self._openness(time)
        state = LSTMStateTuple(blend(openness, new_memory, memory), blend(openness, new_output, output))
        return state.h, state
