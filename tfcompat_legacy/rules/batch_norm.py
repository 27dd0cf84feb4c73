"""Batch normalization, in tf.layers and tf.contrib.layers.

The fused kernel averages the unbiased batch variance and the plain ops the biased one, so which of them a
version chose shows in `moving_variance`.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import core
from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.modern import LazyModule, tf
from tfcompat_legacy.runtime.table import adapts, if_given, locate, patches

scopes = LazyModule("tfcompat_legacy.contrib._tf_slim.scopes")
_LAYER = "tf.layers.BatchNormalization"
_LEAST_EPSILON = 1.001e-5
_FUNCTION = "tf.layers.batch_normalization"


def _leaves_fusing_open(*args: Any, fused: bool | None = None, **kwargs: Any) -> bool:
    return fused is None


@patches("batch-norm-unfused", f"{_LAYER}.__init__", versions="-1.3", changes_numbers=True, when=_leaves_fusing_open,
         everyone=True, modern="fused=False", seen=_FUNCTION,
         fix=lambda call: None if call.given("fused") else call.adding(fused="False"))  # fmt: skip
def unfused_by_default(construct: Callable[..., None], *args: Any, **kwargs: Any) -> None:
    """`tf.layers.batch_normalization` is fused only on request."""
    construct(*args, **kwargs | {"fused": False})


@patches("batch-norm-fusable", f"{_LAYER}.build", everyone=True, modern="fused=False")
def fuse_only_images(build: Callable[..., None], layer: Any, input_shape: Any) -> None:
    """Inputs of five dimensions are never fused, nor is a layer with a regularizer before 1.5."""
    regularized = layer.beta_regularizer is not None or layer.gamma_regularizer is not None
    if tf.TensorShape(input_shape).ndims != 4 or regularized and target.within("-1.4"):
        if layer.fused is not False and (tf.TensorShape(input_shape).ndims or 0) >= 4:
            firing.note("batch-norm-fusable")
        layer.fused = False
    build(layer, input_shape)


def _has_small_epsilon(call: Any) -> None:
    """Raising it would change the result where the input's rank keeps the layer from being fused."""
    epsilon = call.literal(call.given("epsilon")) if call.is_open else None
    if isinstance(epsilon, float) and epsilon < _LEAST_EPSILON:
        call.leave("it matters only where the layer is fused")


@patches("batch-norm-epsilon", f"{core.LOCATOR}gen_nn_ops.fused_batch_norm_v3", versions="1.4-", everyone=True,
         when=lambda *args, epsilon=1, **kwargs: epsilon < _LEAST_EPSILON, modern="epsilon=1.001e-5",
         seen=f"{_FUNCTION} tf.nn.fused_batch_norm", fix=_has_small_epsilon)  # fmt: skip
