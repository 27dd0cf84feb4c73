"""Feature columns that a dense layer can take."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.layers import column_base as base
from tfcompat_legacy.contrib.layers.column_base import DenseColumn, IdColumn
from tfcompat_legacy.contrib.layers.sparse_columns import WeightedColumn
from tfcompat_legacy.runtime import overlay


@dataclass(frozen=True)
class RealValuedColumn(DenseColumn):
    column_name: str
    dimension: int
    default_value: tuple[float, ...] | None
    dtype: Any
    normalizer: Callable[[Any], Any] | None
    kind = "RealValuedColumn"

    name = property(lambda self: self.column_name)
    width = property(lambda self: self.dimension)
    normalizer_fn = property(lambda self: self.normalizer)

    @property
    def config(self) -> dict[str, Any]:
        default = self.default_value and list(self.default_value)
        return {self.column_name: tf.FixedLenFeature([self.dimension], self.dtype, default)}

    def _transform_feature(self, inputs: Any) -> Any:
        values = inputs.get(self.column_name)
        return tf.cast(self.normalizer(values) if self.normalizer else values, tf.float32)

    def dense(self, inputs: Any, weight_collections: Any, trainable: bool, rank: int) -> Any:
        return base.with_rank(inputs.get(self), rank)


def real_valued_column(column_name: str, dimension: int = 1, default_value: Any = None, dtype: Any = tf.float32,
                       normalizer: Any = None) -> RealValuedColumn:  # fmt: skip
    if not isinstance(dimension, (int, np.integer)):
        raise TypeError(f"The dimension of the column {column_name!r} must be an integer, not {dimension!r}")
    if dimension < 1 or not (dtype.is_integer or dtype.is_floating):
        raise ValueError(f"The column {column_name!r} must hold one or more numbers, not {dimension} of {dtype.name}")
    if default_value is not None:
        values = np.asarray(default_value)
        if values.shape not in ((), (dimension,)) or values.dtype.kind not in ("iu" if dtype.is_integer else "iuf"):
            raise ValueError(
                f"The default of {column_name!r} must be 1 or {dimension} of {dtype.name}: {default_value}"
            )
        default_value = tuple(map(int if dtype.is_integer else float, np.broadcast_to(values, dimension)))
    return RealValuedColumn(column_name, int(dimension), default_value, dtype, normalizer)


@dataclass(frozen=True)
class BucketizedColumn(IdColumn, DenseColumn):
    source_column: RealValuedColumn
    boundaries: tuple[float, ...]
    kind = "BucketizedColumn"

    name = property(lambda self: f"{self.source_column.name}_bucketized")
    length = property(lambda self: len(self.boundaries) + 1)
    width = _num_buckets = property(lambda self: self.length * self.source_column.dimension)
    config = property(lambda self: self.source_column.config)
    combiner = property(lambda self: "sum")

    def _transform_feature(self, inputs: Any) -> Any:
        return tf.raw_ops.Bucketize(input=inputs.get(self.source_column), boundaries=self.boundaries)

    def _get_sparse_tensors(self, inputs: Any, weight_collections: Any = None, trainable: Any = None) -> Any:
        """Each dimension has its own range of ids."""
        dimension = self.source_column.dimension
        ids = tf.reshape(inputs.get(self), [-1, dimension]) + self.length * tf.range(dimension)
        return self.IdWeightPair(base.as_sparse(tf.cast(ids, tf.int64)), None)

    def dense(self, inputs: Any, weight_collections: Any, trainable: bool, rank: int) -> Any:
        if rank != 2:
            raise ValueError(f"The bucketized column {self.name!r} cannot be a sequence")
        return tf.reshape(tf.one_hot(inputs.get(self), self.length), [-1, self.width])


def bucketized_column(source_column: RealValuedColumn, boundaries: Sequence[float]) -> BucketizedColumn:
    if not isinstance(source_column, RealValuedColumn):
        raise TypeError(f"Only a real_valued_column can be bucketized, not {source_column}")
    if not len(boundaries) or list(boundaries) != sorted(boundaries):
        raise ValueError(f"boundaries must be one or more numbers in rising order, not {boundaries}")
    return BucketizedColumn(source_column, tuple(dict.fromkeys(boundaries)))


@dataclass(frozen=True)
class _OverIds(DenseColumn):
    sparse_id_column: Any

    config = property(lambda self: self.sparse_id_column.config)
    length = property(lambda self: self.sparse_id_column._num_buckets)

    def _transform_feature(self, inputs: Any) -> Any:
        return inputs.get(self.sparse_id_column)

    def _ids_and_weights(self, inputs: Any, rank: int) -> list[Any]:
        pair = self.sparse_id_column._get_sparse_tensors(inputs)
        return [None if part is None else base.with_rank(part, rank) for part in pair]


@dataclass(frozen=True)
class _OneHot(_OverIds):
    kind = "OneHotColumn"

    name = property(lambda self: f"{self.sparse_id_column.name}_one_hot")
    width = property(lambda self: self.length)

    def dense(self, inputs: Any, weight_collections: Any, trainable: bool, rank: int) -> Any:
        ids, weights = self._ids_and_weights(inputs, rank)
        known = (ids.values >= 0) & (ids.values < self.length)
        places = tf.concat([ids.indices[:, :-1], tf.cast(ids.values, tf.int64)[:, None]], 1)
        amounts = tf.ones_like(ids.values, tf.float32) if weights is None else weights.values
        shape = tf.concat([ids.dense_shape[:-1], [self.length]], 0)
        counts = tf.scatter_nd(tf.boolean_mask(places, known), tf.boolean_mask(amounts, known), shape)
        return tf.ensure_shape(counts, [None] * (rank - 1) + [self.length])


def one_hot_column(sparse_id_column: Any) -> DenseColumn:
    return _OneHot(sparse_id_column)


@dataclass(frozen=True)
class _Embedding(_OverIds):
    dimension: int
    combiner: str
    initializer: Any
    ckpt_to_load_from: str | None
    tensor_name_in_ckpt: str | None
    max_norm: float | None
    trainable: bool
    shared_embedding_name: str | None = None
    kind = "EmbeddingColumn"

    width = property(lambda self: self.dimension)

    @property
    def name(self) -> str:
        return f"{self.sparse_id_column.name}{'_shared' if self.shared_embedding_name else ''}_embedding"

    def _table(self, weight_collections: Any, trainable: bool) -> Any:
        shared = self.shared_embedding_name
        made = tf.get_collection_ref(("shared embedding", shared)) if shared else []
        if not made:
            shape = [self.length, self.dimension]
            start = self.initializer or tf.truncated_normal_initializer(stddev=self.length**-0.5)
            made.append(
                base.weight_variable(
                    shared or "weights", shape, start, weight_collections, trainable and self.trainable
                )
            )
            base.warm_start(self, made[0])
        return made[0]

    def dense(self, inputs: Any, weight_collections: Any, trainable: bool, rank: int) -> Any:
        table = base.shards(self._table(weight_collections, trainable))
        ids, weights = self._ids_and_weights(inputs, rank)
        return tf.nn.safe_embedding_lookup_sparse(table, ids, weights, self.combiner, max_norm=self.max_norm)


def embedding_column(sparse_id_column: Any, dimension: int, combiner: str | None = "mean", initializer: Any = None,
                     ckpt_to_load_from: str | None = None, tensor_name_in_ckpt: str | None = None,
                     max_norm: float | None = None, trainable: bool = True) -> _Embedding:  # fmt: skip
    base.check_checkpoint(ckpt_to_load_from, tensor_name_in_ckpt)
    return _Embedding(sparse_id_column, dimension, combiner or "mean", initializer, ckpt_to_load_from,
                      tensor_name_in_ckpt, max_norm, trainable)  # fmt: skip


def shared_embedding_columns(sparse_id_columns: Sequence[Any], dimension: int, combiner: str | None = "mean",
                             shared_embedding_name: str | None = None, initializer: Any = None,
                             ckpt_to_load_from: str | None = None, tensor_name_in_ckpt: str | None = None,
                             max_norm: float | None = None, trainable: bool = True) -> Sequence[Any]:  # fmt: skip
    if len({column.length for column in sparse_id_columns}) != 1:
        raise ValueError(f"To share an embedding, columns must have one number of ids: {sparse_id_columns}")
    if not shared_embedding_name and len(sparse_id_columns) > 1:
        names = [
            name for _, name in sorted((isinstance(each, WeightedColumn), each.name) for each in sparse_id_columns)
        ]
        rest = [f"plus_{len(names) - 3}_others"] if len(names) > 3 else []
        shared_embedding_name = "_".join([*names[:3], *rest, "shared_embedding"])
    options = dimension, combiner, initializer, ckpt_to_load_from, tensor_name_in_ckpt, max_norm, trainable
    shared = [
        dataclasses.replace(embedding_column(column, *options), shared_embedding_name=shared_embedding_name)
        for column in sparse_id_columns
    ]
    return tuple(shared) if len(shared) > 1 else shared


@dataclass(frozen=True)
class _ScatteredEmbedding(DenseColumn):
    column_name: str
    size: int
    dimension: int
    hash_key: int | None
    combiner: str
    initializer: Any
    style: str

    kind = property(lambda self: f"{self.style.title()}EmbeddingColumn")  # type: ignore[assignment]
    name = property(lambda self: f"{self.column_name}_{self.style}_embedding")
    width = property(lambda self: self.dimension)
    config = property(lambda self: {self.column_name: tf.VarLenFeature(tf.string)})

    def _transform_feature(self, inputs: Any) -> Any:
        return inputs.get(self.column_name)

    def dense(self, inputs: Any, weight_collections: Any, trainable: bool, rank: int) -> Any:
        if rank != 2:
            raise ValueError(f"The column {self.name!r} cannot be a sequence")
        start = self.initializer or tf.truncated_normal_initializer(stddev=0.1)
        pool = base.weight_variable("weights", [self.size], start, weight_collections, trainable)
        lookup = overlay.resolve("tf.contrib.layers.scattered_embedding_lookup_sparse")
        return lookup(
            base.shards(pool), inputs.get(self), self.dimension, combiner=self.combiner, hash_key=self.hash_key
        )


def scattered_embedding_column(
    column_name: str,
    size: int,
    dimension: int,
    hash_key: int | None,
    combiner: str | None = "mean",
    initializer: Any = None,
) -> _ScatteredEmbedding:
    if size < 1 or dimension < 1:
        raise ValueError(f"The column {column_name!r} needs a size and a dimension of 1 or more")
    return _ScatteredEmbedding(column_name, size, dimension, hash_key, combiner or "mean", initializer, "scattered")


def hashed_embedding_column(column_name: str, size: int, dimension: int, combiner: str | None = None,
                            initializer: Any = None) -> _ScatteredEmbedding:  # fmt: skip
    column = scattered_embedding_column(column_name, size, dimension, None, combiner, initializer)
    return dataclasses.replace(column, style="hashed")
