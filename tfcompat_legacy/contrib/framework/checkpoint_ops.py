"""Initializers that load a matrix from a checkpoint into a new vocabulary's order."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import framework as private

Initializer = Callable[..., tf.Tensor]


def load_linear_multiclass_bias_initializer(
    ckpt_path: str, bias_tensor_name: str, new_class_vocab_size: int, old_class_vocab_file: str,
    new_class_vocab_file: str, num_class_oov_buckets: int = 0, initializer: Any = None, max_rows_in_memory: int = -1,
) -> Initializer:  # fmt: skip
    """For a column of biases, one a class. New classes start at zero."""
    return private.load_and_remap_matrix_initializer(
        ckpt_path, bias_tensor_name, new_class_vocab_size, 1, old_row_vocab_file=old_class_vocab_file,
        new_row_vocab_file=new_class_vocab_file, num_row_oov_buckets=num_class_oov_buckets, initializer=initializer,
        max_rows_in_memory=max_rows_in_memory,
    )  # fmt: skip


def load_variable_slot_initializer(ckpt_path: str, old_tensor_name: str, primary_partition_info: Any,
                                   new_row_vocab_size: int, new_col_vocab_size: int, *vocabularies: Any,
                                   **options: Any) -> Initializer:  # fmt: skip
    """For an optimizer's slot, which is partitioned as its variable is.

    The other arguments are those of load_and_remap_matrix_initializer, from old_row_vocab_file on.
    """
    old_row_vocab_size = -1  # all of it
    load = private.load_and_remap_matrix_initializer(
        ckpt_path, old_tensor_name, new_row_vocab_size, new_col_vocab_size, old_row_vocab_size, *vocabularies, **options
    )
    return lambda shape, dtype=tf.float32, partition_info=None: load(shape, dtype, primary_partition_info)
