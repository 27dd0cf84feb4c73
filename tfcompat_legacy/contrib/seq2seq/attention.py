"""Attention mechanisms: they score a memory against a query.

Programs subclass them and read their private attributes, so those keep their old names.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from tfcompat_legacy.private import rnn as private
from tfcompat_legacy.restored.cell_math import additive_scores, depth, product_scores, size_along
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf


def hardmax(logits: Any, name: str | None = None) -> Any:
    """One at each row's largest logit, and zero elsewhere."""
    with tf.name_scope(name, "Hardmax", [logits]):
        logits = tf.convert_to_tensor(logits)
        return tf.one_hot(tf.argmax(logits, -1), size_along(logits, -1), dtype=logits.dtype)


def prepare_memory(memory: Any, memory_sequence_length: Any = None, check_inner_dims_defined: bool = True) -> Any:
    """The memory [batch, time, ...], with zeros for its padding."""

    def masked(part: Any) -> Any:
        part = tf.convert_to_tensor(part, name="memory")
        if check_inner_dims_defined and not part.shape[2:].is_fully_defined():
            raise ValueError(f"the memory's shape must be known after batch and time, but is {part.shape}")
        if memory_sequence_length is None:
            return part
        mask = tf.sequence_mask(memory_sequence_length, size_along(part, 1), part.dtype)
        message = "memory and memory_sequence_length differ in batch size. For a beam search, tile_batch both."
        with tf.control_dependencies([tf.assert_equal(size_along(mask, 0), size_along(part, 0), message=message)]):
            return part * mask[(..., *[None] * (part.shape.ndims - 2))]

    return tf.nest.map_structure(masked, memory)


def mask_scores(score: Any, memory_sequence_length: Any = None, score_mask_value: Any = -math.inf) -> Any:
    if memory_sequence_length is None:
        return score
    check = tf.assert_positive(memory_sequence_length, message="Every memory_sequence_length must be above zero.")
    with tf.control_dependencies([check]):
        mask = tf.sequence_mask(memory_sequence_length, size_along(score, 1))
        return tf.where(mask, score, score_mask_value * tf.ones_like(score))


def scalar_variable(name: str, value: Any, dtype: Any) -> Any:
    initializer = value if callable(value) else tf.constant_initializer(value)
    return tf.get_variable(name, (), dtype, initializer)


def luong_score(query: Any, keys: Any, scale: Any) -> Any:
    """`scale` says whether to make a gain, or from 1.14 is that gain."""
    if not tf.is_tensor(scale):
        scale = scalar_variable("attention_g", 1, query.dtype) if scale else None
    return product_scores(keys, query) if scale is None else scale * product_scores(keys, query)


def bahdanau_score(
    processed_query: Any, keys: Any, normalize: Any = False, attention_g: Any = None, attention_b: Any = None
) -> Any:
    """The third argument says whether to normalize new weights, or from 1.14 is the weights."""
    weights = normalize
    if not tf.is_tensor(weights):
        units, dtype = depth(keys), processed_query.dtype
        weights = tf.get_variable("attention_v", [units], dtype)
        if normalize:
            attention_g = scalar_variable("attention_g", units**-0.5, dtype)
            attention_b = tf.get_variable("attention_b", [units], dtype, tf.zeros_initializer())
    if attention_g is None or attention_b is None:
        return additive_scores(weights, keys, processed_query)
    direction = weights * tf.rsqrt(tf.reduce_sum(tf.square(weights)))
    return additive_scores(attention_g * direction, keys, processed_query + attention_b)


def projection(units: int, name: str, dtype: Any) -> Any:
    return tf.layers.Dense(units, use_bias=False, name=name, dtype=dtype)


class AttentionMechanism:
    """What an AttentionWrapper accepts."""


