"""Monotonic attention (Raffel et al., 2017): the attended position only moves forward."""

from __future__ import annotations

from functools import partial
from typing import Any

from tfcompat_legacy.contrib.seq2seq.attention import (
    BaseAttentionMechanism,
    bahdanau_score,
    luong_score,
    projection,
    scalar_variable,
)
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import np, tf


def safe_cumprod(x: Any, *args: Any, **kwargs: Any) -> Any:
    """The cumulative product of probabilities, taken in logarithms. It has tf.cumsum's arguments."""
    x = tf.convert_to_tensor(x)
    smallest = np.finfo(x.dtype.as_numpy_dtype).tiny
    return tf.exp(tf.cumsum(tf.log(tf.clip_by_value(x, smallest, 1)), *args, **kwargs))


def monotonic_attention(p_choose_i: Any, previous_attention: Any, mode: str) -> Any:
    """The chance of stopping at each position [batch, time], when moving on from the previous alignments."""
    stop, previous = tf.convert_to_tensor(p_choose_i), tf.convert_to_tensor(previous_attention)
    if mode == "parallel":
        passed = safe_cumprod(1 - stop, axis=1, exclusive=True)
        return stop * passed * tf.cumsum(previous / tf.clip_by_value(passed, 1e-10, 1), axis=1)
    if mode == "recursive":
        passing = tf.transpose(1 - tf.pad(stop[:, :-1], [[0, 0], [1, 0]]))
        positions = (passing, tf.transpose(previous))
        reached = tf.scan(lambda before, here: before * here[0] + here[1], positions, tf.zeros_like(passing[0]))
        return stop * tf.transpose(reached)
    if mode == "hard":
        stop *= tf.cumsum(previous, axis=1)
        return stop * tf.cumprod(1 - stop, axis=1, exclusive=True)
    raise ValueError(f"mode must be 'recursive', 'parallel' or 'hard', but is {mode!r}")


def monotonic_probabilities(
    score: Any, previous_alignments: Any, sigmoid_noise: float, mode: str, seed: int | None = None
) -> Any:
    if sigmoid_noise > 0:
        score += sigmoid_noise * tf.random_normal(tf.shape(score), dtype=score.dtype, seed=seed)
    stop = tf.cast(score > 0, score.dtype) if mode == "hard" and target.within("1.5-") else tf.sigmoid(score)
    return monotonic_attention(stop, previous_alignments, mode)


class BaseMonotonicAttentionMechanism(BaseAttentionMechanism):
    """Starts at the first position."""

    _score_bias_init: Any

    def initial_alignments(self, batch_size: Any, dtype: Any) -> Any:
        return tf.one_hot(tf.zeros([batch_size], tf.int32), self._alignments_size, dtype=dtype)

    def _biased(self, scores: Any) -> Any:
        return scores + scalar_variable("attention_score_bias", self._score_bias_init, scores.dtype)


class BahdanauMonotonicAttention(BaseMonotonicAttentionMechanism):
    _scope_name = "bahdanau_monotonic_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        normalize: bool = False,
        score_mask_value: Any = None,
        sigmoid_noise: float = 0.0,
        sigmoid_noise_seed: int | None = None,
        score_bias_init: Any = 0.0,
        mode: str = "parallel",
        dtype: Any = None,
        name: str = "BahdanauMonotonicAttention",
    ) -> None:
        align = partial(monotonic_probabilities, sigmoid_noise=sigmoid_noise, mode=mode, seed=sigmoid_noise_seed)
        queries, keys = projection(num_units, "query_layer", dtype), projection(num_units, "memory_layer", dtype)
        super().__init__(queries, memory, align, memory_sequence_length, keys, True, score_mask_value, name=name)
        self._num_units, self._normalize, self._score_bias_init = num_units, normalize, score_bias_init

    def _score(self, query: Any) -> Any:
        return self._biased(bahdanau_score(query, self._keys, self._normalize))


class LuongMonotonicAttention(BaseMonotonicAttentionMechanism):
    _scope_name = "luong_monotonic_attention"

    def __init__(
        self,
        num_units: int,
        memory: Any,
        memory_sequence_length: Any = None,
        scale: bool = False,
        score_mask_value: Any = None,
        sigmoid_noise: float = 0.0,
        sigmoid_noise_seed: int | None = None,
        score_bias_init: Any = 0.0,
        mode: str = "parallel",
        dtype: Any = None,
        name: str = "LuongMonotonicAttention",
    ) -> None:
        align = partial(monotonic_probabilities, sigmoid_noise=sigmoid_noise, mode=mode, seed=sigmoid_noise_seed)
        keys = projection(num_units, "memory_layer", dtype)
        super().__init__(None, memory, align, memory_sequence_length, keys, True, score_mask_value, name=name)
        self._num_units, self._scale, self._score_bias_init = num_units, scale, score_bias_init

    def _score(self, query: Any) -> Any:
        return self._biased(luong_score(query, self._keys, self._scale))
