"""Layers that make an embedding table and look ids up in it."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib._tf_slim.ops.variables import model_variable
from tfcompat_legacy.contrib.layers.embedding_ops import embedding_lookup_unique

__all__ = ["bow_encoder", "embed_sequence"]


def embed_sequence(ids: Any, vocab_size: int | None = None, embed_dim: int | None = None, unique: bool = False,
                   initializer: Any = None, regularizer: Any = None, trainable: bool = True, scope: Any = None,
                   reuse: Any = None) -> tf.Tensor:  # fmt: skip
    """Each id's embedding. The sizes may be left out when the table is reused."""
    shape = [vocab_size, embed_dim] if vocab_size and embed_dim else None
    if shape is None and not reuse:
        raise ValueError(f"a new table needs vocab_size and embed_dim, which are {vocab_size} and {embed_dim}")
    with tf.variable_scope(scope, "EmbedSequence", [ids], reuse=reuse):
        table = model_variable(
            "embeddings", shape, initializer=initializer, regularizer=regularizer, trainable=trainable
        )
        return (embedding_lookup_unique if unique else tf.nn.embedding_lookup)(table, ids)


def bow_encoder(ids: Any, vocab_size: int, embed_dim: int, sparse_lookup: bool = True, initializer: Any = None,
                regularizer: Any = None, trainable: bool = True, scope: Any = None,
                reuse: Any = None) -> tf.Tensor:  # fmt: skip
    """The mean embedding of each row. A sparse lookup leaves out the padding, which is id 0."""
    if not (vocab_size and embed_dim):
        raise ValueError(f"the table needs vocab_size and embed_dim, which are {vocab_size} and {embed_dim}")
    is_sparse = isinstance(ids, tf.SparseTensor)
    if is_sparse and not sparse_lookup:
        raise TypeError("ids is a SparseTensor, which needs sparse_lookup=True")
    with tf.variable_scope(scope, "bow_encoder", [ids], reuse=reuse):
        table = model_variable(
            "embeddings", [vocab_size, embed_dim], initializer=initializer, regularizer=regularizer, trainable=trainable
        )
        if not sparse_lookup:
            return tf.reduce_mean(tf.nn.embedding_lookup(table, ids), 1)
        return tf.nn.safe_embedding_lookup_sparse(table, ids if is_sparse else tf.sparse.from_dense(ids), default_id=0)
