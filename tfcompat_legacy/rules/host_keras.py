"""Standalone Keras. `import keras` gives the old program Keras 2, on graphs and sessions."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.private.host import NAMES as PRIVATE
from tfcompat_legacy.runtime.table import absent, computes, locate, rename

_OWN = "tfcompat_legacy.host.keras."
_LAYERS = ("tf.keras.layers",)
_MODELS = (_OWN + "models:",)
_UTILS = ("tf.keras.utils",)
_ENGINE = (*_MODELS, *_LAYERS, *_UTILS)


def _modules(names: str, *homes: str) -> None:
    """Each of `names`, below keras, offers what the modules `homes` hold."""
    for name in (f"keras.{name}".rstrip(".") for name in names.split()):

        def gather(name: str = name) -> Any:
            """Standalone Keras is Keras 2, on graphs and sessions."""
            return locate(_OWN + "namespace:module")(name, homes)

        computes(name, modern="tf_keras")(gather)


def _below(package: str, children: str) -> str:
    return " ".join([package, *(f"{package}.{child}" for child in children.split())])


_modules(".", *_MODELS, "tf.keras")
_modules(
    _below("backend", "common tensorflow_backend"), _OWN + "backend:", "tf.keras.backend", PRIVATE["keras_backend"]
)
_modules(_below("engine", "base_layer input_layer network sequential topology training"), *_ENGINE)
_modules(_below("layers", "advanced_activations convolutional convolutional_recurrent core cudnn_recurrent embeddings "
                "local merge noise normalization pooling recurrent wrappers"), *_LAYERS)  # fmt: skip
_modules("models", *_MODELS, *_LAYERS)
_modules("optimizers", _OWN + "optimizers:")
_modules(_below("utils", "io_utils multi_gpu_utils np_utils vis_utils"), *_UTILS)
for _name in ("conv_utils", "data_utils", "generic_utils", "layer_utils"):
    _modules(f"utils.{_name}", *_UTILS, PRIVATE[f"keras_{_name}"])
_modules("losses objectives", "tf.keras.losses")
_modules("initializers initializations", "tf.keras.initializers")
_modules("constraints", "tf.keras.constraints")
_modules("regularizers", "tf.keras.regularizers")

for _old, _new in {
    "engine.Container": "models.Model",
    "engine.network.Network": "models.Model",
    "engine.topology.Container": "models.Model",
    "constraints.maxnorm": "constraints.MaxNorm",
    "constraints.nonneg": "constraints.NonNeg",
    "constraints.unitnorm": "constraints.UnitNorm",
    "layers.Deconv2D": "layers.Conv2DTranspose",
    "layers.Deconvolution2D": "layers.Conv2DTranspose",
    "layers.convolutional.Deconv2D": "layers.Conv2DTranspose",
    "layers.convolutional.Deconvolution2D": "layers.Conv2DTranspose",
    "layers.AtrousConvolution1D": "layers.Conv1D",
    "layers.AtrousConvolution2D": "layers.Conv2D",
    "layers.core.K": "backend",
    "layers.K": "backend",
    "regularizers.activity_l1": "regularizers.l1",
    "regularizers.activity_l2": "regularizers.l2",
    "regularizers.l1l2": "regularizers.l1_l2",
    "utils.visualize_util.plot": "utils.plot_model",
}.items():
    rename(f"keras.{_old}", f"keras.{_new}")


@computes("keras.__version__", modern="tf_keras.__version__")
def keras_version() -> str:
    """The last release whose defaults the program gets."""
    return "2.2.5"


absent("keras.layers.Merge keras.layers.core.Merge keras.engine.topology.Merge",
       "keras.layers.Concatenate, Add or Dot in a functional Model")  # fmt: skip
absent("keras.layers.Highway keras.layers.MaxoutDense keras.layers.TimeDistributedDense "
       "keras.layers.recurrent.Recurrent",
       "a layer of your own, as Keras 2.2 dropped it too")  # fmt: skip
absent("keras.legacy", "the same name in keras.layers")
