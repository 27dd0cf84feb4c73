"""split and concat, which took the axis first before 1.0."""

from __future__ import annotations

import numbers
import re
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.inference.source import Use
from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.modern import np, tf
from tfcompat_legacy.runtime.notices import ArgumentOrderWarning, warn_once
from tfcompat_legacy.runtime.table import clue, provides, supply
from tfcompat_legacy.runtime.versions import span_of

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.calls import Call

_SURELY, _PERHAPS, _NEVER = 2, 1, 0


def _is_axis(value: Any) -> int:
    """How well `value` fits as an axis: an integer scalar."""
    if isinstance(value, numbers.Integral | tf.Dimension):
        return _SURELY
    if not (tf.is_tensor(value) or isinstance(value, np.ndarray)) or not hasattr(value, "shape"):
        return _NEVER
    rank = tf.TensorShape(value.shape).ndims
    is_integer = value.dtype.is_integer if tf.is_tensor(value) else value.dtype.kind in "iu"
    return _NEVER if not is_integer or rank else _PERHAPS if rank is None else _SURELY


def _axis_comes_first(function: str, first: Any, last: Any) -> bool:
    fits_first, fits_last = _is_axis(first), _is_axis(last)
    if fits_first != fits_last:
        return fits_first > fits_last
    if fits_first == _NEVER:  # wrong either way; TensorFlow says why
        return False
    return target.decide(span_of("-0.12"), f"Which argument of tf.{function} is the axis")


def _bind(function: str, names: tuple[str, ...], args: tuple[Any, ...], kwargs: dict[str, Any]) -> dict[str, Any]:
    """The old-order call as keywords of the modern function."""
    if len(args) > len(names):
        raise TypeError(f"{function}() takes at most {len(names)} positional arguments with the axis first")
    bound = dict(zip(names, args, strict=False))
    for keyword, value in kwargs.items():
        modern = {"concat_dim": "axis", "split_dim": "axis", "num_split": "num_or_size_splits"}.get(keyword, keyword)
        if modern in bound:
            raise TypeError(f"{function}() got multiple values for argument {keyword!r}")
        bound[modern] = value
    return bound


def _warn(old: str, modern: str) -> None:
    message = f"{old} has the argument order of TensorFlow 0.x. Since 1.0 it is {modern}."
    warn_once(ArgumentOrderWarning, message, per_call_site=True)


def _is_written_axis_first(call: Call, last: int, value_keyword: str) -> bool:
    """What the source shows of the choice that each call makes from its values."""
    given = call.positional
    if call.is_open and len(given) <= last:
        return bool(given) and value_keyword in call.keywords
    if call.is_open and (call.is_integer(given[0]) != call.is_integer(given[last])):
        return call.is_integer(given[0])
    if call.is_open and (call.is_sequence(given[0]) != call.is_sequence(given[last])):
        return call.is_sequence(given[last])
    if call.runs_as("-0.12"):
        call.leave("the source does not show which argument is the axis")
    return False


def _values_first(call: Call) -> Call | None:
    if _is_written_axis_first(call, 1, "values"):
        return call.reordering(("axis", "values", "name"), ("values", "axis"))
    return call.renaming(concat_dim="axis") if "concat_dim" in call.keywords else None


def _value_first(call: Call) -> Call | None:
    if _is_written_axis_first(call, 2, "value"):
        call = call.reordering(("axis", "num_or_size_splits", "value", "name"), ("value", "num_or_size_splits", "axis"))
        call = call.naming("name", after=3)
    elif call.keywords.isdisjoint(("split_dim", "num_split")):
        return None
    return call.renaming(split_dim="axis", num_split="num_or_size_splits")


@provides("tf.concat", modern="tf.concat(values, axis)", fix=_values_first)
def concat(*args: Any, **kwargs: Any) -> Any:
    """Takes `(values, axis)` or `(concat_dim, values)`, as each call's arguments show."""
    by_position = len(args) >= 2 and _axis_comes_first("concat", args[0], args[1])
    if not (by_position or "concat_dim" in kwargs or args and "values" in kwargs):
        return tf.concat(*args, **kwargs)
    firing.note("concat")
    _warn("tf.concat(concat_dim, values)", "tf.concat(values, axis)")
    values_first = bool(args) and "concat_dim" in kwargs and "values" not in kwargs
    return tf.concat(**_bind("concat", ("values",) if values_first else ("axis", "values", "name"), args, kwargs))


@provides("tf.split", modern="tf.split(value, num_or_size_splits, axis)", fix=_value_first)
def split(*args: Any, **kwargs: Any) -> Any:
    """Takes `(value, num_or_size_splits, axis)` or `(split_dim, num_split, value)`, as each call's arguments show."""
    axis_first = _axis_comes_first("split", args[0], args[2]) if len(args) >= 3 else bool(args) and "value" in kwargs
    if not (axis_first or "split_dim" in kwargs or "num_split" in kwargs):
        return _split_into_whole_number(*args, **kwargs)
    firing.note("split")
    _warn("tf.split(split_dim, num_split, value)", "tf.split(value, num_or_size_splits, axis)")
    names = ("axis", "num_or_size_splits", "value", "name") if axis_first else ("value", "num_or_size_splits")
    return _split_into_whole_number(**_bind("split", names, args, kwargs))


def _split_into_whole_number(value: Any, num_or_size_splits: Any, *args: Any, **kwargs: Any) -> Any:
    """0.x took any whole number, such as `n / 2`."""
    count = num_or_size_splits
    if isinstance(count, numbers.Real) and not isinstance(count, numbers.Integral) and float(count).is_integer():
        firing.note("split")
        count = int(float(count))
    return tf.split(value, int(count) if isinstance(count, tf.Dimension) else count, *args, **kwargs)


supply("tf.concat_v2", "tf.concat", summary="Renamed.", modern="tf.concat")


@provides("tf.split_v", modern="tf.split(value, size_splits, axis)", fix=lambda call: call.to_op(
    "tf.split", "split_v", "split", 4).renaming(size_splits="num_or_size_splits", split_dim="axis"))  # fmt: skip
def split_v(value: Any, size_splits: Any, split_dim: Any = 0, num: int | None = None, name: str = "split_v") -> Any:
    """Splits into parts of given sizes."""
    return tf.split(value, size_splits, split_dim, num, name)


_AXIS = re.compile(r"-?\s*\d+$")


def _written_order(use: Use) -> str | None:
    """The versions whose argument order the call's text shows, if it does."""
    args = [*use.args, "", "", ""]
    is_concat = use.name.endswith("concat")
    first, last = args[0], args[1 if is_concat else 2]
    if _AXIS.match(first) or is_concat and last.startswith("["):
        return "-0.12"
    default_axis = not is_concat and len(use.args) == 2 and not use.keywords
    return "1.0-" if _AXIS.match(last) or first.startswith("[") or default_axis else None


for _name in ("tf.concat", "tf.split"):
    for _order, _versions in (("axis", "-0.12"), ("value", "1.0-")):
        clue(
            _name,
            f"Calls {_name} with the {_order} first.",
            _versions,
            when=lambda use, versions=_versions: _written_order(use) == versions,
        )
