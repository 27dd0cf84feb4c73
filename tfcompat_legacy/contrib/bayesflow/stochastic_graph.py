"""A loss for graphs that have stochastic tensors in them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.bayesflow.stochastic_tensor import STOCHASTIC_TENSOR_COLLECTION

__all__ = ["surrogate_loss"]


def _computed_from(tensor: Any) -> set[str]:
    """The names of `tensor` and of all the tensors that flow into it."""
    names, waiting = set(), [tensor]
    while waiting:
        if (tensor := waiting.pop()).name not in names:
            names.add(tensor.name)
            waiting += tensor.op.inputs
    return names


def surrogate_loss(sample_losses: Sequence[Any], stochastic_tensors: Sequence[Any] | None = None,
                   name: str = "SurrogateLoss") -> Any:  # fmt: skip
    """The sum of the losses, plus a term for each stochastic tensor that they depend on and that blocks gradients."""
    if not isinstance(sample_losses, list | tuple) or not all(isinstance(loss, tf.Tensor) for loss in sample_losses):
        raise TypeError(f"sample_losses must be a list of tensors, not {sample_losses!r}")
    if not all(loss.shape.rank for loss in sample_losses):
        raise ValueError("each loss needs a value for each sample: pass it before tf.reduce_mean or tf.reduce_sum")
    sources = [(loss, _computed_from(loss)) for loss in sample_losses]
    terms = list(sample_losses)
    with tf.name_scope(name):
        for node in stochastic_tensors or tf.get_collection(STOCHASTIC_TENSOR_COLLECTION):
            if affected := [loss for loss, names in sources if node.value().name in names]:
                terms.append(node.loss(tf.stop_gradient(reduce(tf.add, affected))))
        return reduce(tf.add, [term for term in terms if term is not None])
