"""Feature columns that give ids."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.layers.column_base import IdColumn, as_sparse, check_checkpoint, merged_config, with_rank
from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.runtime import overlay


@dataclass(frozen=True)
class SparseColumn(IdColumn):
    column_name: str
    length: int
    combiner: str
    dtype: Any

    def __post_init__(self) -> None:
        if self.length is None or self.length < 1:
            raise ValueError(f"The column {self.column_name!r} needs a size of 1 or more, not {self.length}")
        if self.dtype != tf.string and not self.dtype.is_integer:
            raise ValueError(f"The column {self.column_name!r} must hold strings or integers, not {self.dtype.name}")

    name = property(lambda self: self.column_name)
    bucket_size = property(lambda self: self.length)
    config = property(lambda self: {self.column_name: tf.VarLenFeature(self.dtype)})

    def _ids(self, values: Any) -> Any:
        raise NotImplementedError

    def _transform_feature(self, inputs: Any) -> Any:
        feature = as_sparse(inputs.get(self.column_name))
        return feature.with_values(self._ids(feature.values))


def _text(values: Any) -> Any:
    return values if values.dtype == tf.string else tf.as_string(values)


@dataclass(frozen=True)
class _Integerized(SparseColumn):
    kind = "SparseColumnIntegerized"

    def _ids(self, values: Any) -> Any:
        return tf.floormod(values, self.length)


@dataclass(frozen=True)
class _Hashed(SparseColumn):
    hash_keys: tuple[tuple[int, ...], ...]
    kind = "SparseColumnHashed"

    def _ids(self, values: Any) -> Any:
        return tf.strings.to_hash_bucket_fast(_text(values), self.length)

    def _transform_feature(self, inputs: Any) -> Any:
        if not self.hash_keys:
            return super()._transform_feature(inputs)
        feature = as_sparse(inputs.get(self.column_name))
        hashes = (tf.strings.to_hash_bucket_strong(_text(feature.values), self.length, key) for key in self.hash_keys)
        return tf.sparse_concat(1, [feature.with_values(ids) for ids in hashes])


@dataclass(frozen=True)
class _Keys(SparseColumn):
    keys: tuple[Any, ...]
    default_value: int
    kind = "SparseColumnKeys"

    def _ids(self, values: Any) -> Any:
        return private.table_from_keys(self.keys, default_value=self.default_value, dtype=self.dtype).lookup(values)


@dataclass(frozen=True)
class _VocabularyFile(SparseColumn):
    vocabulary_file: str
    num_oov_buckets: int
    default_value: int
    kind = "SparseColumnVocabulary"

    def _ids(self, values: Any) -> Any:
        size = self.length - self.num_oov_buckets
        table = private.table_from_file(self.vocabulary_file, self.num_oov_buckets, size, self.default_value)
        return table.lookup(_text(values))


def sparse_column_with_integerized_feature(column_name: str, bucket_size: int, combiner: str | None = "sum",
                                           dtype: Any = tf.int64) -> SparseColumn:  # fmt: skip
    if not dtype.is_integer:
        raise ValueError(f"The column {column_name!r} must hold integers, not {dtype.name}")
    return _Integerized(column_name, bucket_size, combiner or "sum", dtype)


def sparse_column_with_hash_bucket(column_name: str, hash_bucket_size: float, combiner: str | None = "sum",
                                   dtype: Any = tf.string, hash_keys: Any = None) -> SparseColumn:  # fmt: skip
    return _Hashed(column_name, int(hash_bucket_size), combiner or "sum", dtype, tuple(map(tuple, hash_keys or ())))


def sparse_column_with_keys(column_name: str, keys: Iterable[Any], default_value: int = -1,
                            combiner: str | None = "sum", dtype: Any = tf.string) -> SparseColumn:  # fmt: skip
    keys = tuple(keys)
    return _Keys(column_name, len(keys), combiner or "sum", dtype, keys, default_value)


def sparse_column_with_vocabulary_file(column_name: str, vocabulary_file: str, num_oov_buckets: int = 0,
                                       vocab_size: int | None = None, default_value: int = -1, combiner: str = "sum",
                                       dtype: Any = tf.string) -> SparseColumn:  # fmt: skip
    if vocab_size is None:
        raise ValueError(f"The column {column_name!r} needs vocab_size, the number of lines of its file")
    length = vocab_size + num_oov_buckets
    return _VocabularyFile(column_name, length, combiner, dtype, vocabulary_file, num_oov_buckets, default_value)


@dataclass(frozen=True)
class WeightedColumn(IdColumn):
    sparse_id_column: Any
    weight_column_name: str
    dtype: Any
    kind = "WeightedSparseColumn"

    name = property(lambda self: f"{self.sparse_id_column.name}_weighted_by_{self.weight_column_name}")
    length = property(lambda self: self.sparse_id_column.length)
    combiner = property(lambda self: self.sparse_id_column.combiner)
    config = property(
        lambda self: {**self.sparse_id_column.config, self.weight_column_name: tf.VarLenFeature(self.dtype)}
    )

    def _transform_feature(self, inputs: Any) -> Any:
        weights = as_sparse(inputs.get(self.weight_column_name), 0)
        return inputs.get(self.sparse_id_column), tf.cast(weights, tf.float32)

    def _get_sparse_tensors(self, inputs: Any, weight_collections: Any = None, trainable: Any = None) -> Any:
        return self.IdWeightPair(*inputs.get(self))


def weighted_sparse_column(sparse_id_column: Any, weight_column_name: str, dtype: Any = tf.float32) -> WeightedColumn:
    if not (dtype.is_integer or dtype.is_floating):
        raise ValueError(f"The weights {weight_column_name!r} must be numbers, not {dtype.name}")
    return WeightedColumn(sparse_id_column, weight_column_name, dtype)


@dataclass(frozen=True)
class _Crossed(IdColumn):
    columns: tuple[Any, ...]
    hash_bucket_size: int
    hash_key: int | None
    combiner: str
    ckpt_to_load_from: str | None
    tensor_name_in_ckpt: str | None
    kind = "CrossedColumn"

    name = property(lambda self: "_X_".join(column.name for column in self.columns))
    length = property(lambda self: self.hash_bucket_size)
    config = property(lambda self: merged_config(self.columns))

    def _factors(self, inputs: Any) -> Iterator[Any]:
        """Sparse columns are crossed by their raw values, and buckets by their ids."""
        for column in self.columns:
            if isinstance(column, _Crossed):
                yield from column._factors(inputs)
            elif isinstance(column, SparseColumn):
                feature = inputs.get(column.name)
                yield feature if isinstance(feature, tf.SparseTensor) else with_rank(feature, 2)
            else:
                yield column._get_sparse_tensors(inputs).id_tensor

    def _transform_feature(self, inputs: Any) -> Any:
        cross = overlay.resolve("tf.contrib.layers.sparse_feature_cross")
        return cross(list(self._factors(inputs)), hashed_output=True, num_buckets=self.length, hash_key=self.hash_key)


def crossed_column(columns: Iterable[Any], hash_bucket_size: float, combiner: str | None = "sum",
                   ckpt_to_load_from: str | None = None, tensor_name_in_ckpt: str | None = None,
                   hash_key: int | None = None) -> IdColumn:  # fmt: skip
    columns = list(columns)
    if not all(isinstance(column, IdColumn) and not isinstance(column, WeightedColumn) for column in columns):
        raise TypeError(f"Only sparse, bucketized and crossed columns can be crossed, not {columns}")
    if len(columns) < 2 or hash_bucket_size < 2:
        raise ValueError("A cross needs at least 2 columns and 2 buckets.")
    check_checkpoint(ckpt_to_load_from, tensor_name_in_ckpt)
    ordered = tuple(sorted(columns, key=lambda column: column.name))
    return _Crossed(ordered, int(hash_bucket_size), hash_key, combiner or "sum", ckpt_to_load_from, tensor_name_in_ckpt)
