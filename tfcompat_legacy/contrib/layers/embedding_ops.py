"""The embedding lookups of tf.contrib.layers."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.layers.sparse_feature_cross_op import sparse_feature_cross

# What an empty row is hashed as, being unlikely to be a real feature.
_EMPTY_ROW_TEXT, _EMPTY_ROW_NUMBER = "6ZxWzWOHxZ", 1288896567
_COMBINERS = {"sum": tf.sparse_segment_sum, "mean": tf.sparse_segment_mean, "sqrtn": tf.sparse_segment_sqrt_n}


def safe_embedding_lookup_sparse(embedding_weights: Any, sparse_ids: tf.SparseTensor, sparse_weights: Any = None,
                                 combiner: str | None = None, default_id: int | None = None, name: str | None = None,
                                 partition_strategy: str = "div", max_norm: Any = None) -> tf.Tensor:  # fmt: skip
    return tf.nn.safe_embedding_lookup_sparse(
        embedding_weights,
        sparse_ids,
        sparse_weights,
        combiner or "mean",
        default_id,
        name,
        partition_strategy,
        max_norm,
    )


def embedding_lookup_sparse_with_distributed_aggregation(
    params: Any, sp_ids: tf.SparseTensor, sp_weights: Any, partition_strategy: str = "mod", name: str | None = None,
    combiner: str | None = None, max_norm: Any = None,
) -> tf.Tensor:  # fmt: skip
    """The same values, though the sums are made in one place rather than beside each shard."""
    return tf.nn.embedding_lookup_sparse(params, sp_ids, sp_weights, partition_strategy, name, combiner, max_norm)


def embedding_lookup_unique(params: Any, ids: Any, partition_strategy: str = "mod",
                            name: str | None = None) -> tf.Tensor:  # fmt: skip
    """A lookup that fetches each distinct id once."""
    with tf.name_scope(name, "EmbeddingLookupUnique"):
        ids = tf.convert_to_tensor(ids)
        distinct, places = tf.unique(tf.reshape(ids, [-1]))
        rows = tf.nn.embedding_lookup(params, distinct, partition_strategy)
        result = tf.gather(rows, tf.reshape(places, tf.shape(ids)))
        result.set_shape(ids.shape.concatenate(rows.shape[1:]))
        return result


def scattered_embedding_lookup(params: Any, values: Any, dimension: int, name: str | None = None,
                               hash_key: int | None = None) -> tf.Tensor:  # fmt: skip
    """Embeddings whose every component is picked from the flat `params` by a hash of its position and the value."""
    if dimension is None or dimension <= 0:
        raise ValueError(f"dimension must be positive, not {dimension}")
    shards = [params] if tf.is_tensor(params) else list(params)
    with tf.name_scope(name, "scattered_embedding_lookup"):
        column = tf.reshape(values, [-1, 1])
        positions = tf.broadcast_to(tf.range(dimension), [tf.size(column), dimension])
        ids = sparse_feature_cross([positions, column], True, _total_size(shards), hash_key=hash_key).values
        components = tf.nn.embedding_lookup(shards, ids, partition_strategy="div")
        return tf.reshape(components, tf.concat([tf.shape(values), [dimension]], 0))


def _total_size(shards: list[Any]) -> int:
    sizes = [shard.shape.with_rank(1).num_elements() for shard in shards]
    if None in sizes or sizes != sorted(sizes, reverse=True) or sizes[0] - sizes[-1] > 1:
        raise ValueError(f"params must be split evenly, with the larger shards first, but their sizes are {sizes}")
    return sum(sizes)


def scattered_embedding_lookup_sparse(params: Any, sparse_values: tf.SparseTensor, dimension: int,
                                      combiner: str | None = None, default_value: Any = None, name: str | None = None,
                                      hash_key: int | None = None) -> tf.Tensor:  # fmt: skip
    """The scattered embeddings of each row's values, combined."""
    if not isinstance(sparse_values, tf.SparseTensor):
        raise TypeError(f"sparse_values must be a SparseTensor, not {sparse_values!r}")
    combine = _COMBINERS.get(combiner or "mean")
    if combine is None:
        raise ValueError(f"combiner must be one of {', '.join(_COMBINERS)}, not {combiner!r}")
    if default_value is None:
        default_value = _EMPTY_ROW_TEXT if sparse_values.dtype == tf.string else _EMPTY_ROW_NUMBER
    with tf.name_scope(name, "scattered_embedding_lookup_sparse") as scope:
        filled, _ = tf.sparse_fill_empty_rows(sparse_values, default_value)
        distinct, places = tf.unique(filled.values)
        rows = scattered_embedding_lookup(params, distinct, dimension, hash_key=hash_key)
        return combine(rows, places, filled.indices[:, 0], name=scope)


hashed_embedding_lookup = scattered_embedding_lookup
hashed_embedding_lookup_sparse = scattered_embedding_lookup_sparse
