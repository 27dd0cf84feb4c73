"""The RNNs of a graph. Calls of cells are only listed as they happen, and are read when first needed."""

from __future__ import annotations

import threading
from dataclasses import dataclass, field, replace
from typing import Any

from tfcompat_legacy.fast.log import NotCovered, note_plain, or_plain
from tfcompat_legacy.fast.rnn.recurrence import Recurrence
from tfcompat_legacy.fast.rnn.step import Reading
from tfcompat_legacy.fast.walking import ancestors
from tfcompat_legacy.runtime.modern import tf

FEWEST_STEPS = 6
_ATTRIBUTE = "_tfcompat_rnns"


@dataclass
class CellCall:
    cell: Any
    input: Any
    states: list[Any]
    output: Any
    new_states: list[Any]
    last_earlier_id: int  # ops are numbered as they are made
    lengths: Any = None
    time: int = 0
    unmasked: CellCall | None = None  # the cell's own results, where those above heed `lengths`

    def masked(self, lengths: Any, time: int, output: Any, new_states: list[Any], last_earlier_id: int) -> CellCall:
        results = {"output": output, "new_states": new_states, "last_earlier_id": last_earlier_id}
        return replace(self, lengths=lengths, time=time, unmasked=self, **results)

    def read(self) -> Reading:
        own = self.unmasked or self
        reading = Reading(own.input, own.states, own.output, own.new_states, own.last_earlier_id)
        if self.unmasked and reading.noises:
            raise NotCovered("static_rnn has both sequence_length and dropout")
        return reading


def _ops_between(results: list[Any], needs: list[Any], last_earlier_id: int) -> set[Any]:
    edge = set(map(id, needs))
    found = ancestors(results, lambda tensor: () if id(tensor) in edge or tensor.op._id <= last_earlier_id else None)
    return {op for op in found if op._id > last_earlier_id}


def _entrance(state: Any) -> Any:
    """The op that takes a loop variable's initial value."""
    for kind in ("Identity", "Switch", "Merge", "Enter"):
        op = state.op
        if op.type != kind:
            raise NotCovered("it is not a loop of Switch and Merge ops over plain tensors")
        state = op.inputs[0]
    return op


def _read_loop(
    call: CellCall, inputs: Any, outputs: Any, states: list[Any], lengths: Any, last_earlier_id: int
) -> Recurrence:
    reading = call.read()
    state_entrances = [_entrance(state) for state in call.states]
    initial = [op.inputs[0] for op in state_entrances]
    if not isinstance(inputs, tf.Tensor) or inputs.dtype != reading.step.dtype:
        raise NotCovered("its input is not a plain tensor")
    loop = Recurrence(
        reading.step, True, [inputs], [outputs], [states], [reading.noises], initial, reading.weights, lengths
    )
    loop.inner = _ops_between([outputs, *states], loop.needs, last_earlier_id)
    if any(other._id <= last_earlier_id for op in loop.inner for other in op.control_inputs):
        raise NotCovered("it is under control dependencies")
    (scatter,) = (op for op in loop.inner if op.type == "TensorArrayScatterV3")
    constants = {id(op.inputs[0]): op for op in loop.inner if op.type == "Enter" and op.get_attr("is_constant")}
    entrances = state_entrances + [constants[id(weight)] for weight in loop.weights]
    loop.entrances = [(scatter, 2), *((op, 0) for op in entrances)]
    return loop


@dataclass
class _Chain:
    """Calls of which each takes the state that the last one returned."""

    recurrence: Recurrence
    last_earlier_id: int
    checked: set[Any] = field(default_factory=set)  # ops that do not depend on the chain

    @classmethod
    def starting(cls, call: CellCall, reading: Reading) -> _Chain:
        empty = Recurrence(reading.step, False, [], [], [], [], call.states, reading.weights, call.lengths, call.time)
        return cls(empty, call.last_earlier_id)

    def continues_with(self, call: CellCall, reading: Reading) -> bool:
        own = self.recurrence
        if (
            reading.step != own.step
            or [*map(id, reading.weights)] != [*map(id, own.weights)]
            or call.lengths is not own.lengths
            or (call.lengths is not None and call.time != own.first_time + len(own.inputs))
        ):
            return False

        def stop_if_known(tensor: Any) -> tuple[()] | None:
            if tensor.op in own.inner:
                met.append(tensor)
            return () if met or tensor.op._id <= self.last_earlier_id or tensor.op in self.checked else None

        met: list[Any] = []
        behind = ancestors([call.input], stop_if_known)
        if met or not own.inner.isdisjoint(behind):
            note_plain(f"The RNN at {own.name}", "its inputs are made from its own earlier results")
            return False
        self.checked |= behind
        return True

    def add(self, call: CellCall, reading: Reading) -> None:
        own = self.recurrence
        own.inputs.append(call.input)
        own.outputs.append(call.output)
        own.states.append(call.new_states)
        own.noises.append(reading.noises)
        needs = [call.input, *call.states, *reading.weights]
        own.inner |= _ops_between([call.output, *call.new_states], needs, call.last_earlier_id)


def _read_chains(calls: list[CellCall]) -> list[Recurrence]:
    chains: list[_Chain] = []
    by_last_state: dict[tuple[int, ...], _Chain] = {}
    for call in calls:
        with or_plain(f"A step of {type(call.cell).__name__}"):
            reading = call.read()
            chain = by_last_state.pop(tuple(map(id, call.states)), None)
            if chain is None or not chain.continues_with(call, reading):
                chain = _Chain.starting(call, reading)
                chains.append(chain)
            chain.add(call, reading)
            by_last_state[tuple(map(id, call.new_states))] = chain
    long_enough = [chain.recurrence for chain in chains if len(chain.recurrence.inputs) >= FEWEST_STEPS]
    if chains and not long_enough:
        note_plain("An unrolled RNN", f"it has fewer than {FEWEST_STEPS} like steps in a row")
    return long_enough


class Registry:
    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.recurrences: list[Recurrence] = []
        self.disguises: list[Any] = []  # one for each call of tf.gradients that is under way
        self._steps: list[CellCall] = []
        self._loops: list[tuple[Any, ...]] = []

    def add_step(self, call: CellCall) -> None:
        self._steps.append(call)

    def add_loop(self, *loop: Any) -> None:
        self._loops.append(loop)

    def read(self) -> list[Recurrence]:
        """All the RNNs that the fast path covers."""
        with self.lock:
            steps, loops, self._steps, self._loops = self._steps, self._loops, [], []
            self.recurrences += _read_chains(steps)
            for loop in loops:
                with or_plain(f"The dynamic_rnn of {type(loop[0].cell).__name__}"):
                    self.recurrences.append(_read_loop(*loop))
            return list(self.recurrences)


def registry_of(graph: Any, create: bool = False) -> Registry | None:
    if create and not hasattr(graph, _ATTRIBUTE):
        setattr(graph, _ATTRIBUTE, Registry())
    return getattr(graph, _ATTRIBUTE, None)
