"""The cell that attends after each step of another cell."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Callable, Iterable
from typing import Any

from tfcompat_legacy.contrib.seq2seq.attention import AttentionMechanism, projection
from tfcompat_legacy.contrib.seq2seq.decoding import layer_output_shape
from tfcompat_legacy.private import rnn as private
from tfcompat_legacy.restored.cell_bases import LayerCell
from tfcompat_legacy.restored.cell_math import context_vector, depth, size_along
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf

_BATCH_MISMATCH = (
    "The AttentionWrapper's memory and its cell differ in batch size. For a beam search, pass the memory, its lengths "
    "and the initial state through tile_batch, and give zero_state batch_size * beam_width."
)


def _with_shape_of(old: Any, new: Any) -> Any:
    if not (tf.is_tensor(old) and tf.is_tensor(new)):
        return new
    if not new.shape.is_compatible_with(old.shape):
        raise ValueError(f"clone cannot put a tensor of shape {new.shape} in place of one of shape {old.shape}")
    return tf.ensure_shape(new, old.shape)


def _clone(state: Any, **fields: Any) -> Any:
    """A copy with some fields replaced. From 1.6 the new values keep the shapes of the old."""
    copy = state._replace(**fields)
    return tf.nest.map_structure(_with_shape_of, state, copy) if target.within("1.6-") else copy


class AttentionWrapperState(
    namedtuple("AttentionWrapperState", "cell_state attention time alignments alignment_history attention_state")
):
    clone = _clone


class EarlyAttentionWrapperState(
    namedtuple("EarlyAttentionWrapperState", "cell_state attention time alignments alignment_history")
):
    """The state up to 1.5, when a mechanism's state was always its alignments."""

    clone = _clone


def _state(attention_state: Any, **fields: Any) -> Any:
    if target.within("-1.5"):
        return EarlyAttentionWrapperState(**fields)
    return AttentionWrapperState(**fields, attention_state=attention_state)


def attend(mechanism: Any, cell_output: Any, state: Any, layer: Any) -> tuple[Any, Any, Any]:
    """The attention, the alignments and the mechanism's next state, from a mechanism of any version."""
    result = mechanism(cell_output, state)
    alignments, state = result if isinstance(result, tuple | list) else (result, result)
    context = context_vector(alignments, mechanism.values)
    return context if layer is None else layer(tf.concat([cell_output, context], 1)), alignments, state


def compute_attention(
    attention_mechanism: Any,
    cell_output: Any,
    attention_state: Any = None,
    attention_layer: Any = None,
    *,
    previous_alignments: Any = None,
) -> tuple[Any, ...]:
    """`attend`, as the target's `_compute_attention` took its arguments and gave its results."""
    state = attention_state if previous_alignments is None else previous_alignments
    results = attend(attention_mechanism, cell_output, state, attention_layer)
    return results[:2] if target.within("-1.5") else results


def join_inputs(inputs: Any, attention: Any) -> Any:
    return tf.concat([inputs, attention], -1)


def _as_tuple(value: Any) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, list | tuple) else (value,)


