"""Metrics as objects: call one with each batch, then ask for its result."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import contrib_misc as private

__all__ = ["Accuracy", "BinaryAccuracy", "CategoricalAccuracy", "Mean", "Metric", "SparseAccuracy"]


class Metric(private.CheckpointableBase):  # type: ignore[name-defined]
    """A subclass makes its variables in `build`, updates them in `call`, and reads them in `result`."""

    def __init__(self, name: str | None = None, use_global_variables: bool = False) -> None:
        self.name = name or type(self).__name__
        self.variables: list[Any] = []
        self._starts: list[Any] = []
        self._built = False
        self._collection = tf.GraphKeys.GLOBAL_VARIABLES if use_global_variables else tf.GraphKeys.LOCAL_VARIABLES
        with tf.variable_scope(re.sub(r"[^A-Za-z0-9.]", "_", self.name), use_resource=True) as self._scope:
            pass
        # In a graph, a function makes the updates run whenever the returned values are computed.
        self._update = self.call if tf.executing_eagerly() else tf.function(self.call, autograph=False)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._built and not self.variables:
            with tf.init_scope(), tf.variable_scope(self._scope):
                self.build(*args, **kwargs)
        self._built = True
        return self._update(*args, **kwargs)

    def add_variable(self, name: str, shape: Any = None, dtype: Any = None, initializer: Any = None) -> Any:
        if self._built:
            raise RuntimeError("add_variable can be called only in build.")
        variable = self._add_variable_with_custom_getter(
            name, shape, dtype or tf.float32, initializer, tf.get_variable, overwrite=True, trainable=False,
            collections=[self._collection, tf.GraphKeys.METRIC_VARIABLES], use_resource=True,
        )  # fmt: skip
        self.variables.append(variable)
        self._starts.append(variable.read_value() if tf.executing_eagerly() else variable.initial_value)
        return variable

    def init_variables(self) -> Any:
        """Start again. In a graph, returns the op that does so."""
        return tf.group([variable.assign(start) for variable, start in zip(self.variables, self._starts, strict=True)])

    def aggregate(self, metrics: Sequence[Metric]) -> None:
        """Add the totals of other metrics of this type to this one's."""
        for other in metrics:
            if type(other) is not type(self):
                raise TypeError(f"Cannot add a {type(other).__name__} to a {type(self).__name__}.")
            for mine, theirs in zip(self.variables, other.variables, strict=True):
                mine.assign_add(theirs)

    def value(self) -> Any:
        return self.result if tf.executing_eagerly() else self.result()

    def build(self, *args: Any, **kwargs: Any) -> None:
        raise NotImplementedError(f"{type(self).__name__} must define build.")

    def call(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define call.")

    def result(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define result.")


class Mean(Metric):
    def __init__(self, name: str | None = None, dtype: Any = tf.float64, use_global_variables: bool = False) -> None:
        super().__init__(name, use_global_variables)
        self.dtype = dtype

    def build(self, *args: Any, **kwargs: Any) -> None:
        self.numer, self.denom = (
            self.add_variable(name, (), self.dtype, tf.zeros_initializer()) for name in ("numer", "denom")
        )

    def call(self, values: Any, weights: Any = None) -> Any:
        if weights is None:
            count, values = tf.size(values), tf.reduce_sum(values)
        else:
            weights = tf.cast(weights, self.dtype)
            count, values = tf.reduce_sum(weights), tf.cast(values, self.dtype) * weights
        self.numer.assign_add(tf.cast(tf.reduce_sum(values), self.dtype))
        self.denom.assign_add(tf.cast(count, self.dtype))
        return values if weights is None else (values, weights)

    def result(self, write_summary: Any = True) -> Any:
        mean = self.numer / self.denom
        if tf.get_static_value(write_summary) is None:
            tf.cond(write_summary, lambda: tf.group(private.summary_ops.scalar(self.name, mean)), tf.no_op)
        elif tf.get_static_value(write_summary):
            private.summary_ops.scalar(self.name, mean)
        return mean


class Accuracy(Mean):
    """The share of predictions that equal their labels."""

    def __init__(self, name: str | None = None, dtype: Any = tf.float64) -> None:
        super().__init__(name, dtype)

    def _comparable(self, labels: Any, predictions: Any) -> tuple[Any, Any]:
        return labels, predictions

    def call(self, labels: Any, predictions: Any, weights: Any = None) -> Any:  # type: ignore[override]
        labels, predictions = self._comparable(labels, predictions)
        tf.assert_equal(tf.shape(labels), tf.shape(predictions), message="Labels and predictions differ in shape.")
        super().call(tf.cast(tf.equal(labels, predictions), self.dtype), weights)
        return (labels, predictions) if weights is None else (labels, predictions, weights)


class CategoricalAccuracy(Accuracy):
    def _comparable(self, labels: Any, predictions: Any) -> tuple[Any, Any]:
        return tf.argmax(labels, -1), tf.argmax(predictions, -1)


class SparseAccuracy(Accuracy):
    def _comparable(self, labels: Any, predictions: Any) -> tuple[Any, Any]:
        return tf.cast(labels, tf.int64), tf.argmax(predictions, -1)


class BinaryAccuracy(Accuracy):
    def __init__(self, threshold: Any, name: str | None = None, dtype: Any = tf.float64) -> None:
        super().__init__(name, dtype)
        self.threshold = threshold

    def _comparable(self, labels: Any, predictions: Any) -> tuple[Any, Any]:
        return tf.cast(labels, tf.bool), tf.greater(predictions, self.threshold)
