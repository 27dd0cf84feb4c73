"""Cells that add something around another cell."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.contrib.rnn.base import project, tuple_state
from tfcompat_legacy.private import rnn as private_rnn
from tfcompat_legacy.private import sequences as private
from tfcompat_legacy.restored.cell_bases import AnyVersionCell, LayerCell, SizedByItsCell
from tfcompat_legacy.restored.cell_math import additive_scores, context_vector, depth
from tfcompat_legacy.restored.linear import linear
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf


class AttentionCellWrapper(AnyVersionCell):
    """Attends to its own last `attn_length` outputs. Its state is the cell's, the attention, and those outputs."""

    _scope_name = "attention_cell_wrapper"

    def __init__(
        self,
        cell: Any,
        attn_length: int,
        attn_size: int | None = None,
        attn_vec_size: int | None = None,
        input_size: int | None = None,
        state_is_tuple: bool | None = None,
        reuse: Any = None,
    ) -> None:
        super().__init__(_reuse=reuse)
        private_rnn.assert_like_rnncell("cell", cell)
        if attn_length < 1:
            raise ValueError(f"attn_length must be at least 1, but is {attn_length}")
        is_nested = tf.nest.is_nested(cell.state_size)
        if is_nested and state_is_tuple is False:
            raise ValueError("the cell's state is a tuple, so AttentionCellWrapper needs state_is_tuple=True")
        self._cell, self._state_is_tuple = cell, is_nested or tuple_state(state_is_tuple)
        self._attn_length, self._attn_size = attn_length, attn_size or cell.output_size
        self._attn_vec_size, self._input_size = attn_vec_size or self._attn_size, input_size

    def _state_sizes(self) -> tuple[Any, ...]:
        return self._cell.state_size, self._attn_size, self._attn_size * self._attn_length

    @property
    def state_size(self) -> Any:
        return self._state_sizes() if self._state_is_tuple else sum(self._state_sizes())

    @property
    def output_size(self) -> Any:
        return self._attn_size

    def call(self, inputs: Any, state: Any) -> Any:
        names = ("attention", "attn_w", "attn_v", "attn_output_projection")
        if target.within("-0.12"):
            names = ("Attention", "AttnW", "AttnV", "AttnOutputProjection")
        attention_scope, kernel_name, weights_name, output_scope = names
        size, units = self._attn_size, self._attn_vec_size
        state, attention, recent = state if self._state_is_tuple else tf.split(state, list(self._state_sizes()), 1)
        output, state = self._cell(linear([inputs, attention], self._input_size or depth(inputs), True), state)
        with tf.variable_scope(attention_scope):
            values = tf.reshape(recent, [-1, self._attn_length, size])
            keys = tf.tensordot(values, tf.get_variable(kernel_name, [1, 1, size, units])[0, 0], 1)
            weights = tf.get_variable(weights_name, [units])
            scores = additive_scores(weights, keys, linear(tf.nest.flatten(state), units, True))
            attention = context_vector(tf.nn.softmax(scores), values)
        with tf.variable_scope(output_scope):
            output = linear([output, attention], size, True)
        parts = (state, attention, tf.concat([recent[:, size:], output], 1))
        return output, parts if self._state_is_tuple else tf.concat(parts, 1)


class _TransparentWrapper(SizedByItsCell, LayerCell):
    """Has the sizes and the state of its cell, and no variable scope."""

    def __init__(self, cell: Any) -> None:
        super().__init__()
        self._cell = cell


class HighwayWrapper(_TransparentWrapper):
    """Mixes the cell's output with its input, through gates (Srivastava et al., 2015)."""

    def __init__(self, cell: Any, couple_carry_transform_gates: bool = True, carry_bias_init: float = 1.0) -> None:
        super().__init__(cell)
        self._couple_carry_transform_gates, self._carry_bias_init = couple_carry_transform_gates, carry_bias_init

    def _highway(self, inputs: Any, output: Any) -> Any:
        if not inputs.shape.is_compatible_with(output.shape):
            raise ValueError(f"a highway needs an output shaped like its input, {inputs.shape}, not {output.shape}")

        def gate(name: str, bias_start: float) -> Any:
            product, start = project(inputs, f"{name}_w", depth(inputs)), tf.constant_initializer(bias_start)
            return tf.sigmoid(product + tf.get_variable(f"{name}_b", [depth(inputs)], product.dtype, start))

        carry = gate("carry", self._carry_bias_init)
        transform = 1 - carry if self._couple_carry_transform_gates else gate("transform", -self._carry_bias_init)
        return carry * inputs + transform * output

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        outputs, state = self._cell(inputs, state, scope=scope)
        return tf.nest.map_structure(self._highway, inputs, outputs), state


class CompiledWrapper(_TransparentWrapper):
    """Marks the cell's ops for XLA. Those with state, such as variables and random numbers, are optional."""

    def __init__(self, cell: Any, compile_stateful: bool = False) -> None:
        super().__init__(cell)
        self._compile_stateful = compile_stateful

    def _compiles(self, node: Any) -> bool:
        return self._compile_stateful or not private.op_definition(node.op).is_stateful

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        with tf.xla.experimental.jit_scope(self._compiles):
            return self._cell(inputs, state, scope=scope)
