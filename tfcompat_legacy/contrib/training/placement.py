"""Ways for replica_device_setter to choose a parameter server."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf


class RandomStrategy:
    """Chooses by a hash of the op's name, so that every worker chooses alike."""

    def __init__(self, num_ps_tasks: int, seed: int = 0) -> None:
        self._tasks, self._seed = num_ps_tasks, seed

    def __call__(self, op: Any) -> int:
        digest = hashlib.md5(f"{op.name}_{self._seed:d}".encode(), usedforsecurity=False).digest()
        return int.from_bytes(digest, "big") % self._tasks


class GreedyLoadBalancingStrategy:
    """Chooses the task that has the least load so far, as `load_fn` measures it."""

    def __init__(self, num_tasks: int, load_fn: Callable[[Any], float]) -> None:
        self._loads, self._measure = [0.0] * num_tasks, load_fn

    def __call__(self, op: Any) -> int:
        lightest = self._loads.index(min(self._loads))
        self._loads[lightest] += self._measure(op)
        return lightest


def byte_size_load_fn(op: Any) -> int:
    """The size in bytes of a variable op's value."""
    if len(op.outputs) != 1:
        raise ValueError(f"{op.name} has {len(op.outputs)} outputs, and a load is defined for one.")
    (value,) = op.outputs
    if value.dtype == tf.resource:
        return tf.TensorShape(op.get_attr("shape")).num_elements() * op.get_attr("dtype").size
    shape = value.shape if value.shape.is_fully_defined() else tf.TensorShape(op.get_attr("shape"))
    shape.assert_is_fully_defined()
    return shape.num_elements() * value.dtype.size
