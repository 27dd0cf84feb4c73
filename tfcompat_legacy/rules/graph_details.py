"""The op types and tensor names that programs lean on."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.inference.source import Use
from tfcompat_legacy.private import core
from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts, evidence, patches
from tfcompat_legacy.runtime.versions import span_of


def _are_float_tensors(x: Any, y: Any, name: Any = None) -> bool:
    """Add has kernels for the same devices as AddV2 for these."""
    dense = not any(isinstance(operand, tf.SparseTensor | tf.RaggedTensor | tf.IndexedSlices) for operand in (x, y))
    dtype = x.dtype.base_dtype if dense and tf.is_tensor(x) else None
    return dtype in (tf.float16, tf.float32, tf.float64) and not tf.executing_eagerly()


@adapts("add-op", "tf.add", when=_are_float_tensors, modern='gradient_override_map({"AddV2": ...})', silent=True)
@patches(
    "add-operator",
    f"{core.LOCATOR}gen_math_ops.add_v2",
    versions="-1.14",
    when=_are_float_tensors,
    everyone=True,
    modern='gradient_override_map({"AddV2": ...})',
    silent=True,
    seen=".gradient_override_map",
    fix=lambda call: call.leave() if call.program.has_text("""["']Add["']""") else None,
)
def add_as_before(_: Callable[..., Any], x: Any, y: Any, name: str | None = None) -> Any:
    """A sum of floats is an op of type `Add`."""
    if firing.watcher and "Add" in tf.get_default_graph()._gradient_override_map:
        firing.note("add-operator", "a sum whose gradient is overridden")
    return core.gen_math_ops.add(x, y, name)


@evidence("add-override", ".gradient_override_map", weight=0.45)
def overrides_add(use: Use) -> str | None:
    """Overrides the gradient of Add."""
    return "-1.14" if re.search("""["']Add["']""", use.source.text[use.end : use.end + 200]) else None


def _may_be_before_1_9(*args: Any, **kwargs: Any) -> bool:
    """Most programs that could be from before 1.9 are, and their checkpoints hold these names."""
    return target.may_be_within(span_of("-1.8"))


@patches(
    "case-sensitive-names",
    "tf.Graph.unique_name",
    when=_may_be_before_1_9,
    everyone=True,
    modern="explicit names",
    silent=True,
)
def unique_with_case(_: Callable[..., str], graph: Any, name: str, mark_as_used: bool = True) -> str:
    """Names that differ in case are different names, unless the program is surely from 1.9 or later."""
    full_name = f"{graph._name_stack}/{name}" if graph._name_stack else name
    counts = graph._names_in_use  # by lower-case name; "=" marks the exact names, which are kept beside those

    def is_taken(candidate: str) -> bool:
        if f"={candidate}" in counts or candidate.lower() not in counts:
            return f"={candidate}" in counts
        try:  # an imported op may have it
            return graph.get_operation_by_name(candidate) is not None
        except KeyError:
            return False

    unique, count = full_name, counts.get(f"={full_name}", 1)
    while is_taken(unique):
        unique, count = f"{full_name}_{count}", count + 1
    if mark_as_used:
        counts[f"={unique}"], counts[f"={full_name}"] = 1, count
        counts.setdefault(unique.lower(), 1)
    return unique


def _is_dense_in_graph(x: Any, *args: Any, **kwargs: Any) -> bool:
    return not isinstance(x, tf.RaggedTensor) and not tf.executing_eagerly()


@adapts(
    "dropout-names",
    "tf.nn.dropout",
    when=_is_dense_in_graph,
    modern="the tensor that dropout returns",
    silent=True,
    fix=lambda call: call.leave() if call.program.has_text(r"dropout\w*/mul") else None,
)
def dropout_as_before(
    dropout: Callable[..., Any],
    x: Any,
    keep_prob: Any = None,
    noise_shape: Any = None,
    seed: int | None = None,
    name: str | None = None,
    rate: Any = None,
) -> Any:
    """The output is `dropout/mul:0`, or from 1.14 `dropout/mul_1:0`."""
    x = tf.convert_to_tensor(x, name="x")
    keep = keep_prob if rate is None else 1 - rate
    if (
        (keep_prob is None) == (rate is None)
        or not x.dtype.is_floating
        or isinstance(keep, int | float)
        and not 0 < keep <= 1
    ):
        return dropout(x, keep_prob, noise_shape, seed, name, rate)  # which says what is wrong
    with tf.name_scope(name, "dropout", [x]):
        keep = tf.convert_to_tensor(keep, x.dtype.base_dtype, name="keep_prob")
        keep.shape.assert_has_rank(0)
        if tf.get_static_value(keep) == 1:
            return x
        noise = tf.random_uniform(_noise_shape(x, noise_shape), seed=seed, dtype=x.dtype.base_dtype)
        if target.within("-1.13"):
            output = tf.realdiv(x, keep, "div") * tf.floor(keep + noise)
        else:
            output = x * (1 / keep) * tf.cast(noise >= 1 - keep, noise.dtype)
        output.set_shape(x.shape)
        return output


def _noise_shape(x: Any, given: Any) -> Any:
    if given is None:
        return tf.shape(x)
    if tf.is_tensor(given):
        return given
    sizes = [tf.dimension_value(size) for size in given]
    return [tf.shape(x)[axis] if size is None else size for axis, size in enumerate(sizes)]


@adapts(
    "transposed-shape", "tf.nn.conv2d_transpose tf.nn.conv3d_transpose tf.nn.conv2d_backprop_input", modern="set_shape"
)
def with_given_shape(convolve: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A transposed convolution's static shape is the `output_shape` given, batch size included."""
    output = convolve(*args, **kwargs)
    if not tf.executing_eagerly():
        sizes = tf.get_static_value(output.op.inputs[0]) if "BackpropInput" in output.op.type else None
        if sizes is not None and min(sizes) > 0 and output.shape.is_compatible_with(sizes):
            output.set_shape(sizes)
    return output


# Ops that the graph optimizer may find to leave their first input's values as they are.
_SEE_THROUGH = {
    "Identity", "StopGradient", "CheckNumerics", "Reshape", "Squeeze", "ExpandDims", "Transpose", "Cast",
    "Mean", "Sum", "Max", "Min", "Prod",
}  # fmt: skip


def _negates_a_negation(x: Any, name: Any = None) -> bool:
    if not isinstance(x, tf.Tensor) or tf.executing_eagerly() or not target.may_be_within(span_of("-1.4")):
        return False
    source = x.op
    while source.type in _SEE_THROUGH:
        source = source.inputs[0].op
    return source.type == "Neg" and source is not x.op


@adapts("double-negation", "tf.negative", when=_negates_a_negation, modern="x * -1")
@patches("double-negation", "tf.Tensor.__neg__", when=_negates_a_negation, modern="x * -1")
def negate_by_product(_: Callable[..., Any], x: Any, name: str | None = None) -> Any:
    """`-reduce_mean(-scalar)` keeps its sign when fetched, unless the program is surely from 1.5 or later.

    From 1.5 on, the graph optimizer cancels the inner negation alone when the outer one is fetched.
    """
    return tf.multiply(x, -1, name or "Neg")
