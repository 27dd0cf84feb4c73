"""tf.contrib.crf: linear-chain conditional random fields.

Potentials are [batch, time, tags], and `transition_params[a, b]` scores tag a followed by tag b.
"""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.restored.cell_bases import LayerCell
from tfcompat_legacy.restored.cell_math import depth
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import np, tf

__all__ = [
    "CrfDecodeBackwardRnnCell",
    "CrfDecodeForwardRnnCell",
    "CrfForwardRnnCell",
    "crf_binary_score",
    "crf_decode",
    "crf_log_likelihood",
    "crf_log_norm",
    "crf_multitag_sequence_score",
    "crf_sequence_score",
    "crf_unary_score",
    "viterbi_decode",
]


class _TransitionCell(LayerCell):
    """A cell whose state holds a score for each tag."""

    def __init__(self, transition_params: Any) -> None:
        super().__init__()
        self._transition_params = tf.convert_to_tensor(transition_params)

    @property
    def state_size(self) -> int:
        return depth(self._transition_params)

    output_size = state_size

    def _extend(self, state: Any) -> Any:
        """The scores [batch, previous tag, next tag]."""
        return tf.expand_dims(state, 2) + self._transition_params


class CrfForwardRnnCell(_TransitionCell):
    """One step of the forward algorithm."""

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        totals = inputs + tf.reduce_logsumexp(self._extend(state), 1)
        return totals, totals


class CrfDecodeForwardRnnCell(_TransitionCell):
    """One step of Viterbi's algorithm. Its output is each tag's best predecessor."""

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        scores = self._extend(state)
        return tf.argmax(scores, 1, output_type=tf.int32), inputs + tf.reduce_max(scores, 1)


class CrfDecodeBackwardRnnCell(LayerCell):
    """Follows the best predecessors one step back. Its state is a column of tags."""

    state_size = output_size = 1

    def __init__(self, num_tags: int) -> None:
        super().__init__()
        self._num_tags = num_tags

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        tags = tf.gather(inputs, state, batch_dims=1)
        return tags, tags


def _tags_and_mask(tag_indices: Any, sequence_lengths: Any, dtype: Any) -> tuple[Any, Any]:
    """The tags with zeros for padding, whatever it held, and ones for the real steps."""
    tags = tf.cast(tag_indices, tf.int32)
    mask = tf.sequence_mask(sequence_lengths, tf.shape(tags)[1], tf.int32)
    return tags * mask, tf.cast(mask, dtype)


def crf_unary_score(tag_indices: Any, sequence_lengths: Any, inputs: Any) -> Any:
    """The sum of each sequence's potentials."""
    inputs = tf.convert_to_tensor(inputs)
    tags, mask = _tags_and_mask(tag_indices, sequence_lengths, inputs.dtype)
    steps = tf.range(tf.size(tags))
    chosen = tf.gather_nd(tf.reshape(inputs, [tf.size(tags), -1]), tf.stack([steps, tf.reshape(tags, [-1])], 1))
    return tf.reduce_sum(tf.reshape(chosen, tf.shape(tags)) * mask, 1)


def crf_binary_score(tag_indices: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    """The sum of each sequence's transition scores."""
    transitions = tf.convert_to_tensor(transition_params)
    tags, mask = _tags_and_mask(tag_indices, sequence_lengths, transitions.dtype)
    return tf.reduce_sum(tf.gather_nd(transitions, tf.stack([tags[:, :-1], tags[:, 1:]], 2)) * mask[:, 1:], 1)


def crf_sequence_score(inputs: Any, tag_indices: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    """The unnormalized score of each sequence of tags."""
    unary = crf_unary_score(tag_indices, sequence_lengths, inputs)
    return unary + crf_binary_score(tag_indices, sequence_lengths, transition_params)


def _transition_counts(lengths: Any, potentials: Any) -> Any:
    return tf.clip_by_value(tf.cast(lengths, tf.int32), 1, tf.shape(potentials)[1]) - 1


def _sweep(cell: Any, potentials: Any, transitions: Any, dtype: Any) -> Any:
    """Run `cell` from the first potentials over the rest. A spare last step lets that be none at all."""
    rest = tf.concat([potentials[:, 1:], tf.zeros_like(potentials[:, :1])], 1)
    return tf.nn.dynamic_rnn(cell, rest, transitions, potentials[:, 0], dtype)


def crf_log_norm(inputs: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    """The logarithm of the sum over all sequences of tags. From 1.9 it is zero for an empty sequence."""
    inputs = tf.convert_to_tensor(inputs)
    transitions = _transition_counts(sequence_lengths, inputs)
    _, totals = _sweep(CrfForwardRnnCell(transition_params), inputs, transitions, inputs.dtype)
    norm = tf.reduce_logsumexp(totals, 1)
    return tf.where(tf.greater(sequence_lengths, 0), norm, tf.zeros_like(norm)) if target.within("1.9-") else norm


def crf_multitag_sequence_score(inputs: Any, tag_bitmap: Any, sequence_lengths: Any, transition_params: Any) -> Any:
    """crf_log_norm over the tags that `tag_bitmap` allows."""
    inputs = tf.convert_to_tensor(inputs)
    allowed = tf.where(tag_bitmap, inputs, tf.zeros_like(inputs) - np.inf)
    return crf_log_norm(allowed, sequence_lengths, transition_params)


def crf_log_likelihood(inputs: Any, tag_indices: Any, sequence_lengths: Any, transition_params: Any = None) -> Any:
    """Each sequence's log-likelihood, and the transition scores: a new variable unless they are given."""
    inputs = tf.convert_to_tensor(inputs)
    if transition_params is None:
        transition_params = tf.get_variable("transitions", [depth(inputs)] * 2)
    scores = crf_sequence_score(inputs, tag_indices, sequence_lengths, transition_params)
    return scores - crf_log_norm(inputs, sequence_lengths, transition_params), transition_params


def crf_decode(potentials: Any, transition_params: Any, sequence_length: Any) -> tuple[Any, Any]:
    """The best tags [batch, time], padded with zeros, and their scores."""
    potentials = tf.convert_to_tensor(potentials)
    transitions = _transition_counts(sequence_length, potentials)
    predecessors, scores = _sweep(CrfDecodeForwardRnnCell(transition_params), potentials, transitions, tf.int32)
    last = tf.argmax(scores, 1, output_type=tf.int32)[:, None]
    backwards = tf.reverse_sequence(predecessors, transitions, seq_axis=1)
    earlier, _ = tf.nn.dynamic_rnn(CrfDecodeBackwardRnnCell(depth(potentials)), backwards, transitions, last)
    tags = tf.reverse_sequence(tf.concat([last, earlier[:, :-1, 0]], 1), transitions + 1, seq_axis=1)
    return tags, tf.reduce_max(scores, 1)


def viterbi_decode(score: Any, transition_params: Any) -> tuple[list[Any], Any]:
    """crf_decode in NumPy, for the potentials [time, tags] of one sequence."""
    score = np.asarray(score)
    best, predecessors = score[0], []
    for potentials in score[1:]:
        extended = best[:, None] + transition_params
        predecessors.append(extended.argmax(0))
        best = (potentials + extended.max(0)).astype(score.dtype)
    tags = [best.argmax()]
    for previous in reversed(predecessors):
        tags.append(previous[tags[-1]])
    return [int(tag) for tag in reversed(tags)], best.max()
