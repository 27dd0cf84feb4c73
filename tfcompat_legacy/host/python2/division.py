"""Python 2's `/`: it rounded down where both sides were integers."""

from __future__ import annotations

import operator
import sys
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.host.python2.dialect import ENVIRONMENT_VARIABLE
from tfcompat_legacy.runtime.notices import VersionGuessWarning, warn_once

_warned = False


def _is_integer(value: Any) -> bool:
    """For numbers and NumPy's arrays. pandas divided truly in Python 2 as well."""
    if isinstance(value, int):
        return True
    np: Any = sys.modules.get("numpy")
    if np is None or not isinstance(value, np.ndarray | np.generic | list | tuple):
        return False
    return (np.asarray(value) if isinstance(value, list | tuple) else value).dtype.kind in "biu"


def _divide_in_tensorflow(left: Any, right: Any) -> Any:
    from tfcompat_legacy.runtime.modern import tf
    from tfcompat_legacy.runtime.overlay import resolve

    if isinstance(left, tf.SparseTensor):
        return left.__div__(right)
    if tf.is_tensor(left) or tf.is_tensor(right):
        dtype = (left if tf.is_tensor(left) else right).dtype.base_dtype
        with tf.name_scope("div", values=[left, right]) as name:
            return resolve("tf.div")(tf.convert_to_tensor(left, dtype), tf.convert_to_tensor(right, dtype), name=name)
    if isinstance(left, tf.Dimension) or isinstance(right, tf.Dimension):
        return left // right
    return left / right


def divide(left: Any, right: Any, in_place: bool = False) -> Any:
    if type(left) is int and type(right) is int:
        return left // right
    if _is_integer(right) and _is_integer(left):
        return operator.ifloordiv(left, right) if in_place else left // right
    if (hasattr(left, "__div__") or hasattr(right, "__div__")) and "tensorflow" in sys.modules:
        return _divide_in_tensorflow(left, right)
    return operator.itruediv(left, right) if in_place else left / right


def _warn_if_it_matters(left: Any, right: Any, chosen: int) -> None:
    global _warned
    if _warned or not (_is_integer(right) and _is_integer(left)):
        return
    differs = left % right != 0
    if differs if isinstance(differs, bool) else differs.any():
        warn_once(
            VersionGuessWarning,
            f"This / divides integers, which Python 2 rounded down and Python 3 does not, and the program's source "
            f"does not settle which it was written for. It runs as Python {chosen}. To settle it, set "
            f"{ENVIRONMENT_VARIABLE}=2 or {ENVIRONMENT_VARIABLE}=3.",
        )
        _warned = True


def guessed_classic(left: Any, right: Any, in_place: bool = False) -> Any:
    _warn_if_it_matters(left, right, 2)
    return divide(left, right, in_place)


def guessed_true(left: Any, right: Any, in_place: bool = False) -> Any:
    _warn_if_it_matters(left, right, 3)
    return operator.itruediv(left, right) if in_place else left / right


class _Dividend:
    def __init__(self, value: Any, division: Callable[..., Any]) -> None:
        self.value, self.division = value, division

    def __itruediv__(self, divisor: Any) -> Any:
        return self.division(self.value, divisor, True)


class Dividing:
    """Stands for `a` in `a.b /= c` and `a[b] /= c`, so that each part is evaluated once."""

    def __init__(self, owner: Any, division: Callable[..., Any]) -> None:
        object.__setattr__(self, "parts", (owner, division))

    def __getattribute__(self, name: str) -> _Dividend:
        owner, division = object.__getattribute__(self, "parts")
        return _Dividend(getattr(owner, name), division)

    def __getitem__(self, key: Any) -> _Dividend:
        owner, division = object.__getattribute__(self, "parts")
        return _Dividend(owner[key], division)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(object.__getattribute__(self, "parts")[0], name, value)

    def __setitem__(self, key: Any, value: Any) -> None:
        object.__getattribute__(self, "parts")[0][key] = value
