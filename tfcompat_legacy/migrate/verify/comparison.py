"""Lay a run beside the reference that it followed: each pair of values, and where the two went separate ways."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from tfcompat_legacy.migrate.verify import measures
from tfcompat_legacy.migrate.verify.measures import Gap, Moments
from tfcompat_legacy.migrate.verify.runs import CUT_SHORT, Trace
from tfcompat_legacy.migrate.verify.tracer.matching import key_of, nudged, pair
from tfcompat_legacy.migrate.verify.tracer.store import ODDS, OPAQUE

Entry = dict[str, Any]
Call = dict[str, Any]
INPUT, VARIABLE, RESULT, UPDATE = "input", "variable", "result", "update"


@dataclass(frozen=True)
class Pair:
    """One tensor in one call, on both sides."""

    index: int  # of the reference's call
    calls: tuple[Call, Call]
    kind: str
    theirs: Entry
    ours: Entry
    gap: Gap
    start: Entry | None = None  # of an update

    @property
    def series(self) -> str:
        """Names the tensor in all the calls from one line."""
        return f"{self.calls[0]['file']}:{self.calls[0]['line']} {self.kind} {key_of(self.theirs)}"

    @property
    def races(self) -> bool:
        """Whether the reference's value depends on the order of a read and an update."""
        return "race" in self.theirs

    @property
    def is_alike(self) -> bool:
        return (self.theirs["dtype"], self.theirs["shape"]) == (self.ours["dtype"], self.ours["shape"])


@dataclass(frozen=True)
class Parting:
    """A difference in what the two runs did, not in a value. Nothing after it is compared."""

    index: int
    call: Call | None
    text: str
    shows_output: bool = False


