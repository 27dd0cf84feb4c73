"""Make the graphs that old TensorFlow wrote acceptable to the modern importer. The caller's protos are not changed."""

from __future__ import annotations

import copy
import re
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.restored.saved import removed_ops
from tfcompat_legacy.runtime.modern import tf

_LAST_OLD_PRODUCER = 134  # the GraphDef version of 1.15
_STALE_SHAPE = re.compile(r"Node '(.+?)' has an _output_shapes attribute inconsistent .* output #(\d+)")


def is_old(graph_def: Any) -> bool:
    return isinstance(graph_def, tf.GraphDef) and graph_def.versions.producer <= _LAST_OLD_PRODUCER


def repaired_graph(graph_def: Any, import_graph: Callable[[Any], Any]) -> Any:
    """`graph_def` or a repaired copy. `import_graph` is the modern importer, which is tried on a spare graph."""
    original = graph_def
    if removed_ops.occur_in(graph_def):
        graph_def = copy.deepcopy(original)
        removed_ops.replace(graph_def)
    while stale := _stale_output(graph_def, import_graph):
        graph_def = copy.deepcopy(original) if graph_def is original else graph_def
        _forget_shapes(graph_def, *stale)
    return graph_def


def _stale_output(graph_def: Any, import_graph: Callable[[Any], Any]) -> tuple[str, int] | None:
    """The first node and output whose recorded shape contradicts modern shape inference."""
    if not any("_output_shapes" in node.attr for node in graph_def.node):
        return None
    try:
        with tf.Graph().as_default():
            import_graph(graph_def)
    except ValueError as error:  # the real import reports any other fault
        if found := _STALE_SHAPE.search(str(error)):
            return found[1].removeprefix("import/"), int(found[2])
    return None


def _forget_shapes(graph_def: Any, name: str, output: int) -> None:
    """Leave that output of every op of its type to inference. Other recorded shapes stay: they hold `set_shape`."""
    op = next(node.op for node in graph_def.node if node.name == name)
    for node in graph_def.node:
        if node.op == op and "_output_shapes" in node.attr:
            for shape in node.attr["_output_shapes"].list.shape[output : output + 1]:
                shape.CopyFrom(tf.TensorShape(None).as_proto())


def repaired_meta_graph(meta_graph: Any) -> Any:
    """`meta_graph`, or a copy without a writer's version such as "0.12.head", which the importer cannot parse."""
    release = re.fullmatch(r"([01]\.\d+)\.\D.*", meta_graph.meta_info_def.tensorflow_version)
    if release is None:
        return meta_graph
    meta_graph = copy.deepcopy(meta_graph)
    meta_graph.meta_info_def.tensorflow_version = release[1]
    return meta_graph
