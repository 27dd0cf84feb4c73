"""Decide, for one step of a program, which RNNs to run as compiled loops, and when that will pay."""

from __future__ import annotations

import math
import re
from collections import deque
from collections.abc import Sequence
from typing import Any

from tfcompat_legacy.fast.callables import Signature
from tfcompat_legacy.fast.estimates import SECONDS_PER_MULTIPLICATION
from tfcompat_legacy.fast.log import NotCovered, note_plain
from tfcompat_legacy.fast.rnn import island, layout
from tfcompat_legacy.fast.rnn.recurrence import Gradient, Recurrence
from tfcompat_legacy.fast.rnn.registry import Registry, registry_of
from tfcompat_legacy.fast.rnn.survey import Survey, Use
from tfcompat_legacy.fast.walking import fed_tensors, needed_ops, results_of

# A step is fused once it has run this often, and for this long by the estimate below.
CALLS_BEFORE_FUSING = 2
SECONDS_BEFORE_FUSING = 0.01
_FIRST_CREDIT, _MOST_CREDIT = 1.2, 4.0  # seconds; importing TensorFlow quickly saves about the first
_SECONDS_TO_PREPARE, _OPS_PREPARED = 0.2, 1000  # at least, and for each so many
_SECONDS_TO_COMPILE_OP = 0.006
_SHARE_SAVED = 0.6
_SECONDS_PER_OP, _COST_OF_GRADIENT = 1e-6, 3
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
    fed = fed_tensors(graph, signature)
    rewired: dict[str, str] = {}
    with registry.lock:
        for recurrence in registry.recurrences:
            if not recurrence.is_loop and any(tensor.op in recurrence.inner for tensor in fed.values()):
                needed = needed_ops(graph, signature)
                for gradient in recurrence.gradients:
                    if gradient.outlet in needed:
                        pairs = zip(gradient.results, _unrolled(graph, gradient), strict=True)
                        rewired |= {rolled.name: unrolled.name for (_, rolled), unrolled in pairs}
    return rewired


def _unrolled(graph: Any, gradient: Gradient) -> list[Any]:
    was_finalized = graph.finalized
    graph._unsafe_unfinalize()
    try:
        return gradient.unrolled()
    finally:
        if was_finalized:
            graph.finalize()


def _survey(graph: Any, registry: Registry, signature: Signature) -> Survey:
    fed, whole = fed_tensors(graph, signature), []
    with registry.lock:
        for recurrence in registry.read():
            if _is_fed_inside(recurrence, fed):
                note_plain(f"The RNN at {recurrence.name}", "a tensor inside it is fed")
            else:
                whole.append(recurrence)
        while True:
            survey = Survey(results_of(graph, signature), whole, fed, gradients=True)
            early = [recurrence for recurrence, use in survey.uses.items() if _needs_early_state(recurrence, use)]
            if not early:
                return survey
            for recurrence in early:
                note_plain(f"The RNN at {recurrence.name}", "the state after an early step is needed")
                whole.remove(recurrence)


def _needs_early_state(recurrence: Recurrence, use: Use) -> bool:
    lasts = use.lengths
    return any(
        entry + 1 not in lasts and tensor is not recurrence.outputs[entry] for entry, tensor in use.results.values()
    )


def _passes(use: Use) -> int:
    """Its work, where a run forward is 1."""
    return 1 + _COST_OF_GRADIENT * len(use.gradients)


def _broadcasts_state(recurrence: Recurrence, rows: int | None) -> bool:
    return rows != 1 and any(state.shape.ndims and state.shape.as_list()[0] == 1 for state in recurrence.initial)


