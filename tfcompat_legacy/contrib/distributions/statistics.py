"""Statistics of samples, moving averages, conjugate updates, and seeds."""

from __future__ import annotations

import hashlib
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import checked

# Positions count from the largest value.
_ROUNDINGS = {"lower": tf.ceil, "higher": tf.floor, "nearest": tf.round}


def percentile(x: Any, q: Any, axis: Any = None, interpolation: str | None = None, keep_dims: bool = False,
               validate_args: bool = False, name: str | None = None) -> Any:  # fmt: skip
    """The sample that lies `q` percent of the way from the smallest to the largest."""
    if (interpolation or "nearest") not in _ROUNDINGS:
        raise ValueError(f"interpolation must be one of {', '.join(_ROUNDINGS)}, not {interpolation!r}.")
    with tf.name_scope(name, "percentile"):
        x, q = tf.convert_to_tensor(x), tf.ensure_shape(tf.cast(q, tf.float64), [])
        q = checked(validate_args, q, (q >= 0) & (q <= 100), "q must be between 0 and 100.")
        if axis is None:
            rows = tf.reshape(x, [-1])
        else:
            axes = [range(x.shape.rank)[n] for n in np.ravel(tf.get_static_value(tf.convert_to_tensor(axis)))]
            others = [n for n in range(x.shape.rank) if n not in axes]
            rows = tf.reshape(tf.transpose(x, others + axes), [*(tf.shape(x)[n] for n in others), -1])
        last = tf.shape(rows)[-1] - 1
        place = _ROUNDINGS[interpolation or "nearest"](tf.cast(last, tf.float64) * (1 - q / 100))
        found = tf.nn.top_k(rows, last + 1).values[..., tf.clip_by_value(tf.cast(place, tf.int32), 0, last)]
        return tf.reshape(found, tf.shape(tf.reduce_max(x, axis, keepdims=True))) if keep_dims else found


def _swap_with_last(x: Any, axis: int) -> Any:
    if axis == -1:
        return x
    order = list(range(x.shape.rank))
    order[axis], order[-1] = order[-1], order[axis]
    return tf.transpose(x, order)


def auto_correlation(x: Any, axis: int = -1, max_lags: Any = None, center: bool = True, normalize: bool = True,
                     name: str = "auto_correlation") -> Any:  # fmt: skip
    """The mean product of a series with itself at each lag, by a Fourier transform."""
    with tf.name_scope(name):
        series = _swap_with_last(tf.convert_to_tensor(x), axis)
        if center:
            series -= tf.reduce_mean(series, -1, keepdims=True)
        length = tf.shape(series)[-1]
        lags = length if max_lags is None else tf.minimum(length, max_lags + 1)
        wide = tf.complex128 if series.dtype.real_dtype == tf.float64 else tf.complex64
        spectrum = tf.signal.fft(tf.cast(tf.concat([series, tf.zeros_like(series)], -1), wide))
        sums = tf.signal.ifft(spectrum * tf.conj(spectrum))[..., :lags]
        means = (sums if series.dtype.is_complex else tf.real(sums)) / tf.cast(length - tf.range(lags), series.dtype)
        return _swap_with_last(means / means[..., :1] if normalize else means, axis)


def assign_moving_mean_variance(mean_var: Any, variance_var: Any, value: Any, decay: Any,
                                name: str | None = None) -> tuple[Any, Any]:  # fmt: skip
    with tf.name_scope(name, "assign_moving_mean_variance"):
        surprise = tf.convert_to_tensor(value, mean_var.dtype.base_dtype) - mean_var
        decay = tf.convert_to_tensor(decay, surprise.dtype)
        variance = decay * (variance_var + (1 - decay) * tf.square(surprise))
        return mean_var.assign_add((1 - decay) * surprise), variance_var.assign(variance)


def moving_mean_variance(value: Any, decay: Any, collections: Any = None, name: str | None = None) -> tuple[Any, Any]:
    """Makes a moving mean and variance, and returns the tensors that update them."""
    with tf.variable_scope(name, "moving_mean_variance"):
        value = tf.convert_to_tensor(value)
        variance, mean = (
            tf.get_variable(label, value.shape, value.dtype, tf.zeros_initializer(), None, False, collections)
            for label in ("moving_variance", "moving_mean")
        )
        return assign_moving_mean_variance(mean, variance, value, decay)


def assign_log_moving_mean_exp(log_mean_exp_var: Any, log_value: Any, decay: Any, name: str | None = None) -> Any:
    """A moving average that takes and keeps logarithms."""
    with tf.name_scope(name, "assign_log_moving_mean_exp"):
        decay = tf.convert_to_tensor(decay, log_mean_exp_var.dtype.base_dtype)
        kept = log_mean_exp_var + tf.log(decay)
        return log_mean_exp_var.assign(
            tf.reduce_logsumexp([kept, tf.zeros_like(kept) + tf.log1p(-decay) + log_value], 0)
        )


def normal_conjugates_known_scale_posterior(prior: Any, scale: Any, s: Any, n: Any) -> Any:
    """The belief about a normal's mean, after `n` observations whose sum is `s`."""
    if not isinstance(prior, tf.distributions.Normal):
        raise TypeError(f"prior must be a Normal, not {type(prior).__name__}.")
    before, each = 1 / tf.square(prior.scale), 1 / tf.square(tf.convert_to_tensor(scale, prior.dtype))
    precision = before + each * tf.cast(n, prior.dtype)
    return tf.distributions.Normal((before * prior.loc + each * s) / precision, tf.rsqrt(precision))


def normal_conjugates_known_scale_predictive(prior: Any, scale: Any, s: Any, n: Any) -> Any:
    """The distribution of the next observation."""
    belief = normal_conjugates_known_scale_posterior(prior, scale, s, n)
    return tf.distributions.Normal(belief.loc, tf.sqrt(belief.variance() + tf.square(tf.cast(scale, prior.dtype))))


class SeedStream:
    """Each call gives a new seed, the same ones for the same seed and salt."""

    def __init__(self, seed: Any, salt: str) -> None:
        self.original_seed: int | None = getattr(seed, "original_seed", seed)
        self.salt, self._calls = salt, 0

    def __call__(self) -> int | None:
        self._calls += 1
        digest = hashlib.sha512(repr((self.original_seed, self._calls, self.salt)).encode()).digest()
        return None if self.original_seed is None else int.from_bytes(digest, "big")
