"""Distributions of one real number."""

from __future__ import annotations

import math
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions import bijectors
from tfcompat_legacy.contrib.distributions.base import Family, positive, remember
from tfcompat_legacy.contrib.distributions.transformed import TransformedDistribution
from tfcompat_legacy.runtime import target


class _LocationScale(Family):
    def __init__(self, loc: Any, scale: Any, validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str | None = None) -> None:  # fmt: skip
        self.loc = tf.convert_to_tensor(loc)
        self.scale = positive(validate_args, "scale", scale, self.loc.dtype.base_dtype)
        super().__init__(locals(), self.loc + self.scale, smooth=True)

    def _standard(self, x: Any) -> Any:
        return (x - self.loc) / self.scale

    def _mode(self) -> Any:
        return self._full(self.loc)


class Cauchy(_LocationScale):
    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return self._quantile(tf.random_uniform(self._shape_of(n), dtype=self.dtype, seed=seed))

    def _log_prob(self, x: Any) -> Any:
        return -tf.log1p(tf.square(self._standard(x))) - tf.log(math.pi * self.scale)

    def _cdf(self, x: Any) -> Any:
        return 0.5 + tf.atan(self._standard(x)) / math.pi

    def _quantile(self, p: Any) -> Any:
        return self.loc + self.scale * tf.tan((p - 0.5) * math.pi)

    def _entropy(self) -> Any:
        return self._full(tf.log(4 * math.pi * self.scale))

    def _mean(self) -> Any:
        return self._only_where(False, self.loc)

    _stddev = _mean


class Logistic(_LocationScale):
    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        noise = self._uniform(n, seed)
        return self.loc + self.scale * (tf.log(noise) - tf.log1p(-noise))

    def _log_prob(self, x: Any) -> Any:
        return self._log_cdf(x) + self._log_survival_function(x) - tf.log(self.scale)

    def _log_cdf(self, x: Any) -> Any:
        return tf.log_sigmoid(self._standard(x))

    def _log_survival_function(self, x: Any) -> Any:
        return tf.log_sigmoid(-self._standard(x))

    def _entropy(self) -> Any:
        return self._full(2 + tf.log(self.scale))

    def _mean(self) -> Any:
        return self._mode()

    def _stddev(self) -> Any:
        return self._full(self.scale * math.pi / math.sqrt(3))


class HalfNormal(Family):
    def __init__(self, scale: Any, validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "HalfNormal") -> None:  # fmt: skip
        self.scale = positive(validate_args, "scale", scale)
        self._whole = tf.distributions.Normal(tf.zeros_like(self.scale), self.scale)
        super().__init__(locals(), self.scale, smooth=True)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return tf.abs(self._whole.sample(n, seed))

    def _prob(self, x: Any) -> Any:
        return 2 * self._whole.prob(x) * tf.cast(x >= 0, self.dtype)

    def _cdf(self, x: Any) -> Any:
        return tf.erf(tf.nn.relu(x) / (self.scale * math.sqrt(2)))

    def _quantile(self, p: Any) -> Any:
        return self._whole.quantile((1 + p) / 2)

    def _entropy(self) -> Any:
        return self._whole.entropy() - math.log(2)

    def _mean(self) -> Any:
        return self.scale * math.sqrt(2 / math.pi)

    def _variance(self) -> Any:
        return tf.square(self.scale) * (1 - 2 / math.pi)

    def _mode(self) -> Any:
        return self._full(0)


class Chi2(tf.distributions.Gamma):
    def __init__(self, df: Any, validate_args: bool = False, allow_nan_stats: bool = True, name: str = "Chi2") -> None:
        self.df = tf.convert_to_tensor(df)
        super().__init__(self.df / 2, tf.constant(0.5, self.df.dtype), validate_args, allow_nan_stats, name)
        remember(self, locals())


class Chi2WithAbsDf(Chi2):
    def __init__(self, df: Any, validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "Chi2WithAbsDf") -> None:  # fmt: skip
        super().__init__(tf.floor(tf.abs(df)), validate_args, allow_nan_stats, name)
        remember(self, locals())