class Fusion:
    """Watches the sizes that a step's RNNs run with, by having the plain step fetch their inputs as well."""

    # Compiling is a bet that the step will go on. All steps pay for it from one account, which their savings fill.
    # Once that is empty, a step first runs plainly for as long as compiling takes.
    credit = _FIRST_CREDIT

    def __init__(self, graph: Any, signature: Signature) -> None:
        self._graph, self._signature = graph, signature
        registry = registry_of(graph)
        survey = _survey(graph, registry, signature) if registry else None
        self._uses, self.other_ops = (survey.uses, survey.ops) if survey else ({}, set())
        firsts = [recurrence.inputs[0] for recurrence in self._uses]
        unknown = {first.name for first in firsts if not first.shape.is_fully_defined()}
        extra = sorted(unknown - {*signature.feeds, *signature.fetches})
        self.watching = signature._replace(fetches=(*signature.fetches, *extra))
        self.is_waiting = bool(self._uses)
        self._calls, self._seconds = 0, 0.0
        passes = {(one.step, _passes(use)) for one, use in self._uses.items()}  # equal steps share their code
        self._cost = sum(len(step.nodes) * count for step, count in passes) * _SECONDS_TO_COMPILE_OP
        self._cost += _SECONDS_TO_PREPARE * max(1, sum(len(one.inner) for one in self._uses) / _OPS_PREPARED)
        self._sizes: dict[Recurrence, deque[tuple[int, int]]] = {one: deque(maxlen=32) for one in self._uses}

    @property
    def is_due(self) -> bool:
        has_repeated = self.is_waiting and self._calls >= CALLS_BEFORE_FUSING and self._seconds >= SECONDS_BEFORE_FUSING
        return has_repeated and Fusion.credit + self._seconds >= self._cost

    def earn(self) -> bool:
        """Credit the saving of one fused call. Returns whether there is room for more."""
        Fusion.credit = min(_MOST_CREDIT, Fusion.credit + _SHARE_SAVED * self._seconds / self._calls)
        return Fusion.credit < _MOST_CREDIT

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
                each += rows * layout.matrix_entries(recurrence.step) * SECONDS_PER_MULTIPLICATION
                self._seconds += steps * each * _passes(use)
            self._calls += 1
        return results[: len(self._signature.fetches)]

    def from_the_start(self) -> dict[str, str]:
        """Rewiring for the calls before the step is fused: a seeded stream cannot move to another op midway."""
        rewired: dict[str, str] = {}
        for recurrence, use in self._uses.items():
            if recurrence.draws_in_loop and not _broadcasts_state(recurrence, recurrence.inputs[0].shape.as_list()[1]):
                rewired |= self._rewiring(recurrence, use, layout.UNCOMPILED)
        return rewired

    def build(self, config: Any) -> tuple[dict[str, str], float]:
        """The rewiring that fuses the step, and the seconds of its work that could go to other threads."""
        self.is_waiting = False
        rewired: dict[str, str] = {}
        seconds = 0.0
        for recurrence, use in self._uses.items():
            steps, rows = self._sizes[recurrence][-1]
            if _broadcasts_state(recurrence, rows):
                raise NotCovered(f"the RNN at {recurrence.name} starts from one row of state for the whole batch")
            chosen = layout.choose(recurrence.step, self._sizes[recurrence], config)
            rewired |= self._rewiring(recurrence, use, chosen)
            multiplications = steps * rows * layout.matrix_entries(recurrence.step)
            seconds += math.inf if chosen.parts > 1 else multiplications * SECONDS_PER_MULTIPLICATION
        Fusion.credit = max(0, Fusion.credit - self._cost)
        return rewired, seconds

    def _rewiring(self, recurrence: Recurrence, use: Use, chosen: layout.Layout) -> dict[str, str]:
        needed = {tensor.name for _, tensor in use.results.values()}
        needed |= {own.results[number][1].name for own, numbers in use.gradients.items() for number in numbers}
        rewired: dict[str, str] = {}
        for entries in use.lengths:
            gradients = {own: numbers for own, numbers in use.gradients.items() if len(own.to_outputs) == entries}
            wiring = island.wiring_for(self._graph, recurrence, entries, gradients, chosen)
            outlets = {name: wiring.outlets[name] for name in needed & wiring.outlets.keys()}
            rewired = wiring.inlets | outlets | rewired  # a shorter one comes first, since it waits for less
        return rewired

    def repeatable_part(self) -> Signature | None:
        """The step that runs the plain RNNs forward and no more, unless that would take input from a stream."""
        ends = {recurrence.outputs[use.entries - 1].name for recurrence, use in self._uses.items()}
        forward = Signature(self._signature.feeds, tuple(ends), ())
        stateful = (op for op in needed_ops(self._graph, forward) if op.op_def.is_stateful)
        return forward if ends and all(_HARMLESS_STATE.search(op.type) for op in stateful) else None
