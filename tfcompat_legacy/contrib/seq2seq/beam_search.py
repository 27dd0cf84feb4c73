"""Beam search, with the length and coverage penalties of Wu et al. (2016)."""

from __future__ import annotations

import math
from collections import namedtuple
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.contrib.seq2seq import beams
from tfcompat_legacy.contrib.seq2seq.decoding import CellDecoder
from tfcompat_legacy.contrib.seq2seq.helpers import checked_tensor, embedding_function
from tfcompat_legacy.restored.cell_math import size_along
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.versions import span_of

BeamSearchDecoderOutput = namedtuple("BeamSearchDecoderOutput", "scores predicted_ids parent_ids")
FinalBeamSearchDecoderOutput = namedtuple("FinalBeamSearchDecoderOutput", "predicted_ids beam_search_decoder_output")
BeamSearchDecoderState = namedtuple(
    "BeamSearchDecoderState", "cell_state log_probs finished lengths accumulated_attention_probs"
)
EarlyBeamSearchDecoderState = namedtuple("EarlyBeamSearchDecoderState", "cell_state log_probs finished lengths")


def _state(coverage: Any, **fields: Any) -> Any:
    if target.within("-1.11") and not tf.is_tensor(coverage):
        return EarlyBeamSearchDecoderState(**fields)
    return BeamSearchDecoderState(**fields, accumulated_attention_probs=coverage)


def _map_batched(function: Callable[[Any], Any], structure: Any) -> Any:
    """Apply `function` to the tensors that have rows, leaving out scalars and TensorArrays."""

    def apply(part: Any) -> Any:
        if isinstance(part, tf.TensorArray):
            return part
        part = tf.convert_to_tensor(part)
        if part.shape.ndims is None:
            raise ValueError(f"a beam search must know the rank of {part}; give it with set_shape")
        return function(part) if part.shape.ndims else part

    return tf.nest.map_structure(apply, structure)


def _mean_alignments(cell_state: Any) -> Any:
    """The alignments of the state, or of the layers directly in it, averaged over mechanisms and then layers."""
    layers = [cell_state, *(cell_state if isinstance(cell_state, tuple) else ())]
    found = [tf.nest.flatten(layer.alignments) for layer in layers if hasattr(layer, "alignments")]
    if not found:
        raise ValueError("coverage_penalty_weight needs a cell with an AttentionWrapper")
    return tf.reduce_mean([tf.reduce_mean(alignments, 0) for alignments in found], 0)


def _is_zero(weight: Any) -> bool:
    return tf.get_static_value(weight) == 0 if tf.is_tensor(weight) else weight == 0


