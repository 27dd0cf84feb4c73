"""Reading and rewriting whole graphs."""

from __future__ import annotations

from collections.abc import Sequence

import tensorflow.compat.v1 as tf

__all__ = ["fuse_op", "get_placeholders"]


def get_placeholders(graph: tf.Graph) -> list[tf.Tensor]:
    if not isinstance(graph, tf.Graph):
        raise TypeError(f"graph must be a tf.Graph, not {graph!r}")
    return [operation.outputs[0] for operation in graph.get_operations() if operation.type == "Placeholder"]


def fuse_op(graph_def: tf.GraphDef, input_nodes: Sequence[str], output_nodes: Sequence[str],
            output_dtypes: Sequence[int], output_quantized: bool, op_name: str,
            op_type: str) -> tf.GraphDef:  # fmt: skip
    """A copy of the graph with one node in place of all between `input_nodes` and `output_nodes`."""
    upstream = {node.name for node in tf.graph_util.extract_sub_graph(graph_def, input_nodes).node}
    covered = {node.name for node in tf.graph_util.extract_sub_graph(graph_def, output_nodes).node}
    nodes = {node.name: node for node in graph_def.node}
    off_limits = upstream.difference(input_nodes)
    for name in covered.difference(upstream, output_nodes):
        if strays := off_limits.intersection(source.lstrip("^").partition(":")[0] for source in nodes[name].input):
            raise TypeError(f"{name} reads {', '.join(sorted(strays))}, which input_nodes does not list")

    result = tf.GraphDef(library=graph_def.library, versions=graph_def.versions)
    result.node.extend(node for name, node in nodes.items() if name in upstream)
    fused = result.node.add(name=op_name, op=op_type, input=input_nodes)
    fused.attr["_output_types"].list.type.extend(output_dtypes)
    fused.attr["_output_quantized"].b = output_quantized
    for index, name in enumerate(output_nodes):
        if len(nodes[name].input) != 1:
            raise ValueError(f"the output node {name} must have one input, but has {len(nodes[name].input)}")
        result.node.append(nodes[name])
        result.node[-1].input[0] = f"{op_name}:{index}" if index else op_name
    result.node.extend(node for name, node in nodes.items() if name not in upstream and name not in covered)
    return result
