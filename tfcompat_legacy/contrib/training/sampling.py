"""Changes how often examples appear, by dropping or repeating them at random."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import contrib_misc as private
from tfcompat_legacy.runtime import target

_PRIOR_COUNT = 10  # of each class, before any example is seen


def _one_at_a_time(tensors: Sequence[Any], threads: int, capacity: int) -> list[Any]:
    rows = tf.train.batch(list(tensors), 1, threads, capacity, enqueue_many=True)
    return [row[0] for row in tf.nest.flatten(rows)]


def _batch_accepted(example: list[Any], chance: Any, batch_size: int, threads: int) -> list[Any]:
    return tf.nest.flatten(tf.train.maybe_batch(example, tf.random_uniform([]) < chance, batch_size, threads))


def _after(checks: list[Any], value: Any) -> Any:
    with tf.control_dependencies(checks):
        return tf.identity(value)


def rejection_sample(tensors: Sequence[Any], accept_prob_fn: Callable[[list[Any]], Any], batch_size: int,
                     queue_threads: int = 1, enqueue_many: bool = False, prebatch_capacity: int = 16,
                     prebatch_threads: int = 1, runtime_checks: bool = False,
                     name: str | None = None) -> list[Any]:  # fmt: skip
    """Batches of examples, each kept with the probability that `accept_prob_fn` gives it."""
    with tf.variable_scope(name, "rejection_sample"):
        example = [tf.convert_to_tensor(tensor) for tensor in tensors]
        if enqueue_many:
            example = _one_at_a_time(example, prebatch_threads, prebatch_capacity)
        chance = accept_prob_fn(example)
        if runtime_checks:
            valid = tf.logical_and(tf.greater_equal(chance, 0.0), tf.less_equal(chance, 1.0))
            chance = _after([tf.Assert(valid, ["accept_prob_fn gave no probability:", chance])], chance)
        return _batch_accepted(example, chance, batch_size, queue_threads)


def _shares_so_far(labels: Any, classes: int) -> Any:
    counts = tf.Variable([_PRIOR_COUNT] * classes, trainable=False, name="class_count", dtype=tf.int64)
    seen = tf.cast(counts.assign_add(tf.reduce_sum(tf.one_hot(labels, classes, dtype=tf.int64), 0)), tf.float64)
    return tf.cast(seen / tf.reduce_sum(seen), tf.float32)


def _checked_shares(what: str, shares: Any) -> Any:
    valid = tf.reduce_all(shares >= 0) & (tf.abs(tf.reduce_sum(shares) - 1) < 1e-6)
    return _after([tf.Assert(valid, [f"{what} must be probabilities that add up to 1:", shares])], shares)


def stratified_sample(tensors: Sequence[Any], labels: Any, target_probs: Any, batch_size: int, init_probs: Any = None,
                      enqueue_many: bool = False, queue_capacity: int = 16, threads_per_queue: int = 1,
                      name: str | None = None) -> tuple[list[Any], Any]:  # fmt: skip
    """Batches in which the classes have the shares `target_probs`. Without `init_probs`, it counts the input's."""
    with tf.name_scope(name, "stratified_sample"):
        columns = [tf.convert_to_tensor(tensor) for tensor in (*tensors, labels)]
        if not enqueue_many:
            columns = [column[None] for column in columns]
        wanted = tf.convert_to_tensor(target_probs, tf.float32)
        wanted.shape.with_rank(1).assert_is_fully_defined()
        classes = wanted.shape.num_elements()
        found = _shares_so_far(columns[-1], classes) if init_probs is None else tf.cast(init_probs, tf.float32)
        found.shape.assert_is_compatible_with(wanted.shape)
        wanted, found = _checked_shares("target_probs", wanted), _checked_shares("init_probs", found)
        reachable = tf.reduce_all((found > 0) | tf.equal(wanted, 0))
        check = tf.Assert(reachable, ["A class that never occurs must have a target share of 0:", found, wanted])
        boost = _after([check], tf.div_no_nan(wanted, found))
        example = _one_at_a_time(columns, threads_per_queue, queue_capacity)
        chance = tf.gather(boost / tf.reduce_max(boost), example[-1])
        *batch, batch_labels = _batch_accepted(example, chance, batch_size, threads_per_queue)
        return batch, batch_labels


def resample_at_rate(inputs: Sequence[Any], rates: Any, scope: str | None = None, seed: int | None = None,
                     back_prop: bool = False) -> list[Any]:  # fmt: skip
    """Repeat each row a Poisson number of times. No gradient reaches `rates`, with or without `back_prop`."""
    with tf.name_scope(scope, "resample_at_rate"):
        rates = tf.convert_to_tensor(rates)
        copies = tf.cast(tf.random_poisson(rates, (), rates.dtype, seed=seed), tf.int32)
        rows = tf.repeat(tf.range(tf.size(copies)), copies)
        return [tf.gather(tensor, rows) for tensor in inputs]


def weighted_resample(inputs: Sequence[Any], weights: Any, overall_rate: Any, scope: str | None = None,
                      mean_decay: float = 0.999, seed: int | None = None,
                      warmup: int = 10) -> tuple[list[Any], Any]:  # fmt: skip
    """Resample rows in proportion to `weights`, at `overall_rate` on average. Also returns each row's rate."""
    with tf.name_scope(scope, "weighted_resample"):
        warms_up = target.within("-0.12")  # in place of a correction for the estimate's start at 0
        with tf.variable_scope(scope, "estimate_mean"):
            if warms_up:
                calls = tf.cast(tf.get_local_variable("resample_count", initializer=0).assign_add(1), weights.dtype)
                mean_decay = tf.minimum((calls - 1) / tf.minimum(calls, warmup), mean_decay)
            kept = tf.get_local_variable("estimated_mean", initializer=tf.zeros([], weights.dtype), dtype=weights.dtype)
            mean = private.assign_moving_average(kept, tf.reduce_mean(weights), mean_decay, zero_debias=not warms_up)
        rates = weights * overall_rate / mean
        *outputs, rates = resample_at_rate([*inputs, rates], rates, seed=seed)
        return outputs, rates
