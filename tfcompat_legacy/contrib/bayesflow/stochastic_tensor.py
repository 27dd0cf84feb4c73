"""Objects that stand for a distribution, and convert to a tensor that holds its sample or its mean."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.bayesflow.stochastic_gradient_estimators import score_function
from tfcompat_legacy.contrib.distributions.base import is_smooth

__all__ = [
    "STOCHASTIC_TENSOR_COLLECTION", "BaseStochasticTensor", "MeanValue", "NoValueTypeSetError",
    "ObservedStochasticTensor", "SampleValue", "StochasticTensor", "get_current_value_type", "value_type",
]  # fmt: skip

STOCHASTIC_TENSOR_COLLECTION = "_stochastic_tensor_collection_"


@dataclass
class MeanValue:
    stop_gradient: bool = False


@dataclass
class SampleValue:
    shape: Any = ()
    stop_gradient: bool = False


class NoValueTypeSetError(ValueError):
    pass


_value_type: ContextVar[MeanValue | SampleValue | None] = ContextVar("value_type", default=None)


def _checked(kind: Any) -> MeanValue | SampleValue:
    if not isinstance(kind, MeanValue | SampleValue):
        raise TypeError(f"a value type is MeanValue() or SampleValue(), not {kind!r}")
    return kind


@contextlib.contextmanager
def value_type(dist_value_type: MeanValue | SampleValue) -> Iterator[None]:
    """Say what the stochastic tensors that are made in this block hold."""
    outer = _value_type.set(_checked(dist_value_type))
    try:
        yield
    finally:
        _value_type.reset(outer)


def get_current_value_type() -> MeanValue | SampleValue:
    if kind := _value_type.get():
        return kind
    raise NoValueTypeSetError("there is no value type outside a `with value_type(...)` block")


class BaseStochasticTensor:
    """What surrogate_loss looks for. A subclass gives `value()` and `loss(sample_loss)`."""

    def __init__(self) -> None:
        tf.add_to_collection(STOCHASTIC_TENSOR_COLLECTION, self)


tf.register_tensor_conversion_function(
    BaseStochasticTensor, lambda node, dtype=None, name=None, as_ref=False: tf.convert_to_tensor(node.value(), dtype)
)


class StochasticTensor(BaseStochasticTensor):
    def __init__(self, dist: Any, name: str = "StochasticTensor", dist_value_type: Any = None,
                 loss_fn: Callable[..., Any] | None = score_function) -> None:  # fmt: skip
        if not isinstance(dist, tf.distributions.Distribution):
            raise TypeError(f"dist must be a distribution that is already built, such as Normal(0., 1.), not {dist!r}")
        super().__init__()
        self.distribution, self.dtype, self._loss_fn = dist, dist.dtype, loss_fn
        self.value_type = _checked(dist_value_type or _value_type.get() or SampleValue())
        with tf.name_scope(name) as self.name:
            self._value = self._make_value()
        self.graph = self._value.graph

    @property
    def _passes_gradients(self) -> bool:
        return not self.value_type.stop_gradient and (
            isinstance(self.value_type, MeanValue) or is_smooth(self.distribution)
        )

    def _make_value(self) -> Any:
        kind = self.value_type
        value = self.distribution.mean() if isinstance(kind, MeanValue) else self.distribution.sample(kind.shape)
        return value if self._passes_gradients else tf.stop_gradient(value)

    def value(self, name: str = "value") -> Any:
        return self._value

    def mean(self, name: str = "mean") -> Any:
        return self.distribution.mean(name)

    def entropy(self, name: str = "entropy") -> Any:
        return self.distribution.entropy(name)

    def loss(self, final_loss: Any, name: str = "Loss") -> Any:
        """The term that makes up for the gradient that the value does not pass, if any."""
        if self._passes_gradients or self._loss_fn is None:
            return None
        with tf.name_scope(self.name), tf.name_scope(name):
            return self._loss_fn(self, self._value, final_loss)


class ObservedStochasticTensor(StochasticTensor):
    def __init__(self, dist: Any, value: Any, name: str | None = None) -> None:
        self._observed = value
        super().__init__(dist, name or "ObservedStochasticTensor", loss_fn=None)

    def _make_value(self) -> Any:
        value = tf.identity(self._observed)
        if value.dtype != self.dtype:
            raise ValueError(f"the observed value is {value.dtype.name}, and its distribution gives {self.dtype.name}")
        one = self.distribution.batch_shape.concatenate(self.distribution.event_shape)
        if one.rank and value.shape.rank is not None and not one.is_compatible_with(value.shape[-one.rank :]):
            raise ValueError(f"the observed value's shape, {value.shape}, does not end in that of a sample, {one}")
        return value
