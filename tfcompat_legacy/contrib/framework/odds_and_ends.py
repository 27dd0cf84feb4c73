"""The small functions of tf.contrib.framework that neither TensorFlow nor tf-slim kept."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import framework as private


def py_func(func: Callable[..., Any], args: Sequence[Any] = (), kwargs: dict[str, Any] | None = None,
            output_types: Any = None, output_shapes: Any = None, stateful: bool = True,
            name: str | None = None) -> Any:  # fmt: skip
    """tf.py_func for nested arguments and results. Types and shapes may be functions of the arguments."""
    kwargs = kwargs or {}
    if not isinstance(args, (list, tuple)) or not isinstance(kwargs, dict):
        raise TypeError(f"args must be a list and kwargs a dict, not {args!r} and {kwargs!r}")
    types, shapes = (spec(*args, **kwargs) if callable(spec) else spec for spec in (output_types, output_shapes))

    def call_with_arrays(*arrays: Any) -> list[Any]:
        positional, named = tf.nest.pack_sequence_as([args, kwargs], arrays)
        return private.nest.flatten_up_to(types, func(*positional, **named))

    results = tf.py_func(call_with_arrays, tf.nest.flatten([args, kwargs]), tf.nest.flatten(types), stateful, name)
    if shapes is not None:
        for result, shape in zip(results, private.nest.flatten_up_to(types, shapes), strict=True):
            result.set_shape(shape)
    return tf.nest.pack_sequence_as(types, results)


def zero_initializer(ref: tf.Variable, use_locking: bool = True, name: str = "zero_initializer") -> tf.Tensor:
    """Fill a variable with zeros. It is an error if the variable already has a value."""
    is_new = tf.Assert(~tf.is_variable_initialized(ref), [f"{ref.op.name} is already initialized"])
    with tf.control_dependencies([is_new]):
        return tf.assign(ref, tf.zeros(ref.shape, ref.dtype.base_dtype), use_locking=use_locking, name=name)


def experimental(func: Callable[..., Any]) -> Callable[..., Any]:
    """Log a warning at each call of `func`."""

    @functools.wraps(func)
    def warn_and_call(*args: Any, **kwargs: Any) -> Any:
        tf.logging.warning("%s.%s is experimental.", func.__module__, func.__qualname__)
        return func(*args, **kwargs)

    return warn_and_call
