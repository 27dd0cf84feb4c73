"""Nodes that sessions can run, but that the program neither sees nor exports.

They are added to the graph below its Python objects, and have no edge to its ops. A step reaches them by rewiring.
"""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from tfcompat_legacy.fast.patching import intercept
from tfcompat_legacy.private import fast as private
from tfcompat_legacy.runtime.modern import tf

PREFIX = "tfcompat_legacy_hidden"
_ATTRIBUTE = "_tfcompat_hidden"
_lock = threading.RLock()
_exporting = threading.local()
_numbers = itertools.count(1)
Built = TypeVar("Built")


@dataclass
class _Additions:
    by_key: dict[Hashable, Any] = field(default_factory=dict)
    functions: set[str] = field(default_factory=set)


def once(graph: Any, key: Hashable, build: Callable[[], Built]) -> Built:
    """Hide in `graph` the ops that `build` makes, unless that was done for `key`. It returns names, not tensors."""
    with _lock:
        if not hasattr(graph, _ATTRIBUTE):
            setattr(graph, _ATTRIBUTE, _Additions())
        added = getattr(graph, _ATTRIBUTE)
        if key not in added.by_key:
            with tf.Graph().as_default() as scratch, tf.name_scope(f"{PREFIX}_{next(_numbers)}"):
                built = build()
            nodes = scratch.as_graph_def()
            added.functions.update(function.signature.name for function in nodes.library.function)
            _import(graph, nodes)
            added.by_key[key] = built
        return cast(Built, added.by_key[key])


def _import(graph: Any, nodes: Any) -> None:
    options = private.c_api_util.ScopedTFImportGraphDefOptions()
    with (
        private.c_api_util.tf_buffer(nodes.SerializeToString()) as serialized,
        graph._mutation_lock(),
        graph._c_graph.get() as c_graph,
    ):
        results = private.c_api.TF_GraphImportGraphDefWithResults(c_graph, serialized, options.options)
    private.c_api_util.ScopedTFImportGraphDefResults(results)


def _delete(messages: Any, is_hidden: Callable[[Any], bool]) -> None:
    for index in reversed(range(len(messages))):
        if is_hidden(messages[index]):
            del messages[index]


def _export(
    export: Callable[..., Any], graph: Any, from_version: Any = None, add_shapes: bool = False, **how: Any
) -> Any:
    """Graph._as_graph_def, under every way to save a graph. It is steered to read the graph through `_visible`."""
    if not hasattr(graph, _ATTRIBUTE):
        return export(graph, from_version, add_shapes, **how)
    _exporting.functions = getattr(graph, _ATTRIBUTE).functions
    try:
        return export(graph, from_version, add_shapes, use_pybind11_proto=True)
    finally:
        del _exporting.functions


def _visible(read: Callable[[Any], Any], c_graph: Any) -> Any:
    """TF_GraphToGraphDefPybind."""
    if not hasattr(_exporting, "functions"):
        return read(c_graph)
    with private.c_api_util.tf_buffer() as serialized:
        private.c_api.TF_GraphToGraphDef(c_graph, serialized)
        nodes = tf.GraphDef.FromString(private.c_api.TF_GetBuffer(serialized))
    had_functions = bool(nodes.library.function)
    _delete(nodes.node, lambda node: node.name.startswith(PREFIX))
    _delete(nodes.library.function, lambda function: function.signature.name in _exporting.functions)
    if had_functions and not nodes.library.function:
        nodes.versions.ClearField("min_consumer")  # functions raised it
    return nodes


def _newly_imported(list_new: Callable[[Any], list[Any]], graph: Any) -> list[Any]:
    """Graph.new_operations, which tells import_graph_def what to make Python objects for."""
    if not hasattr(graph, _ATTRIBUTE):
        return list_new(graph)
    return [op for op in list_new(graph) if not private.c_api.TF_OperationName(op).startswith(PREFIX)]


def install() -> None:
    intercept(tf.Graph, "_as_graph_def", _export)
    intercept(private.c_api, "TF_GraphToGraphDefPybind", _visible)
    intercept(tf.Graph, "new_operations", _newly_imported)
