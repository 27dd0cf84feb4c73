"""What changed between versions in contrib.layers, losses, metrics and slim's training."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime.modern import LazyModule
from tfcompat_legacy.runtime.table import adapts, keywords, supply

scopes = LazyModule("tfcompat_legacy.contrib._tf_slim.scopes")

supply("tf.contrib.layers.conv2d tf.contrib.layers.conv3d", "tfcompat_legacy.contrib.layers:convolution",
       versions="-1.8", summary="One function, named `convolution`, for inputs of any rank.",
       modern="tf_slim.convolution")  # fmt: skip
keywords("tf.contrib.layers.maxout", name="scope")


@adapts("optimize_loss-summaries", "tf.contrib.layers.optimize_loss", versions="-1.2",
        modern='summaries=["loss", "learning_rate"]')  # fmt: skip
def without_gradient_norm(optimize: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The default summaries leave out the gradients' norm."""
    options = scopes.given_arguments(optimize, args, kwargs)
    if options.get("summaries") is None:
        options["summaries"] = ["loss", "learning_rate"]
    return optimize(**options)


@adapts("create_train_op-global-step", "tf.contrib.slim.learning.create_train_op", versions="-0.12",
        modern="no global_step argument")  # fmt: skip
def always_count_steps(create: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`global_step=None` means the graph's global step, rather than none."""
    options = scopes.given_arguments(create, args, kwargs)
    if options.get("global_step") is None:
        options.pop("global_step", None)
    return create(**options)


for _loss in (
    "absolute_difference",
    "cosine_distance",
    "log_loss",
    "mean_pairwise_squared_error",
    "mean_squared_error",
):
    keywords(f"tf.contrib.losses.{_loss}", targets="labels", weight="weights")
for _loss in (
    "compute_weighted_loss",
    "sigmoid_cross_entropy",
    "softmax_cross_entropy",
    "sparse_softmax_cross_entropy",
):
    keywords(f"tf.contrib.losses.{_loss}", weight="weights")
keywords("tf.contrib.losses.hinge_loss", target="labels")


@adapts("contrib-confusion-matrix", "tf.contrib.metrics.confusion_matrix", versions="-0.12", changes_numbers=True,
        modern="tf.math.confusion_matrix(predictions, labels)")  # fmt: skip
def predictions_in_rows(count: Callable[..., Any], labels: Any, predictions: Any, *args: Any, **kwargs: Any) -> Any:
    """The predictions are the first argument, and the rows."""
    return count(predictions, labels, *args, **kwargs)
