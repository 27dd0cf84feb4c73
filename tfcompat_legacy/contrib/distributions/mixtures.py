"""Mixtures: a categorical distribution picks the component that gives the sample."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import Family, event_of, like_samples, template
from tfcompat_legacy.private import distributions as private


class _Mixture(Family):
    """A subclass's `_each` gives a method's result for every component, on the axis just before the event's."""

    _chooser: Any

    def _weighted(self, values: Any, weights: Any = None, rank: int | None = None) -> Any:
        rank = self._event_rank if rank is None else rank
        weights = self._chooser.probs if weights is None else weights
        return tf.reduce_sum(weights[(..., *[None] * rank)] * values, -1 - rank)

    def _pick(self, samples: Any, choices: Any) -> Any:
        return self._weighted(samples, tf.one_hot(choices, self._chooser.event_size, dtype=samples.dtype))

    def _log_prob(self, x: Any) -> Any:
        return tf.reduce_logsumexp(self._each("log_prob", x) + tf.nn.log_softmax(self._chooser.logits), -1)

    def _log_cdf(self, x: Any) -> Any:
        return tf.reduce_logsumexp(self._each("log_cdf", x) + tf.nn.log_softmax(self._chooser.logits), -1)

    def _mean(self) -> Any:
        return self._weighted(self._each("mean"))

    def _offsets(self) -> Any:
        return self._each("mean") - tf.expand_dims(self._mean(), -1 - self._event_rank)

    def _variance(self) -> Any:
        return self._weighted(tf.square(self._each("stddev")) + tf.square(self._offsets()))


class Mixture(_Mixture):
    def __init__(self, cat: Any, components: Sequence[Any], validate_args: bool = False, allow_nan_stats: bool = True,
                 use_static_graph: bool = False, name: str = "Mixture") -> None:  # fmt: skip
        if not isinstance(cat, tf.distributions.Categorical):
            raise TypeError(f"cat must be a Categorical, not {type(cat).__name__}.")
        classes = cat.logits.shape[-1:].num_elements()
        if not components or classes not in (None, len(components)):
            raise ValueError(f"cat has {classes} classes, but there are {len(components)} components.")
        for component in components:
            component.batch_shape.assert_is_compatible_with(cat.batch_shape)
            component.event_shape.assert_is_compatible_with(components[0].event_shape)
        self.cat = self._chooser = cat
        self.components, self.num_components, self._samples_all = list(components), len(components), use_static_graph
        super().__init__(locals(), *like_samples(components[0]))

    def _each(self, method: str, *args: Any) -> Any:
        axis = -1 if args or method == "entropy" else -1 - self._event_rank
        return tf.stack([getattr(component, method)(*args) for component in self.components], axis)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        choices = self.cat.sample(n, seed)
        seeds = [seed := private.util.gen_new_seed(seed, "mixture") for _ in self.components]
        if self._samples_all:
            samples = [component.sample(n, own) for component, own in zip(self.components, seeds, strict=True)]
            return self._pick(tf.stack(samples, -1 - self._event_rank), choices)
        # Each place that chose a component takes its batch member from a draw of its own.
        members = tf.reduce_prod(self.batch_shape_tensor())
        places = tf.dynamic_partition(tf.range(n * members), tf.reshape(choices, [-1]), self.num_components)
        samples = []
        for component, own, chosen in zip(self.components, seeds, places, strict=True):
            count = tf.size(chosen)
            draws = tf.reshape(
                component.sample(count, own), tf.concat([[count * members], self.event_shape_tensor()], 0)
            )
            samples.append(tf.gather(draws, tf.range(count) * members + chosen % members))
        return tf.reshape(tf.dynamic_stitch(places, samples), self._shape_of(n))

    def entropy_lower_bound(self, name: str = "entropy_lower_bound") -> Any:
        with self._name_scope(name):
            return self._weighted(self._each("entropy"), rank=0)


class MixtureSameFamily(_Mixture):
    """The last batch axis of `components_distribution` holds the components."""

    def __init__(self, mixture_distribution: Any, components_distribution: Any, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "MixtureSameFamily") -> None:  # fmt: skip
        self.mixture_distribution = self._chooser = mixture_distribution
        self.components_distribution = parts = components_distribution
        classes, offered = mixture_distribution.logits.shape[-1:], parts.batch_shape.with_rank_at_least(1)[-1:]
        if not classes.is_compatible_with(offered):
            raise ValueError(f"mixture_distribution has {classes} classes, but there are {offered} components.")
        like = template((parts.batch_shape[:-1], parts.batch_shape_tensor()[:-1]), event_of(parts), parts.dtype)
        super().__init__(locals(), like, parts.event_shape.rank)

    def _each(self, method: str, *args: Any) -> Any:
        return getattr(self.components_distribution, method)(*(tf.expand_dims(x, -1 - self._event_rank) for x in args))

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        samples = self.components_distribution.sample(n, private.util.gen_new_seed(seed, "components"))
        logits = self._chooser.logits + tf.zeros(
            self.components_distribution.batch_shape_tensor(), self._chooser.logits.dtype
        )
        return self._pick(samples, tf.distributions.Categorical(logits).sample(n, seed))

    def _covariance(self) -> Any:
        offsets = self._offsets()
        return self._weighted(self._each("covariance") + offsets[..., None] * offsets[..., None, :], rank=2)
