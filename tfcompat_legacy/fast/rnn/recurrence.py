"""An RNN in the program's graph, and its gradients, described by the tensors at their edges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from tfcompat_legacy.fast.rnn.step import Step


@dataclass(eq=False)
class Recurrence:
    """An unrolled RNN has an entry for each step in `inputs`, `outputs`, `states` and `noises`.

    A loop has one in each: the whole time-major sequences, the last states, and the random ops of its body.
    """

    step: Step
    is_loop: bool
    inputs: list[Any]
    outputs: list[Any]
    states: list[list[Any]]
    noises: list[list[Any]]
    initial: list[Any]
    weights: list[Any]
    lengths: Any = None
    first_time: int = 0  # of the first step, on the clock that `lengths` count by
    inner: set[Any] = field(default_factory=set)  # the ops between the edges
    entrances: list[tuple[Any, int]] = field(default_factory=list)  # of a loop: the op and port that take each source
    gradients: list[Gradient] = field(default_factory=list)

    @property
    def name(self) -> str:
        return str(self.outputs[0].op.name)

    @property
    def draws_in_loop(self) -> bool:
        """Whether it is a loop with seeded dropout, whose stream depends on being drawn step by step."""
        return self.is_loop and any(op.get_attr("seed") or op.get_attr("seed2") for op in self.noises[0])

    @property
    def sources(self) -> list[Any]:
        """What it can be differentiated by."""
        return [*self.inputs, *self.initial, *self.weights]

    @property
    def needs(self) -> list[Any]:
        return self.sources if self.lengths is None else [*self.sources, self.lengths]

    def first(self, count: int) -> Recurrence:
        """The first `count` entries, which need none of the later inputs."""
        lists = {name: getattr(self, name)[:count] for name in ("inputs", "outputs", "states", "noises")}
        return replace(self, **lists)


@dataclass(eq=False)
class Gradient:
    """One pass back through the first `len(to_outputs)` entries of a recurrence. None is no gradient."""

    to_outputs: list[Any]
    to_states: list[Any]
    results: list[tuple[list[int], Any]]  # each is the sum of the gradients of these sources, by their numbers
    op_ids: range = range(0)
    # Where the graph holds this pass as a loop: the op that hands its results on, and a way to get them unrolled.
    outlet: Any = None
    unrolled: Callable[[], list[Any]] = list

    @property
    def needs(self) -> list[Any]:
        return [tensor for tensor in (*self.to_outputs, *self.to_states) if tensor is not None]
