"""Concrete, or Gumbel-softmax, distributions: categories relaxed so that samples have gradients."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions import bijectors
from tfcompat_legacy.contrib.distributions.base import Family, positive, remember
from tfcompat_legacy.contrib.distributions.continuous import Logistic
from tfcompat_legacy.contrib.distributions.transformed import TransformedDistribution
from tfcompat_legacy.private import distributions as private


class RelaxedBernoulli(TransformedDistribution):
    def __init__(self, temperature: Any, logits: Any = None, probs: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "RelaxedBernoulli") -> None:  # fmt: skip
        self.logits, self.probs = private.util.get_logits_and_probs(logits, probs, validate_args=validate_args)
        self.temperature = positive(validate_args, "temperature", temperature, self.logits.dtype)
        noise = Logistic(self.logits / self.temperature, 1 / self.temperature, allow_nan_stats=allow_nan_stats)
        super().__init__(noise, bijectors.Sigmoid(), validate_args=validate_args, name=name)
        remember(self, locals())


class ExpRelaxedOneHotCategorical(Family):
    """The logarithm of a relaxed one-hot vector."""

    def __init__(self, temperature: Any, logits: Any = None, probs: Any = None, dtype: Any = None,
                 validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "ExpRelaxedOneHotCategorical") -> None:  # fmt: skip
        self.logits, self.probs = private.util.get_logits_and_probs(logits, probs, True, validate_args, dtype=dtype)
        self.temperature = positive(validate_args, "temperature", tf.cast(temperature, self.logits.dtype))
        self.event_size = tf.shape(self.logits)[-1]
        super().__init__(locals(), self.logits, 1, smooth=True)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        gumbel = -tf.log(-tf.log(self._uniform(n, seed)))
        return tf.nn.log_softmax((self.logits + gumbel) / self.temperature[..., None])

    def _log_prob(self, x: Any) -> Any:
        classes = tf.cast(self.event_size, self.dtype)
        shares = tf.nn.log_softmax(self.logits - self.temperature[..., None] * x)
        return tf.reduce_sum(shares, -1) + tf.lgamma(classes) + (classes - 1) * tf.log(self.temperature)


class RelaxedOneHotCategorical(TransformedDistribution):
    def __init__(self, temperature: Any, logits: Any = None, probs: Any = None, dtype: Any = None,
                 validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "RelaxedOneHotCategorical") -> None:  # fmt: skip
        logarithm = ExpRelaxedOneHotCategorical(temperature, logits, probs, dtype, validate_args, allow_nan_stats)
        super().__init__(logarithm, bijectors.Exp(event_ndims=1), name=name)
        remember(self, locals())
