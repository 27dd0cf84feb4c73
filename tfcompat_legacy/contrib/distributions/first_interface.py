"""Gives every distribution the attributes that it had until 1.0, such as `mu`, `pdf` and `batch_shape()`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import Distribution, is_smooth
from tfcompat_legacy.runtime import target

# Each old attribute, and the new ones that it may stand for. The first that a distribution has is meant.
_RENAMED = {
    "a": "concentration1 low", "b": "concentration0 high", "a_b_sum": "total_concentration",
    "alpha": "concentration", "alpha_sum": "total_concentration", "beta": "rate", "lam": "rate", "mu": "loc",
    "sigma": "scale", "n": "total_count", "p": "probs", "num_classes": "event_size",
    "lower_cutoff": "low", "upper_cutoff": "high", "std": "stddev",
    "pdf": "prob", "pmf": "prob", "log_pdf": "log_prob", "log_pmf": "log_prob",
}  # fmt: skip
_DISCRETE = {"Bernoulli", "Binomial", "Categorical", "DirichletMultinomial", "Multinomial", "Poisson",
             "QuantizedDistribution"}  # fmt: skip


def _is_continuous(distribution: Any) -> bool:
    return _DISCRETE.isdisjoint(kind.__name__ for kind in type(distribution).__mro__)


_COMPUTED: dict[str, Callable[[Any], Any]] = {
    "q": lambda self: 1 - self.probs,
    "is_continuous": _is_continuous,
    "is_reparameterized": is_smooth,
    "get_batch_shape": lambda self: lambda: self.batch_shape,
    "get_event_shape": lambda self: lambda: self.event_shape,
    "sample_n": lambda self: lambda n, seed=None, name="sample_n": self.sample([n], seed, name),
}


def _old_attribute(self: Any, name: str) -> Any:
    if name in _COMPUTED:
        return _COMPUTED[name](self)
    for new in _RENAMED.get(name, "").split():
        if hasattr(self, new):
            found = getattr(self, new)
            return self.covariance() if isinstance(found, tf.linalg.LinearOperator) else found
    return object.__getattribute__(self, name)


class _CallableShape(tf.TensorShape):
    """A static shape that gives the computed one when it is called."""

    def __init__(self, shape: Any, compute: Callable[..., Any]) -> None:
        super().__init__(shape)
        self._compute = compute

    def __call__(self, name: str = "shape") -> Any:
        return self._compute(name)


def _shape_property(kind: str) -> property:
    modern = getattr(Distribution, kind).fget

    def shape(self: Any) -> Any:
        if not target.within("-1.0"):
            return modern(self)
        if hasattr(self, f"_get_{kind}"):  # a subclass of that time, whose _batch_shape gives the tensor
            return _CallableShape(getattr(self, f"_get_{kind}")(), lambda name: getattr(self, f"_{kind}")())
        return _CallableShape(modern(self), getattr(self, f"{kind}_tensor"))

    return property(shape)


def _takes_old_flags(construct: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(construct)
    def init(self: Any, *args: Any, **kwargs: Any) -> None:
        if "is_continuous" in kwargs:
            self.is_continuous = kwargs.pop("is_continuous")
        if "is_reparameterized" in kwargs:
            kind = "FULLY_REPARAMETERIZED" if kwargs.pop("is_reparameterized") else "NOT_REPARAMETERIZED"
            kwargs["reparameterization_type"] = getattr(tf.distributions, kind)
        construct(self, *args, **kwargs)

    return init


def _gives_covariance(variance: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(variance)
    def of_target(self: Any, name: str = "variance") -> Any:
        """Until 1.0, the variance of a vector was its covariance matrix."""
        is_matrix = target.within("-1.0") and self.event_shape.rank == 1
        return self.covariance(name) if is_matrix else variance(self, name)

    return of_target


def install() -> None:
    Distribution.__getattr__ = _old_attribute
    Distribution.__init__ = _takes_old_flags(Distribution.__init__)
    Distribution.variance = _gives_covariance(Distribution.variance)
    for kind in ("batch_shape", "event_shape"):
        setattr(Distribution, kind, _shape_property(kind))
