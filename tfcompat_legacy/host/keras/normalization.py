"""The moving statistics of BatchNormalization, as standalone Keras 2.2.5 kept them.

They are corrected for starting from zero, so the first batch replaces their initial values.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from tfcompat_legacy.private import host
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.overlay import resolve
from tfcompat_legacy.runtime.wrapping import wraps

_is_standalone = ContextVar("is_standalone", default=False)
_Layer = resolve("tf.keras.layers.BatchNormalization")
_construct, _call, _average = _Layer.__init__, _Layer.call, _Layer._assign_moving_average


@contextmanager
def as_standalone() -> Iterator[None]:
    """The layers made meanwhile are standalone Keras's."""
    token = _is_standalone.set(True)
    try:
        yield
    finally:
        _is_standalone.reset(token)


@wraps(_construct)
def _construct_and_mark(layer: Any, *args: Any, **kwargs: Any) -> None:
    _construct(layer, *args, **kwargs)
    if _is_standalone.get() and target.within("1.5-"):  # Keras 2.0 was current until then
        vars(layer)["_tfcompat_sums"] = {}


def _zeros(like: Any, name: str, shape: Any) -> Any:
    """A variable that Keras initializes, and that is no weight of the layer."""
    with tf.init_scope(), tf.name_scope(f"{like.op.name}/"):
        variable = tf.Variable(tf.zeros(shape, like.dtype.base_dtype), trainable=False, name=name)
    host.keras_backend.track_variable(variable)
    return variable


@wraps(_call)
def _call_and_count(layer: Any, inputs: Any, *args: Any, **kwargs: Any) -> Any:
    if hasattr(layer, "_tfcompat_sums") and not tf.executing_eagerly_outside_functions():
        # Each call of a layer had sums of its own.
        vars(layer)["_tfcompat_sums"] = {
            id(moving): (_zeros(moving, "biased", moving.shape), _zeros(moving, "local_step", []))
            for moving in (layer.moving_mean, layer.moving_variance)
        }
        vars(layer)["_tfcompat_rows"] = tf.size(inputs) // layer.moving_mean.shape.num_elements()
    return _call(layer, inputs, *args, **kwargs)


def _debiased_average(layer: Any, moving: Any, value: Any, momentum: Any, *args: Any) -> Any:
    if id(moving) not in getattr(layer, "_tfcompat_sums", ()):
        return _average(layer, moving, value, momentum, *args)
    biased, steps = layer._tfcompat_sums[id(moving)]
    if moving is layer.moving_variance:
        rows = tf.cast(layer._tfcompat_rows, value.dtype)
        value *= rows / (rows - 1 - layer.epsilon)
    total = tf.assign_sub(biased, (biased - value) * (1 - layer.momentum))
    return tf.assign(moving, total / (1 - layer.momentum ** tf.assign_add(steps, 1.0)))


_Layer.__init__, _Layer.call, _Layer._assign_moving_average = _construct_and_mark, _call_and_count, _debiased_average
