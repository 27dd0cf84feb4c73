"""What changed between versions in contrib.layers, losses, metrics and slim's training."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.runtime import overlay, target
from tfcompat_legacy.runtime.modern import LazyModule
from tfcompat_legacy.runtime.table import adapts, keywords, supply

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.calls import Call

scopes = LazyModule("tfcompat_legacy.contrib._tf_slim.scopes")

supply("tf.contrib.layers.conv2d tf.contrib.layers.conv3d", "tfcompat_legacy.contrib.layers:convolution",
       versions="-1.8", summary="One function, named `convolution`, for inputs of any rank.",
       modern="tf_slim.convolution")  # fmt: skip
keywords("tf.contrib.layers.maxout", name="scope")


def _as_glorot(call: Call) -> Call:
    uniform = call.given("uniform", 0)
    if uniform and call.literal(uniform) is not True:
        call.leave("only its uniform draws are those of Glorot's initializer")
    return call.naming("uniform", "seed", "dtype").renaming(uniform=None).to("tf.glorot_uniform_initializer")


supply("tf.contrib.layers.xavier_initializer", "tfcompat_legacy.contrib.layers:xavier_initializer",
       summary="Glorot's initializer.", modern="tf.glorot_uniform_initializer", fix=_as_glorot)  # fmt: skip


@adapts("conv2d_transpose-trains-biases", "tf.contrib.layers.conv2d_transpose", versions="-0.12", modern="")
def train_transposed_biases(convolve: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The biases are trained even with `trainable=False`."""
    with scopes.overriding_trainable(biases=True):
        return convolve(*args, **kwargs)


@adapts("separable_conv2d-trains-biases", "tf.contrib.layers.separable_conv2d", versions="-1.1", modern="")
def train_depthwise_biases(convolve: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The biases are trained even with `trainable=False`: in 0.12, and later without `num_outputs`."""
    if target.within("1.0-") and scopes.given_arguments(convolve, args, kwargs).get("num_outputs") is not None:
        return convolve(*args, **kwargs)
    with scopes.overriding_trainable(biases=True):
        return convolve(*args, **kwargs)


@adapts("spatial_softmax-fixed-temperature", "tf.contrib.layers.spatial_softmax", versions="-1.5",
        modern="trainable=False")  # fmt: skip
def keep_temperature_fixed(locate_features: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A given `temperature` is used as it is, and does not start a variable."""
    options = scopes.given_arguments(locate_features, args, kwargs)
    temperature = options.get("temperature")
    if temperature is None:
        return locate_features(**options)
    framework = overlay.resolve("tf.contrib.framework")
    with framework.arg_scope([framework.model_variable], custom_getter=lambda *args, **kwargs: temperature):
        return locate_features(**options | {"temperature": None})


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