class AttentionWrapper(LayerCell):
    """Feeds a cell its last attention, and queries one mechanism or a list of them with its output.

    Programs subclass it and read its private attributes, so those keep their old names.
    """

    def __init__(
        self,
        cell: Any,
        attention_mechanism: Any,
        attention_layer_size: Any = None,
        alignment_history: bool = False,
        cell_input_fn: Callable[[Any, Any], Any] | None = None,
        output_attention: bool = True,
        initial_cell_state: Any = None,
        name: str | None = None,
        attention_layer: Any = None,
        attention_fn: Callable[..., Any] | None = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(name=name, dtype=dtype)
        private.assert_like_rnncell("cell", cell)
        self._cell, self._initial_cell_state = cell, initial_cell_state
        self._is_multi = isinstance(attention_mechanism, list | tuple)
        self._attention_mechanisms = _as_tuple(attention_mechanism)
        if not all(isinstance(mechanism, AttentionMechanism) for mechanism in self._attention_mechanisms):
            raise TypeError(f"attention_mechanism must be one or more AttentionMechanisms: {attention_mechanism!r}")
        self._attention_layers = self._make_layers(attention_layer_size, attention_layer)
        self._attention_layer_size = sum(map(self._attention_depth, self._attention_mechanisms, self._layer_of_each()))
        self._cell_input_fn, self._attention_fn = cell_input_fn or join_inputs, attention_fn or attend
        self._alignment_history, self._output_attention = alignment_history, output_attention
        # The names that 1.2 had, when there was one mechanism.
        self._attention_mechanism, self._attention_layer = self._attention_mechanisms[0], self._layer_of_each()[0]
        self._attention_size = self._attention_layer_size

    def _make_layers(self, sizes: Any, layers: Any) -> tuple[Any, ...] | None:
        if sizes is not None:
            if layers is not None:
                raise ValueError("give attention_layer_size or attention_layer, not both")
            layers = [projection(size, "attention_layer", None) for size in _as_tuple(sizes)]
        if layers is not None and len(_as_tuple(layers)) != (count := len(self._attention_mechanisms)):
            raise ValueError(f"{count} attention mechanisms need as many layers, not {len(_as_tuple(layers))}")
        return None if layers is None else _as_tuple(layers)

    def _layer_of_each(self) -> tuple[Any, ...]:
        return self._attention_layers or (None,) * len(self._attention_mechanisms)

    def _attention_depth(self, mechanism: Any, layer: Any) -> int:
        if layer is None:
            return depth(mechanism.values)
        if isinstance(layer, tf.layers.Dense):
            return layer.units
        return layer_output_shape(layer, [None, self._cell.output_size + depth(mechanism.values)]).as_list()[-1]

    def _item_or_tuple(self, values: Iterable[Any]) -> Any:
        values = tuple(values)
        return values if self._is_multi else values[0]

    def _for_each_mechanism(self, function: Callable[[Any], Any]) -> Any:
        return self._item_or_tuple(map(function, self._attention_mechanisms))

    def _batch_size_checks(self, batch_size: Any, error_message: str = _BATCH_MISMATCH) -> list[Any]:
        return [
            tf.assert_equal(tf.cast(batch_size, tf.int32), mechanism.batch_size, message=error_message)
            for mechanism in self._attention_mechanisms
        ]

    @property
    def output_size(self) -> Any:
        return self._attention_layer_size if self._output_attention else self._cell.output_size

    @property
    def state_size(self) -> Any:
        sizes = self._for_each_mechanism(lambda mechanism: mechanism.alignments_size)
        sized_history = self._alignment_history and target.within("1.8-")
        return _state(
            cell_state=self._cell.state_size,
            attention=self._attention_layer_size,
            time=tf.TensorShape([]),
            alignments=sizes,
            alignment_history=sizes if sized_history else self._for_each_mechanism(lambda _: ()),
            attention_state=self._for_each_mechanism(lambda each: getattr(each, "state_size", each.alignments_size)),
        )

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        def first_alignments(mechanism: Any) -> Any:
            return mechanism.initial_alignments(batch_size, dtype)

        def first_state(mechanism: Any) -> Any:
            return getattr(mechanism, "initial_state", mechanism.initial_alignments)(batch_size, dtype)

        def first_history(mechanism: Any) -> Any:
            if not self._alignment_history:
                return ()
            return tf.TensorArray(dtype, size=0, dynamic_size=True, element_shape=first_alignments(mechanism).shape)

        with tf.name_scope(f"{type(self).__name__}ZeroState"):
            cell_state = self._initial_cell_state
            if cell_state is None:
                cell_state = self._cell.zero_state(batch_size, dtype)
            with tf.control_dependencies(self._batch_size_checks(batch_size)):
                cell_state = tf.nest.map_structure(tf.identity, cell_state)
            return _state(
                cell_state=cell_state,
                attention=private.zero_state_tensors(self._attention_layer_size, batch_size, dtype),
                time=tf.zeros([], tf.int32),
                alignments=self._for_each_mechanism(first_alignments),
                alignment_history=self._for_each_mechanism(first_history),
                attention_state=self._for_each_mechanism(first_state),
            )

    def call(self, inputs: Any, state: Any) -> Any:
        if not hasattr(state, "alignment_history"):
            raise TypeError(
                f"an AttentionWrapper's state must be an AttentionWrapperState, but is {state!r}. "
                "Use cell.zero_state(batch_size, dtype).clone(cell_state=...)."
            )
        output, cell_state = self._cell(self._cell_input_fn(inputs, state.attention), state.cell_state)
        with tf.control_dependencies(self._batch_size_checks(size_along(output, 0))):
            output = tf.identity(output)
        previous, histories = getattr(state, "attention_state", state.alignments), state.alignment_history
        if not self._is_multi:
            previous, histories = [previous], [histories]
        each = zip(self._attention_mechanisms, previous, self._layer_of_each(), strict=True)
        results = [self._attention_fn(mechanism, output, before, layer) for mechanism, before, layer in each]
        attentions, alignments, states = zip(*results, strict=True)
        if self._alignment_history:
            histories = [history.write(state.time, row) for history, row in zip(histories, alignments, strict=True)]
        state = _state(
            cell_state=cell_state,
            attention=tf.concat(attentions, 1),
            time=state.time + 1,
            alignments=self._item_or_tuple(alignments),
            alignment_history=self._item_or_tuple(histories),
            attention_state=self._item_or_tuple(states),
        )
        return state.attention if self._output_attention else output, state
