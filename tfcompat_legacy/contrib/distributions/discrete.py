"""Distributions of counts, categories and constants."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import Family, checked, positive, remember
from tfcompat_legacy.private import distributions as private

_util = private.util


class BernoulliWithSigmoidProbs(tf.distributions.Bernoulli):
    def __init__(self, logits: Any = None, dtype: Any = tf.int32, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "BernoulliWithSigmoidProbs") -> None:  # fmt: skip
        super().__init__(None, tf.sigmoid(logits), dtype, validate_args, allow_nan_stats, name)
        remember(self, locals())


class _Trials(Family):
    def __init__(self, total_count: Any, logits: Any = None, probs: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str | None = None) -> None:  # fmt: skip
        self.logits, self.probs = _util.get_logits_and_probs(logits, probs, validate_args=validate_args)
        count = tf.convert_to_tensor(total_count, self.probs.dtype)
        self.total_count = checked(validate_args, count, count >= 0, "total_count cannot be negative.")
        super().__init__(locals(), self.total_count + self.probs)


class Binomial(_Trials):
    def _log_prob(self, counts: Any) -> Any:
        wins = self._count(counts)
        losses = self._count(self.total_count - wins)
        ways = tf.lgamma(self.total_count + 1) - tf.lgamma(wins + 1) - tf.lgamma(losses + 1)
        return ways + wins * tf.log(self.probs) + losses * tf.log1p(-self.probs)

    def _cdf(self, counts: Any) -> Any:
        wins = self._full(self._count(counts))
        certain = tf.equal(wins, self.total_count)
        losses = tf.where_v2(certain, tf.ones_like(wins), self.total_count - wins)
        return tf.where_v2(certain, tf.ones_like(wins), tf.betainc(losses, wins + 1, 1 - self.probs + 0 * wins))

    def _mean(self) -> Any:
        return self.total_count * self.probs

    def _variance(self) -> Any:
        return self._mean() * (1 - self.probs)

    def _mode(self) -> Any:
        return tf.floor(self.probs * (self.total_count + 1))


class NegativeBinomial(_Trials):
    """The number of successes before `total_count` failures."""

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        rates = tf.random_gamma([n], self.total_count, tf.exp(-self.logits), self.dtype, seed)
        return tf.random_poisson(rates, [], self.dtype, _util.gen_new_seed(seed, "negative_binom"))

    def _log_prob(self, x: Any) -> Any:
        wins, losses = self._count(x), self.total_count
        ways = tf.lgamma(wins + losses) - tf.lgamma(wins + 1) - tf.lgamma(losses)
        return ways + wins * tf.log_sigmoid(self.logits) + losses * tf.log_sigmoid(-self.logits)

    def _cdf(self, x: Any) -> Any:
        zeros = tf.zeros_like(self._full(x))
        return tf.betainc(zeros + self.total_count, zeros + self._count(x) + 1, zeros + tf.sigmoid(-self.logits))

    def _mean(self) -> Any:
        return self.total_count * tf.exp(self.logits)

    def _variance(self) -> Any:
        return self._mean() / tf.sigmoid(-self.logits)

    def _mode(self) -> Any:
        return tf.floor(tf.nn.relu(self.total_count - 1) * tf.exp(self.logits))


class Geometric(Family):
    """The number of failures before the first success."""

    def __init__(self, logits: Any = None, probs: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "Geometric") -> None:  # fmt: skip
        self.logits, self.probs = _util.get_logits_and_probs(logits, probs, validate_args=validate_args)
        super().__init__(locals(), self.probs)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return tf.floor(tf.log(self._uniform(n, seed)) / tf.log1p(-self.probs))

    def _log_prob(self, x: Any) -> Any:
        return tf.math.xlog1py(tf.floor(self._count(x)), -self.probs) + tf.log(self.probs)

    def _cdf(self, x: Any) -> Any:
        return -tf.expm1(tf.math.xlog1py(tf.nn.relu(tf.floor(self._count(x)) + 1), -self.probs))

    def _entropy(self) -> Any:
        return tf.nn.softplus(self.logits) / self.probs - self.logits

    def _mean(self) -> Any:
        return tf.exp(-self.logits)

    def _variance(self) -> Any:
        return self._mean() / self.probs

    def _mode(self) -> Any:
        return self._full(0)


class Poisson(Family):
    def __init__(self, rate: Any = None, log_rate: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "Poisson") -> None:  # fmt: skip
        if (rate is None) == (log_rate is None):
            raise ValueError("Give Poisson either rate or log_rate.")
        self.rate = tf.exp(log_rate) if rate is None else positive(validate_args, "rate", rate)
        self.log_rate = tf.log(self.rate) if log_rate is None else tf.convert_to_tensor(log_rate)
        super().__init__(locals(), self.rate)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return tf.random_poisson(self.rate, [n], self.dtype, seed)

    def _log_prob(self, x: Any) -> Any:
        count = self._count(x)
        return count * self.log_rate - tf.lgamma(count + 1) - self.rate

    def _cdf(self, x: Any) -> Any:
        return tf.igammac(self._count(x) + 1, self.rate)

    def _mean(self) -> Any:
        return tf.identity(self.rate)

    _variance = _mean

    def _mode(self) -> Any:
        return tf.floor(self.rate)


class OneHotCategorical(Family):
    def __init__(self, logits: Any = None, probs: Any = None, dtype: Any = tf.int32, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "OneHotCategorical") -> None:  # fmt: skip
        self._index = tf.distributions.Categorical(logits, probs, validate_args=validate_args)
        self.logits, self.probs, self.event_size = self._index.logits, self._index.probs, self._index.event_size
        super().__init__(locals(), self.logits, 1, dtype=dtype)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return tf.one_hot(self._index.sample(n, seed), self.event_size, dtype=self.dtype)

    def _log_prob(self, x: Any) -> Any:
        chosen = tf.stop_gradient(tf.cast(x, self.logits.dtype))
        return tf.reduce_sum(tf.math.multiply_no_nan(tf.nn.log_softmax(self.logits), chosen), -1)

    def _entropy(self) -> Any:
        return self._index.entropy()

    def _mode(self) -> Any:
        return tf.one_hot(self._index.mode(), self.event_size, dtype=self.dtype)

    def _variance(self) -> Any:
        return self.probs * (1 - self.probs)

    def _covariance(self) -> Any:
        return tf.matrix_diag(self.probs) - self.probs[..., None] * self.probs[..., None, :]


@tf.distributions.RegisterKL(OneHotCategorical, OneHotCategorical)
def _between_categories(first: Any, second: Any, name: str | None = None) -> Any:
    return tf.distributions.kl_divergence(first._index, second._index, name=name)


class _Constant(Family):
    _rank = 0

    def __init__(self, loc: Any, atol: Any = None, rtol: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str | None = None) -> None:  # fmt: skip
        self.loc = tf.convert_to_tensor(loc)
        self.loc.shape.with_rank_at_least(self._rank)
        self.atol, self.rtol = (tf.convert_to_tensor(0 if x is None else x, self.loc.dtype) for x in (atol, rtol))
        self._slack = self.atol + self.rtol * tf.abs(self.loc)
        super().__init__(locals(), self.loc, self._rank)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return tf.broadcast_to(self.loc, self._shape_of(n))

    def _prob(self, x: Any) -> Any:
        return tf.cast(tf.reduce_all(tf.abs(x - self.loc) <= self._slack, self._event_axes), self.dtype)

    def _mean(self) -> Any:
        return tf.identity(self.loc)

    _mode = _mean

    def _variance(self) -> Any:
        return self._full(0)

    def _entropy(self) -> Any:
        return tf.zeros(self.batch_shape_tensor(), self.dtype)


class Deterministic(_Constant):
    def _cdf(self, x: Any) -> Any:
        return tf.cast(x >= self.loc - self._slack, self.dtype)


class VectorDeterministic(_Constant):
    _rank = 1
