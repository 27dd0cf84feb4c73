"""Losses, regularizers and metrics whose denominators changed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import core
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts, if_given, patches


@patches(
    "activity-regularizer",
    f"{core.LOCATOR}LayerV1._handle_activity_regularization",
    versions="-1.12",
    changes_numbers=True,
    everyone=True,
    when=lambda layer, inputs, outputs: bool(layer._activity_regularizer),
    modern="a regularizer times the batch size",
    seen="tf.layers.dense tf.layers.conv1d tf.layers.conv2d tf.layers.conv3d tf.layers.Dense tf.layers.Conv2D",
    fix=if_given("activity_regularizer"),
)
def sum_over_the_batch(_: Callable[..., None], layer: Any, inputs: Any, outputs: Any) -> None:
    """An activity regularizer's loss is not divided by the batch size."""
    with tf.name_scope("ActivityRegularizer"):
        for output in tf.nest.flatten(outputs):
            layer.add_loss(layer._activity_regularizer(output), inputs=inputs)


@adapts(
    "pairwise-loss",
    "tf.losses.mean_pairwise_squared_error",
    versions="-1.5",
    changes_numbers=True,
    modern="the loss times (n - 1) / n, for n values in an example",
)
def over_all_pairs(
    _: Callable[..., Any],
    labels: Any,
    predictions: Any,
    weights: Any = 1.0,
    scope: str | None = None,
    loss_collection: str | None = "losses",
) -> Any:
    """The mean is over n * n pairs, not n * (n - 1)."""
    with tf.name_scope(scope, "mean_pairwise_squared_error"):
        labels, predictions, weights = map(tf.to_float, (labels, predictions, weights))
        predictions.shape.assert_is_compatible_with(labels.shape)
        errors = predictions - labels

        def per_example(values: Any) -> Any:
            return tf.reduce_sum(values, tf.range(1, tf.rank(errors)), keepdims=True)

        count = per_example(tf.abs(tf.sign(weights)) * tf.ones_like(errors))
        mean_square, mean = (tf.div_no_nan(per_example(values), count) for values in (tf.square(errors), errors))
        loss = tf.reduce_sum(2 * (mean_square - tf.square(mean)) * weights, name="value")
    tf.losses.add_loss(loss, loss_collection)
    return loss


@adapts("mean-iou", "tf.metrics.mean_iou", versions="-1.4", changes_numbers=True, modern="")
def over_all_classes(
    mean_iou: Callable[..., Any],
    labels: Any,
    predictions: Any,
    num_classes: int,
    weights: Any = None,
    metrics_collections: Any = None,
    updates_collections: Any = None,
    name: str | None = None,
) -> tuple[Any, Any]:
    """A class that never occurs counts as zero, and is not left out of the mean."""
    of_present, update = mean_iou(labels, predictions, num_classes, weights, None, updates_collections, name)
    confusion = tf.local_variables()[-1]
    present = tf.count_nonzero(tf.reduce_sum(confusion, 0) + tf.reduce_sum(confusion, 1), dtype=tf.float32)
    value = of_present * present / num_classes
    tf.add_to_collections(metrics_collections or (), value)
    return value, update


@adapts("ctc-scores", "tf.nn.ctc_beam_search_decoder", versions="-1.10", changes_numbers=True, modern="")
def unnormalized_scores(
    decode: Callable[..., Any], inputs: Any, sequence_length: Any, *args: Any, **kwargs: Any
) -> Any:
    """A path's score takes each step's logits less their maximum, not their log-softmax."""
    decoded, scores = decode(inputs, sequence_length, *args, **kwargs)
    excess = tf.transpose(tf.reduce_logsumexp(inputs, 2) - tf.reduce_max(inputs, 2))
    in_sequence = tf.sequence_mask(sequence_length, tf.shape(excess)[1], excess.dtype)
    return decoded, scores + tf.reduce_sum(excess * in_sequence, 1, keepdims=True)


def _clips_nested_ids(params: Any, ids: Any, *args: Any, max_norm: Any = None, **kwargs: Any) -> bool:
    clips = max_norm is not None or len(args) > 3 and args[3] is not None
    return clips and tf.convert_to_tensor(ids).shape.ndims != 1


@adapts(
    "embedding-max-norm",
    "tf.nn.embedding_lookup",
    versions="-1.2",
    changes_numbers=True,
    when=_clips_nested_ids,
    modern="tf.clip_by_norm",
    fix=if_given("max_norm"),
)
def clip_each_example(lookup: Callable[..., Any], *args: Any, max_norm: Any = None, **kwargs: Any) -> Any:
    """`max_norm` limits all the embeddings of one example together."""
    embedded = lookup(*args[:5], **kwargs)
    return tf.clip_by_norm(embedded, args[5] if len(args) > 5 else max_norm, tf.range(1, tf.rank(embedded)))
