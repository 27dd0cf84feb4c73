"""Models. Those that standalone Keras makes are marked, and only they get its defaults and spellings."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.host.keras import optimizers
from tfcompat_legacy.host.keras.facades import Arguments, Facade, numbered, renamed
from tfcompat_legacy.host.keras.normalization import as_standalone
from tfcompat_legacy.private import host
from tfcompat_legacy.runtime.overlay import resolve

__all__ = ["Model", "Sequential", "clone_model", "load_model", "model_from_config", "model_from_json", "save_model"]

_models = resolve("tf.keras.models")
_KERAS_1_NAMES = {
    "nb_epoch": "epochs", "nb_worker": "workers", "pickle_safe": "use_multiprocessing", "max_q_size": "max_queue_size",
    "nb_val_samples": "validation_steps", "val_samples": "steps",
}  # fmt: skip


class _CustomModel:
    _tfcompat_standalone = True


def _marking(make: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(make, updated=())
    def make_and_mark(*args: Any, **kwargs: Any) -> Any:
        with as_standalone():
            model = make(*args, **kwargs)
        vars(model)["_tfcompat_standalone"] = True
        return model

    return make_and_mark


@_marking
def _make_model(*args: Any, **kwargs: Any) -> Any:
    kwargs = renamed(kwargs, {"input": "inputs", "output": "outputs"})
    return _models.Model(*args, **(kwargs if len(args) > 2 else numbered(kwargs, "Model")))


@_marking
def _make_sequential(layers: Any = None, name: str | None = None) -> Any:
    return _models.Sequential(layers, **numbered({"name": name}, "Sequential"))


Model = Facade(_models.Model, _make_model, _CustomModel)
Sequential = Facade(_models.Sequential, _make_sequential, _CustomModel)
clone_model = _marking(_models.clone_model)
model_from_config = _marking(_models.model_from_config)
model_from_json = _marking(_models.model_from_json)


@_marking
def load_model(filepath: Any, custom_objects: dict[str, Any] | None = None, compile: bool = True) -> Any:
    return host.keras_hdf5.load_model_from_hdf5(filepath, optimizers.CLASSES | (custom_objects or {}), compile)


def save_model(model: Any, filepath: Any, overwrite: bool = True, include_optimizer: bool = True) -> None:
    """Always HDF5, whatever the file is called."""
    host.keras_hdf5.save_model_to_hdf5(model, filepath, overwrite, include_optimizer)


def _with_old_optimizer(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
    """A name such as "adadelta" means standalone Keras's rate, 1.0, and not tf.keras's 0.001."""
    if args:
        return (optimizers.get(args[0]), *args[1:]), kwargs
    return args, kwargs | {"optimizer": optimizers.get(kwargs.get("optimizer", "rmsprop"))}


def _with_keras_2_names(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
    if "samples_per_epoch" in kwargs:
        generator = args[0] if args else kwargs["generator"]
        kwargs["steps_per_epoch"] = kwargs.pop("samples_per_epoch") // getattr(generator, "batch_size", 1)
    return args, renamed(kwargs, _KERAS_1_NAMES)


def _as_hdf5(args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
    return args, {"save_format": "h5"} | kwargs


def _adapt(cls: type, name: str, adapt: Callable[[tuple[Any, ...], dict[str, Any]], Arguments]) -> None:
    method = getattr(cls, name)

    @functools.wraps(method)
    def adapted(model: Any, *args: Any, **kwargs: Any) -> Any:
        if getattr(model, "_tfcompat_standalone", False):
            args, kwargs = adapt(args, kwargs)
        return method(model, *args, **kwargs)

    setattr(cls, name, adapted)


_adapt(host.KerasGraphModel, "compile", _with_old_optimizer)
for _name in ("fit", "fit_generator", "evaluate_generator", "predict_generator"):
    _adapt(host.KerasGraphModel, _name, _with_keras_2_names)
for _name in ("save", "save_weights"):
    _adapt(host.KerasGraphModel, _name, _as_hdf5)
