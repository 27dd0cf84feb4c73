"""Find the RNNs that some results depend on, and whether they touch them only at their edges."""

from __future__ import annotations

import graphlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from tfcompat_legacy.fast.log import note_plain
from tfcompat_legacy.fast.rnn.recurrence import Gradient, Recurrence
from tfcompat_legacy.fast.walking import ancestors


@dataclass
class Use:
    """What is needed of one recurrence."""

    entries: int = 0  # how many, by anything
    results: dict[int, tuple[int, Any]] = field(default_factory=dict)  # outputs and states by id, with their entry
    gradients: dict[Gradient, set[int]] = field(default_factory=dict)  # with the numbers of their needed results

    @property
    def lengths(self) -> list[int]:
        """The numbers of entries at which the run forward or a gradient ends, shortest first."""
        return sorted({self.entries, *(len(gradient.to_outputs) for gradient in self.gradients)})


class Survey:
    """Walks back from `roots`, stepping over each recurrence that is whole, and over its gradients if asked to."""

    def __init__(
        self, roots: list[Any], recurrences: Iterable[Recurrence], ends: Collection[int] = (), gradients: bool = False
    ) -> None:
        self._ends, self._with_gradients = ends, gradients
        whole = list(recurrences)
        while True:
            self.uses: dict[Recurrence, Use] = {}
            self._edges = {id(edge[0]): edge[1:] for recurrence in whole for edge in self._edges_of(recurrence)}
            self.ops = ancestors(roots, self._detour)
            opened = [recurrence for recurrence in whole if not recurrence.inner.isdisjoint(self.ops)]
            if not opened and not (opened := self._in_a_circle()):
                return
            for recurrence in opened:
                note_plain(f"The RNN at {recurrence.name}", "a tensor inside it is needed")
                whole.remove(recurrence)

    def _edges_of(self, recurrence: Recurrence) -> Iterator[tuple[Any, Recurrence, Gradient | None, int]]:
        for entry, (output, states) in enumerate(zip(recurrence.outputs, recurrence.states, strict=True)):
            yield from ((tensor, recurrence, None, entry) for tensor in (output, *states))
        for gradient in recurrence.gradients if self._with_gradients else ():
            yield from ((tensor, recurrence, gradient, number) for number, (_, tensor) in enumerate(gradient.results))

    def _detour(self, tensor: Any) -> list[Any] | None:
        if id(tensor) in self._ends:
            return []
        if id(tensor) not in self._edges:
            return None
        recurrence, gradient, number = self._edges[id(tensor)]
        use, needs = self.uses.setdefault(recurrence, Use()), []
        if gradient is None:
            use.results[id(tensor)] = number, tensor
            entries = number + 1
        else:
            needs = [] if gradient in use.gradients else gradient.needs
            use.gradients.setdefault(gradient, set()).add(number)
            entries = len(gradient.to_outputs)
        needs += recurrence.inputs[use.entries : entries] if use.entries else recurrence.first(entries).needs
        use.entries = max(use.entries, entries)
        return needs

    def _in_a_circle(self) -> list[Recurrence]:
        """Unrolled RNNs that feed each other, so that none can run as a whole before the rest."""
        unrolled = {recurrence: use for recurrence, use in self.uses.items() if not recurrence.is_loop}
        if len(unrolled) < 2:
            return []
        order: graphlib.TopologicalSorter[Recurrence] = graphlib.TopologicalSorter()
        for recurrence, use in unrolled.items():

            def stop_at_unrolled(tensor: Any, recurrence: Recurrence = recurrence) -> tuple[()] | None:
                other, gradient, _ = self._edges.get(id(tensor), (None, None, 0))
                if other is None or other not in unrolled or gradient is not None:
                    return None
                order.add(recurrence, other)
                return ()

            ancestors(recurrence.first(use.entries).needs, stop_at_unrolled)
        try:
            order.prepare()
        except graphlib.CycleError as circle:
            return list(set(circle.args[1]))
        return []
