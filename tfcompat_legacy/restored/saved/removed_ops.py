"""Rewrite the nodes whose ops modern TensorFlow lacks, or can no longer run. Each node keeps its name."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from tfcompat_legacy.runtime.modern import tf

_BATCHING = ("BatchDataset", "PaddedBatchDataset")
_PASSING_ON = ("Enter", "Exit", "Identity", "Merge", "NextIteration", "Switch")
_HANDLE_SOURCES = ("TensorArrayV2", "TensorArrayGradV2", *_PASSING_ON)


def _transform_images(node: Any, new_input: Callable[..., Any]) -> Any:
    images, transforms = new_input(node.attr["dtype"].type), new_input(tf.float32)
    return tf.raw_ops.ImageProjectiveTransformV2(
        images=images,
        transforms=transforms,
        output_shape=tf.shape(images)[1:3],
        interpolation=node.attr["interpolation"].s or "NEAREST",
    )


def _gather_tree(node: Any, new_input: Callable[..., Any]) -> Any:
    from tfcompat_legacy.contrib.seq2seq.beams import gather_tree, gather_tree_by_length

    dtype = node.attr["T"].type
    ids, parents = new_input(dtype, 3), new_input(dtype, 3)
    if len(_data_inputs(node)) == 3:  # up to 1.4
        return gather_tree_by_length(ids, parents, new_input(dtype, 2))
    return gather_tree(ids, parents, new_input(tf.int32, 1), new_input(dtype, 0))


# By op, a function that builds the same result from modern ops.
_BUILDERS = {"ImageProjectiveTransform": _transform_images, "GatherTree": _gather_tree}


def _data_inputs(node: Any) -> list[str]:
    return [name for name in node.input if not name.startswith("^")]


def _batching_nodes(graph_def: Any) -> Iterator[tuple[Any, Any, str]]:
    """Each old batching node, the list that holds it, and how that list spells a constant's output."""
    bodies = [(graph_def.node, ""), *((function.node_def, ":output:0") for function in graph_def.library.function)]
    return ((node, nodes, ending) for nodes, ending in bodies for node in list(nodes) if node.op in _BATCHING)


def occur_in(graph_def: Any) -> bool:
    has_old_ops = any(node.op in _BUILDERS or node.op == "TensorArrayV2" for node in graph_def.node)
    return has_old_ops or any(_batching_nodes(graph_def))


def replace(graph_def: Any) -> None:
    for node, nodes, ending in _batching_nodes(graph_def):
        keep = nodes.add(name=f"{node.name}/drop_remainder", op="Const")
        keep.attr["dtype"].type = tf.bool.as_datatype_enum
        keep.attr["value"].tensor.CopyFrom(tf.make_tensor_proto(False))
        node.op += "V2"
        node.input.insert(len(_data_inputs(node)), keep.name + ending)
    for node in list(graph_def.node):
        if build := _BUILDERS.get(node.op):
            graph_def.node.extend(_expand(node, build))
    _upgrade_tensor_arrays(graph_def)


def _upgrade_tensor_arrays(graph_def: Any) -> None:
    """The arrays of 0.12 still run, but have no gradient. Their handles were strings, and become resources."""
    readers = defaultdict(list)
    for node in graph_def.node:
        for name in _data_inputs(node):
            readers[name.partition(":")[0]].append(node)
    pending = [node for node in graph_def.node if node.op == "TensorArrayV2"]
    with_handles = {node.name: node for node in pending}
    while pending:
        source = pending.pop()
        for node in readers[source.name] if source.op in _HANDLE_SOURCES else ():
            if node.op not in _HANDLE_SOURCES and not re.fullmatch(r"TensorArray\w+V2", node.op):
                return  # such as the stacks of nested loops' gradients: this graph keeps its arrays
            if node.name not in with_handles:
                with_handles[node.name] = node
                pending.append(node)
    for node in with_handles.values():
        if node.op in _HANDLE_SOURCES and "_output_shapes" in node.attr:
            del node.attr["_output_shapes"]
        if node.op in _PASSING_ON:
            node.attr["T"].type = tf.resource.as_datatype_enum
        else:
            node.op = node.op.replace("V2", "V3")


def _expand(node: Any, build: Callable[..., Any]) -> list[Any]:
    """Turn `node` into the Identity of what `build` makes, and return the nodes of that."""
    sources, stand_ins = iter(_data_inputs(node)), {}

    def new_input(dtype: Any, rank: int | None = None) -> Any:
        placeholder = tf.placeholder(dtype, None if rank is None else [None] * rank)
        stand_ins[placeholder.op.name] = next(sources)
        return placeholder

    with tf.Graph().as_default() as graph, tf.name_scope(f"{node.name}/rebuilt/"), tf.device(node.device):
        result = build(node, new_input)
    parts = list(graph.as_graph_def().node)
    for part in parts:
        if part.name in stand_ins:
            _make_identity(part, stand_ins[part.name], part.attr["dtype"].type)
        elif not part.input:  # a constant must be in the same loop as the inputs
            part.input.append(f"^{next(iter(stand_ins))}")
    _make_identity(node, result.name, result.dtype.as_datatype_enum)
    return parts


def _make_identity(node: Any, source: str, dtype: int) -> None:
    node.op = "Identity"
    node.input[:] = [source, *(name for name in node.input if name.startswith("^"))]
    for key in [key for key in node.attr if not key.startswith("_")]:
        del node.attr[key]
    node.attr["T"].type = dtype
