"""From features and their columns to a model's input, or to a linear model."""

from __future__ import annotations

import collections
import itertools
import math
from collections.abc import Iterable, Mapping
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.layers import column_base as base
from tfcompat_legacy.contrib.layers.dense_columns import RealValuedColumn, real_valued_column

Columns = Iterable[Any]
Features = Mapping[Any, Any]


def check_feature_columns(feature_columns: Columns) -> None:
    if isinstance(feature_columns, Mapping):
        raise ValueError("feature_columns must be a list or set of columns, not a dict")
    counts = collections.Counter((column.key, column.name) for column in feature_columns)
    if repeated := [name for (_, name), count in counts.items() if count > 1]:
        raise ValueError(f"These feature columns are given twice: {repeated}")


def _ordered(feature_columns: Columns) -> list[Any]:
    check_feature_columns(feature_columns)
    return sorted(feature_columns, key=lambda column: column.key)


def _input_layer(features: Features, columns: Columns, weight_collections: Any, trainable: bool,
                 rank: int) -> dict[Any, Any]:  # fmt: skip
    inputs, outputs = base.Inputs(dict(features)), {}
    for column in _ordered(columns):
        if not isinstance(column, base.DenseColumn):
            raise ValueError(f"To feed {column.name!r} to a dense layer, wrap it in embedding_column or one_hot_column")
        with tf.variable_scope(None, column.name):
            outputs[column] = column.dense(inputs, weight_collections, trainable, rank)
    return outputs


def input_from_feature_columns(columns_to_tensors: Features, feature_columns: Columns, weight_collections: Any = None,
                               trainable: bool = True, scope: Any = None, cols_to_outs: Any = None) -> Any:  # fmt: skip
    with tf.variable_scope(scope, "input_from_feature_columns"):
        outputs = _input_layer(columns_to_tensors, feature_columns, weight_collections, trainable, rank=2)
        if cols_to_outs is not None:
            cols_to_outs.update(outputs)
        return tf.concat(list(outputs.values()), 1)


def sequence_input_from_feature_columns(columns_to_tensors: Features, feature_columns: Columns,
                                        weight_collections: Any = None, trainable: bool = True,
                                        scope: Any = None) -> Any:  # fmt: skip
    with tf.variable_scope(scope, "sequence_input_from_feature_columns"):
        outputs = _input_layer(columns_to_tensors, feature_columns, weight_collections, trainable, rank=3)
        return tf.concat(list(outputs.values()), 2)


def _zeros(name: str, shape: list[Any], weight_collections: Any, trainable: bool) -> Any:
    return base.weight_variable(name, shape, tf.zeros_initializer(), weight_collections, trainable)


def weighted_sum_from_feature_columns(columns_to_tensors: Features, feature_columns: Columns, num_outputs: int,
                                      weight_collections: Any = None, trainable: bool = True,
                                      scope: Any = None) -> tuple[Any, dict[Any, Any], Any]:  # fmt: skip
    """The outputs of a linear model, each column's variables, and the bias."""
    inputs, terms, variables = base.Inputs(dict(columns_to_tensors)), [], {}
    with tf.variable_scope(scope, "weighted_sum_from_feature_columns"):
        for column in _ordered(feature_columns):
            with tf.variable_scope(None, column.name):
                if isinstance(column, base.IdColumn):
                    weights = _zeros("weights", [column._num_buckets, num_outputs], weight_collections, trainable)
                    variables[column] = base.shards(weights)
                    ids, amounts = column._get_sparse_tensors(inputs)
                    term = tf.nn.safe_embedding_lookup_sparse(variables[column], ids, amounts, column.combiner)
                elif isinstance(column, RealValuedColumn):
                    values = column.dense(inputs, weight_collections, trainable, 2)
                    weights = _zeros("weight", [values.shape[1], num_outputs], weight_collections, trainable)
                    variables[column], term = [weights], tf.matmul(values, weights)
                else:
                    raise ValueError(f"A linear model cannot take {column.name!r}: give it the sparse column itself")
            base.warm_start(column, weights)
            terms.append(tf.reshape(term, [-1, num_outputs]))
        bias = _zeros("bias_weight", [num_outputs], weight_collections, trainable)
        return tf.nn.bias_add(tf.add_n(terms), bias), variables, bias


