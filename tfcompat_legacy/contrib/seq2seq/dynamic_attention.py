"""Attention as 1.1 had it: mechanisms give unmasked scores, and every projection has a bias."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.contrib.seq2seq.attention import (
    AttentionMechanism,
    bahdanau_score,
    prepare_memory,
    scalar_variable,
)
from tfcompat_legacy.contrib.seq2seq.attention_wrapper import join_inputs
from tfcompat_legacy.private import rnn as private
from tfcompat_legacy.restored.cell_bases import RNNCell
from tfcompat_legacy.restored.cell_math import context_vector, product_scores
from tfcompat_legacy.runtime.modern import tf

DynamicAttentionWrapperState = namedtuple("DynamicAttentionWrapperState", "cell_state attention")


class _Scorer(AttentionMechanism):
    _projects_query = False

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        normalize: bool = False,
        attention_r_initializer: Any = None,
        name: str | None = None,
    ) -> None:
        self._num_units, self._normalize, self._offset = num_units, normalize, attention_r_initializer or 0
        self.query_layer: Any = tf.layers.Dense(num_units, name="query_layer") if self._projects_query else None
        self.memory_layer = tf.layers.Dense(num_units, name="memory_layer")
        with tf.name_scope(name, type(self).__name__):
            self.values = prepare_memory(memory, memory_sequence_length)
            self.keys = self.memory_layer(self.values)

    def _shifted(self, scores: Any) -> Any:
        return scores + scalar_variable("attention_r", self._offset, scores.dtype) if self._normalize else scores


class LuongAttention(_Scorer):
    def __call__(self, query: Any) -> Any:
        scores = product_scores(self.keys, query)
        if self._normalize:
            scores *= scalar_variable("attention_g", self._num_units**-0.5, scores.dtype)
        return self._shifted(scores)


class BahdanauAttention(_Scorer):
    _projects_query = True

    def __call__(self, query: Any) -> Any:
        return self._shifted(bahdanau_score(self.query_layer(query), self.keys, self._normalize))


class DynamicAttentionWrapper(RNNCell):
    """AttentionWrapper's forerunner. It has no variable scope of its own, and `name` had no effect."""

    def __init__(
        self,
        cell: Any,
        attention_mechanism: Any,
        attention_size: int,
        cell_input_fn: Callable[[Any, Any], Any] | None = None,
        probability_fn: Callable[[Any], Any] | None = None,
        output_attention: bool = True,
        name: str | None = None,
    ) -> None:
        if not isinstance(attention_mechanism, _Scorer) and hasattr(attention_mechanism, "initial_alignments"):
            raise TypeError("DynamicAttentionWrapper needs the attention mechanisms of 1.1: set TFCOMPAT_VERSION=1.1")
        self._cell, self._attention_mechanism, self._attention_size = cell, attention_mechanism, attention_size
        self._attention_layer = tf.layers.Dense(attention_size, bias_initializer=None)
        self._cell_input_fn, self._probability_fn = cell_input_fn or join_inputs, probability_fn or tf.nn.softmax
        self._output_attention = output_attention

    @property
    def output_size(self) -> Any:
        return self._attention_size

    @property
    def state_size(self) -> Any:
        return DynamicAttentionWrapperState(self._cell.state_size, self._attention_size)

    def zero_state(self, batch_size: Any, dtype: Any) -> Any:
        attention = private.zero_state_tensors(self._attention_size, batch_size, dtype)
        return DynamicAttentionWrapperState(self._cell.zero_state(batch_size, dtype), attention)

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        mechanism = self._attention_mechanism
        output, cell_state = self._cell(self._cell_input_fn(inputs, state.attention), state.cell_state)
        context = context_vector(self._probability_fn(mechanism(output)), mechanism.values)
        attention = self._attention_layer(tf.concat([output, context], 1))
        return attention if self._output_attention else output, DynamicAttentionWrapperState(cell_state, attention)
