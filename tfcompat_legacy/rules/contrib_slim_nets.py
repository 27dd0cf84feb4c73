"""What changed between versions in slim's ResNets and Inception."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tfcompat_legacy.inference.source import Use
from tfcompat_legacy.runtime import overlay, target
from tfcompat_legacy.runtime.modern import LazyModule, tf
from tfcompat_legacy.runtime.table import adapts, evidence

scopes = LazyModule("tfcompat_legacy.contrib._tf_slim.scopes")


def _in_nets(modules: str, function: str) -> str:
    return " ".join(f"tf.contrib.slim.nets.{module}.{function}" for module in modules.split())


def _by_name(order: str, args: Sequence[Any], kwargs: dict[str, Any]) -> dict[str, Any]:
    names = order.split()
    if len(args) > len(names):
        raise TypeError(f"got {len(args)} positional arguments, but takes only these: {', '.join(names)}")
    return dict(**dict(zip(names, args, strict=False)), **kwargs)


def _arguments_of(layer: str, scope: dict[str, Any] | None = None) -> dict[str, Any]:
    return scopes.scoped_arguments(overlay.resolve(f"tf.contrib.layers.{layer}"), scope)


def _with_deep_paths(names: str) -> str:
    return f"{names} {names.replace('.nets', '.python.slim.nets')}"


_RESNET_SCOPES = _in_nets("resnet_utils resnet_v1 resnet_v2", "resnet_arg_scope")


def _takes_training(*args: Any, **kwargs: Any) -> bool:
    if args:  # a flag, or the weight decay that came first from 1.4
        return tf.convert_to_tensor(args[0]).dtype.is_bool
    return "is_training" in kwargs or target.within("-1.3")


@adapts("resnet_arg_scope-is_training", _RESNET_SCOPES, when=_takes_training, modern="is_training= on the network")
def scope_sets_training(make_scope: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Before 1.4, the first argument is `is_training`."""
    order = "is_training weight_decay batch_norm_decay batch_norm_epsilon batch_norm_scale"
    options = _by_name(order, args, kwargs)
    is_training = options.pop("is_training", True)
    scope = make_scope(**options)
    _arguments_of("batch_norm", scope)["is_training"] = is_training
    if target.within("-1.1"):
        _arguments_of("conv2d", scope)["normalizer_params"]["is_training"] = is_training
    elif target.within("1.2-1.3"):
        del _arguments_of("conv2d", scope)["normalizer_params"]
    return scope


@evidence("resnet-scope-is_training", _with_deep_paths(_RESNET_SCOPES))
def gives_training_to_scope(use: Use) -> str | None:
    """Gives is_training to resnet_arg_scope."""
    return "-1.3" if "is_training" in use.keywords or {"True", "False"}.intersection(use.args[:1]) else None


@evidence(
    "resnet-blocks",
    _with_deep_paths(_in_nets("resnet_v1", "resnet_v1_block") + " " + _in_nets("resnet_v2", "resnet_v2_block")),
)
def uses_block_helper(use: Use) -> str:
    """Builds a ResNet from resnet_v1_block or resnet_v2_block."""
    return "1.2-"


def _with_named_units(blocks: Sequence[Any]) -> list[Any]:
    def named(unit: Any) -> Any:
        return unit if isinstance(unit, dict) else _by_name("depth depth_bottleneck stride", unit, {})

    return [block._replace(args=list(map(named, block.args))) for block in blocks]


@adapts("resnet-unit-tuples", " ".join([_in_nets("resnet_utils", "stack_blocks_dense"),
        _in_nets("resnet_v1", "resnet_v1"), _in_nets("resnet_v2", "resnet_v2")]), modern="resnet_v1_block")  # fmt: skip
def take_unit_tuples(build: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Before 1.2, a block's units are tuples of depth, bottleneck depth and stride."""
    if "blocks" in kwargs:
        return build(*args, **kwargs | {"blocks": _with_named_units(kwargs["blocks"])})
    return build(args[0], _with_named_units(args[1]), *args[2:], **kwargs)


def _resnet_parameters(name: str) -> str:
    """The order of a ResNet's parameters in the target version, which is older than 1.4."""
    flags = "is_training global_pool"
    if target.within("-1.1"):
        flags = "global_pool"
    elif name in ("resnet_v2_101", "resnet_v2_152", "resnet_v2_200"):
        flags = "global_pool is_training"
    if name in ("resnet_v1", "resnet_v2"):
        return f"inputs blocks num_classes {flags} output_stride include_root_block reuse scope"
    return f"inputs num_classes {flags} output_stride reuse scope"


_RESNETS = " ".join(
    _in_nets(v, v + size) for v in ("resnet_v1", "resnet_v2") for size in ("", "_50", "_101", "_152", "_200")
)


def _inherits_training(*args: Any, is_training: Any = None, **kwargs: Any) -> bool:
    return is_training is None and _arguments_of("batch_norm").get("is_training", True) is not True


@adapts("resnet-is_training", _RESNETS, versions="-1.3", changes_numbers=True, when=_inherits_training,
        modern="is_training=")  # fmt: skip
def training_comes_from_scope(build: Callable[..., Any], **kwargs: Any) -> Any:
    """A ResNet takes `is_training` from the arg_scope around it."""
    return build(**kwargs, is_training=_arguments_of("batch_norm")["is_training"])


@adapts("resnet-argument-order", _RESNETS, versions="-1.3", modern="keyword arguments")
def in_old_order(build: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`is_training` is missing from a ResNet's parameters, or comes after `global_pool`. None leaves it unset."""
    options = _by_name(_resnet_parameters(build.__name__), args, kwargs)
    if options.get("is_training") is None:
        options.pop("is_training", None)
    return build(**options)


@adapts("inception_v3-positional-scope", _in_nets("inception inception_v3", "inception_v3"), modern="scope=")
def scope_follows_reuse(build: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`scope` is the parameter after `reuse`."""
    order = "inputs num_classes is_training dropout_keep_prob min_depth depth_multiplier prediction_fn spatial_squeeze"
    return build(**_by_name(order + " reuse scope", args, kwargs))


@adapts("inception_v3_arg_scope-stddev", _in_nets("inception inception_v3", "inception_v3_arg_scope"),
        when=lambda *args, **kwargs: "stddev" in kwargs or target.within("-1.5"),
        modern="weights_initializer=")  # fmt: skip
def draw_truncated_normal(make_scope: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Before 1.6, weights come from a truncated normal with `stddev`. Before 1.4, batch norm is not fused."""
    options = _by_name("weight_decay stddev batch_norm_var_collection use_fused_batchnorm", args, kwargs)
    initializer = tf.truncated_normal_initializer(stddev=options.pop("stddev", 0.1))
    scope = make_scope(**{"use_fused_batchnorm": not target.within("-1.3")} | options)
    _arguments_of("conv2d", scope)["weights_initializer"] = initializer
    return scope
