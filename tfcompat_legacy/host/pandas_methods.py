"""The methods that pandas removed from DataFrame and Series."""

from __future__ import annotations

import functools
import warnings
import weakref
from typing import Any

import numpy as np
import pandas as pd

from tfcompat_legacy.host import attributes
from tfcompat_legacy.runtime import firing


def _is_by_position(key: Any, axis: Any) -> bool:
    """Integers were positions, unless the axis had integer labels."""
    if pd.api.types.is_integer_dtype(axis) or pd.api.types.is_float_dtype(axis):
        return False
    if isinstance(key, slice):
        return any(map(pd.api.types.is_integer, (key.start, key.stop)))
    return np.asarray(key).dtype.kind in "iu"


class _MixedIndexer:
    """`.ix`, which took labels or positions on each axis."""

    def __init__(self, data: Any) -> None:
        self.data = data

    def _keys(self, key: Any) -> list[tuple[Any, Any]]:
        return list(zip(key if isinstance(key, tuple) else (key,), self.data.axes, strict=False))

    def __getitem__(self, key: Any) -> Any:
        selected = self.data
        for number, (part, axis) in reversed(list(enumerate(self._keys(key)))):  # columns first, to keep their types
            indexer = selected.iloc if _is_by_position(part, axis) else selected.loc
            selected = indexer[:, part] if number else indexer[part]
        return selected

    def __setitem__(self, key: Any, value: Any) -> None:
        labels = tuple(axis[part] if _is_by_position(part, axis) else part for part, axis in self._keys(key))
        self.data.loc[labels if isinstance(key, tuple) else labels[0]] = value


def _as_matrix(data: Any, columns: Any = None) -> Any:
    return (data if columns is None else data.reindex(columns=columns)).to_numpy(copy=True)


def _append_rows(frame: Any, other: Any, ignore_index: bool = False, verify_integrity: bool = False,
                 sort: bool = False) -> Any:  # fmt: skip
    if isinstance(other, dict | pd.Series):
        if getattr(other, "name", None) is None and not ignore_index:
            raise TypeError("a row without a name can be appended only with ignore_index=True")
        other = pd.DataFrame([other])
    elif isinstance(other, list) and other and not isinstance(other[0], pd.DataFrame):
        other = pd.DataFrame(other)
    frames = [frame, *(other if isinstance(other, list) else [other])]
    return pd.concat(frames, ignore_index=ignore_index, verify_integrity=verify_integrity, sort=bool(sort))


def _append_values(series: Any, to_append: Any, ignore_index: bool = False, verify_integrity: bool = False) -> Any:
    parts = [series, *(to_append if isinstance(to_append, list | tuple) else [to_append])]
    return pd.concat(parts, ignore_index=ignore_index, verify_integrity=verify_integrity)


def _set_value(frame: Any, index: Any, col: Any, value: Any) -> Any:
    frame.at[index, col] = value
    return frame


def _fill_by_method(cls: Any) -> None:
    fillna = cls.fillna

    def fill(data: Any, *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("method") and attributes.is_for_old_program():
            firing.note("pandas", "fillna(method=)")
            method = kwargs.pop("method")
            return getattr(data, {"pad": "ffill", "backfill": "bfill"}.get(method, method))(*args, **kwargs)
        return fillna(data, *args, **kwargs)

    cls.fillna = fill


def _drop_with_axis_by_position() -> None:
    drop = pd.DataFrame.drop

    def drop_labels(frame: Any, *args: Any, **kwargs: Any) -> Any:
        if len(args) == 2 and attributes.is_for_old_program():
            firing.note("pandas", "drop with its axis by position")
            return drop(frame, args[0], axis=args[1], **kwargs)
        return drop(frame, *args, **kwargs)

    pd.DataFrame.drop = drop_labels


def _write_through_columns() -> None:
    """`frame["a"][0] = 1` and `frame["a"].fillna(0, inplace=True)` changed the frame. pandas 3 changes a copy."""
    get_item = pd.DataFrame.__getitem__

    def get_column(frame: Any, key: Any) -> Any:
        found = get_item(frame, key)
        if isinstance(found, pd.Series) and attributes.is_for_old_program("pandas.core.generic"):
            vars(found)["_tfcompat_column_of"] = weakref.ref(frame), key
        return found

    def writing_through(change: Any, always: bool) -> Any:
        @functools.wraps(change)
        def method(series: Any, *args: Any, **kwargs: Any) -> Any:
            owner, key = vars(series).get("_tfcompat_column_of", (lambda: None, None))
            frame = owner() if always or kwargs.get("inplace") else None
            is_current = frame is not None and key in frame and series.equals(get_item(frame, key))
            result = change(series, *args, **kwargs)
            if is_current:
                firing.note("pandas", "a change to a column that must reach its frame")
                frame[key] = series  # type: ignore[index]
            return result

        return method

    pd.DataFrame.__getitem__ = get_column
    for name in ("__setitem__", "fillna", "replace"):
        setattr(pd.Series, name, writing_through(getattr(pd.Series, name), always=name == "__setitem__"))
    warnings.filterwarnings("error", category=pd.errors.ChainedAssignmentError)  # the other chained writes


def restore_methods() -> None:
    for cls in (pd.DataFrame, pd.Series):
        shared = {"as_matrix": _as_matrix, "get_values": _as_matrix, "iteritems": cls.items}
        attributes.restore(cls, shared | {"ix": property(_MixedIndexer)})
        _fill_by_method(cls)
    for_frames = {
        "append": _append_rows,
        "applymap": lambda frame, func: frame.map(func),
        "get_value": lambda frame, index, col: frame.at[index, col],
        "set_value": _set_value,
    }
    attributes.restore(pd.DataFrame, for_frames)
    for_series = {
        "append": _append_values,
        "nonzero": lambda series: series.to_numpy().nonzero(),
        "ravel": lambda series: series.to_numpy(),
        "reshape": lambda series, *shape: series.to_numpy().reshape(*shape),
    }
    attributes.restore(pd.Series, for_series)
    _drop_with_axis_by_position()
    if int(pd.__version__.partition(".")[0]) >= 3:
        _write_through_columns()