class InverseGamma(Family):
    def __init__(self, concentration: Any, rate: Any, validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "InverseGamma") -> None:  # fmt: skip
        self._reciprocal = tf.distributions.Gamma(concentration, rate, validate_args)
        self.concentration, self.rate = self._reciprocal.concentration, self._reciprocal.rate
        super().__init__(locals(), self.concentration + self.rate)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        return 1 / self._reciprocal.sample(n, seed)

    def _log_prob(self, x: Any) -> Any:
        return self._reciprocal.log_prob(1 / x) - 2 * tf.log(x)

    def _cdf(self, x: Any) -> Any:
        return tf.igammac(self.concentration, self.rate / x)

    def _entropy(self) -> Any:
        shape = self.concentration
        return shape + tf.log(self.rate) + tf.lgamma(shape) - (shape + 1) * tf.digamma(shape)

    def _mean(self) -> Any:
        return self._only_where(self.concentration > 1, self.rate / (self.concentration - 1))

    def _variance(self) -> Any:
        shape = self.concentration
        return self._only_where(shape > 2, tf.square(self.rate / (shape - 1)) / (shape - 2))

    def _mode(self) -> Any:
        return self.rate / (self.concentration + 1)


class InverseGammaWithSoftplusConcentrationRate(InverseGamma):
    def __init__(self, concentration: Any, rate: Any, validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "InverseGammaWithSoftplusConcentrationRate") -> None:  # fmt: skip
        super().__init__(tf.nn.softplus(concentration), tf.nn.softplus(rate), validate_args, allow_nan_stats, name)
        remember(self, locals())


class Kumaraswamy(TransformedDistribution):
    def __init__(self, concentration1: Any = None, concentration0: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "Kumaraswamy") -> None:  # fmt: skip
        curve = bijectors.Kumaraswamy(concentration1, concentration0, validate_args)
        self.concentration1, self.concentration0 = curve.concentration1, curve.concentration0
        zeros = tf.zeros_like(self.concentration1 + self.concentration0)
        super().__init__(tf.distributions.Uniform(zeros, zeros + 1, allow_nan_stats=allow_nan_stats), curve,
                         validate_args=validate_args, name=name)  # fmt: skip
        remember(self, locals())

    def _moment(self, order: int) -> Any:
        first, second = 1 + order / self.concentration1, self.concentration0
        return second * tf.exp(tf.lgamma(first) + tf.lgamma(second) - tf.lgamma(first + second))

    def _mean(self) -> Any:
        return self._moment(1)

    def _variance(self) -> Any:
        return self._moment(2) - tf.square(self._moment(1))

    def _mode(self) -> Any:
        a, b = self.concentration1, self.concentration0
        return self._only_where((a > 1) & (b > 1), ((a - 1) / (a * b - 1)) ** (1 / a))

    def _entropy(self) -> Any:
        """As tf.contrib gave it, which is not the textbook value."""
        a, b = self.concentration1, self.concentration0
        harmonic = tf.digamma(b + 1) - tf.digamma(tf.ones_like(b))
        return 1 - 1 / a + (1 - 1 / b) * harmonic + tf.log(a * b)


def skewed_noise(distribution: Any, skewness: Any, tailweight: Any, dtype: Any) -> tuple[Any, Any, Any]:
    """The noise, its SinhArcsinh bijector, and the factor that undoes what the tail weight does to the scale at 2."""
    one = tf.ones([], dtype)
    bend = bijectors.SinhArcsinh(0 * one if skewness is None else skewness, one if tailweight is None else tailweight)
    angle = tf.asinh(2 * one) + (bend.skewness if target.within("-1.4") else 0)  # 1.4 undid the skew there too
    return distribution or tf.distributions.Normal(0 * one, one), bend, 2 / tf.sinh(angle * bend.tailweight)


class SinhArcsinh(TransformedDistribution):
    """A normal distribution, or another standard one, with skew and heavier or lighter tails."""

    def __init__(self, loc: Any, scale: Any, skewness: Any = None, tailweight: Any = None, distribution: Any = None,
                 validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "SinhArcsinh") -> None:  # fmt: skip
        self.loc = tf.convert_to_tensor(loc)
        self.scale = tf.convert_to_tensor(scale, self.loc.dtype)
        noise, bend, factor = skewed_noise(distribution, skewness, tailweight, self.loc.dtype)
        self.skewness, self.tailweight = bend.skewness, bend.tailweight
        stretch = bijectors.AffineScalar(self.loc, factor * self.scale, validate_args)
        batch_shape = tf.shape(self.loc + self.scale + self.skewness + self.tailweight)
        super().__init__(noise, bijectors.Chain([stretch, bend]), batch_shape, validate_args=validate_args, name=name)
        self._allow_nan_stats = allow_nan_stats
        remember(self, locals())
