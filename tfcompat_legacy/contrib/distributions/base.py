"""What the restored distributions share. They subclass TensorFlow's own tf.distributions.Distribution."""

from __future__ import annotations

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

Distribution: Any = tf.distributions.Distribution


class Family(Distribution):
    """A distribution whose shapes are those of one tensor, `like`: the batch axes, then `event_rank` more."""

    def __init__(self, arguments: Mapping[str, Any], like: Any, event_rank: int = 0, *, dtype: Any = None,
                 smooth: bool = False) -> None:  # fmt: skip
        """`arguments` are the constructor's locals. Samples of a `smooth` distribution have gradients."""
        self._like, self._event_rank = like, event_rank
        kind = tf.distributions.FULLY_REPARAMETERIZED if smooth else tf.distributions.NOT_REPARAMETERIZED
        Distribution.__init__(self, dtype or like.dtype.base_dtype, kind, arguments.get("validate_args", False),
                              arguments.get("allow_nan_stats", True), name=arguments.get("name"))  # fmt: skip
        remember(self, arguments)

    @property
    def _batch_axes(self) -> slice:
        return slice(-self._event_rank or None)

    @property
    def _event_axes(self) -> list[int]:
        return list(range(-self._event_rank, 0))

    def _batch_shape(self) -> Any:
        return self._like.shape[self._batch_axes]

    def _batch_shape_tensor(self) -> Any:
        return tf.shape(self._like)[self._batch_axes]

    def _event_shape(self) -> Any:
        return self._like.shape[-self._event_rank :].with_rank(self._event_rank) if self._event_rank else []

    def _event_shape_tensor(self) -> Any:
        return tf.shape(self._like)[tf.rank(self._like) - self._event_rank :]

    def _shape_of(self, n: Any) -> Any:
        """The shape of `n` samples."""
        return tf.concat([[n], tf.shape(self._like)], 0)

    def _uniform(self, n: Any, seed: int | None) -> Any:
        """Uniform noise for `n` samples, which is never 0."""
        dtype = self._like.dtype.base_dtype
        return tf.random_uniform(self._shape_of(n), np.finfo(dtype.as_numpy_dtype).tiny, 1, dtype, seed)

    def _full(self, value: Any) -> Any:
        return tf.zeros_like(self._like) + value

    def _only_where(self, defined: Any, value: Any) -> Any:
        """A statistic that is NaN where it is undefined, or an error without `allow_nan_stats`."""
        value = checked(not self.allow_nan_stats, value, defined, "This statistic is undefined for the parameters.")
        return tf.where_v2(defined, self._full(value), tf.constant(np.nan, value.dtype))

    def _count(self, value: Any) -> Any:
        value = tf.cast(value, self.dtype)
        return checked(self.validate_args, value, (value >= 0) & tf.equal(value, tf.floor(value)), "Need a count.")


def remember(distribution: Any, arguments: Mapping[str, Any]) -> None:
    """Keep the constructor's arguments, for `parameters` and `copy`."""
    accepted = inspect.signature(type(distribution).__init__).parameters
    distribution._parameters = {name: value for name, value in arguments.items() if name in accepted}


def checked(wanted: bool, value: Any, condition: Any, problem: str) -> Any:
    if not wanted:
        return value
    with tf.control_dependencies([tf.Assert(tf.reduce_all(condition), [problem])]):
        return tf.identity(value)


def positive(validate_args: bool, name: str, value: Any, dtype: Any = None) -> Any:
    value = tf.convert_to_tensor(value, dtype)
    return checked(validate_args, value, value > 0, f"{name} must be positive.")


def template(batch: tuple[Any, Any], event: tuple[Any, Any], dtype: Any) -> Any:
    """A tensor for Family's `like`, from the static and the computed form of each shape."""
    zeros = tf.zeros(tf.concat([batch[1], event[1]], 0), dtype)
    zeros.set_shape(tf.TensorShape(batch[0]).concatenate(event[0]))
    return zeros


def batch_of(distribution: Any) -> tuple[Any, Any]:
    return distribution.batch_shape, distribution.batch_shape_tensor()


def event_of(distribution: Any) -> tuple[Any, Any]:
    return distribution.event_shape, distribution.event_shape_tensor()


def like_samples(distribution: Any) -> tuple[Any, int]:
    """Family's `like` and `event_rank`, for the shapes of another distribution."""
    return template(batch_of(distribution), event_of(distribution), distribution.dtype), distribution.event_shape.rank


def is_smooth(distribution: Any) -> bool:
    return distribution.reparameterization_type == tf.distributions.FULLY_REPARAMETERIZED
