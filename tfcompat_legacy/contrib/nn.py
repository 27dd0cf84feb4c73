"""tf.contrib.nn."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

__all__ = [
    "alpha_dropout", "deprecated_flipped_sigmoid_cross_entropy_with_logits",
    "deprecated_flipped_softmax_cross_entropy_with_logits",
    "deprecated_flipped_sparse_softmax_cross_entropy_with_logits", "nth_element", "rank_sampled_softmax_loss",
    "sampled_sparse_softmax_loss", "scaled_softplus",
]  # fmt: skip

_SELU_FLOOR = -1.7580993408473766  # what SELU tends to for very negative inputs


def deprecated_flipped_sigmoid_cross_entropy_with_logits(logits: Any, targets: Any, name: str | None = None) -> Any:
    return tf.nn.sigmoid_cross_entropy_with_logits(labels=targets, logits=logits, name=name)


def deprecated_flipped_softmax_cross_entropy_with_logits(logits: Any, labels: Any, dim: int = -1,
                                                         name: str | None = None) -> Any:  # fmt: skip
    return tf.nn.softmax_cross_entropy_with_logits(labels=labels, logits=logits, dim=dim, name=name)


def deprecated_flipped_sparse_softmax_cross_entropy_with_logits(logits: Any, labels: Any,
                                                                name: str | None = None) -> Any:  # fmt: skip
    return tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits, name=name)


def nth_element(input: Any, n: Any, reverse: bool = False, name: str | None = None) -> Any:
    """The nth smallest value along the last axis, or the nth largest."""
    return tf.raw_ops.NthElement(input=input, n=n, reverse=reverse, name=name)


def alpha_dropout(x: Any, keep_prob: Any, noise_shape: Any = None, seed: int | None = None,
                  name: str | None = None) -> Any:  # fmt: skip
    """Dropout for SELU networks, which keeps a mean of 0 and a variance of 1."""
    known = tf.get_static_value(keep_prob)
    if known is not None and not 0 < known <= 1:
        raise ValueError(f"keep_prob must be in (0, 1], not {known}.")
    with tf.name_scope(name, "alpha_dropout"):
        x = tf.convert_to_tensor(x)
        if known == 1:
            return x
        keep = tf.convert_to_tensor(keep_prob, x.dtype)
        drop = 1 - keep
        noise = tf.random_uniform(tf.shape(x) if noise_shape is None else noise_shape, seed=seed, dtype=x.dtype)
        mixed = tf.where_v2(noise >= drop, x, tf.constant(_SELU_FLOOR, x.dtype))
        return (mixed - drop * _SELU_FLOOR) * tf.rsqrt(keep * (1 + drop * _SELU_FLOOR**2))


def scaled_softplus(x: Any, alpha: Any, clip: Any = None, name: str | None = None) -> Any:
    """`alpha * softplus(x / alpha)`, and at most `clip`."""
    with tf.name_scope(name, "scaled_softplus"):
        x = tf.convert_to_tensor(x)
        alpha = tf.convert_to_tensor(alpha, x.dtype)
        smooth = tf.nn.softplus(x / alpha) * alpha
        return smooth if clip is None else tf.minimum(tf.convert_to_tensor(clip, x.dtype), smooth)


def sampled_sparse_softmax_loss(weights: Any, biases: Any, labels: Any, inputs: Any, num_sampled: int,
                                num_classes: int, sampled_values: Any = None, remove_accidental_hits: bool = True,
                                partition_strategy: str = "mod",
                                name: str = "sampled_sparse_softmax_loss") -> Any:  # fmt: skip
    """Sampled softmax with one true class for each example."""
    return tf.nn.sampled_softmax_loss(weights, biases, labels, inputs, num_sampled, num_classes, 1, sampled_values,
                                      remove_accidental_hits, partition_strategy, name)  # fmt: skip


def rank_sampled_softmax_loss(weights: Any, biases: Any, labels: Any, inputs: Any, num_sampled: int,
                              num_resampled: int, num_classes: int, num_true: int, sampled_values: Any,
                              resampling_temperature: Any, remove_accidental_hits: bool, partition_strategy: str,
                              name: str | None = None) -> Any:  # fmt: skip
    """Sampled softmax over the `num_resampled` sampled classes that score highest on this batch."""
    if not num_resampled < num_sampled <= num_classes:
        raise ValueError(
            f"Need num_resampled < num_sampled <= num_classes, not {num_resampled}, {num_sampled}, {num_classes}."
        )
    with tf.name_scope(name, "rank_sampled_softmax_loss"):
        classes, true_counts, counts = sampled_values or tf.nn.learned_unigram_candidate_sampler(
            labels, num_true, num_sampled, unique=True, range_max=num_classes
        )
        classes = tf.cast(classes, tf.int64)
        rows, offsets = (tf.nn.embedding_lookup(table, classes, partition_strategy) for table in (weights, biases))
        logits = tf.matmul(inputs, rows, transpose_b=True) + tf.reshape(offsets, [-1])
        best = tf.nn.top_k(tf.reduce_logsumexp(logits / resampling_temperature, 0), num_resampled).indices
        chosen = tf.gather(classes, best), true_counts, tf.gather(counts, best)
        return tf.nn.sampled_softmax_loss(weights, biases, labels, inputs, num_resampled, num_classes, num_true, chosen,
                                          remove_accidental_hits, partition_strategy)  # fmt: skip
