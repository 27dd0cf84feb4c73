"""Integer division and remainders, which rounded towards zero before 1.0.

They are built from FloorDiv and FloorMod, which have GPU kernels for more types than the truncating ops.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts, patches


def _operands(x: Any, y: Any) -> tuple[Any, Any]:
    """Both as tensors, where a plain number takes the type of the other."""
    if tf.is_tensor(y) and not tf.is_tensor(x):
        return tf.convert_to_tensor(x, y.dtype.base_dtype), tf.convert_to_tensor(y)
    x = tf.convert_to_tensor(x)
    return x, tf.convert_to_tensor(y, x.dtype.base_dtype)


def _are_signed_integers(x: Any, y: Any, name: Any = None) -> bool:
    typed = next((operand for operand in (x, y) if tf.is_tensor(operand)), None)
    dtype = (tf.constant(x) if typed is None else typed).dtype
    return bool(dtype.is_integer and not dtype.is_unsigned)


def _operators(*names: str) -> str:
    return " ".join(f"tf.{owner}.__{name}__" for owner in ("Tensor", "Variable") for name in names)


_OLD: dict[str, Any] = {"versions": "-0.12", "changes_numbers": True}
_DIVISION: dict[str, Any] = {**_OLD, "when": _are_signed_integers, "modern": "tf.truncatediv"}


@adapts("integer-div", "tf.div tf.floordiv", **_DIVISION)
@patches("integer-div-operator", _operators("div", "floordiv"), **_DIVISION)
def divide(_: Callable[..., Any], x: Any, y: Any, name: str | None = None) -> Any:
    """Integer division rounds towards zero."""
    x, y = _operands(x, y)
    with tf.name_scope(name, "div") as scope:
        return tf.multiply(tf.sign(x) * tf.sign(y), tf.floordiv(tf.abs(x), tf.abs(y)), scope)


@patches("integer-div-operator", _operators("rdiv", "rfloordiv"), **_DIVISION)
def divide_reflected(operator: Callable[..., Any], y: Any, x: Any) -> Any:
    """Integer division rounds towards zero."""
    return divide(operator, x, y)


@adapts("mod", "tf.mod tf.python.ops.math_ops.mod", **_OLD, modern="tf.truncatemod")
@patches("mod-operator", _operators("mod"), **_OLD, modern="tf.truncatemod")
def remainder(_: Callable[..., Any], x: Any, y: Any, name: str | None = None) -> Any:
    """A remainder has the sign of the dividend."""
    x, y = _operands(x, y)
    with tf.name_scope(name, "mod") as scope:
        return tf.multiply(tf.sign(x), tf.floormod(tf.abs(x), tf.abs(y)), scope)


@patches("mod-operator", _operators("rmod"), **_OLD, modern="tf.truncatemod")
def remainder_reflected(operator: Callable[..., Any], y: Any, x: Any) -> Any:
    """A remainder has the sign of the dividend."""
    return remainder(operator, x, y)
