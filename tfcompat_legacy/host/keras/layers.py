"""Layers, with the Keras 1 spellings that Keras 2.0 to 2.2 accepted."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.host.keras.facades import Arguments, Facade, numbered, renamed
from tfcompat_legacy.host.keras.normalization import as_standalone
from tfcompat_legacy.private import host
from tfcompat_legacy.runtime.overlay import resolve

_WEIGHTS = {
    "init": "kernel_initializer", "W_regularizer": "kernel_regularizer", "b_regularizer": "bias_regularizer",
    "W_constraint": "kernel_constraint", "b_constraint": "bias_constraint", "bias": "use_bias",
}  # fmt: skip
_WINDOWS = {"border_mode": "padding", "dim_ordering": "data_format"}
# By a part of the class's name; the first that fits holds.
_KERAS_1_NAMES = {
    "Dense": _WEIGHTS | {"output_dim": "units"},
    "Conv": _WEIGHTS | _WINDOWS | {"nb_filter": "filters", "filter_length": "kernel_size", "subsample": "strides",
                                   "subsample_length": "strides", "atrous_rate": "dilation_rate"},
    "Pooling": _WINDOWS | {"pool_length": "pool_size", "stride": "strides"},
    "UpSampling": _WINDOWS | {"length": "size"},
    "ZeroPadding": _WINDOWS,
    "Cropping": _WINDOWS,
    "Dropout": _WINDOWS | {"p": "rate"},
    "GaussianNoise": {"sigma": "stddev"},
    "PReLU": {"init": "alpha_initializer"},
    "Embedding": {"init": "embeddings_initializer", "W_regularizer": "embeddings_regularizer",
                  "W_constraint": "embeddings_constraint"},
    "BatchNormalization": {"beta_init": "beta_initializer", "gamma_init": "gamma_initializer"},
    **dict.fromkeys(("LSTM", "GRU", "SimpleRNN"), _WEIGHTS | {
        "output_dim": "units", "inner_init": "recurrent_initializer", "inner_activation": "recurrent_activation",
        "U_regularizer": "recurrent_regularizer", "dropout_W": "dropout", "dropout_U": "recurrent_dropout"}),
}  # fmt: skip
_DATA_FORMATS = {"tf": "channels_last", "th": "channels_first", "default": None}
_MERGES = {"sum": "Add", "mul": "Multiply", "ave": "Average", "max": "Maximum"}


def _kernel_size(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
    """Conv2D(32, 3, 3) has a 3x3 kernel. To tf.keras the second 3 is a stride."""
    sides = {"2D": ("nb_row", "nb_col"), "3D": ("kernel_dim1", "kernel_dim2", "kernel_dim3")}.get(name[-2:])
    sides = ("nb_row", "nb_col") if name == "Conv2DTranspose" else sides
    if sides is None:
        return args, kwargs
    size = (*args[1:], *(kwargs.pop(side) for side in sides if side in kwargs))
    if len(size) == len(sides) and all(isinstance(side, int) for side in size):
        return args[:1], kwargs | {"kernel_size": size}
    return args, kwargs


def _in_keras_2(name: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
    family = next((part for part in _KERAS_1_NAMES if part in name), "")
    kwargs = renamed(kwargs, _KERAS_1_NAMES.get(family, {}))
    if kwargs.get("data_format") in _DATA_FORMATS:
        kwargs["data_format"] = _DATA_FORMATS[kwargs["data_format"]]
    if family == "Conv":
        args, kwargs = _kernel_size(name, args, kwargs)
    if family in ("Conv", "LSTM", "GRU", "SimpleRNN") and "input_dim" in kwargs:
        kwargs["input_shape"] = (kwargs.pop("input_length", None), kwargs.pop("input_dim"))
    if "consume_less" in kwargs:
        kwargs["implementation"] = 2 if kwargs.pop("consume_less") == "gpu" else 1
    if family == "BatchNormalization" and kwargs.pop("mode", 0) != 0:
        raise TypeError("BatchNormalization has had only mode 0 since Keras 2.0")
    return args, kwargs


@as_standalone()
def _make(cls: Any, *args: Any, **kwargs: Any) -> Any:
    args, kwargs = _in_keras_2(cls.__name__, args, kwargs)
    return cls(*args, **(kwargs if cls.__name__ == "InputLayer" else numbered(kwargs, cls.__name__)))


class CustomLayer:
    """What a class derived from one of standalone Keras's layers relied on."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for name in ("build", "compute_output_shape"):  # which took tuples of integers
            if inspect.isfunction(method := vars(cls).get(name)):
                setattr(cls, name, host.keras_tf_utils.shape_type_conversion(method))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **numbered(kwargs, type(self).__name__))

    def __setattr__(self, name: str, value: Any) -> None:
        if name in ("trainable_weights", "non_trainable_weights"):
            vars(self)[f"_{name}"] = list(value)
        else:
            super().__setattr__(name, value)

    def add_weight(self, *args: Any, **kwargs: Any) -> Any:
        if args and not isinstance(args[0], str | None):
            args, kwargs = (), dict(zip(("shape", "initializer", "name"), args, strict=False), **kwargs)
        return super().add_weight(*args, **kwargs)  # type: ignore[misc]


@functools.cache
def standalone(member: Any) -> Any:
    """A member of tf.keras.layers as standalone Keras had it."""
    if isinstance(member, type) and hasattr(member, "compute_output_shape"):
        return Facade(member, functools.partial(_make, member), CustomLayer)
    if inspect.isfunction(member) and ".merging." in member.__module__ + ".":
        return functools.wraps(member)(lambda *args, **kwargs: member(*args, **numbered(kwargs, member.__name__)))
    return member


def merge(inputs: Any, mode: str | Callable[..., Any] = "sum", concat_axis: int = -1, dot_axes: Any = -1,
          output_shape: Any = None, output_mask: Any = None, arguments: Any = None,
          name: str | None = None) -> Any:  # fmt: skip
    """Keras 1's function."""
    layers, named = resolve("tf.keras.layers"), numbered({"name": name}, "merge")
    if callable(mode):
        return layers.Lambda(mode, output_shape, output_mask, arguments, **named)(inputs)
    if mode == "concat":
        return layers.Concatenate(concat_axis, **named)(inputs)
    if mode in ("dot", "cos"):
        product = layers.Dot(dot_axes, normalize=mode == "cos", **named)(inputs)
        return layers.Reshape((1, *product.shape.as_list()[1:]))(product) if mode == "cos" else product
    if mode not in _MERGES:
        raise ValueError(f"merge has no mode {mode!r}")
    return getattr(layers, _MERGES[mode])(**named)(inputs)
