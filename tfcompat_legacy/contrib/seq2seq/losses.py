"""The loss of a batch of padded sequences."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.restored.step_loss import step_loss
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf


def sequence_loss(
    logits: Any,
    targets: Any,
    weights: Any,
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    sum_over_timesteps: bool = False,
    sum_over_batch: bool = False,
    softmax_loss_function: Callable[..., Any] | None = None,
    name: str | None = None,
) -> Any:
    """Weighted cross-entropy of logits [batch, time, symbols].

    An average divides by the sum of the weights. A "sum" divides by the number of weights that are not zero.
    """
    averaged = [axis for axis, chosen in enumerate((average_across_batch, average_across_timesteps)) if chosen]
    summed = [axis for axis, chosen in enumerate((sum_over_batch, sum_over_timesteps)) if chosen]
    if set(averaged) & set(summed):
        raise ValueError("sum_over_batch and sum_over_timesteps each need their average_across_ argument to be False")
    with tf.name_scope(name, "sequence_loss", [logits, targets, weights]):
        logits, targets = tf.convert_to_tensor(logits), tf.convert_to_tensor(targets)
        weights = tf.convert_to_tensor(weights, dtype_hint=logits.dtype)
        for what, tensor, rank in (("logits", logits, 3), ("targets", targets, 2), ("weights", weights, 2)):
            if tensor.shape.ndims not in (None, rank):
                raise ValueError(f"{what} must have {rank} dimensions, batch and time first, but is {tensor}")
        shape = tf.shape(logits)
        losses = step_loss(softmax_loss_function, tf.reshape(targets, [-1]), tf.reshape(logits, [-1, shape[2]]), "-1.0")
        losses = tf.reshape(losses * tf.reshape(weights, [-1]), shape[:2])
        if averaged:
            total, size = tf.reduce_sum(losses, averaged), tf.reduce_sum(weights, averaged)
            return tf.div_no_nan(total, size) if target.within("1.14-") else total / (size + 1e-12)
        if summed:
            return tf.div_no_nan(tf.reduce_sum(losses, summed), tf.count_nonzero(weights, summed, dtype=losses.dtype))
        return losses
