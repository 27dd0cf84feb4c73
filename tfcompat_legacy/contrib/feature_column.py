"""tf.contrib.feature_column: columns for sequences."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import estimator as private

_MOVED = [name for name in dir(tf.feature_column) if name.startswith("sequence_")]
globals().update({name: getattr(tf.feature_column, name) for name in _MOVED})
__all__ = [*_MOVED, "sequence_input_layer"]


def sequence_input_layer(features: Mapping[str, Any], feature_columns: Iterable[Any], weight_collections: Any = None,
                         trainable: bool = True) -> tuple[Any, Any]:  # fmt: skip
    """The columns side by side as [batch, time, width], in the order of their names, and the sequences' length."""
    blocks, lengths = [], []
    with tf.variable_scope(None, "sequence_input_layer"):
        for column in sorted(feature_columns, key=lambda column: column.name):
            with tf.variable_scope(None, getattr(column, "_var_scope_name", column.name)):
                if hasattr(column, "_get_sequence_dense_tensor"):
                    inputs = private.LazyBuilder(features)
                    block, length = column._get_sequence_dense_tensor(inputs, weight_collections, trainable)
                elif hasattr(column, "get_sequence_dense_tensor"):
                    block, length = column.get_sequence_dense_tensor(private.TransformationCache(features), None)
                else:
                    raise ValueError(
                        f"{column.name!r} is not a dense sequence: wrap it in an embedding or indicator column"
                    )
            blocks.append(tf.reshape(block, [*tf.unstack(tf.shape(block)[:2]), column.variable_shape.num_elements()]))
            lengths.append(length)
        with tf.control_dependencies([tf.assert_equal(lengths[0], other) for other in lengths[1:]]):
            return tf.concat(blocks, -1), tf.identity(lengths[0])