class BaseAttentionMechanism(AttentionMechanism):
    """Holds a memory's values and keys. `probability_fn(scores, previous state)` makes the alignments."""

    memory_layer = property(attrgetter("_memory_layer"))
    query_layer = property(attrgetter("_query_layer"))
    values = property(attrgetter("_values"))
    keys = property(attrgetter("_keys"))
    batch_size = property(attrgetter("_batch_size"))
    alignments_size = state_size = property(attrgetter("_alignments_size"))

    _scope_name = "attention"

    def __init__(
        self,
        query_layer: Any,
        memory: Any,
        probability_fn: Callable[[Any, Any], Any],
        memory_sequence_length: Any = None,
        memory_layer: Any = None,
        check_inner_dims_defined: bool = True,
        score_mask_value: Any = None,
        custom_key_value_fn: Callable[[Any, Any], Any] | None = None,
        name: str | None = None,
    ) -> None:
        if not callable(probability_fn):
            raise TypeError(f"probability_fn must be a function, but is {probability_fn!r}")
        padding_score = -math.inf if score_mask_value is None else score_mask_value
        self._probability_fn = lambda scores, previous: probability_fn(
            mask_scores(scores, memory_sequence_length, padding_score), previous
        )
        self._query_layer, self._memory_layer, self._name = query_layer, memory_layer, name
        with tf.name_scope(name, "BaseAttentionMechanismInit", tf.nest.flatten(memory)):
            self._values = prepare_memory(memory, memory_sequence_length, check_inner_dims_defined)
            self._keys = memory_layer(self._values) if memory_layer else self._values
            if custom_key_value_fn is not None:
                self._keys, self._values = custom_key_value_fn(self._keys, self._values)
            self._batch_size, self._alignments_size = size_along(self._keys, 0), size_along(self._keys, 1)
        self.dtype = self._keys.dtype

    def initial_alignments(self, batch_size: Any, dtype: Any) -> Any:
        return private.zero_state_tensors(self._alignments_size, batch_size, dtype)

    def initial_state(self, batch_size: Any, dtype: Any) -> Any:
        return self.initial_alignments(batch_size, dtype)

    def _score(self, query: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define __call__")

    def __call__(self, query: Any, state: Any = None, *, previous_alignments: Any = None) -> Any:
        """The alignments. From 1.6, when `previous_alignments` became `state`, the next state comes with them."""
        with tf.variable_scope(None, self._scope_name, [query]):
            scores = self._score(self.query_layer(query) if self.query_layer else query)
        alignments = self._probability_fn(scores, state if previous_alignments is None else previous_alignments)
        return alignments if previous_alignments is not None or target.within("-1.5") else (alignments, alignments)


def _ignoring_state(probability_fn: Callable[[Any], Any] | None) -> Callable[[Any, Any], Any]:
    return lambda scores, _: (probability_fn or tf.nn.softmax)(scores)


class LuongAttention(BaseAttentionMechanism):
    """Multiplicative attention."""

    _scope_name = "luong_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        scale: bool = False,
        probability_fn: Callable[[Any], Any] | None = None,
        score_mask_value: Any = None,
        dtype: Any = None,
        custom_key_value_fn: Callable[[Any, Any], Any] | None = None,
        name: str = "LuongAttention",
    ) -> None:
        super().__init__(
            None, memory, _ignoring_state(probability_fn), memory_sequence_length,
            projection(num_units, "memory_layer", dtype), True, score_mask_value, custom_key_value_fn, name,
        )  # fmt: skip
        self._num_units, self._scale = num_units, scale

    def _score(self, query: Any) -> Any:
        return luong_score(query, self._keys, self._scale)


class BahdanauAttention(BaseAttentionMechanism):
    """Additive attention."""

    _scope_name = "bahdanau_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        normalize: bool = False,
        probability_fn: Callable[[Any], Any] | None = None,
        score_mask_value: Any = None,
        dtype: Any = None,
        custom_key_value_fn: Callable[[Any, Any], Any] | None = None,
        name: str = "BahdanauAttention",
    ) -> None:
        super().__init__(
            projection(num_units, "query_layer", dtype), memory, _ignoring_state(probability_fn),
            memory_sequence_length, projection(num_units, "memory_layer", dtype), True, score_mask_value,
            custom_key_value_fn, name,
        )  # fmt: skip
        self._num_units, self._normalize = num_units, normalize

    def _score(self, query: Any) -> Any:
        return bahdanau_score(query, self._keys, self._normalize)
