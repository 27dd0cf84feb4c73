"""What NumPy removed or changed after 1.16."""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import GeneratorType
from typing import Any

from tfcompat_legacy.private import host
from tfcompat_legacy.runtime import firing
from tfcompat_legacy.runtime.modern import np
from tfcompat_legacy.runtime.table import adapts, computes, if_given, locate, not_seen, patches, provides, setup, supply

_ARRAYS = "tfcompat_legacy.host.numpy_arrays:"

_MOVED = {
    "builtins:bool": "bool",
    "builtins:complex": "complex",
    "builtins:float": "float",
    "builtins:int": "int long",
    "builtins:len": "alen",
    "builtins:object": "object",
    "builtins:str": "str unicode",
    "math:": "math",
    "numpy:all": "alltrue",
    "numpy:any": "sometrue",
    "numpy:asmatrix": "mat",
    "numpy:bool_": "bool8",
    "numpy:bytes_": "string_",
    "numpy:complex128": "complex_ cfloat",
    "numpy:cumprod": "cumproduct",
    "numpy:float64": "float_",
    "numpy:inf": "Inf Infinity infty PINF",
    "numpy:intp": "int0",
    "numpy:longdouble": "longfloat",
    "numpy:nan": "NaN NAN",
    "numpy:prod": "product",
    "numpy:round": "round_",
    "numpy:sctypeDict": "typeDict",
    "numpy:str_": "unicode_",
    "numpy:vstack": "row_stack",
    "numpy.exceptions:AxisError": "AxisError",
    "numpy.exceptions:ComplexWarning": "ComplexWarning",
    "numpy.exceptions:VisibleDeprecationWarning": "VisibleDeprecationWarning",
    "numpy:ndim": "rank",
    "numpy:pad": "lib.pad",
    "warnings:": "warnings",
}
for _home, _old in _MOVED.items():
    _modern = _home.removeprefix("builtins:").replace(":", ".").rstrip(".")
    supply(" ".join(f"numpy.{name}" for name in _old.split()), _home, summary="Removed.", modern=_modern)


@computes("numpy.RankWarning", modern="numpy.exceptions.RankWarning")
def rank_warning() -> Any:
    """Moved in NumPy 2."""
    return getattr(np.exceptions, "RankWarning", None) or np.RankWarning


supply("numpy.array", _ARRAYS + "array", modern="np.array(rows, dtype=object), np.asarray",
       summary="Ragged rows give an array of objects, and `copy=False` copies if it must.", fix=not_seen)  # fmt: skip
supply("numpy.cast", _ARRAYS + "cast", summary="Removed.", modern="np.asarray(x, dtype)")
supply("numpy.fromstring", _ARRAYS + "fromstring", summary="Reads binary data.", modern="np.frombuffer")
supply("numpy.load", _ARRAYS + "load", modern='np.load(file, allow_pickle=True, encoding="latin1")',
       summary="Reads Python 2's pickles where pickles are allowed, and otherwise says how to allow them.",
       fix=not_seen)  # fmt: skip


def _wrapped(names: str, wrapper: str, summary: str, modern: str) -> None:
    """Rows for functions that loops call, where `adapts` would cost a microsecond."""
    for name in names.split():

        def wrap(name: str = name) -> Any:
            return locate(_ARRAYS + wrapper)(locate(f"numpy:{name}"))

        wrap.__doc__ = summary
        computes(f"numpy.{name}", modern=modern, fix=not_seen)(wrap)


_wrapped("sqrt exp log log2 log10 power square sin cos tanh sum prod mean std var median max min amax amin linalg.norm",
         "with_old_types", "A float64 result leaves a float32 array float32.", "float(...)")  # fmt: skip
_wrapped("asarray asanyarray shape size reshape squeeze transpose copy take delete append split array_split "
         "random.permutation random.choice",
         "with_old_types", "Takes ragged rows.", "np.array(rows, dtype=object)")  # fmt: skip
_wrapped("save savez savez_compressed", "saving_ragged_rows", "Takes ragged rows.", "np.array(rows, dtype=object)")
_wrapped("ceil floor", "rounding_to_float", "Gives floats for integers too.", "float(...)")
_wrapped("concatenate stack hstack vstack dstack column_stack", "joining_any_iterable",
         "Takes an iterator, and ragged rows.", "list(...)")  # fmt: skip


@computes("numpy", modern="tobytes(), item(), np.ptp", fix=not_seen)
def numpy_with_old_arrays() -> Any:
    """Arrays have `tostring`, `itemset` and `ptp`, one element converts to a number, and narrow scalars widen."""
    locate(_ARRAYS + "restore_array_behaviour")()
    return sys.modules["numpy"]


def _as_tobytes(call: Any) -> Any:
    """Of the other things that had this method, `array.array` and Pillow's images have made the same change."""
    is_own = call.program.files_with(r"def tostring\b") or call.arguments != ()
    return None if is_own else call.to(".tobytes")


@setup("numpy-arrays", modern="tobytes()", seen=".tostring", fix=_as_tobytes)
def old_arrays_without_the_import() -> None:
    """The same for a program that gets its arrays from TensorFlow, and never imports NumPy."""
    numpy_with_old_arrays()


