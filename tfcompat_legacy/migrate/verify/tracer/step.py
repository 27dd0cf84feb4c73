"""Make one call and note what went in and came out, in step with a recorded call if there is one.

In step, the call starts from the recorded variables and inputs, and the program is handed the recorded results.
So rounding never builds up, and the program takes the same path.
"""

from __future__ import absolute_import

from . import TYPE_CHECKING, footprint, values
from .matching import nudged, pair
from .store import ODDS, STRING

if TYPE_CHECKING:
    from typing import Any, Callable

    from .store import Reader  # noqa: F401

    Entry = dict[str, Any]


class Request(object):
    """The arguments of Session.run, taken apart."""

    def __init__(self, graph, fetches, feed_dict, is_monitored):
        # type: (Any, Any, Any, bool) -> None
        self.fetches, self.feed_dict, self.is_monitored = fetches, feed_dict, is_monitored
        self.wanted = fetches["caller"] if is_monitored else fetches  # the rest is for hooks, which go by the clock
        self.elements = [(key, graph.as_graph_element(leaf)) for key, leaf in values.leaves(self.wanted)]
        self.all_elements = [graph.as_graph_element(leaf) for _, leaf in values.leaves(fetches)]
        self.feeds = values.expand_feeds(graph, feed_dict)


class Step(object):
    def __init__(self, run, request, reach, drawn):
        # type: (Callable[..., Any], Request, footprint.Footprint, dict[str, list[str]]) -> None
        """`drawn` holds the streams behind those variables of the session that have their first, random value."""
        self._run, self._request, self._reach, self._drawn = run, request, reach, drawn
        self._feeds = {}  # type: dict[Any, Any]
        self._recorded = None  # type: dict[str, Any] | None
        self._nudge = 0
        self.may_wait = reach.may_wait
        self.call = {"streams": reach.streams}  # type: dict[str, Any]

    def follow(self, recording, index, nudge):
        # type: (Reader, int, int) -> None
        self._recording, self._recorded, self._nudge = recording, recording[index], nudge
        self.call["follows"] = index

    def _pairs(self, role, ours):
        # type: (str, list[Entry]) -> list[tuple[Entry, Entry]]
        return pair(self._recorded[role], ours) if self._recorded else []

    def _load(self, theirs):
        # type: (Entry) -> Any
        return nudged(self._recording.array(theirs), self._nudge, theirs["name"])

    def gather_inputs(self, *args, **kwargs):
        # type: (*Any, **Any) -> None
        """Take what the program feeds, and the next batch of each pipeline. That can wait for other threads."""
        feeds = list(self._request.feeds)
        tensors = [tensor for op in self._reach.sources for tensor in op.outputs]
        if tensors:
            batch = list(zip(tensors, self._run(tensors, self._request.feed_dict, *args, **kwargs)))
            self._feeds.update(batch)
            feeds += batch
        try:
            self.call["inputs"] = inputs = [values.entry(tensor, value) for tensor, value in feeds]
        except (TypeError, ValueError, OverflowError):  # a bad feed: TensorFlow is about to say so
            return
        for theirs, ours in self._pairs("inputs", inputs):
            if values.can_stand_in(theirs, ours):
                array = self._load(theirs)
                if not values.is_alike(theirs, ours) or (array != ours["array"]).any():
                    self._feeds[ours["element"]] = array

    def _read(self, variables):
        # type: (list[Any]) -> list[Entry]
        readers = [(variable, footprint.reader_of(variable)) for variable in variables]
        found = [
            (variable, tensor) for variable, tensor in readers if tensor is not None and footprint.is_plain(tensor)
        ]
        try:
            arrays = self._run([tensor for _, tensor in found]) if found else []
        except Exception:  # some have no value yet
            half = len(variables) // 2
            return self._read(variables[:half]) + self._read(variables[half:]) if half else []
        entries = []
        for (variable, tensor), array in zip(found, arrays):
            entries.append(values.entry(tensor, array, name=variable.name))
            entries[-1]["element"] = variable
            if self._drawn.get(variable.name):
                entries[-1]["streams"] = self._drawn[variable.name]
        return entries

    def _take_over_variables(self):
        # type: () -> None
        rounds = []  # type: list[dict[Any, tuple[Any, Any]]]
        for theirs, ours in self._pairs("before", self.call["before"]):
            variable = ours["element"]
            assigns = [op for op in footprint.assigns_of(variable) if variable.graph.is_feedable(op.inputs[1])]
            if assigns and values.is_alike(theirs, ours):
                slot = assigns[0].inputs[1]  # variables can share their initial value, and then take turns
                if all(slot in each for each in rounds):
                    rounds.append({})
                next(each for each in rounds if slot not in each)[slot] = assigns[0], self._load(theirs)
        for each in rounds:
            self._run([assign for assign, _ in each.values()], {slot: array for slot, (_, array) in each.items()})

    def _take_over_draws(self):
        # type: () -> None
        """Feed the recorded draws of those random ops that no seed makes alike."""
        recorded = list(self._recorded["draws"]) if self._recorded else []
        for op in self._reach.draws:
            for tensor in op.outputs:
                ours = {"element": tensor, "dtype": tensor.dtype.name}
                kind = footprint.kind_of_draw(op)
                theirs = next((item for item in recorded if item["kind"] == kind), None)
                if theirs is not None and values.can_stand_in(recorded.pop(recorded.index(theirs)), ours):
                    self._feeds[tensor] = self._recording.array(theirs)

    def make(self, *args, **kwargs):
        # type: (*Any, **Any) -> Any
        request, reach = self._request, self._reach
        self.call["before"] = self._read(reach.read)
        self._take_over_variables()
        self._take_over_draws()
        draws = [tensor for op in reach.draws for tensor in op.outputs]
        # A replayed draw would hide a change in the odds, so those are compared in its place.
        odds = [tensor for op in reach.draws for tensor in op.inputs if tensor.dtype.is_floating]
        feed_dict = dict(request.feeds + list(self._feeds.items())) if self._feeds else request.feed_dict
        if draws:
            result, drawn, given = self._run([request.fetches, draws, odds], feed_dict, *args, **kwargs)
        else:
            result, drawn, given = self._run(request.fetches, feed_dict, *args, **kwargs), [], []
        note_writes(reach, self._drawn)
        self.call["after"] = self._read(reach.variables) if reach.written else []
        for entry in self.call["after"]:
            if entry["element"] in reach.raced:
                entry["race"] = "computed"
        if self._recorded:
            names = {entry["name"] for entry in self._recorded["after"]} - {op.name for op in reach.variables}
            self.call["untouched"] = sorted(filter(reach.graph_has, names))
        self.call["draws"] = [
            values.entry(tensor, value, kind=footprint.kind_of_draw(tensor.op)) for tensor, value in zip(draws, drawn)
        ]
        wanted = self._hand_over(result["caller"] if request.is_monitored else result)
        for index, (tensor, value) in enumerate(zip(odds, given)):
            self.call["results"].append(values.entry(tensor, value, key=ODDS + str(index)))
        if request.is_monitored:
            result["caller"] = wanted
        return result if request.is_monitored else wanted

    def _hand_over(self, result):
        # type: (Any) -> Any
        """Note our results, and put the recorded ones in their place."""
        request = self._request
        own = values.flatten(request.wanted, result)
        self.call["results"] = entries = []
        for (key, element), value in zip(request.elements, own):
            entries.append(values.entry(element, value, key=key))
            if entries[-1]["array"] is not None and self._reach.races(element):
                entries[-1]["race"] = "computed" if self._reach.computes(element) else "variable"
        recorded = {
            id(ours): self._recording.array(theirs)[()]
            for theirs, ours in self._pairs("results", entries)
            if values.is_alike(theirs, ours) and ours["element"].dtype.name != STRING
        }
        if not recorded:
            return result
        return values.rebuild(request.wanted, result, (recorded.get(id(e), value) for e, value in zip(entries, own)))


def note_writes(reach, drawn):
    # type: (footprint.Footprint, dict[str, list[str]]) -> None
    drawn.update((variable.name, streams) for variable, streams in reach.written.items())
