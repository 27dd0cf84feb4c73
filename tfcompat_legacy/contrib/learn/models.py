"""tf.contrib.learn.models: one-layer models that return (predictions, loss)."""

from __future__ import annotations

import contextlib
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn import ops

__all__ = ["linear_regression", "linear_regression_zero_init", "logistic_regression", "logistic_regression_zero_init"]


def _parameters(x: Any, y: Any, outputs: Any, mean: float | None, stddev: float) -> tuple[Any, Any]:
    start = None if mean is None else tf.random_normal_initializer(mean, stddev)
    weights = tf.get_variable("weights", [x.shape[1], outputs], x.dtype.base_dtype, start)
    bias = tf.get_variable("bias", [outputs], x.dtype.base_dtype, start)
    for name, values in {"x": x, "y": y, "weights": weights, "bias": bias}.items():
        tf.summary.histogram(f"{tf.get_variable_scope().name}.{name}", values)
    return weights, bias


def linear_regression(x: Any, y: Any, init_mean: float | None = None, init_stddev: float = 1.0) -> tuple[Any, Any]:
    with tf.variable_scope("linear_regression"):
        outputs = 1 if y.shape.ndims == 1 else y.shape[1]
        return ops.mean_squared_error_regressor(x, y, *_parameters(x, y, outputs, init_mean, init_stddev))


def logistic_regression(x: Any, y: Any, class_weight: Any = None, init_mean: float | None = None,
                        init_stddev: float = 1.0) -> tuple[Any, Any]:  # fmt: skip
    """`y` is one-hot. Without `class_weight`, the graph's tensor of that name is used, if it has one."""
    if class_weight is None:
        with contextlib.suppress(KeyError):
            class_weight = tf.get_default_graph().get_tensor_by_name("class_weight:0")
    with tf.variable_scope("logistic_regression"):
        return ops.softmax_classifier(x, y, *_parameters(x, y, y.shape[-1], init_mean, init_stddev), class_weight)


def linear_regression_zero_init(x: Any, y: Any) -> tuple[Any, Any]:
    return linear_regression(x, y, 0.0, 0.0)


def logistic_regression_zero_init(x: Any, y: Any) -> tuple[Any, Any]:
    return logistic_regression(x, y, None, 0.0, 0.0)
