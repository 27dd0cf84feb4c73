"""Terms whose gradient estimates that of a loss's mean, where a sample has no gradient of its own."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import tensorflow.compat.v1 as tf

__all__ = [
    "get_mean_baseline", "get_score_function_with_advantage", "get_score_function_with_baseline",
    "get_score_function_with_constant_baseline", "score_function",
]  # fmt: skip

Function = Callable[..., Any]


def score_function(stochastic_tensor: Any, value: Any, loss: Any, baseline: Any = None,
                   name: str = "ScoreFunction") -> Any:  # fmt: skip
    """REINFORCE: the sample's log probability, weighted by how far the loss is above the baseline."""
    with tf.name_scope(name):
        weight = loss if baseline is None else tf.subtract(loss, baseline)
        return tf.stop_gradient(weight) * stochastic_tensor.distribution.log_prob(value)


def get_score_function_with_constant_baseline(baseline: Any, name: str = "ScoreFunction") -> Function:
    return partial(score_function, baseline=baseline, name=name)


def get_score_function_with_advantage(advantage_fn: Any = None, name: str = "ScoreFunctionWithAdvantage") -> Function:
    return lambda node, value, loss: score_function(node, value, advantage_fn(node, loss), name=name)


def get_score_function_with_baseline(baseline_fn: Function | None = None, name: str = "ScoreFunction") -> Function:
    baseline = baseline_fn or get_mean_baseline()
    return lambda node, value, loss: score_function(node, value, loss, baseline(node, loss), name)


def get_mean_baseline(ema_decay: float = 0.99, name: str | None = None) -> Function:
    """A baseline that is the moving average of the loss, and moves each time it is computed."""

    def moving_mean(node: Any, loss: Any) -> Any:
        averages = tf.train.ExponentialMovingAverage(ema_decay, zero_debias=True)
        with tf.variable_scope(name, "MeanBaseline"):
            mean = tf.reduce_mean(loss)
            with tf.control_dependencies([averages.apply([mean])]):
                return averages.average(mean).read_value()

    return moving_mean
