"""Feature crosses, with the hash that came before TensorFlow's own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import tensorflow.compat.v1 as tf

__all__ = ["SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY", "sparse_feature_cross"]

SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY = 0xDECAFCAFFE
_GOLDEN_RATIO = 0x9E3779B97F4A7800 - 2**64  # as an int64
_SEPARATOR = "_X_"


def sparse_feature_cross(inputs: list[Any], hashed_output: bool = False, num_buckets: int = 0,
                         name: str | None = None, hash_key: int | None = None) -> tf.SparseTensor:  # fmt: skip
    """Every combination of one feature from each input, row by row, as text or as hashed ids."""
    if not isinstance(inputs, list) or not all(isinstance(part, (tf.Tensor, tf.SparseTensor)) for part in inputs):
        raise TypeError(f"inputs must be a list of tensors and sparse tensors, not {inputs!r}")
    if not hashed_output:
        return tf.sparse.cross(inputs, name=name)
    if hash_key:
        return tf.sparse.cross_hashed(inputs, num_buckets, hash_key, name=name)
    with tf.name_scope(name, "SparseFeatureCross"):
        return _cross_with_first_hash(inputs, num_buckets)


def _cross_with_first_hash(inputs: Sequence[Any], num_buckets: int) -> tf.SparseTensor:
    """No kernel computes this hash any more, so the features' numbers are crossed as text and combined here."""
    crossed = tf.sparse.cross([_numbered(part) for part in inputs])
    fields = tf.strings.split(crossed.values, _SEPARATOR).values
    numbers = tf.reshape(tf.strings.to_number(fields, tf.int64), [-1, len(inputs)])
    hashed = tf.constant(SPARSE_FEATURE_CROSS_DEFAULT_HASH_KEY, tf.int64)
    for number in tf.unstack(numbers, axis=1):
        hashed = tf.bitwise.bitwise_xor(hashed, number + _GOLDEN_RATIO + hashed * 2**10 + hashed // 2**4)
    ids = tf.floormod(tf.bitcast(hashed, tf.uint64), tf.constant(num_buckets or tf.int64.max, tf.uint64))
    return tf.SparseTensor(crossed.indices, tf.bitcast(ids, tf.int64), crossed.dense_shape)


def _numbered(features: Any) -> Any:
    """Integers as they are, and text as its fingerprint."""
    if isinstance(features, tf.SparseTensor):
        return features.with_values(_numbered(features.values))
    if features.dtype != tf.string:
        return tf.cast(features, tf.int64)
    fingerprints = tf.bitcast(tf.fingerprint(tf.reshape(features, [-1])), tf.int64)
    return tf.reshape(fingerprints, tf.shape(features))
