"""Checks on the shapes and types of tensors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import tensorflow.compat.v1 as tf


def reduce_sum_n(tensors: Sequence[Any], name: str | None = None) -> tf.Tensor:
    """The sum of every element of every tensor."""
    if not tensors:
        raise ValueError("reduce_sum_n needs at least one tensor")
    with tf.name_scope(name, "reduce_sum_n") as scope:
        return tf.add_n([tf.reduce_sum(tensor) for tensor in tensors], name=scope)


def assert_scalar_int(tensor: Any, name: str | None = None) -> tf.Tensor:
    tensor = tf.convert_to_tensor(tensor)
    if not tensor.dtype.base_dtype.is_integer:
        raise ValueError(f"Expected an integer, but {tensor.name} is {tensor.dtype.name}")
    return tf.assert_scalar(tensor, name)


def remove_squeezable_dimensions(predictions: Any, labels: Any, name: str | None = None) -> tuple[tf.Tensor, ...]:
    """Drop the last dimension of whichever has one more than the other."""
    with tf.name_scope(name, "remove_squeezable_dimensions"):
        predictions, labels = tf.convert_to_tensor(predictions), tf.convert_to_tensor(labels)
        return _squeezed_towards(labels, predictions), _squeezed_towards(predictions, labels)


def _squeezed_towards(other: tf.Tensor, tensor: tf.Tensor) -> tf.Tensor:
    if tensor.shape.ndims is not None and other.shape.ndims is not None:
        return tf.squeeze(tensor, -1) if tensor.shape.ndims == other.shape.ndims + 1 else tensor
    shape = tf.shape(tensor)
    return tf.reshape(tensor, tf.cond(tf.equal(tf.rank(tensor), tf.rank(other) + 1), lambda: shape[:-1], lambda: shape))


def with_shape(expected_shape: Any, tensor: Any) -> tf.Tensor:
    """`tensor`, with its shape checked now if that is known, or else when it is computed."""
    if isinstance(tensor, tf.SparseTensor):
        raise ValueError("with_shape takes a dense tensor, not a SparseTensor")
    if tf.is_tensor(expected_shape):
        return _checked_when_computed(expected_shape, tensor)
    expected = tf.TensorShape(expected_shape)
    if expected.ndims == 0 and tensor.shape.num_elements() in (None, 1):
        return tf.reshape(tensor, [])
    if not tensor.shape.is_fully_defined():
        return tf.ensure_shape(tensor, expected)
    if not tensor.shape.is_compatible_with(expected):
        raise ValueError(f"Invalid shape for {tensor.name}: expected {expected}, but it is {tensor.shape}")
    return tensor


def _checked_when_computed(expected: tf.Tensor, tensor: Any) -> tf.Tensor:
    """A size of -1 matches any."""
    actual = tf.shape(tensor)
    details = [f"Wrong shape for {tensor.name} [expected] [actual].", expected, actual]
    with tf.control_dependencies([tf.Assert(tf.equal(tf.size(expected), tf.size(actual)), details)]):
        sizes_fit = tf.reduce_all(tf.equal(expected, actual) | tf.equal(expected, -1))
    with tf.control_dependencies([tf.Assert(sizes_fit, details)]):
        return tf.identity(tensor)


def with_same_shape(expected_tensor: Any, tensor: Any) -> tf.Tensor:
    shape = expected_tensor.shape
    return with_shape(shape if shape.is_fully_defined() else tf.shape(expected_tensor), tensor)
