"""The helpers that 0.12 offered. TensorFlow still has most of them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib._exports import export
from tfcompat_legacy.private import distributions as private

export(globals(), {
    __name__: "assert_close fill_lower_triangular get_logits_and_prob",
    private.util.__name__: """
        AppendDocstring assert_integer_form assert_symmetric gen_new_seed get_logits_and_probs log_combinations
        matrix_diag_transform pick_vector rotate_transpose softplus_inverse""",
})  # fmt: skip


def assert_close(x: Any, y: Any, data: Any = None, summarize: int | None = None, message: str | None = None,
                 name: str = "assert_close") -> Any:  # fmt: skip
    """Asserts that the values differ by no more than their type's epsilon."""
    x = tf.convert_to_tensor(x)
    if x.dtype.is_integer:
        return tf.assert_equal(x, y, data, summarize, message, name)
    return tf.assert_less_equal(tf.abs(x - y), np.finfo(x.dtype.as_numpy_dtype).eps, data, summarize, message, name)


def get_logits_and_prob(logits: Any = None, p: Any = None, multidimensional: bool = False, validate_args: bool = False,
                        name: str = "GetLogitsAndProb") -> tuple[Any, Any]:  # fmt: skip
    return private.util.get_logits_and_probs(logits, p, multidimensional, validate_args, name)


def fill_lower_triangular(x: Any, validate_args: bool = False, name: str = "fill_lower_triangular") -> Any:
    """Lower triangular matrices, filled row by row. The last axis's length must be known, and is always checked."""
    with tf.name_scope(name):
        x = tf.convert_to_tensor(x)
        count = x.shape[-1:].num_elements()
        size = math.isqrt(2 * (count or 0))
        if count != size * (size + 1) // 2:
            raise ValueError(f"{count} values do not fill a triangle.")
        places = np.zeros((size, size), np.int32)
        places[np.tril_indices(size)] = np.arange(count)
        return tf.matrix_band_part(tf.gather(x, places, axis=-1), -1, 0)
