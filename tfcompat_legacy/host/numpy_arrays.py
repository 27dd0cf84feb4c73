"""What NumPy 1's arrays could do, and what its functions accepted."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable, Iterator, ValuesView
from typing import Any

import numpy as np

from tfcompat_legacy.host import attributes
from tfcompat_legacy.host.numpy_scalars import float64, widen_narrow_scalars
from tfcompat_legacy.host.python2.strings import as_bytes
from tfcompat_legacy.runtime import firing

PICKLE_VARIABLE = "TFCOMPAT_ALLOW_PICKLE"
_IS_NUMPY_2 = np.lib.NumpyVersion(np.__version__) >= "2.0.0"
_UFUNC_METHODS = ("accumulate", "at", "identity", "nin", "nout", "outer", "reduce", "reduceat")


def _itemset(values: Any, *args: Any) -> None:
    *index, value = args
    place = index[0] if len(index) == 1 else tuple(index) or 0
    (values if isinstance(place, tuple) else values.flat)[place] = value


def _converting_one_element(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    def method(array: Any) -> Any:
        if array.ndim and array.size == 1 and attributes.is_for_old_program("numpy."):
            firing.note("numpy", "an array of one element as a number")
            array = np.asarray(array).reshape(())
        return convert(array)

    return method


@functools.cache
def restore_array_behaviour() -> None:
    """The changes that are made on NumPy's own classes. Each asks who is calling."""
    for cls in (np.ndarray, np.generic):
        attributes.restore(cls, {"tostring": lambda self, order="C": self.tobytes(order)})
    methods = {
        "itemset": _itemset,
        "newbyteorder": lambda self, order="S": self.view(self.dtype.newbyteorder(order)),
        "ptp": lambda self, *args, **kwargs: np.ptp(np.asarray(self), *args, **kwargs),
    }
    attributes.restore(np.ndarray, methods)
    for name in ("__float__", "__int__"):  # for "%f" % array and row[i] = array too
        attributes.set_on_class(np.ndarray, name, _converting_one_element(getattr(np.ndarray, name)))
    if _IS_NUMPY_2:
        widen_narrow_scalars()
        np.set_printoptions(legacy="1.25")  # or str([np.float32(1)]) would spell out the type


def _as_array_if_ragged(value: Any) -> Any:
    if isinstance(value, list | tuple):
        try:
            np.shape(value)
        except ValueError:
            firing.note("numpy.array", "ragged rows")
            return np.array(value, dtype=object)
    return value


def _is_ragged(error: ValueError) -> bool:
    return "inhomogeneous" in str(error)


def _like(function: Any, wrapper: Callable[..., Any]) -> Any:
    """`wrapper` with the attributes of `function`. A partial, like a ufunc, does not bind as a method."""
    dressed = functools.update_wrapper(functools.partial(wrapper), function, updated=())
    vars(dressed).update({name: getattr(function, name) for name in _UFUNC_METHODS if hasattr(function, name)})
    return dressed


def _call(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    try:
        result = function(*args, **kwargs)
    except ValueError as error:
        if not _is_ragged(error):
            raise
        result = _call_converted(function, *args, **kwargs)
    return float64(result) if type(result) is np.float64 else result


def with_old_types(function: Any) -> Any:
    """`function`, taking ragged lists as arrays of objects, and returning scalars that give way to arrays."""
    return _like(function, functools.partial(_call, function))


def _call_converted(function: Any, /, *args: Any, **kwargs: Any) -> Any:
    return function(*map(_as_array_if_ragged, args), **{key: _as_array_if_ragged(kwargs[key]) for key in kwargs})


def saving_ragged_rows(function: Any) -> Any:
    """Converts first, since a failed attempt would leave the file half written."""
    return _like(function, functools.partial(_call_converted, function))


def _round_to_float(function: Any, value: Any, /, *args: Any, **kwargs: Any) -> Any:
    result = _call(function, value, *args, **kwargs)
    is_integer = isinstance(result, np.ndarray | np.generic) and result.dtype.kind in "biu"
    return _call(np.add, result, np.float64(0)) if is_integer else result


def rounding_to_float(function: Any) -> Any:
    return _like(function, functools.partial(_round_to_float, function))


def _join(function: Any, arrays: Any = None, /, *args: Any, **kwargs: Any) -> Any:
    if arrays is None:
        return function(*args, **kwargs)
    if isinstance(arrays, Iterator | ValuesView):
        firing.note(f"numpy.{function.__name__}")
        arrays = list(arrays)
    try:
        return function(arrays, *args, **kwargs)
    except ValueError as error:
        if not _is_ragged(error):
            raise
        return function(list(map(_as_array_if_ragged, arrays)), *args, **kwargs)


def joining_any_iterable(function: Any) -> Any:
    return _like(function, functools.partial(_join, function))


def _array(*args: Any, **kwargs: Any) -> Any:
    if kwargs and not kwargs.get("copy", True):
        kwargs["copy"] = None if _IS_NUMPY_2 else False  # False meant "only if needed"
    return _call(np.array, *args, **kwargs)


array = _like(np.array, _array)


def fromstring(string: Any, dtype: Any = float, count: int = -1, sep: str = "") -> Any:
    if sep:
        return np.fromstring(string, dtype, count, sep=sep)
    firing.note("numpy.fromstring")
    return np.frombuffer(as_bytes(string), dtype, count).copy()


def load(file: Any, mmap_mode: Any = None, allow_pickle: bool | None = None, fix_imports: bool = True,
         encoding: str = "latin1", **options: Any) -> Any:  # fmt: skip
    """latin1 is the one encoding that reads the arrays in Python 2's pickles."""
    if allow_pickle is None and (allow_pickle := os.environ.get(PICKLE_VARIABLE) == "1"):
        firing.note("numpy.load")
    loaded = _explaining_refusal(np.load, file, mmap_mode, allow_pickle, fix_imports, encoding, **options)
    if type(loaded) is np.lib.npyio.NpzFile:  # whose arrays are read later
        loaded.__class__ = _Archive
    return loaded


class _Archive(np.lib.npyio.NpzFile):
    def __getitem__(self, key: str) -> Any:
        return _explaining_refusal(super().__getitem__, key)


def _explaining_refusal(read: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    try:
        return read(*args, **kwargs)
    except ValueError as error:
        if "allow_pickle" not in str(error):
            raise
        raise ValueError(
            f"{args[0]!r} holds pickled Python objects, and loading them can run any code. NumPy did so unasked before "
            f"1.16.3. If you trust the file, pass allow_pickle=True to np.load, or set {PICKLE_VARIABLE}=1."
        ) from error


class _Casts:
    def __getitem__(self, dtype: Any) -> Callable[[Any], Any]:
        return lambda value: np.asarray(value).astype(dtype)


cast = _Casts()
