"""Distributions that are made from one other: regrouped, rounded, or fed its own samples."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import Family, checked, event_of, is_smooth, like_samples, template
from tfcompat_legacy.runtime import target


class _Regrouped(Family):
    """Has the samples and statistics of `distribution`, in another shape."""

    distribution: Any

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return tf.reshape(self.distribution.sample(n, seed), self._shape_of(n))

    def _regrouped(self, statistic: Any) -> Any:
        return statistic

    def _mean(self) -> Any:
        return self._regrouped(self.distribution.mean())

    def _mode(self) -> Any:
        return self._regrouped(self.distribution.mode())

    def _variance(self) -> Any:
        return self._regrouped(self.distribution.variance())

    def _stddev(self) -> Any:
        return self._regrouped(self.distribution.stddev())


class Independent(_Regrouped):
    """Counts the last batch axes as part of the event. By default that is all but the first, and one in 1.4."""

    def __init__(self, distribution: Any, reinterpreted_batch_ndims: int | None = None, validate_args: bool = False,
                 name: str | None = None) -> None:  # fmt: skip
        rank, moved = distribution.batch_shape.rank, reinterpreted_batch_ndims
        if moved is None and rank is None and not target.within("-1.4"):
            raise ValueError("The batch's rank is unknown, so reinterpreted_batch_ndims must be given.")
        if moved is None:
            moved = 1 if target.within("-1.4") else max(0, rank - 1)
        self.distribution, self.reinterpreted_batch_ndims = distribution, int(tf.get_static_value(moved))
        if rank is not None and self.reinterpreted_batch_ndims > rank:
            raise ValueError(f"Cannot move {moved} axes from a batch of rank {rank}.")
        self._moved_axes = list(range(-self.reinterpreted_batch_ndims, 0))
        like, event_rank = like_samples(distribution)
        super().__init__(locals(), like, event_rank + len(self._moved_axes), smooth=is_smooth(distribution))

    def _log_prob(self, x: Any) -> Any:
        return tf.reduce_sum(self.distribution.log_prob(x), self._moved_axes)

    def _entropy(self) -> Any:
        return tf.reduce_sum(self.distribution.entropy(), self._moved_axes)


@tf.distributions.RegisterKL(Independent, Independent)
def _between_independents(first: Any, second: Any, name: str | None = None) -> Any:
    if first._moved_axes != second._moved_axes or not first.event_shape.is_compatible_with(second.event_shape):
        raise ValueError(f"The events differ: {first.event_shape} and {second.event_shape}.")
    parts = tf.distributions.kl_divergence(first.distribution, second.distribution)
    return tf.reduce_sum(parts, first._moved_axes, name=name)


class BatchReshape(_Regrouped):
    def __init__(self, distribution: Any, batch_shape: Any, validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str | None = None) -> None:  # fmt: skip
        self.distribution = distribution
        old = tf.ensure_shape(tf.zeros(distribution.batch_shape_tensor()), distribution.batch_shape)
        new = tf.reshape(old, batch_shape)
        like = template((new.shape, tf.shape(new)), event_of(distribution), distribution.dtype)
        super().__init__(locals(), like, distribution.event_shape.rank, smooth=is_smooth(distribution))

    def _regrouped(self, statistic: Any) -> Any:
        inner = tf.shape(statistic)[tf.size(self.distribution.batch_shape_tensor()) :]
        return tf.reshape(statistic, tf.concat([self.batch_shape_tensor(), inner], 0))

    def _at(self, method: Callable[[Any], Any], x: Any) -> Any:
        samples = tf.shape(x)[: tf.rank(x) - tf.rank(self._like)]
        shape = tf.concat([samples, self.distribution.batch_shape_tensor(), self.event_shape_tensor()], 0)
        return tf.reshape(method(tf.reshape(x, shape)), tf.concat([samples, self.batch_shape_tensor()], 0))

    def _log_prob(self, x: Any) -> Any:
        return self._at(self.distribution.log_prob, x)

    def _log_cdf(self, x: Any) -> Any:
        return self._at(self.distribution.log_cdf, x)

    def _entropy(self) -> Any:
        return self._regrouped(self.distribution.entropy())

    def _covariance(self) -> Any:
        return self._regrouped(self.distribution.covariance())


class QuantizedDistribution(Family):
    """Rounds samples up to whole numbers, and keeps them between `low` and `high`."""

    def __init__(self, distribution: Any, low: Any = None, high: Any = None, validate_args: bool = False,
                 name: str = "QuantizedDistribution") -> None:  # fmt: skip
        self.distribution, self.low, self.high = distribution, low, high
        self._low = tf.cast(-math.inf if low is None else low, distribution.dtype)
        highest = tf.cast(math.inf if high is None else high, distribution.dtype)
        self._high = checked(validate_args, highest, self._low < highest, "low must be less than high.")
        super().__init__(locals(), *like_samples(distribution))

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return tf.minimum(tf.maximum(tf.ceil(self.distribution.sample(n, seed)), self._low), self._high)

    def _cut_off(self, method: Callable[[Any], Any], whole: Any, below: float, above: float) -> Any:
        value = tf.where_v2(whole < self._low, tf.constant(below, self.dtype), method(whole))
        return tf.where_v2(whole >= self._high, tf.constant(above, self.dtype), value)

    def _cdf(self, y: Any) -> Any:
        return self._cut_off(self.distribution.cdf, tf.floor(y), 0, 1)

    def _log_cdf(self, y: Any) -> Any:
        return self._cut_off(self.distribution.log_cdf, tf.floor(y), -math.inf, 0)

    def _survival_function(self, y: Any) -> Any:
        return self._cut_off(self.distribution.survival_function, tf.ceil(y), 1, 0)

    def _log_survival_function(self, y: Any) -> Any:
        return self._cut_off(self.distribution.log_survival_function, tf.ceil(y), 0, -math.inf)

    def _ends(self, rising: Callable[[Any], Any], falling: Callable[[Any], Any], y: Any) -> tuple[Any, Any]:
        """The two values whose difference is the mass at `y`, from whichever tail is the more precise there."""
        up, down = rising(y), falling(y)
        in_upper_tail = down < up
        return tf.where_v2(in_upper_tail, falling(y - 1), up), tf.where_v2(in_upper_tail, down, rising(y - 1))

    def _prob(self, y: Any) -> Any:
        return tf.subtract(*self._ends(self._cdf, self._survival_function, y))

    def _log_prob(self, y: Any) -> Any:
        larger, smaller = self._ends(self._log_cdf, self._log_survival_function, y)
        return larger + tf.log1p(-tf.exp(smaller - larger))


class Autoregressive(Family):
    """`distribution_fn(x)` is the distribution of each entry of `x`, given those before it."""

    def __init__(self, distribution_fn: Callable[..., Any], sample0: Any = None, num_steps: int | None = None,
                 validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "Autoregressive") -> None:  # fmt: skip
        self.distribution_fn, self.sample0 = distribution_fn, sample0
        self.distribution0 = first = distribution_fn() if sample0 is None else distribution_fn(sample0)
        self.num_steps = first.event_shape.num_elements() if num_steps is None else num_steps
        if not self.num_steps or self.num_steps < 1:
            raise ValueError("num_steps must be at least 1. It has a default only where the event's size is known.")
        super().__init__(locals(), *like_samples(first), smooth=is_smooth(first))

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        seed = random.SystemRandom().getrandbits(31) if seed is None else seed  # every step needs the same noise
        x = self.distribution0.sample(n, seed=seed)
        for _ in range(self.num_steps):
            x = self.distribution_fn(x).sample(seed=seed)
        return x

    def _log_prob(self, x: Any) -> Any:
        return self.distribution_fn(x).log_prob(x)
