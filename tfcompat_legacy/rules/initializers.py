"""What initializers were called with, and what they drew."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.private import core
from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import clue, keywords, patches, setup

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.calls import Call

# The standard deviation of a unit normal that is cut off at two of them.
_TRUNCATED_DEVIATION = 0.87962566103423978
# A scope that is given more than names, values and reuse, as far as the end of its statement.
_SCOPE_WITH_INITIALIZER = (
    r"set_initializer|VariableScope\(|custom_getter|variable(?:_op)?_scope\b(?!\(|\.| import| as)"
    r"|variable(?:_op)?_scope\((?:[^:\n]|(?<=[,(])\s*\n|(?<!\)):)*?(?:init|\*)"
)


def _naming_initializer(call: Call) -> Call | None:
    dtype = call.given("dtype", 2)
    if call.given("initializer", 3) or not call.given("shape", 1) or call.refers_to(dtype).startswith("tf.int"):
        return None
    if dtype and not call.refers_to(dtype).startswith("tf.float"):
        call.leave("the default depends on the type")
    if call.program.files_with(_SCOPE_WITH_INITIALIZER):
        call.leave("a variable scope may give it another initializer")
    return call.adding(initializer="tf.uniform_unit_scaling_initializer()")


@patches(
    "default-initializer",
    f"{core.LOCATOR}VariableStore._get_default_initializer",
    versions="-0.12",
    changes_numbers=True,
    everyone=True,
    when=lambda store, name, shape, dtype: dtype.is_floating,
    modern="initializer=tf.uniform_unit_scaling_initializer()",
    seen="tf.get_variable",
    fix=_naming_initializer,
)
def unit_scaling_by_default(*args: Any, **kwargs: Any) -> tuple[Any, bool]:
    """`get_variable` defaults to uniform unit scaling, not to Glorot's uniform."""
    return tf.uniform_unit_scaling_initializer(), False


def _is_truncated(initializer: Any, *args: Any, **kwargs: Any) -> bool:
    return initializer.distribution in ("normal", "truncated_normal")


@patches(
    "variance-scaling",
    "tf.variance_scaling_initializer.__call__",
    versions="-1.9",
    changes_numbers=True,
    everyone=True,
    when=_is_truncated,
    modern="scale * 0.7737",
    seen="tf.variance_scaling_initializer tf.glorot_normal_initializer",
)
def without_truncation_factor(draw: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Variance scaling, and so `glorot_normal`, does not make up for cutting off the normal distribution."""
    return draw(*args, **kwargs) * _TRUNCATED_DEVIATION


@patches(
    "orthogonal",
    "tf.orthogonal_initializer.__call__",
    versions="-1.3",
    changes_numbers=True,
    everyone=True,
    modern="",
    seen="tf.orthogonal_initializer",
)
def orthogonal_as_before(_: Any, initializer: Any, shape: Any, dtype: Any = None, partition_info: Any = None) -> Any:
    """Up to 1.1 it is the SVD of a uniform matrix. In 1.2 and 1.3 a wide matrix is padded with zeros."""
    sizes = tf.TensorShape(shape).with_rank_at_least(2).as_list()
    rows, columns = math.prod(sizes[:-1]), sizes[-1]
    options = {"dtype": dtype or initializer.dtype, "seed": initializer.seed}
    if target.within("-1.1"):
        _, left, right = tf.svd(tf.random_uniform([rows, columns], **options))
        matrix = left if rows > columns else tf.transpose(right)
    else:
        square, triangle = tf.qr(tf.random_normal([rows, columns], **options))
        matrix = tf.pad(square * tf.sign(tf.matrix_diag_part(triangle)), [[0, 0], [0, max(columns - rows, 0)]])
    return initializer.gain * tf.reshape(matrix, sizes)


def _is_shape(value: Any) -> bool:
    return isinstance(value, list | tuple | int | tf.TensorShape) or tf.is_tensor(value)


def _tensor_or_initializer(cls: type, *args: Any, **kwargs: Any) -> Any:
    if "shape" not in kwargs and not (args and _is_shape(args[0])):
        return object.__new__(cls)
    firing.note("initializer-as-tensor", "an initializer that is given a shape")
    kwargs.pop("partition_info", None)  # it made no difference to a constant
    return (tf.zeros if issubclass(cls, tf.zeros_initializer) else tf.ones)(*args[:2], **kwargs)


def _as_constant(call: Call) -> Call | None:
    first = next(iter(call.positional), None)
    if "shape" in call.keywords or call.is_sequence(first) or call.is_integer(first):
        kept = call.naming("partition_info", after=2).renaming(partition_info=None)
        return kept.to("tf.zeros" if "zeros" in call.name.lower() else "tf.ones")
    if first and not call.refers_to(first) and call.runs_as("-0.12"):
        call.leave("the source does not show that its argument is a shape")
    return None


@setup("initializer-as-tensor", modern="tf.zeros(shape), tf.ones(shape)",
       seen="tf.zeros_initializer tf.ones_initializer", fix=_as_constant)  # fmt: skip
def return_tensors_for_shapes() -> None:
    """Called with a shape, `zeros_initializer` and `ones_initializer` return a tensor."""
    tf.zeros_initializer.__new__ = tf.ones_initializer.__new__ = staticmethod(_tensor_or_initializer)


keywords("tf.ones_initializer", partition_info=None)
clue(
    "tf.zeros_initializer",
    "Gives zeros_initializer a shape.",
    "-0.12",
    when=lambda use: "shape" in use.keywords or use.args and use.args[0][0] in "[(",
)
