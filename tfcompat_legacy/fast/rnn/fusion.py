"""Decide, for one step of a program, which RNNs to run as compiled loops, and when that will pay."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Sequence
from typing import Any

from tfcompat_legacy.fast import hidden
from tfcompat_legacy.fast.callables import Signature
from tfcompat_legacy.fast.log import NotCovered, note, note_plain
from tfcompat_legacy.fast.rnn import layout
from tfcompat_legacy.fast.rnn.recurrence import Gradient, Recurrence
from tfcompat_legacy.fast.rnn.registry import Registry, registry_of
from tfcompat_legacy.fast.rnn.survey import Survey, Use
from tfcompat_legacy.fast.walking import fed_tensors, needed_ops, results_of
from tfcompat_legacy.runtime.modern import tf

# A step is fused once it has run this often, and for this long by the estimate below.
CALLS_BEFORE_FUSING = 2
SECONDS_BEFORE_FUSING = 0.01
_SECONDS_PER_OP, _SECONDS_PER_MULTIPLICATION, _COST_OF_GRADIENT = 1e-6, 2e-11, 3
_HARMLESS_STATE = re.compile(r"Variable$|VariableV2|VarHandle|ReadVariable|Random|TensorArray|Assert")


def _is_fed_inside(recurrence: Recurrence, fed: dict[int, Any]) -> bool:
    return any(
        tensor.op in recurrence.inner or any(tensor.op._id in gradient.op_ids for gradient in recurrence.gradients)
        for tensor in fed.values()
    )


def corrections(graph: Any, signature: Signature) -> dict[str, str]:
    """Rewiring that a step needs to be right: a gradient that is a loop cannot see a feed inside its RNN."""
    registry = registry_of(graph)
    if registry is None:
        return {}
    fed, rewired = fed_tensors(graph, signature), {}
    with registry.lock:
        for recurrence in registry.recurrences:
            if not recurrence.is_loop and any(tensor.op in recurrence.inner for tensor in fed.values()):
                needed = needed_ops(graph, signature)
                for gradient in recurrence.gradients:
                    if gradient.outlet in needed:
                        pairs = zip(gradient.outlet.outputs, _unrolled(graph, gradient), strict=True)
                        rewired |= {rolled.name: unrolled.name for rolled, unrolled in pairs}
    return rewired


def _unrolled(graph: Any, gradient: Gradient) -> list[Any]:
    assert gradient.unrolled is not None
    was_finalized = graph.finalized
    graph._unsafe_unfinalize()
    try:
        return gradient.unrolled()
    finally:
        if was_finalized:
            graph.finalize()


def _whole_uses(graph: Any, registry: Registry, signature: Signature) -> dict[Recurrence, Use]:
    fed, whole = fed_tensors(graph, signature), []
    with registry.lock:
        for recurrence in registry.read():
            if _is_fed_inside(recurrence, fed):
                note_plain(f"The RNN at {recurrence.name}", "a tensor inside it is fed")
            else:
                whole.append(recurrence)
        while True:
            uses = Survey(results_of(graph, signature), whole, fed, gradients=True).uses
            early = [recurrence for recurrence, use in uses.items() if _needs_early_state(recurrence, use)]
            if not early:
                return uses
            for recurrence in early:
                note_plain(f"The RNN at {recurrence.name}", "the state after an early step is needed")
                whole.remove(recurrence)


def _needs_early_state(recurrence: Recurrence, use: Use) -> bool:
    lasts = {use.entries, *(len(gradient.to_outputs) for gradient in use.gradients)}
    return any(
        entry + 1 not in lasts and tensor is not recurrence.outputs[entry] for entry, tensor in use.results.values()
    )


class Fusion:
    """Watches the sizes that a step's RNNs run with, by having the plain step fetch their inputs as well."""

    def __init__(self, graph: Any, signature: Signature) -> None:
        self._graph, self._signature = graph, signature
        self._registry = registry_of(graph)
        self._uses = _whole_uses(graph, self._registry, signature) if self._registry else {}
        firsts = [recurrence.inputs[0] for recurrence in self._uses]
        unknown = {first.name for first in firsts if not first.shape.is_fully_defined()}
        extra = sorted(unknown - {*signature.feeds, *signature.fetches})
        self.watching = signature._replace(fetches=(*signature.fetches, *extra))

    def restart(self) -> None:
        self.is_waiting = bool(self._uses)
        self._calls, self._seconds = 0, 0.0
        self._sizes: dict[Recurrence, deque[tuple[int, int]]] = {one: deque(maxlen=32) for one in self._uses}

    @property
    def is_due(self) -> bool:
        return self.is_waiting and self._calls >= CALLS_BEFORE_FUSING and self._seconds >= SECONDS_BEFORE_FUSING

    def observe(self, values: Sequence[Any], results: list[Any]) -> list[Any]:
        """Take note of a call of `watching`. Returns the results that the program asked for."""
        if self.is_waiting:
            arrays = dict(zip(self.watching.feeds + self.watching.fetches, [*values, *results], strict=True))
            for recurrence, use in self._uses.items():
                first = recurrence.inputs[0]
                shape = arrays[first.name].shape if first.name in arrays else first.shape.as_list()
                steps, rows = shape[:2] if recurrence.is_loop else (use.entries, shape[0])
                self._sizes[recurrence].append((steps, rows))
                each = len(recurrence.step.nodes) * _SECONDS_PER_OP
                each += rows * layout.matrix_entries(recurrence.step) * _SECONDS_PER_MULTIPLICATION
                self._seconds += steps * each * (1 + _COST_OF_GRADIENT * len(use.gradients))
            self._calls += 1
        return results[: len(self._signature.fetches)]

    def build(self, config: Any) -> tuple[dict[str, str], bool]:
        """The rewiring that fuses the step, and whether any batch is split among threads."""
        assert self._registry is not None
        rewired: dict[str, str] = {}
        is_split = False
        try:
            with self._registry.lock:
                for recurrence, use in self._uses.items():
                    chosen = layout.choose(recurrence.step, self._sizes[recurrence], config)
                    rewired |= self._rewiring(recurrence, use, chosen)
                    is_split |= chosen.parts > 1
                    note(f"The RNN at {recurrence.name} runs compiled in {self._signature}, in {chosen.parts} part(s)")
        finally:
            self.is_waiting = False
        return rewired, is_split

    def _rewiring(self, recurrence: Recurrence, use: Use, chosen: layout.Layout) -> dict[str, str]:
        rows = self._sizes[recurrence][-1][1]
        if not all(state.shape.is_compatible_with([rows, None]) for state in recurrence.initial):
            raise NotCovered("its initial state has fewer rows than its input")
        needed = {tensor.name for _, tensor in use.results.values()}
        needed |= {own.results[number][1].name for own, numbers in use.gradients.items() for number in numbers}
        rewired: dict[str, str] = {}
        for entries in sorted({use.entries, *(len(gradient.to_outputs) for gradient in use.gradients)}):
            gradients = {own: numbers for own, numbers in use.gradients.items() if len(own.to_outputs) == entries}
            island = self._island(recurrence, entries, gradients, chosen)
            outlets = {name: island.outlets[name] for name in needed & island.outlets.keys()}
            rewired = island.inlets | outlets | rewired  # a shorter one comes first, since it waits for less
        return rewired

    def _island(
        self, recurrence: Recurrence, entries: int, gradients: dict[Gradient, set[int]], chosen: layout.Layout
    ) -> Any:
        from tfcompat_legacy.fast.rnn.island import Island

        assert self._registry is not None
        key = entries, frozenset((own, frozenset(numbers)) for own, numbers in gradients.items()), chosen
        if key not in recurrence.islands:
            self._registry.islands += 1
            with tf.Graph().as_default() as nodes, tf.name_scope(f"{hidden.PREFIX}_{self._registry.islands}"):
                island = Island(recurrence.first(entries), gradients, chosen)
            hidden.add(self._graph, nodes.as_graph_def())
            recurrence.islands[key] = island.wiring
        return recurrence.islands[key]

    def repeatable_part(self) -> Signature | None:
        """The step that runs the plain RNNs forward and no more, unless that would take input from a stream."""
        ends = {recurrence.outputs[use.entries - 1].name for recurrence, use in self._uses.items()}
        forward = Signature(self._signature.feeds, tuple(ends), ())
        stateful = (op for op in needed_ops(self._graph, forward) if op.op_def.is_stateful)
        return forward if all(_HARMLESS_STATE.search(op.type) for op in stateful) else None
