"""Losses over lists of steps, and one model for each bucket of lengths."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tfcompat_legacy.restored.step_loss import step_loss
from tfcompat_legacy.runtime.modern import tf


def sequence_loss_by_example(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    softmax_loss_function: Callable[..., Any] | None = None,
    name: str | None = None,
) -> Any:
    """Each example's weighted cross-entropy over the steps."""
    if not len(logits) == len(targets) == len(weights):
        raise ValueError(
            f"logits, targets and weights must have as many steps, but have {len(logits)}, {len(targets)} "
            f"and {len(weights)}"
        )
    with tf.name_scope(name, "sequence_loss_by_example", [*logits, *targets, *weights]):
        steps = zip(logits, targets, weights, strict=True)
        total = tf.add_n([step_loss(softmax_loss_function, ids, x, "-0.12") * weight for x, ids, weight in steps])
        if not average_across_timesteps:
            return total
        return total / (tf.add_n([tf.convert_to_tensor(weight, total.dtype) for weight in weights]) + 1e-12)


def sequence_loss(
    logits: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    average_across_timesteps: bool = True,
    average_across_batch: bool = True,
    softmax_loss_function: Callable[..., Any] | None = None,
    name: str | None = None,
) -> Any:
    """sequence_loss_by_example, summed or averaged over the batch."""
    with tf.name_scope(name, "sequence_loss", [*logits, *targets, *weights]):
        losses = sequence_loss_by_example(logits, targets, weights, average_across_timesteps, softmax_loss_function)
        total = tf.reduce_sum(losses)
        return total / tf.cast(tf.shape(targets[0])[0], total.dtype) if average_across_batch else total


def model_with_buckets(
    encoder_inputs: Sequence[Any],
    decoder_inputs: Sequence[Any],
    targets: Sequence[Any],
    weights: Sequence[Any],
    buckets: Sequence[tuple[int, int]],
    seq2seq: Callable[..., Any],
    softmax_loss_function: Callable[..., Any] | None = None,
    per_example_loss: bool = False,
    name: str | None = None,
) -> tuple[list[Any], list[Any]]:
    """Build `seq2seq` for each (source length, target length), with shared weights. Gives outputs and losses."""
    for what, steps, side in (("encoder_inputs", encoder_inputs, 0), ("targets", targets, 1), ("weights", weights, 1)):
        if len(steps) < buckets[-1][side]:
            raise ValueError(f"the last bucket needs {buckets[-1][side]} {what}, but there are {len(steps)}")
    loss = sequence_loss_by_example if per_example_loss else sequence_loss
    outputs: list[Any] = []
    losses = []
    with tf.name_scope(name, "model_with_buckets", [*encoder_inputs, *decoder_inputs, *targets, *weights]):
        for source_length, length, *_ in buckets:
            with tf.variable_scope(tf.get_variable_scope(), reuse=True if outputs else None):
                logits, _ = seq2seq(encoder_inputs[:source_length], decoder_inputs[:length])
                outputs.append(logits)
                losses.append(
                    loss(logits, targets[:length], weights[:length], softmax_loss_function=softmax_loss_function)
                )
    return outputs, losses
