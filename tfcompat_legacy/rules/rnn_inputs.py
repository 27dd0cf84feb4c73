"""What an RNN is fed: integer inputs, and inputs whose depth is unknown."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime import firing
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts

_DYNAMIC = "tf.nn.dynamic_rnn tf.nn.bidirectional_dynamic_rnn"
_STATIC = "tf.nn.static_rnn tf.nn.static_bidirectional_rnn"


def _tensors(inputs: Any) -> list[Any]:
    return [leaf for leaf in tf.nest.flatten(inputs) if hasattr(leaf, "dtype") and hasattr(leaf, "shape")]


@adapts("rnn-integer-inputs", f"{_DYNAMIC} {_STATIC}", modern="tf.cast(inputs, tf.float32)", silent=True)
def cast_integer_inputs(run: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Integer inputs are cast to the RNN's float type, unless the cell takes them as ids."""
    call = inspect.signature(run).bind(*args, **kwargs)
    given, casting = call.arguments, []
    if any(tf.as_dtype(leaf.dtype).is_integer for leaf in _tensors(given["inputs"])):
        from tfcompat_legacy.restored.casting_cell import CastingCell

        for name in given.keys() & {"cell", "cell_fw", "cell_bw"}:
            given[name] = CastingCell(given[name])
            casting.append(given[name])
    result = run(*call.args, **call.kwargs)
    if any(cell._to_cast for cell in casting):
        firing.note("rnn-integer-inputs", "an RNN on integers")
    return result


@adapts("rnn-unknown-depth", _DYNAMIC, modern="", silent=True)
def check_sequence_depth(run: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The error for inputs of unknown depth names the dimension, and how to set it."""
    given = inspect.signature(run).bind(*args, **kwargs).arguments
    for leaf in _tensors(given["inputs"]):
        _check_depth(tf.TensorShape(leaf.shape), ["time", "batch"] if given.get("time_major") else ["batch", "time"])
    return run(*args, **kwargs)


@adapts("static-rnn-unknown-depth", _STATIC, modern="", silent=True)
def check_step_depth(run: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """The error for steps of unknown depth names the dimension, and how to set it."""
    try:
        return run(*args, **kwargs)
    except ValueError:  # a cell may set the shape itself, so an unknown one is not refused beforehand
        steps = inspect.signature(run).bind(*args, **kwargs).arguments["inputs"]
        for leaf in _tensors(steps[0]) if isinstance(steps, list | tuple) and steps else ():
            _check_depth(tf.TensorShape(leaf.shape), ["batch"])
        raise


def _check_depth(shape: Any, leading: list[str]) -> None:
    """Refuse a shape that has an unknown dimension after the `leading` ones."""
    sizes = [None] * (len(leading) + 1) if shape.ndims is None else shape.as_list()
    unknown = [axis for axis in range(len(leading), len(sizes)) if sizes[axis] is None]
    if not unknown:
        return
    if shape.ndims is None:
        cause = "the inputs' whole shape is unknown, even the number of dimensions"
    else:
        axes = " and ".join(map(str, unknown))
        cause = f"dimension {axes} of the inputs, their depth (features per step), is unknown in shape {sizes}"
    wanted = ", ".join("depth" if axis in unknown else str(size) for axis, size in enumerate(sizes))
    raise ValueError(
        f"Input size (depth of inputs) must be accessible via shape inference, but {cause}. "
        f"A None in the {' or '.join(leading)} dimension, such as batch() leaves, is fine and is not the cause. "
        f"Set the depth before the RNN with inputs.set_shape([{wanted}]), or where the data is made: "
        "tf.reshape after decode_raw, or output_shapes= in from_generator and Iterator.from_structure."
    )
