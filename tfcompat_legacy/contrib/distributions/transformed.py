"""The distribution of a bijector's outputs."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions import bijectors
from tfcompat_legacy.contrib.distributions.base import (
    Distribution,
    Family,
    batch_of,
    event_of,
    is_smooth,
    template,
)
from tfcompat_legacy.private import distributions as private
from tfcompat_legacy.runtime import target


def _given_shape(what: str, shape: Any, own: tuple[Any, Any]) -> tuple[Any, Any]:
    if own[0].rank:
        raise ValueError(f"{what} can be given only for a distribution that has none, not one with {own[0]}.")
    shape = tf.convert_to_tensor(shape, tf.int32)
    return private.constant_value_as_shape(shape), shape


class TransformedDistribution(Family):
    """`bijector.forward` of `distribution`. `batch_shape` and `event_shape` first make independent copies of it."""

    def __init__(self, distribution: Any, bijector: Any = None, batch_shape: Any = None, event_shape: Any = None,
                 validate_args: bool = False, name: str | None = None) -> None:  # fmt: skip
        self.distribution, self.bijector = distribution, bijector or bijectors.Identity()
        batch, event = batch_of(distribution), event_of(distribution)
        none = tf.zeros([0], tf.int32)
        self._batch_copies = self._event_copies = none
        if batch_shape is not None:
            batch = _, self._batch_copies = _given_shape("batch_shape", batch_shape, batch)
        if event_shape is not None:
            event = _, self._event_copies = _given_shape("event_shape", event_shape, event)
        self._copied_axes = list(range(-self._event_copies.shape.num_elements(), 0))
        # Copies of a batch come out with the event axes before the batch axes, and are turned around.
        self._turns = len(self._copied_axes) if distribution.batch_shape.rank != 0 and batch_shape is None else 0
        output = self.bijector.forward_event_shape(event[0]), self.bijector.forward_event_shape_tensor(event[1])
        arguments = {**locals(), "allow_nan_stats": distribution.allow_nan_stats}
        super().__init__(arguments, template(batch, output, distribution.dtype), tf.TensorShape(output[0]).rank,
                         smooth=is_smooth(distribution))  # fmt: skip

    def _sample_n(self, n: Any, seed: int | None = None, **conditions: Any) -> Any:
        """Samples before the bijector."""
        shape = [self._event_copies, [n]] if self._turns else [[n], self._batch_copies, self._event_copies]
        x = self.distribution.sample(tf.concat(shape, 0), seed, **conditions)
        return private.util.rotate_transpose(x, -self._turns) if self._turns else x

    def _call_sample_n(self, sample_shape: Any, seed: int | None, name: str, bijector_kwargs: Any = None,
                       distribution_kwargs: Any = None) -> Any:  # fmt: skip
        """The bijector comes last, so that it recognizes its output in log_prob and need not invert it."""
        with self._name_scope(name):
            sample_shape = tf.convert_to_tensor(sample_shape, tf.int32)
            shape, n = self._expand_sample_shape_to_vector(sample_shape, "sample_shape")
            x = self._sample_n(n, seed, **(distribution_kwargs or {}))
            static = private.constant_value_as_shape(shape).concatenate(self.batch_shape)
            inner = static.concatenate(self.bijector.inverse_event_shape(self.event_shape))
            x = tf.ensure_shape(tf.reshape(x, tf.concat([shape, tf.shape(x)[1:]], 0)), inner)
            return self._set_sample_static_shape(self.bijector.forward(x, **(bijector_kwargs or {})), shape)

    def _log_prob(self, y: Any, bijector_kwargs: Any = None, distribution_kwargs: Any = None) -> Any:
        # Until 1.8, a bijector was told at its construction how many axes an event has.
        rank = None if target.within("-1.8") and self.bijector.event_ndims is not None else self._event_rank
        inputs = self.bijector.inverse(y, **(bijector_kwargs or {}))
        stretches = self.bijector.inverse_log_det_jacobian(y, rank, **(bijector_kwargs or {}))
        if self.bijector._is_injective:
            return self._log_prob_before(inputs, distribution_kwargs) + stretches
        branches = zip(inputs, stretches, strict=True)
        return tf.reduce_logsumexp([self._log_prob_before(x, distribution_kwargs) + log for x, log in branches], 0)

    def _log_prob_before(self, x: Any, conditions: Any) -> Any:
        if self._turns:
            turned = self.distribution.log_prob(private.util.rotate_transpose(x, self._turns), **(conditions or {}))
            return tf.reduce_sum(turned, list(range(self._turns)))
        return tf.reduce_sum(self.distribution.log_prob(x, **(conditions or {})), self._copied_axes)

    def _of_input(self, method: str, y: Any, bijector_kwargs: Any = None, distribution_kwargs: Any = None) -> Any:
        self._need_one_to_one(method)
        x = self.bijector.inverse(y, **(bijector_kwargs or {}))
        return getattr(self.distribution, method)(x, **(distribution_kwargs or {}))

    def _need_one_to_one(self, method: str) -> None:
        if self._copied_axes or not self.bijector._is_injective:
            raise NotImplementedError(f"{method} needs an injective bijector, and no event_shape.")

    def _cdf(self, y: Any, **conditions: Any) -> Any:
        return self._of_input("cdf", y, **conditions)

    def _log_cdf(self, y: Any, **conditions: Any) -> Any:
        return self._of_input("log_cdf", y, **conditions)

    def _survival_function(self, y: Any, **conditions: Any) -> Any:
        return self._of_input("survival_function", y, **conditions)

    def _log_survival_function(self, y: Any, **conditions: Any) -> Any:
        return self._of_input("log_survival_function", y, **conditions)

    def _quantile(self, p: Any) -> Any:
        self._need_one_to_one("quantile")
        return self.bijector.forward(self.distribution.quantile(p))

    def _entropy(self) -> Any:
        if not (self.bijector.is_constant_jacobian and self.bijector._is_injective):
            raise NotImplementedError("entropy needs an injective bijector with a constant Jacobian.")
        before = self.distribution.entropy() * tf.cast(tf.reduce_prod(self._event_copies), self.dtype)
        stretch = self.bijector.inverse_log_det_jacobian(self._like, self._event_rank)
        return tf.zeros(self.batch_shape_tensor(), self.dtype) + before - stretch


class ConditionalDistribution(Distribution):
    """A distribution whose methods pass further keyword arguments on to the subclass."""

    def sample(self, sample_shape: Any = (), seed: int | None = None, name: str = "sample", **conditions: Any) -> Any:
        return self._call_sample_n(sample_shape, seed, name, **conditions)


def _conditional(method: str) -> Any:
    def call(self: Any, value: Any, name: str = method, **conditions: Any) -> Any:
        return getattr(self, f"_call_{method}")(value, name, **conditions)

    return call


for _method in ("prob", "cdf", "survival_function"):
    for _name in (_method, f"log_{_method}"):
        setattr(ConditionalDistribution, _name, _conditional(_name))


class ConditionalTransformedDistribution(ConditionalDistribution, TransformedDistribution):
    """Its methods take `bijector_kwargs` and `distribution_kwargs`."""
