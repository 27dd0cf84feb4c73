"""The tensors in a call's fetches and feeds, and their values as entries of a trace."""

from __future__ import absolute_import

import os
import sys

import numpy as np

from . import TYPE_CHECKING
from .footprint import is_plain
from .store import OPAQUE, STRING, to_bytes, to_text, type_of

if TYPE_CHECKING:
    from typing import Any

    Entry = dict[str, Any]

try:
    from collections.abc import Mapping
except ImportError:
    from collections import Mapping  # type: ignore


def _parts(fetch):
    # type: (Any) -> list[tuple[Any, Any]] | None
    """The members of a structure with their keys, in an order that every Python gives. None for a tensor or an op."""
    if isinstance(fetch, (list, tuple)):
        return list(enumerate(fetch))
    if isinstance(fetch, Mapping):
        return sorted(fetch.items(), key=lambda item: _label(item[0]))
    if hasattr(fetch, "__attrs_attrs__"):
        return [(field.name, getattr(fetch, field.name)) for field in fetch.__attrs_attrs__]
    if hasattr(fetch, "indices") and hasattr(fetch, "values"):
        shape = fetch.dense_shape if hasattr(fetch, "dense_shape") else fetch.shape
        is_slices = any(kind.__name__ == "IndexedSlices" for kind in type(fetch).__mro__)
        members = (fetch.values, fetch.indices, shape) if is_slices else (fetch.indices, fetch.values, shape)
        return [(index, member) for index, member in enumerate(members) if member is not None]
    return None


def _label(key):
    # type: (Any) -> str
    return to_text(getattr(key, "name", key))


def _member(value, key):
    # type: (Any, Any) -> Any
    return getattr(value, key) if hasattr(value, "__attrs_attrs__") else value[key]


def leaves(fetch, key=""):
    # type: (Any, str) -> list[tuple[str, Any]]
    """The tensors, ops and names in a structure, each with its place, such as "[0][loss]"."""
    parts = _parts(fetch)
    if parts is None:
        return [(key, fetch)]
    return [leaf for inner, part in parts for leaf in leaves(part, "%s[%s]" % (key, _label(inner)))]


def flatten(fetch, value):
    # type: (Any, Any) -> list[Any]
    """The members of `value` that stand for the leaves of `fetch`."""
    parts = _parts(fetch)
    if parts is None:
        return [value]
    return [leaf for key, part in parts for leaf in flatten(part, _member(value, key))]


def rebuild(fetch, value, new_leaves):
    # type: (Any, Any, Any) -> Any
    """`value` with its leaves taken from an iterator."""
    parts = _parts(fetch)
    if parts is None:
        return next(new_leaves)
    members = list(value) if isinstance(value, tuple) else value
    for key, part in parts:
        member = rebuild(part, _member(value, key), new_leaves)
        if hasattr(value, "__attrs_attrs__"):
            object.__setattr__(value, key, member)
        else:
            members[key] = member
    return getattr(value, "_make", type(value))(members) if isinstance(value, tuple) else value


def expand_feeds(graph, feed_dict):
    # type: (Any, Any) -> list[tuple[Any, Any]]
    """Each fed tensor with its value, in the order in which the tensors were made."""
    feeds = [
        (graph.as_graph_element(leaf, allow_operation=False), member)
        for key, value in (feed_dict or {}).items()
        for (_, leaf), member in zip(leaves(key), flatten(key, value))
    ]
    return sorted(feeds, key=lambda feed: (feed[0].op._id, feed[0].name))


def _is_path(text):
    # type: (bytes) -> bool
    """Paths, of temporary folders above all, hold for one run only."""
    folder = os.path.dirname(text)
    return 0 < len(folder.strip(b"/")) < 4096 and b"\0" not in text and os.path.isdir(folder)


def _is_handle(tensor):
    # type: (Any) -> bool
    return any("Handle" in op.type for op in [tensor.op] + tensor.consumers())


def _scalars_in_summary(data):
    # type: (bytes) -> Any
    summary = sys.modules["tensorflow.core.framework.summary_pb2"].Summary.FromString(data)
    # The fill of a queue depends on timing.
    scalars = [item for item in summary.value if item.HasField("simple_value") and "fraction_" not in item.tag]
    return np.array([item.simple_value for item in scalars], np.float32)


def as_array(tensor, value):
    # type: (Any, Any) -> Any
    """A fed or fetched value as TensorFlow sees it, or None if it is opaque."""
    if not hasattr(tensor, "dtype") or value is None or not is_plain(tensor) or hasattr(value, "handle"):
        return None
    array = np.asarray(value, tensor.dtype.as_numpy_dtype)
    if type_of(array) != STRING:
        return array if type_of(array) else None
    if "Summary" in tensor.op.type and array.size == 1:
        return _scalars_in_summary(to_bytes(array.flat[0]))
    return None if _is_handle(tensor) or (array.size and _is_path(to_bytes(array.flat[0]))) else array


def entry(element, value, **more):
    # type: (Any, Any, **Any) -> Entry
    array = as_array(element, value)
    dtype, shape = (OPAQUE, []) if array is None else (type_of(array), [int(size) for size in array.shape])
    return dict({"name": element.name, "element": element, "array": array, "dtype": dtype, "shape": shape}, **more)


def is_alike(theirs, ours):
    # type: (Entry, Entry) -> bool
    return theirs["dtype"] == ours["dtype"] != OPAQUE and theirs["shape"] == ours["shape"]


def can_stand_in(theirs, ours):
    # type: (Entry, Entry) -> bool
    """Whether the recorded value can be fed to our tensor. Its size may be another, as with a padded batch."""
    tensor = ours["element"]
    is_same_type = theirs["dtype"] == ours["dtype"] == tensor.dtype.base_dtype.name
    return is_same_type and bool(tensor.get_shape().is_compatible_with(theirs["shape"]))