class Comparison:
    def __init__(self, reference: Trace, other: Trace, nudge: int = 0) -> None:
        self.reference, self.other, self._nudge = reference, other, nudge
        self.parting: Parting | None = None
        self.matched: set[int] = set()
        self.unpaired: set[str] = set()
        self.moments: dict[str, tuple[Moments, Moments]] = defaultdict(lambda: (Moments(), Moments()))
        self._last_seen: dict[str, tuple[int, int]] = {}

    def pairs(self) -> Iterator[Pair]:
        """In the order of the run. The attributes are complete once this is exhausted."""
        threaded = next((i for i, call in enumerate(self.reference.calls) if call["thread"]), len(self.reference.calls))
        index = -1
        for ours in self.other.calls:
            if "follows" not in ours:
                if _matters(ours) and not (ours["thread"] and self.reference.ending in CUT_SHORT):
                    self.parting = Parting(index + 1, ours, f"Only {self.other.label} makes this call.")
                    return
                continue
            index = ours["follows"]
            theirs = self.reference.calls[index]
            fault = self._other_outcome(theirs, ours)
            if not fault:
                self.matched.add(index)
                yield from self._pairs_of(index, (theirs, ours), is_alone=index < threaded)
            if fault := fault or self._one_sided_update(theirs, ours):
                self.parting = Parting(index, ours, fault, shows_output="error" in ours)
                return
        self.parting = self._unfinished()

    def _other_outcome(self, theirs: Call, ours: Call) -> str | None:
        sides = (self.reference.label, theirs), (self.other.label, ours)
        if theirs.get("error") != ours.get("error"):
            ends = [
                f"{label} " + (f"raises {call['error']}" if "error" in call else "returns") for label, call in sides
            ]
            return f"In this call {ends[0]}, and {ends[1]}."
        forms = [{key_of(entry): entry["dtype"] == OPAQUE for entry in _fetched(call)} for _, call in sides]
        # What is an op in one release can be a tensor in another, if it does the same.
        is_other = forms[0].keys() != forms[1].keys() or (forms[0] != forms[1] and self._one_sided_update(theirs, ours))
        if ours["direct"] and is_other:
            names = [f"{label} fetches {', '.join(e['name'] for e in _fetched(call)[:5])}" for label, call in sides]
            return f"In this call {names[0]}, and {names[1]}."
        return None

    def _one_sided_update(self, theirs: Call, ours: Call) -> str | None:
        paired = {id(entry) for both in pair(theirs["after"], ours["after"]) for entry in both}
        for label, call in (self.reference.label, theirs), (self.other.label, ours):
            starts = {entry["name"]: entry.get("at") for entry in call["before"]}
            for entry in call["after"]:
                is_changed = starts.get(entry["name"], entry.get("at")) != entry.get("at")
                # Libraries keep counters and slots as they please.
                counts = call["direct"] or (entry["shape"] and entry["name"] in ours.get("untouched", ()))
                if is_changed and id(entry) not in paired and counts:
                    return f"In this call only {label} updates the variable {entry['name']}."
        return None

    def _unfinished(self) -> Parting | None:
        label, ending, calls = self.other.label, self.other.ending, self.reference.calls
        missed = next((i for i in range(len(calls)) if i not in self.matched and _matters(calls[i])), None)
        what = {"failed": f"fails with exit status {self.other.status}", "hung": "hangs"}.get(ending)
        if what and missed is None and len(calls) - 1 not in self.matched:
            missed = max(self.matched, default=-1) + 1
        if missed is not None and ending not in ("calls", "size"):
            text = f"Before this call, {label} {what}." if what else f"Only {self.reference.label} makes this call."
            return Parting(missed, calls[missed], text, shows_output=True)
        if what and self.reference.ending == "finished":
            return Parting(len(calls), None, f"After the last call, {label} {what}.", shows_output=True)
        return None

    def _pairs_of(self, index: int, calls: tuple[Call, Call], is_alone: bool) -> Iterator[Pair]:
        starts = {
            theirs["name"]: theirs for theirs, _ in pair(calls[0]["before"], calls[1]["before"]) if "at" in theirs
        }
        for role, kind in ("inputs", INPUT), ("before", VARIABLE), ("results", RESULT), ("after", UPDATE):
            found = pair(calls[0][role], calls[1][role])
            paired = {id(entry) for both in found for entry in both}
            self.unpaired.update(entry["name"] for call in calls for entry in call[role] if id(entry) not in paired)
            for theirs, ours in found:
                if OPAQUE in (theirs["dtype"], ours["dtype"]):
                    continue
                start = starts.get(theirs["name"]) if kind == UPDATE else None
                if kind in (VARIABLE, UPDATE):
                    places = theirs["at"], ours["at"]
                    is_known = self._last_seen.get(theirs["name"]) == places
                    self._last_seen[theirs["name"]] = places
                    if kind == VARIABLE and (is_known or not is_alone):  # or other threads have changed it
                        continue
                    if start and start["at"] == theirs["at"] and self._is_as_set(start, ours):
                        continue
                as_kind = VARIABLE if kind == UPDATE and not start else kind
                yield self._measured(Pair(index, calls, as_kind, theirs, ours, measures.APART, start))

    def _is_as_set(self, start: Entry, ours: Entry) -> bool:
        expected = nudged(self.reference.calls.array(start), self._nudge, start["name"])
        array = self.other.calls.array(ours)
        return expected.shape == array.shape and bool((expected == array).all())

    def _measured(self, both: Pair) -> Pair:
        arrays = self.reference.calls.array(both.theirs), self.other.calls.array(both.ours)
        if both.kind != UPDATE:
            for moments, array, entry in zip(self.moments[both.series], arrays, (both.theirs, both.ours), strict=True):
                moments.add(array, entry["at"])
        if not both.is_alike:
            return both
        starts = None
        if both.start and (both.start["dtype"], both.start["shape"]) == (both.theirs["dtype"], both.theirs["shape"]):
            start = self.reference.calls.array(both.start)
            starts = start, nudged(start, self._nudge, both.start["name"])
        return replace(both, gap=measures.gap(*arrays, starts), start=both.start if starts else None)


def _matters(call: Call) -> bool:
    """A library may look at a value more often in one release than in another. It may not train more."""
    return bool(call["direct"] or call["after"])


def _fetched(call: Call) -> list[Entry]:
    return [entry for entry in call["results"] if not key_of(entry).startswith(ODDS)]