def joint_weighted_sum_from_feature_columns(columns_to_tensors: Features, feature_columns: Columns, num_outputs: int,
                                            weight_collections: Any = None, trainable: bool = True,
                                            scope: Any = None) -> tuple[Any, list[Any], Any]:  # fmt: skip
    """As weighted_sum_from_feature_columns, with one variable for all columns."""
    inputs, columns = base.Inputs(dict(columns_to_tensors)), _ordered(feature_columns)
    with tf.variable_scope(scope, "joint_weighted_sum_from_feature_columns"):
        pairs = [
            each._get_sparse_tensors(inputs)
            for each in columns
            if isinstance(each, base.IdColumn) and each.combiner == "sum"
        ]
        if len(pairs) < len(columns) or any(weights is not None for _, weights in pairs):
            raise ValueError("Joint weights need sparse columns that are unweighted and have combiner='sum'.")
        *starts, total = itertools.accumulate((column._num_buckets for column in columns), initial=0)
        shifted = [
            ids.with_values(tf.cast(ids.values, tf.int64) + start)
            for (ids, _), start in zip(pairs, starts, strict=True)
        ]
        with tf.variable_scope(None, "linear_weights"):
            weights = base.shards(_zeros("weights", [total, num_outputs], weight_collections, trainable))
        bias = _zeros("bias_weight", [num_outputs], weight_collections, trainable)
        outputs = tf.nn.safe_embedding_lookup_sparse(weights, tf.sparse_concat(1, shifted), combiner="sum")
        return tf.nn.bias_add(outputs, bias), weights, bias


def transform_features(features: Features, feature_columns: Columns) -> dict[Any, Any]:
    inputs = base.Inputs(dict(features))
    return {column: inputs.get(column) for column in _ordered(feature_columns)}


def create_feature_spec_for_parsing(feature_columns: Columns) -> dict[str, Any]:
    return base.merged_config(feature_columns)


def parse_feature_columns_from_examples(serialized: Any, feature_columns: Columns, name: str | None = None,
                                        example_names: Any = None) -> dict[Any, Any]:  # fmt: skip
    """The parsed features by name, and the transformed ones by column."""
    features = tf.parse_example(serialized, base.merged_config(feature_columns), name, example_names)
    return features | transform_features(features, feature_columns)


def parse_feature_columns_from_sequence_examples(serialized: Any, context_feature_columns: Columns | None,
                                                 sequence_feature_columns: Columns | None, name: str | None = None,
                                                 example_name: Any = None) -> tuple[Any, Any]:  # fmt: skip
    steps = {
        key: tf.FixedLenSequenceFeature(spec.shape, spec.dtype, allow_missing=spec.default_value is not None)
        if isinstance(spec, tf.FixedLenFeature)
        else spec
        for key, spec in base.merged_config(sequence_feature_columns or ()).items()
    }
    context = base.merged_config(context_feature_columns or ())
    return tf.parse_single_sequence_example(tf.reshape(serialized, []), context, steps, example_name, name)


def make_place_holder_tensors_for_base_features(feature_columns: Columns) -> dict[str, Any]:
    return {
        key: tf.placeholder(spec.dtype, [None, *spec.shape], f"Placeholder_{key}")
        if isinstance(spec, tf.FixedLenFeature)
        else tf.sparse_placeholder(spec.dtype, name=f"Placeholder_{key}")
        for key, spec in base.merged_config(feature_columns).items()
    }


def infer_real_valued_columns(features: Any) -> list[RealValuedColumn]:
    named = features if isinstance(features, dict) else {"": features}
    if sparse := [name for name, tensor in named.items() if isinstance(tensor, tf.SparseTensor)]:
        raise ValueError(f"Columns cannot be inferred for the sparse features {sparse}")
    return [
        real_valued_column(name, math.prod(tensor.shape.as_list()[1:]), dtype=tensor.dtype)
        for name, tensor in named.items()
    ]
