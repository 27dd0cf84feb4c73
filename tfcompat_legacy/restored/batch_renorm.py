"""Batch renormalization as it was before 1.15, on a Keras 2 layer.

Its running mean and deviation start at zero, and each has a weight that says how much data it has seen.
"""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf


def add_variables(layer: Any) -> None:
    layer.built = False  # or it would look for variables to reuse
    for statistic in ("renorm_mean", "renorm_stddev"):
        for name, shape in ((statistic, layer.moving_mean.shape), (f"{statistic}_weight", ())):
            variable = layer.add_weight(name, shape, layer.moving_mean.dtype.base_dtype, tf.zeros_initializer(),
                                        trainable=False)  # fmt: skip
            setattr(layer, name, variable)
    layer.built = True


def corrections(layer: Any, mean: tf.Tensor, variance: tf.Tensor, training: Any) -> tuple[tf.Tensor, ...]:
    """The paper's r and d, then the mean and variance towards which the moving averages move."""
    active = tf.cast(training, mean.dtype)
    stddev = tf.sqrt(variance + layer.epsilon)
    # The batch stands in for the data that the running statistics have not seen yet.
    running_mean = layer.renorm_mean + (1 - layer.renorm_mean_weight) * mean
    running_stddev = layer.renorm_stddev + (1 - layer.renorm_stddev_weight) * stddev
    limits, unlimited = layer.renorm_clipping.get, float("inf")
    r = tf.clip_by_value(stddev / running_stddev, limits("rmin", 0.0), limits("rmax", unlimited))
    d = tf.clip_by_value((mean - running_mean) / running_stddev, -limits("dmax", unlimited), limits("dmax", unlimited))

    def follow(variable: tf.Variable, value: Any) -> tf.Tensor:
        return tf.assign_add(variable, active * (1 - layer.renorm_momentum) * (value - variable))

    with tf.control_dependencies([r, d]):
        new_mean = tf.div_no_nan(follow(layer.renorm_mean, mean), follow(layer.renorm_mean_weight, 1.0))
        new_stddev = tf.div_no_nan(follow(layer.renorm_stddev, stddev), follow(layer.renorm_stddev_weight, 1.0))
    return active * r + (1 - active), active * d, new_mean, tf.square(new_stddev) - layer.epsilon
