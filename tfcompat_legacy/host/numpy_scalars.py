"""NumPy 1's rules for the type of a result, as far as NumPy 2 lets them be had.

A scalar gave way to an array of its kind, and beside a scalar a Python number counted as 64 bits wide.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from tfcompat_legacy.host.attributes import set_on_class
from tfcompat_legacy.runtime import callers, firing

_ARITHMETIC = ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow")
_OPERATORS = [f"__{side}{name}__" for name in _ARITHMETIC for side in ("", "r")]


class float64(np.float64):  # named as it prints
    """A float64 that leaves a float32 array float32."""

    __slots__ = ()

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        meets_array = any(isinstance(value, np.ndarray) and value.ndim for value in inputs)
        plain = float if meets_array else np.float64  # a Python float is what still gives way
        inputs = tuple(plain(value) if type(value) is float64 else value for value in inputs)
        return giving_way(getattr(ufunc, method)(*inputs, **options))

    def __neg__(self) -> float64:
        return float64(-float(self))

    def __abs__(self) -> float64:
        return float64(abs(float(self)))


def giving_way(value: Any) -> Any:
    return float64(value) if type(value) is np.float64 else value


def _float64_operator(name: str) -> Callable[[Any, Any], Any]:
    operate = getattr(np.float64, name)

    def method(self: Any, other: Any) -> Any:
        if isinstance(other, np.ndarray) and other.ndim:
            return getattr(other, _reflected(name))(float(self))
        return giving_way(operate(np.float64(self), np.float64(other) if type(other) is float64 else other))

    return method


def _reflected(name: str) -> str:
    return name.replace("__r", "__") if name.startswith("__r") else "__r" + name[2:]


for _name in _OPERATORS:
    setattr(float64, _name, _float64_operator(_name))


@cache
def _is_legacy_module(name: str | None, file: str | None) -> bool:
    return callers.is_legacy({"__name__": name, "__file__": file})


def _widening(operate: Callable[[Any, Any], Any], name: str) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if type(other) in (int, float) and -(2**63) <= other < 2**63:
            caller = sys._getframe(1).f_globals
            module = caller.get("__name__")
            if module == "tfcompat_legacy.host.python2.division" or _is_legacy_module(module, caller.get("__file__")):
                wide = np.int64 if type(other) is int and isinstance(self, np.integer) else np.float64
                result = getattr(wide(self), name)(other)
                if firing.watcher is not None and type(result) is np.int64 and result.astype(self.dtype) != result:
                    firing.note("numpy", f"a result too large for {self.dtype}")
                return giving_way(result)
        return operate(self, other)

    return method


def widen_narrow_scalars() -> None:
    """`np.uint8(200) + 100` is 300 in the old program, as in NumPy 1, and not 44."""
    for cls in (np.int8, np.uint8, np.int16, np.uint16, np.int32, np.uint32, np.float32):
        originals = {name: getattr(cls, name) for name in _OPERATORS}
        for name, operate in originals.items():
            set_on_class(cls, name, _widening(operate, name))
