"""Find the ops that results depend on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from tfcompat_legacy.fast.callables import Signature
from tfcompat_legacy.runtime.modern import tf


def ancestors(roots: Iterable[Any], detour: Callable[[Any], Iterable[Any] | None]) -> set[Any]:
    """The ops behind the tensors and ops `roots`.

    `detour(tensor)` gives None to go on to the tensor's op, or else what to visit in its place.
    """
    found: set[Any] = set()
    pending = list(roots)
    while pending:
        item = pending.pop()
        if not isinstance(item, tf.Operation):
            instead = detour(item)
            if instead is not None:
                pending.extend(instead)
                continue
            item = item.op
        if item not in found:
            found.add(item)
            pending.extend(item.inputs)
            pending.extend(item.control_inputs)
    return found


def results_of(graph: Any, signature: Signature) -> list[Any]:
    return [graph.as_graph_element(name) for name in signature.fetches + signature.targets]


def fed_tensors(graph: Any, signature: Signature) -> dict[int, Any]:
    """By id: tensors are not always hashable, and compare by value once a program enables that."""
    return {id(tensor): tensor for tensor in map(graph.as_graph_element, signature.feeds)}


def needed_ops(graph: Any, signature: Signature) -> set[Any]:
    fed = fed_tensors(graph, signature)
    return ancestors(results_of(graph, signature), lambda tensor: () if id(tensor) in fed else None)


def constant(tensor: Any) -> Any:
    """Its value, if it is a constant. tf.get_static_value would forbid feeding it."""
    return tf.make_ndarray(tensor.op.get_attr("value")).tolist() if tensor.op.type == "Const" else None
