"""tensorflow.python.keras in its old layout, holding the objects of tf.keras.

Modern TensorFlow still has a package of that name. It is a stale copy, whose layers do not mix with tf.keras's.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import suppress
from types import ModuleType
from typing import Any

from tfcompat_legacy.private import tf_keras as private
from tfcompat_legacy.runtime import overlay

_ROOTS = ("_impl.keras", "api._v1.keras", "api.keras")
# Old modules that have moved, and where Keras 2 keeps what tf.keras does not export from them.
_MOVED = {
    "engine.network": "engine.functional",
    "engine.saving": "saving.legacy.hdf5_format saving.legacy.model_config",
    "engine.topology": "engine.functional engine.node saving.legacy.hdf5_format utils.layer_utils",
    "engine.training_arrays": "engine.training_arrays_v1",
    "engine.training_generator": "engine.training_generator_v1",
    "engine.training_utils": "engine.training_utils_v1",
    "layers.advanced_activations": "layers.activation",
    "layers.convolutional": "layers.convolutional.base_conv layers.convolutional.base_separable_conv",
    "layers.convolutional_recurrent": "layers.rnn.base_conv_rnn",
    "layers.cudnn_recurrent": "layers.rnn.base_cudnn_rnn",
    "layers.dense_attention": "layers.attention.base_dense_attention",
    "layers.embeddings": "layers.core.embedding",
    "layers.local": "layers.locally_connected",
    "layers.merge": "layers.merging.base_merge",
    "layers.normalization": "layers.normalization.batch_normalization",
    "layers.pooling": "layers.pooling.base_pooling1d layers.pooling.base_pooling2d",
    "layers.recurrent": "layers.rnn.rnn_utils layers.rnn.dropout_rnn_cell_mixin",
    "layers.wrappers": "layers.rnn.base_wrapper",
    "mixed_precision.experimental.loss_scale_optimizer": "mixed_precision.loss_scale_optimizer",
    "mixed_precision.experimental.policy": "mixed_precision.policy",
    "premade": "premade_models",
    "premade.linear": "premade_models.linear",
    "premade.wide_deep": "premade_models.wide_deep",
    "saving.model_config": "saving.legacy.model_config",
    "saving.save": "saving.legacy.save",
    "saving.saved_model_experimental": "",
    "saving.hdf5_format": "saving.legacy.hdf5_format",
    "saving.saving_utils": "saving.legacy.saving_utils",
    "utils.multi_gpu_utils": "",
    "utils.tf_utils": "utils.control_flow_util",
    "utils.training_utils": "",
}
# Old modules whose classes are not the ones that tf.keras has by the same names.
_DISTINCT = {
    "layers.normalization_v2": "layers.normalization.batch_normalization",
    "layers.recurrent_v2": "layers.rnn.gru layers.rnn.lstm",
    "optimizer_v2": "optimizers.legacy",
    "optimizer_v2.learning_rate_schedule": "optimizers.schedules.learning_rate_schedule",
    "optimizers": "optimizers.optimizer_v1",
} | {
    f"optimizer_v2.{name}": f"optimizers.legacy.{name}"
    for name in (
        "adadelta",
        "adagrad",
        "adam",
        "adamax",
        "ftrl",
        "gradient_descent",
        "nadam",
        "optimizer_v2",
        "rmsprop",
    )
}
_PUBLIC_HOMES = {"engine": ("layers", "models"), "saving": ("models", "experimental")}
_RENAMED = {
    "Container": "Model",
    "Network": "Model",
    "Deconv2D": "Conv2DTranspose",
    "Deconv3D": "Conv3DTranspose",
    "Deconvolution2D": "Conv2DTranspose",
    "Deconvolution3D": "Conv3DTranspose",
}


def _dotted(*parts: str) -> str:
    return ".".join(filter(None, parts))


def _inner(paths: str) -> Iterator[ModuleType]:
    for path in paths.split():
        with suppress(ModuleNotFoundError):
            yield importlib.import_module(_dotted(private.INNER, path))


def _public(*paths: str) -> Iterator[ModuleType]:
    for path in paths:
        with suppress(AttributeError):
            if isinstance(found := overlay.resolve(_dotted("tf.keras", path)), ModuleType):
                yield found


class Mirror(ModuleType):
    """The old module at `path` below the Keras package."""

    def __init__(self, path: str = "") -> None:
        super().__init__(_dotted("tensorflow.python.keras", path))
        self.__path = path

    def __sources(self) -> Iterator[ModuleType]:
        path, package = self.__path, self.__path.rpartition(".")[0]
        yield from _inner(_DISTINCT.get(path, ""))
        yield from _public(path, *_PUBLIC_HOMES.get(path.partition(".")[0], [package] if package else []))
        yield from _inner(f"{path} {_MOVED.get(path, '')}")

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [name for name in dir(self) if not name.startswith("_")]
        if name == "__version__" and not self.__path:
            return overlay.resolve("tf.keras.__version__")
        name = _RENAMED.get(name, name)
        path = _dotted(self.__path, name)
        if path in _ROOTS:
            return Mirror()
        if not name.startswith("__"):
            found = next((getattr(source, name) for source in self.__sources() if hasattr(source, name)), self)
            if not isinstance(found, ModuleType):
                return found
            is_listed = path in _MOVED or path in _DISTINCT or any(root.startswith(f"{path}.") for root in _ROOTS)
            if is_listed or any(_public(path)) or any(_inner(path)):
                return Mirror(path)
            if found is not self:
                return found
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __dir__(self) -> list[str]:
        return sorted({name for source in self.__sources() for name in dir(source) if hasattr(source, name)})


root = Mirror()