@computes("numpy.__all__", modern="import numpy as np", fix=not_seen)
def star_import() -> list[str]:
    """`from numpy import *` leaves Python's own `max`, `min`, `round`, `abs`, `pow` and `bool` alone."""
    from tfcompat_legacy.runtime import table

    old = (name for name in table.namespaces()["numpy"] if not name.startswith("_"))
    builtin = {
        "abs",
        "bool",
        "complex",
        "float",
        "int",
        "long",
        "max",
        "min",
        "object",
        "pow",
        "round",
        "str",
        "unicode",
    }
    return sorted({*locate("numpy:__all__"), *old} - builtin - {"warnings"})


@patches("numpy-of-tensors", host.NAMES["tensor_to_array"], modern="tf.add_n, tf.stack", everyone=True, silent=True)
def tensor_as_element(to_array: Callable[..., Any], tensor: Any, dtype: Any = None, **options: Any) -> Any:
    """To NumPy, a graph's tensor is one Python object, so `np.sum` adds a list of them."""
    from tfcompat_legacy.host.attributes import is_for_old_program

    if hasattr(tensor, "numpy") or dtype not in (None, object) or not is_for_old_program("numpy."):
        return to_array(tensor, dtype)
    firing.note("numpy-of-tensors", "a tensor in a NumPy function")
    holder = np.empty(1, object)
    holder[0] = tensor
    return holder.reshape(())


@computes("numpy.NINF", modern="-np.inf")
def negative_infinity() -> float:
    """Removed."""
    return float("-inf")


@provides("numpy.asscalar", modern="a.item()", fix=lambda call: call.to(".item") if call.given("a", 0) else None)
def asscalar(a: Any) -> Any:
    """Removed."""
    return a.item()


@provides("numpy.asfarray", modern="np.asarray(a, float)")
def asfarray(a: Any, dtype: Any = float) -> Any:
    """Removed."""
    return np.asarray(a, dtype if np.issubdtype(dtype, np.inexact) else float)


@provides("numpy.empty", modern="np.zeros", fix=not_seen)
def empty(shape: Any, dtype: Any = float, order: Any = "C", **options: Any) -> Any:
    """Holds zeros, as large arrays did when they came from memory that the process had not used yet.

    Replay buffers read rows that they never wrote. TensorFlow 2 frees large blocks as it loads, and NumPy reuses them.
    """
    allocate = np.empty if np.dtype(dtype).hasobject else np.zeros
    return allocate(shape, dtype, order, **options)


@provides("numpy.in1d", modern="np.isin")
def in1d(ar1: Any, ar2: Any, assume_unique: bool = False, invert: bool = False) -> Any:
    """Removed."""
    return np.isin(ar1, ar2, assume_unique, invert).ravel()


@computes("numpy.trapz", modern="np.trapezoid")
def trapz() -> Any:
    """Renamed."""
    return getattr(np, "trapezoid", None) or np.trapz


@adapts("numpy.linspace-float-count", "numpy.linspace numpy.logspace", modern="int(num)")
def with_whole_count(space: Callable[..., Any], start: Any, stop: Any, num: Any = 50, *args: Any, **kwargs: Any) -> Any:
    """`num` may be a float."""
    return space(start, stop, int(num), *args, **kwargs)


@adapts("numpy.reshape-newshape", "numpy.reshape", modern="np.reshape(a, shape)", fix=if_given("newshape"))
def with_newshape(reshape: Callable[..., Any], a: Any, newshape: Any = None, *args: Any, **kwargs: Any) -> Any:
    """Takes `newshape`."""
    return reshape(a, kwargs.pop("shape", newshape), *args, **kwargs)


@adapts(
    "numpy.percentile-interpolation",
    "numpy.percentile numpy.quantile numpy.nanpercentile",
    modern="method=",
    fix=lambda call: call.renaming(interpolation="method") if "interpolation" in call.keywords else None,
)
def with_interpolation(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """Takes `interpolation`."""
    return function(*args, **{"method" if key == "interpolation" else key: value for key, value in kwargs.items()})


@adapts("numpy.histogram-normed", "numpy.histogram numpy.histogram2d", modern="density=",
        fix=lambda call: call.renaming(normed="density") if "normed" in call.keywords else None)  # fmt: skip
def with_normed(histogram: Callable[..., Any], *args: Any, normed: Any = None, **kwargs: Any) -> Any:
    """Takes `normed`."""
    return histogram(*args, **{"density": normed} | kwargs)


@adapts("numpy.printoptions-threshold", "numpy.set_printoptions", modern="threshold=sys.maxsize")
def with_any_threshold(set_options: Callable[..., Any], *args: Any, **kwargs: Any) -> None:
    """A `threshold` of NaN prints everything."""
    if str(kwargs.get("threshold")).lower() == "nan":
        kwargs["threshold"] = sys.maxsize
    set_options(*args, **kwargs)


@adapts("numpy.sum-of-generator", "numpy.sum", modern="sum(...)")
def with_generator(total: Callable[..., Any], a: Any, *args: Any, **kwargs: Any) -> Any:
    """Takes a generator."""
    return sum(a) if isinstance(a, GeneratorType) else total(a, *args, **kwargs)
