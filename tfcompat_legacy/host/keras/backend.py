"""What keras.backend had beyond tf.keras.backend."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.private import host
from tfcompat_legacy.runtime.overlay import resolve

__all__ = ["function", "get_session", "image_dim_ordering", "set_image_dim_ordering", "slice", "tf"]

tf = resolve("tf")
slice = tf.slice
_ORDERINGS = {"tf": "channels_last", "th": "channels_first"}


def get_session() -> Any:
    """Initializes the graph's other variables too, and not only Keras's own."""
    session = host.keras_backend.get_session()
    with session.graph.as_default():
        for variable in tf.global_variables():
            if not getattr(variable, "_keras_initialized", False):
                host.keras_backend.track_variable(variable)
        return host.keras_backend.get_session()


def function(inputs: Any, outputs: Any, updates: Any = None, **kwargs: Any) -> Any:
    """May have updates and no outputs."""
    if not isinstance(outputs, list | tuple) or outputs:
        return host.keras_backend.function(inputs, outputs, updates, **kwargs)
    update = host.keras_backend.function(inputs, [tf.constant(0)], updates, **kwargs)
    return lambda values: update(values)[1:]


def image_dim_ordering() -> str:
    return "tf" if host.keras_backend.image_data_format() == _ORDERINGS["tf"] else "th"


def set_image_dim_ordering(dim_ordering: str) -> None:
    if dim_ordering not in _ORDERINGS:
        raise ValueError(f'dim_ordering must be "tf" or "th", not {dim_ordering!r}')
    host.keras_backend.set_image_data_format(_ORDERINGS[dim_ordering])
