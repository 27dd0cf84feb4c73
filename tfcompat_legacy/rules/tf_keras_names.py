"""The names and keywords that tf.keras has lost."""

from __future__ import annotations

import functools
import warnings
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import tf_keras as private
from tfcompat_legacy.restored.tf_keras import predictions
from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts, computes, keywords, patches, setup, supply

_RESTORED = "tfcompat_legacy.restored.tf_keras."
_RELEASES = {"-1.4": "2.0.8", "1.5": "2.1.2", "1.6": "2.1.3", "1.7": "2.1.4", "1.8": "2.1.5", "1.9-1.12": "2.1.6"}

supply("tf.python.keras", f"{_RESTORED}inner_modules:root", modern="tf_keras",
       summary="The objects of `tf.keras`, under the old inner module paths.")  # fmt: skip
supply("tf.keras.wrappers.scikit_learn", f"{_RESTORED}scikit_learn:", modern="the scikeras package",
       summary="Keras models as scikit-learn estimators.")  # fmt: skip
for _name, _file, _modern in (
    ("utils.HDF5Matrix", "utilities", "h5py.Dataset"),
    ("utils.convert_all_kernels_in_model", "utilities", "numpy.flip on each kernel"),
    ("utils.multi_gpu_model", "utilities", "tf.distribute.MirroredStrategy"),
    ("experimental.terminate_keras_multiprocessing_pools", "utilities", "enqueuer.stop()"),
    ("experimental.PeepholeLSTMCell", "experimental", "a subclass of LSTMCell"),
    ("experimental.export_saved_model", "experimental", "model.save"),
    ("experimental.load_from_saved_model", "experimental", "tf_keras.models.load_model"),
    ("mixed_precision.experimental.LossScaleOptimizer", "experimental", "mixed_precision.LossScaleOptimizer"),
    ("mixed_precision.experimental.Policy", "experimental", "mixed_precision.Policy"),
    ("mixed_precision.experimental.global_policy", "experimental", "mixed_precision.global_policy"),
    ("mixed_precision.experimental.set_policy", "experimental", "mixed_precision.set_global_policy"),
    ("preprocessing.image.apply_affine_transform", "images", "the same, with tx and ty swapped"),
    ("preprocessing.image.apply_transform", "images", "scipy.ndimage.affine_transform"),
    ("preprocessing.image.flip_axis", "images", "numpy.flip"),
):
    supply(f"tf.keras.{_name}", f"{_RESTORED}{_file}:{_name.rpartition('.')[2]}", summary="Restored.", modern=_modern)
for _name in ("LinearCosineDecay", "NoisyLinearCosineDecay"):
    supply(f"tf.keras.experimental.{_name}", private.NAMES["schedules"] + _name, summary="No longer exported.",
           modern="a LearningRateSchedule of your own")  # fmt: skip
for _name in ("serialize", "deserialize"):
    supply(f"tf.keras.utils.{_name}_keras_object", private.NAMES[f"{_name}_object"],
           summary="Uses the old form of configs.", modern=f"tf_keras.utils.legacy.{_name}_keras_object")  # fmt: skip

keywords("tf.keras.metrics.deserialize", name="config")
keywords("tf.keras.preprocessing.image.random_channel_shift", intensity="intensity_range")
keywords("tf.keras.preprocessing.text.one_hot tf.keras.preprocessing.text.text_to_word_sequence", text="input_text")
keywords("tf.keras.utils.GeneratorEnqueuer", sequence="generator", seed="random_seed", wait_time=None)


@computes("tf.keras.__version__", modern="tf_keras.__version__")
def keras_version() -> str:
    """The release of Keras that the target followed."""
    return next((release for span, release in _RELEASES.items() if target.within(span)), "2.2.4") + "-tf"


@patches("keras-cell-weight-names", "tf.keras.layers.RNN.build tf.keras.layers.StackedRNNCells.build", everyone=True,
         when=lambda *_, **__: not tf.executing_eagerly(), modern="", silent=True)  # fmt: skip