class BeamSearchDecoder(CellDecoder):
    """Keeps the `beam_width` best continuations of each sequence. The initial state has a row for each beam."""

    tracks_own_finished = True

    def __init__(
        self,
        cell: Any,
        embedding: Any,
        start_tokens: Any,
        end_token: Any,
        initial_state: Any,
        beam_width: int,
        output_layer: Any = None,
        length_penalty_weight: Any = 0.0,
        coverage_penalty_weight: Any = 0.0,
        reorder_tensor_arrays: bool = True,
    ) -> None:
        super().__init__(cell, output_layer)
        start_tokens = checked_tensor("start_tokens", start_tokens, (1,), tf.int32)
        self._embedding_fn = embedding_function(embedding)
        self._end_token = checked_tensor("end_token", end_token, (0,), tf.int32)
        self._batch_size, self._beam_width = tf.size(start_tokens), beam_width
        self._length_penalty_weight, self._coverage_penalty_weight = length_penalty_weight, coverage_penalty_weight
        self._reorder_tensor_arrays = reorder_tensor_arrays
        self._initial_cell_state = _map_batched(self._split_batch_beams, initial_state)
        self._start_tokens = tf.tile(start_tokens[:, None], [1, beam_width])
        self._start_inputs = self._embedding_fn(self._start_tokens)

    @property
    def batch_size(self) -> Any:
        return self._batch_size

    @property
    def output_size(self) -> Any:
        return BeamSearchDecoderOutput(*[tf.TensorShape([self._beam_width])] * 3)

    @property
    def output_dtype(self) -> Any:
        return BeamSearchDecoderOutput(tf.nest.flatten(self._initial_cell_state)[0].dtype, tf.int32, tf.int32)

    # Subclasses pass these two the shape of a row as well, which the tensor already has.
    def _split_batch_beams(self, t: Any, s: Any = None) -> Any:
        return beams.split_beams(t, self._batch_size, self._beam_width)

    def _merge_batch_beams(self, t: Any, s: Any = None) -> Any:
        return beams.merge_beams(t)

    def _maybe_split_batch_beams(self, t: Any, s: Any = None) -> Any:
        return _map_batched(self._split_batch_beams, t)

    def _maybe_merge_batch_beams(self, t: Any, s: Any = None) -> Any:
        return _map_batched(self._merge_batch_beams, t)

    def initialize(self, name: str | None = None) -> Any:
        """The beams start as copies, so only the first may be continued. From 1.6 the rest count as finished."""
        zeros = tf.zeros_like(self._start_tokens)
        is_copy = zeros + tf.range(self._beam_width) > 0
        finished = is_copy if target.within("1.6-") else tf.zeros_like(is_copy)
        state = _state(
            () if _is_zero(self._coverage_penalty_weight) else _mean_alignments(self._initial_cell_state),
            cell_state=self._initial_cell_state,
            log_probs=tf.cast(tf.where_v2(is_copy, -math.inf, 0.0), self.output_dtype.scores),
            finished=finished,
            lengths=tf.cast(zeros, tf.int32 if target.within("-1.3") else tf.int64),
        )
        return finished, self._start_inputs, state

    def step(self, time: Any, inputs: Any, state: Any, name: str | None = None) -> Any:
        with tf.name_scope(name, "BeamSearchDecoderStep"):
            outputs, cell_state = self._cell(*self._maybe_merge_batch_beams((inputs, state.cell_state)))
            outputs, cell_state = self._maybe_split_batch_beams((outputs, cell_state))
            output, state = self._select(self._project(outputs), cell_state, state)
            inputs = tf.cond(
                tf.reduce_all(state.finished),
                lambda: self._start_inputs,
                lambda: self._embedding_fn(output.predicted_ids),
            )
        return output, state, inputs, state.finished

    def _select(self, logits: Any, cell_state: Any, state: Any) -> tuple[Any, Any]:
        """Continue each beam with each symbol, and keep the best."""
        symbols, dtype = size_along(logits, -1), logits.dtype
        is_end, finished = tf.equal(tf.range(symbols), self._end_token), state.finished[..., None]
        only_end = tf.cast(~is_end, dtype) * dtype.min
        log_probs = state.log_probs[..., None] + tf.where_v2(finished, only_end, tf.nn.log_softmax(logits))
        scores = log_probs
        if not _is_zero(self._length_penalty_weight):
            lengths = tf.cast(state.lengths[..., None], dtype) + tf.cast(~is_end & ~finished, dtype)
            scores /= ((5 + lengths) / 6) ** tf.cast(self._length_penalty_weight, dtype)
        coverage: Any = ()
        if not _is_zero(self._coverage_penalty_weight):
            coverage = state.accumulated_attention_probs + _mean_alignments(cell_state) * tf.cast(~finished, dtype)
            covered = tf.where_v2(coverage > 0, tf.minimum(coverage, 1), 1)  # padding is never attended to
            penalty = tf.reduce_sum(tf.log(covered), 2, keepdims=True) * tf.cast(finished, dtype)
            scores += self._coverage_penalty_weight * penalty

        candidates = [self._batch_size, self._beam_width * symbols]
        best_scores, best = tf.nn.top_k(tf.reshape(scores, candidates), self._beam_width)
        parents, ids = best // symbols, best % symbols
        cell_state, was_finished, lengths, coverage = _map_batched(
            lambda part: tf.gather(part, parents, batch_dims=1), (cell_state, state.finished, state.lengths, coverage)
        )
        finished = was_finished | tf.equal(ids, self._end_token)
        grows = ~was_finished if target.within("1.5-") else ~finished  # the end token counts from 1.5
        return BeamSearchDecoderOutput(best_scores, ids, parents), _state(
            coverage,
            cell_state=cell_state,
            log_probs=tf.gather(tf.reshape(log_probs, candidates), best, batch_dims=1),
            finished=finished,
            lengths=lengths + tf.cast(grows, lengths.dtype),
        )

    def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Any) -> Any:
        steps = (outputs.predicted_ids, outputs.parent_ids)
        if target.decide(span_of("-1.4"), "How a beam search counts lengths and pads its results"):
            ids = beams.gather_tree_by_length(*steps, sequence_lengths)
        else:
            ids = beams.gather_tree(*steps, tf.reduce_max(final_state.lengths, 1), self._end_token)

        def reordered(part: Any) -> Any:
            if not self._can_reorder(part):
                return part
            return beams.gather_tree_from_array(part.stack(), outputs.parent_ids, final_state.lengths)

        if self._reorder_tensor_arrays and target.within("1.8-"):
            final_state = final_state._replace(cell_state=tf.nest.map_structure(reordered, final_state.cell_state))
        return FinalBeamSearchDecoderOutput(ids, outputs), final_state

    def _can_reorder(self, part: Any) -> bool:
        """Whether this part of the state came back as a tensor, rather than as the TensorArray that it was.

        TensorFlow's test turned down almost every array whose first two dimensions were known.
        """
        if not isinstance(part, tf.TensorArray) or not part.element_shape.ndims:
            return False
        batch_size = tf.get_static_value(self._batch_size)
        rows, columns = [*part.element_shape.as_list(), None][:2]
        if batch_size is None or rows is None:
            return True
        is_split = (rows, columns) == (batch_size, self._beam_width)
        return rows == batch_size * self._beam_width and (columns is None or is_split)
