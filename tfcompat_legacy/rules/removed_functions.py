"""Functions and methods that were dropped or reshaped, mostly for 1.0."""

from __future__ import annotations

import logging
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.private import core
from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts, clue, computes, if_given, patches, provides, setup

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.calls import Call


@provides("tf.pack", modern="tf.stack", fix=lambda call: call.to_op("tf.stack", "pack", "stack", 2))
def pack(values: Any, axis: int = 0, name: str = "pack") -> Any:
    """Renamed."""
    return tf.stack(values, axis, name)


@provides("tf.unpack", modern="tf.unstack", fix=lambda call: call.to_op("tf.unstack", "unpack", "unstack", 3))
def unpack(value: Any, num: int | None = None, axis: int = 0, name: str = "unpack") -> Any:
    """Renamed."""
    return tf.unstack(value, num, axis, name)


@provides("tf.select", modern="tf.where(condition, x, y)", fix=lambda call: call.to("tf.where").renaming(t="x", e="y"))
def select(condition: Any, t: Any, e: Any, name: str | None = None) -> Any:
    """Renamed, with its parameters."""
    return tf.where(condition, t, e, name)


def _as_matmul(call: Call) -> Call:
    if call.program.may_look_up("BatchMatMul", "MatMul") and not call.given("name", 4):
        call.leave("the program may look its op up by name")
    named = call.naming("adj_x", "adj_y", "name", after=2)
    return named.renaming(x="a", y="b", adj_x="adjoint_a", adj_y="adjoint_b").to("tf.matmul")


@provides("tf.batch_matmul", modern="tf.matmul(a, b, adjoint_a=, adjoint_b=)", fix=_as_matmul)
def batch_matmul(x: Any, y: Any, adj_x: bool | None = None, adj_y: bool | None = None, name: str | None = None) -> Any:
    """Merged into `matmul`."""
    return tf.raw_ops.BatchMatMul(x=x, y=y, adj_x=adj_x, adj_y=adj_y, name=name)


def _with_axes(call: Call) -> Call | None:
    given = call.is_open and (call.given("dims") or call.given("axis", 1)) or None
    flags = call.items(given) or [...]
    if given and all(type(flag) is bool for flag in flags) and any(flags) and not call.program.may_look_up("Reverse"):
        axes = [axis for axis, flag in enumerate(flags) if flag]
        return call.replacing(given, str(axes)).renaming(dims="axis")
    if any(type(flag) is bool for flag in flags) or "dims" in call.keywords or ... in flags and call.runs_as("-0.12"):
        call.leave("the source does not show which axes it reverses")
    return None


@provides("tf.reverse", modern="tf.reverse(tensor, axis), with the axes' numbers", fix=_with_axes)
def reverse(tensor: Any, axis: Any = None, name: str | None = None, *, dims: Any = None) -> Any:
    """Takes one boolean for each axis, or the axes' numbers."""
    given = axis if dims is None else dims
    if isinstance(given, list | tuple) and given and all(isinstance(flag, bool) for flag in given):
        firing.note("reverse")  # with no op for the flags, so that a graph's seed gives what it does once this is fixed
        return tf.reverse(tensor, tf.constant([n for n, flag in enumerate(given) if flag], tf.int32), name or "Reverse")
    axis = tf.convert_to_tensor(given, dtype_hint=None if dims is None else tf.bool)
    if axis.dtype.base_dtype != tf.bool:
        return tf.reverse(tensor, tf.to_int32(axis) if axis.shape.num_elements() == 0 else axis, name)
    firing.note("reverse")
    flags = tf.get_static_value(axis)
    chosen = tf.where(axis)[:, 0] if flags is None else tf.constant(flags.nonzero()[0], tf.int32)
    return tf.reverse(tensor, chosen, name or "Reverse")


clue("tf.reverse", "Gives tf.reverse booleans.", "-0.12", when=lambda use: re.search("True|False", str(use.args[1:2])))


@provides(
    "tf.sparse_split",
    modern="tf.sparse_split(sp_input=, num_split=, axis=)",
    fix=lambda call: call.naming("axis", "num_split", "sp_input", "name") if call.positional else None,
)
def sparse_split(*args: Any, **kwargs: Any) -> Any:
    """Takes `(split_dim, num_split, sp_input)` by position."""
    if args:
        firing.note("sparse_split")
    return tf.sparse_split(**dict(zip(("axis", "num_split", "sp_input", "name"), args, strict=False)), **kwargs)


