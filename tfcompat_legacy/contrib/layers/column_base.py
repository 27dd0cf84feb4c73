"""What the feature columns share. They also work with tf.feature_column and tf.estimator, as they did from 1.2."""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.runtime import overlay, target


class Column:
    """Subclasses are frozen dataclasses with a `name`, and `config`, which says how to parse their features."""

    name: Any
    config: Any
    kind: ClassVar[str]  # with the fields, this sets the order of a model's inputs

    @property
    def key(self) -> str:
        """A text that tells columns apart, and by which they are sorted."""
        # Python 2, which is what 0.x mostly ran on, printed all kinds of sparse column alike.
        kind = "SparseColumn" if self.kind.startswith("SparseColumn") and target.within("-0.12") else self.kind
        values = (getattr(self, field.name) for field in dataclasses.fields(self))  # type: ignore[arg-type]
        return f"{kind}({', '.join(_describe(value) for value in values if not callable(value))})"

    @property
    def _parse_example_spec(self) -> Any:
        return self.config

    def _transform_feature(self, inputs: Any) -> Any:
        raise NotImplementedError

    def insert_transformed_feature(self, columns_to_tensors: dict[Any, Any]) -> None:
        Inputs(columns_to_tensors).get(self)


def _describe(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_describe, value))})"
    return value.key if isinstance(value, Column) else str(value)


class IdColumn(Column, private.CategoricalColumn):  # type: ignore[name-defined]
    """A column of ids below `length`, which a linear model sums with its `combiner`."""

    length: Any
    combiner: Any

    @property
    def _num_buckets(self) -> int:
        return self.length

    def _get_sparse_tensors(self, inputs: Any, weight_collections: Any = None, trainable: Any = None) -> Any:
        return self.IdWeightPair(inputs.get(self), None)


class DenseColumn(Column, private.DenseColumn):  # type: ignore[name-defined]
    """A column that gives `width` numbers for each example, or for each step of one."""

    width: Any

    def dense(self, inputs: Any, weight_collections: Any, trainable: bool, rank: int) -> Any:
        raise NotImplementedError

    @property
    def _variable_shape(self) -> Any:
        return tf.TensorShape([self.width])

    def _get_dense_tensor(self, inputs: Any, weight_collections: Any = None, trainable: bool = True) -> Any:
        return self.dense(inputs, weight_collections, trainable, 2)


@dataclasses.dataclass
class Inputs:
    """Features by name, to which each column's transformed feature is added when first asked for."""

    tensors: dict[Any, Any]

    def get(self, key: Any) -> Any:
        if key not in self.tensors:
            if not isinstance(key, Column):
                names = [name for name in self.tensors if isinstance(name, str)]
                raise ValueError(f"A column needs the feature {key!r}, but the features are {names}")
            self.tensors[key] = key._transform_feature(self)
        return tf.convert_to_tensor_or_sparse_tensor(self.tensors[key]) if isinstance(key, str) else self.tensors[key]


def with_rank(tensor: Any, rank: int) -> Any:
    """`tensor`, dense or sparse, with one dimension added or its inner ones merged."""
    current = tensor.get_shape().ndims
    if current in (None, rank):
        return tensor
    if current < rank - 1:
        raise ValueError(f"A feature of shape {tensor.get_shape()} has too few dimensions: it needs {rank}")
    if isinstance(tensor, tf.SparseTensor):
        shape = tensor.dense_shape
        return tf.sparse.reshape(tensor, tf.concat([shape[: rank - 1], [tf.reduce_prod(shape[rank - 1 :])]], 0))
    inner = tensor.shape[rank - 1 :].as_list()
    return tf.reshape(tensor, tf.concat([tf.shape(tensor)[: rank - 1], [-1 if None in inner else math.prod(inner)]], 0))


def as_sparse(tensor: Any, blank: Any = None) -> Any:
    """A dense tensor's entries, without those that are `blank`: by default "" or -1."""
    return tensor if isinstance(tensor, tf.SparseTensor) else private.to_sparse(with_rank(tensor, 2), blank)


def weight_variable(name: str, shape: Sequence[Any], initializer: Any, collections: Any, trainable: bool) -> Any:
    make = overlay.resolve("tf.contrib.framework.model_variable")
    return make(name, shape=shape, initializer=initializer, trainable=trainable, collections=list(collections or ()))


def shards(variable: Any) -> list[Any]:
    return [variable] if isinstance(variable, tf.Variable) else list(variable)


def warm_start(column: Any, variable: Any) -> None:
    """Initialize `variable` from the column's checkpoint, if it names one."""
    if getattr(column, "ckpt_to_load_from", None) is not None:
        parts = shards(variable)
        tf.train.init_from_checkpoint(
            column.ckpt_to_load_from, {column.tensor_name_in_ckpt: parts if parts[1:] else parts[0]}
        )


def check_checkpoint(ckpt_to_load_from: str | None, tensor_name_in_ckpt: str | None) -> None:
    if (ckpt_to_load_from is None) != (tensor_name_in_ckpt is None):
        raise ValueError("Give both ckpt_to_load_from and tensor_name_in_ckpt, or neither.")


def merged_config(columns: Any) -> dict[str, Any]:
    members = columns.values() if isinstance(columns, Mapping) else columns
    return {name: spec for column in members for name, spec in column.config.items()}
