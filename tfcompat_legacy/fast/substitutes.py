"""Stand-ins for the ops that would leave the calling thread even in a small step."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

import numpy as np

from tfcompat_legacy.fast import hidden
from tfcompat_legacy.fast.callables import Prepared, Signature
from tfcompat_legacy.fast.log import NotCovered
from tfcompat_legacy.fast.walking import constant
from tfcompat_legacy.runtime.modern import tf

_NEEDS_THREADS = re.compile(r"(Parallel|MapAndBatch).*Dataset|PyFunc")


def _swaps_time_and_batch(op: Any, fed: Collection[str]) -> bool:
    if op.type != "Transpose" or op._control_flow_context or op.control_inputs:
        return False
    sequence, order = op.inputs
    while order.op.type in ("InvertPermutation", "ConcatV2") and order.name not in fed:
        order = order.op.inputs[0]
    is_sequence = sequence.dtype == tf.float32 and sequence.shape.ndims == 3
    return is_sequence and order.name not in fed and constant(order) in ([1, 0], [1, 0, 2])


def _swap_without_onednn(op: Any) -> dict[str, str]:
    """oneDNN wakes its threads for a Transpose op of any size."""
    sequence = tf.placeholder(tf.float32)
    swapped = tf.raw_ops.Einsum(inputs=[sequence], equation="abc->bac")
    return {sequence.name: op.inputs[0].name, op.outputs[0].name: swapped.name}


def for_transpositions(graph: Any, ops: Collection[Any], signature: Signature) -> dict[str, str]:
    swaps = [op for op in ops if _swaps_time_and_batch(op, signature.feeds)]
    wirings = [hidden.once(graph, op, partial(_swap_without_onednn, op)) for op in swaps]
    return {name: source for wiring in wirings for name, source in wiring.items()}


def stream_of(graph: Any, ops: Collection[Any], signature: Signature) -> Any:
    """The op that gives a step its elements, or None. Raises NotCovered if they cannot be taken ahead of the step."""
    streams = [op for op in ops if op.type.startswith("IteratorGetNext") or op.type == "MakeIterator"]
    if not streams:
        return None
    op = streams[0]
    waited_for = op.name in signature.targets or any(op in other.control_inputs for other in ops)
    if len(streams) > 1 or op.type != "IteratorGetNext" or op._control_flow_context or op.control_inputs or waited_for:
        raise NotCovered("it does more with its iterators than take one element")
    if not all(tensor.dtype.is_floating or tensor.dtype.is_integer or tensor.dtype.is_bool for tensor in op.outputs):
        raise NotCovered("its iterator gives more than numbers")
    if sum(op.inputs[0] is tensor for other in ops for tensor in other.inputs) > 1:
        raise NotCovered("it does more with its iterators than take one element")
    in_functions = (node.op for function in graph._functions.values() for node in _nodes_of(function))
    if any(map(_NEEDS_THREADS.search, {*(other.type for other in graph.get_operations()), *in_functions})):
        raise NotCovered("its input pipeline may need the pool")
    return op


def _nodes_of(function: Any) -> Any:
    return function.cached_definition.node_def


def _take_at_once(op: Any) -> tuple[dict[str, str], list[str], str]:
    """Wiring for an IteratorGetNextSync, its outputs, and the handle of an endless iterator of zeros."""
    handle = tf.placeholder(tf.resource, [])
    structure = {name: op.get_attr(name) for name in ("output_types", "output_shapes")}
    element = tf.raw_ops.IteratorGetNextSync(iterator=handle, **structure)
    zeros = tuple(
        tf.zeros([size or 0 for size in (tensor.shape.as_list() if tensor.shape.ndims else ())], tensor.dtype)
        for tensor in op.outputs
    )
    idle = tf.data.make_one_shot_iterator(tf.data.Dataset.from_tensors(zeros).repeat()).get_next()[0].op.inputs[0]
    return {handle.name: op.inputs[0].name}, [tensor.name for tensor in element], idle.name


class Intake:
    """Takes an iterator's element on the calling thread, so that the rest of a step can be fed it."""

    def __init__(self, session: Any, op: Any, signature: Signature) -> None:
        wiring, element, idle = hidden.once(session._graph, op, partial(_take_at_once, op))
        self._names = element[0].partition(":")[0], op.name
        taken = [(tensor.name, own) for tensor, own in zip(op.outputs, element, strict=True)]
        taken = [pair for pair in taken if pair[0] not in signature.feeds]
        self._take = Prepared(session, Signature(signature.feeds, tuple(own for _, own in taken), ()), wiring, True)
        feeds = (*signature.feeds, *(name for name, _ in taken))
        self.rest = Signature(feeds, tuple(name for name in signature.fetches if name not in feeds), signature.targets)
        # The graph optimizer may keep a fed op as a control input. It must not take a second element then.
        self.rewired = {op.inputs[0].name: idle}
        self._places = [(*self.rest.fetches, *feeds).index(name) for name in signature.fetches]

    def feeds(self, session: Any, values: Sequence[Any]) -> list[Any]:
        try:
            return [*values, *map(np.asarray, self._take(session, values))]
        except tf.errors.OpError as error:
            failure = type(error)(None, None, error.message.replace(*self._names))
        raise failure

    def results(self, feeds: list[Any], fetched: list[Any]) -> list[Any]:
        count = len(fetched)
        return [fetched[place] if place < count else feeds[place - count].copy()[()] for place in self._places]