def build_cells_in_own_scope(build: Callable[..., None], layer: Any, input_shape: Any) -> None:
    """A recurrent layer's weights are named `lstm/kernel`, with no scope for the cell, as old checkpoints have them."""
    scope = tf.get_default_graph().get_name_scope()

    def build_here(build_cell: Callable[..., None], *args: Any) -> None:
        with tf.name_scope(scope and f"{scope}/"):
            build_cell(*args)

    cells = layer.cells if isinstance(layer, tf.keras.layers.StackedRNNCells) else [layer.cell]
    cells = {cell for cell in cells if isinstance(cell, tf.keras.layers.Layer) and "build" not in vars(cell)}
    for cell in cells:
        vars(cell)["build"] = functools.partial(build_here, cell.build)
    try:
        build(layer, input_shape)
    finally:
        for cell in cells:
            del vars(cell)["build"]


@adapts("keras-preprocess-mode",
        " ".join(f"tf.keras.applications.{net}.preprocess_input" for net in ("resnet50", "vgg16", "vgg19")),
        modern="tf_keras.applications.imagenet_utils.preprocess_input", silent=True)  # fmt: skip
def preprocess_in_mode(_: Callable[..., Any], x: Any, data_format: str | None = None, mode: str = "caffe") -> Any:
    """Takes `mode`."""
    if mode != "caffe":
        firing.note("keras-preprocess-mode", "preprocess_input")
    return tf.keras.applications.imagenet_utils.preprocess_input(x, data_format, mode)


@setup("keras-methods", modern="layer(inputs), and model.predict(x).argmax(-1)", seen=".predict_classes")
def restore_methods() -> None:
    """`Layer.apply`, `Sequential.predict_classes` and `Sequential.predict_proba`."""
    restore = functools.partial(firing.restore, "keras-methods")
    restore(private.Layer, apply=lambda layer, *args, **kwargs: layer(*args, **kwargs))
    restore(tf.keras.Sequential, predict_classes=predictions.predict_classes, predict_proba=predictions.predict_proba)


@patches("keras-update-inputs", private.NAMES["Layer"] + ".add_update", modern="add_update(updates)")
def add_update(add: Callable[..., None], layer: Any, updates: Any, inputs: Any = None) -> None:
    """Takes `inputs`, which Keras has worked out for itself since 1.14."""
    add(layer, updates)


@setup("quiet-hdf5", modern="")
def hide_format_notice() -> None:
    """Saving a model as HDF5 prints no notice."""
    warnings.filterwarnings("ignore", "You are saving your model as an HDF5 file", UserWarning)


@patches("keras-save-hdf5", private.NAMES["saving_api"] + ".get_save_format", everyone=True, modern='a name in ".h5"')
def save_as_hdf5(choose: Callable[..., str], filepath: Any, save_format: str | None) -> str:
    """A model saved under a name in `.keras` is an HDF5 file."""
    chosen = choose(filepath, save_format)
    return "h5" if chosen == "keras" and save_format is None else chosen


for _name in ("save_weights", "load_weights"):

    @patches(f"keras-{_name}-hdf5", f"{private.NAMES['saving_api']}.{_name}", everyone=True, modern="another name",
             when=lambda model, filepath, **_: str(filepath).endswith(".weights.h5"))  # fmt: skip
    def in_old_layout(_: Callable[..., Any], *args: Any, _name: str = _name, **kwargs: Any) -> Any:
        """A file of weights whose name ends in `.weights.h5` has the layout of any other HDF5 file."""
        return getattr(private, _name)(*args, **kwargs)


@patches("keras-weights-format", private.NAMES["GraphModel"] + ".save_weights", versions="-1.8", everyone=True,
         modern='save_format="h5"')  # fmt: skip
def save_weights_as_hdf5(save: Callable[..., None], model: Any, filepath: Any, *args: Any, **kwargs: Any) -> None:
    """`save_weights` writes one HDF5 file, whatever its name."""
    save(model, filepath, *args, **(kwargs if len(args) > 1 else {"save_format": "h5"} | kwargs))