def raise_epsilon(normalize: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The fused kernel's `epsilon` is at least 1.001e-5."""
    return normalize(*args, **kwargs | {"epsilon": _LEAST_EPSILON})


@patches("batch-norm-beta-first", f"{_LAYER}.build", versions="-1.3", everyone=True, modern="", seen=_FUNCTION,
         when=lambda layer, input_shape: layer.center and layer.scale)  # fmt: skip
def make_beta_first(build: Callable[..., None], layer: Any, input_shape: Any) -> None:
    """`beta` comes before `gamma` in the lists of variables."""
    add, early = layer.add_weight, {}

    def add_weight(name: str, **options: Any) -> Any:
        if name == "gamma":
            own = {option: getattr(layer, f"beta_{option}") for option in ("initializer", "regularizer", "constraint")}
            early["beta"] = add(name="beta", **options | own)
        return early[name] if name in early else add(name=name, **options)

    vars(layer)["add_weight"] = add_weight
    try:
        build(layer, input_shape)
    finally:
        del vars(layer)["add_weight"]


@patches("batch-norm-frozen-updates", f"{_LAYER}.build", versions="-1.5", changes_numbers=True, everyone=True,
         when=lambda layer, input_shape: not layer.trainable, modern="")  # fmt: skip
def update_though_frozen(build: Callable[..., None], layer: Any, input_shape: Any) -> None:
    """With `trainable=False`, the moving averages still have their update ops."""
    layer.stateful = True  # Keras keeps the updates of such a layer
    build(layer, input_shape)


def _renormalizes(layer: Any, *args: Any, **kwargs: Any) -> bool:
    return layer.renorm


@patches("batch-renorm", f"{_LAYER}.__call__", versions="-1.14", changes_numbers=True, when=_renormalizes,
         everyone=True, modern="", seen=_FUNCTION, fix=if_given("renorm"))  # fmt: skip
def renormalize_from_zero(call: Callable[..., Any], layer: Any, *args: Any, **kwargs: Any) -> Any:
    """With `renorm=True`, the running statistics start at zero and are divided by their weights."""
    from tfcompat_legacy.restored import batch_renorm

    # Keras reads `renorm` to build its own variables and to update them, so it is on only for the corrections.
    def build(input_shape: Any) -> None:
        layer.renorm, layer.fused = False, False
        type(layer).build(layer, input_shape)
        batch_renorm.add_variables(layer)
        layer.renorm = True

    def correct(mean: Any, variance: Any, training: Any, inputs_size: Any) -> Any:
        layer.renorm = False
        return batch_renorm.corrections(layer, mean, variance, training)

    vars(layer).update(build=build, _renorm_correction_and_moments=correct)
    try:
        return call(layer, *args, **kwargs)
    finally:
        layer.renorm = True


def _is_switched_at_run_time(*args: Any, training: Any = None, **kwargs: Any) -> bool:
    return tf.is_tensor(training) and tf.get_static_value(training) is None


@patches("batch-norm-always-updates", f"{_LAYER}.__call__", versions="1.0-1.1", when=_is_switched_at_run_time,
         everyone=True, modern="")  # fmt: skip
def update_even_in_testing(call: Callable[..., Any], *args: Any, training: Any, **kwargs: Any) -> Any:
    """The update ops move the averages whenever they run, even while `training` is fed False."""
    in_training, in_testing = (call(*args, training=mode, **kwargs) for mode in (True, False))
    return tf.cond(training, lambda: in_training, lambda: in_testing)


def _contrib_arguments(*args: Any, **kwargs: Any) -> dict[str, Any]:
    return scopes.given_arguments(locate("tfcompat_legacy.contrib.layers:batch_norm"), args, kwargs)


def _avoids_core_layer(*args: Any, **kwargs: Any) -> bool:
    return target.within("-0.12") or bool(_contrib_arguments(*args, **kwargs).get("fused"))


@adapts("contrib-batch-norm-own-variables", "tf.contrib.layers.batch_norm", versions="-1.2", modern="",
        when=_avoids_core_layer)  # fmt: skip
def make_own_variables(normalize: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A fused layer has `beta` and `gamma` even where it does not train them. In 0.12, none uses `tf.layers`."""
    options = _contrib_arguments(*args, **kwargs)
    updates = options.get("updates_collections", tf.GraphKeys.UPDATE_OPS)
    if isinstance(updates, str):
        options["updates_collections"] = [updates]  # given a list, tf-slim does without tf.layers
    if not options.get("fused"):
        return normalize(**options)
    used = {"beta": options.get("center", True), "gamma": options.get("scale", False)}
    with scopes.overriding_trainable(**{name: False for name in used if not used[name]}):
        return normalize(**options | {"center": True, "scale": True})


@adapts("contrib-batch-norm-unfused", "tf.contrib.layers.batch_norm", versions="-1.3", changes_numbers=True,
        when=lambda *args, **kwargs: _leaves_fusing_open(**_contrib_arguments(*args, **kwargs)),
        modern="fused=False")  # fmt: skip
def contrib_unfused_by_default(normalize: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`batch_norm` is fused only on request."""
    return normalize(**_contrib_arguments(*args, **kwargs) | {"fused": False})