@adapts("convert-as-ref", "tf.convert_to_tensor", modern="variable._ref()", fix=if_given("as_ref"))
def convert_as_reference(convert: Callable[..., Any], *args: Any, as_ref: bool = False, **kwargs: Any) -> Any:
    """Takes `as_ref`."""
    return core.ops.convert_to_tensor(*args, as_ref=True, **kwargs) if as_ref else convert(*args, **kwargs)


@provides("tf.convert_to_tensor_or_indexed_slices", modern="variable._ref()", fix=if_given("as_ref"))
def convert_to_tensor_or_indexed_slices(value: Any, dtype: Any = None, name: Any = None, as_ref: bool = False) -> Any:
    """Takes `as_ref`."""
    if as_ref and isinstance(value, tf.Variable):
        firing.note("convert_to_tensor_or_indexed_slices")
        return core.ops.convert_to_tensor(value, dtype, name, as_ref=True)
    return tf.convert_to_tensor_or_indexed_slices(value, dtype, name)


@provides("tf.RegisterShape", modern="SetShapeFn in the op's C++ registration")
def register_shape(op_type: str) -> Callable[[Any], Any]:
    """Gives the outputs of a custom op their shapes from a Python function."""

    def register(infer: Callable[[Any], Sequence[Any]] | None) -> Any:
        if infer is not None:
            if not _shape_functions:
                _infer_shapes_in_python()
            _shape_functions[op_type] = infer
        return infer

    return register


_shape_functions: dict[str, Callable[[Any], Sequence[Any]]] = {}


def _infer_shapes_in_python() -> None:
    create = tf.Graph._create_op_internal

    def create_and_shape(*args: Any, **kwargs: Any) -> Any:
        op = create(*args, **kwargs)
        if op.type in _shape_functions:
            for output, shape in zip(op.outputs, _shape_functions[op.type](op), strict=True):
                output.set_shape(shape)
        return op

    tf.Graph._create_op_internal = create_and_shape


@provides("tf.graph_util.set_cpu0", modern="tf.DeviceSpec")
def set_cpu0(device_string: str) -> str:
    """The same job and task, on its first CPU."""
    return str(tf.DeviceSpec.from_string(device_string).replace(device_type="CPU", device_index=0).to_string())


@provides("tf.config.experimental_list_devices", modern="tf.config.list_logical_devices()")
def experimental_list_devices() -> list[str]:
    """The full names of the local devices."""
    return [f"/job:localhost/replica:0/task:0{device.name}" for device in tf.config.list_logical_devices()]


@setup("removed-methods", modern="stack, unstack, dense_shape", seen=".pack .unpack",
       fix=lambda call: call.leave() if call.program.files_with("TensorArray") else None)  # fmt: skip
def restore_methods() -> None:
    """`TensorArray.pack` and `unpack`, `SparseTensorValue.shape`, `LooperThread.isAlive`."""
    restore = partial(firing.restore, "removed-methods")
    restore(tf.TensorArray, pack=lambda self, name=None: self.stack(name))
    restore(tf.TensorArray, unpack=lambda self, value, name=None: self.unstack(value, name))
    restore(tf.SparseTensorValue, shape=property(lambda self: self.dense_shape))
    restore(tf.train.LooperThread, isAlive=tf.train.LooperThread.is_alive)
    tf.Variable.register(core.ResourceVariable)  # isinstance held for both kinds of variable


@setup("sparse-shape", modern="dense_shape")
def restore_sparse_shape() -> None:
    """Before 1.0, `SparseTensor.shape` is the tensor that holds the shape."""
    from tfcompat_legacy.runtime.wrapping import by_caller

    static_shape = tf.SparseTensor.shape.fget

    def old_shape(tensor: Any) -> Any:
        if not target.within("-0.12"):
            return static_shape(tensor)
        firing.note("sparse-shape", "SparseTensor.shape")
        return tensor.dense_shape

    tf.SparseTensor.shape = property(by_caller(old_shape, static_shape))


@patches("scope-get-variable", "tf.VariableScope.get_variable", versions="-1.0", modern="keywords")
def get_variable_without_reuse(get: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`VariableScope.get_variable` has no `reuse` among its positional parameters."""
    names = ("trainable", "collections", "caching_device", "partitioner", "validate_shape", "custom_getter")
    return get(*args[:7], **dict(zip(names, args[7:], strict=False)), **kwargs)


@computes("tf.logging._logger tf.python.platform.tf_logging._logger", modern="tf.get_logger()")
def logger() -> Any:
    """The `logging.Logger` behind tf.logging."""
    return tf.get_logger()


@computes("tf.logging._handler tf.python.platform.tf_logging._handler", modern="tf.get_logger().handlers")
def log_handler() -> Any:
    """The handler that writes tf.logging's messages."""
    return next(iter(tf.get_logger().handlers), logging.lastResort)
