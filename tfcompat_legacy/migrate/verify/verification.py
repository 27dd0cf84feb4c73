"""The runs that one `verify` makes, in their order."""

from __future__ import annotations

import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path

from tfcompat_legacy.migrate.verify import recording, report, variation
from tfcompat_legacy.migrate.verify.comparison import Comparison
from tfcompat_legacy.migrate.verify.judgement import EQUAL, RACE, judge, reference_doubts
from tfcompat_legacy.migrate.verify.runs import Side, Trace, Workshop
from tfcompat_legacy.migrate.verify.variation import Variation


def _controls(workshop: Workshop, side: Side, trace: Trace) -> Iterator[Comparison]:
    """Two nudges in opposite directions: a value on the edge of a ReLU or an argmax crosses it in one of them."""
    for nudge in 1, -1:
        control = workshop.run(side, follow=trace, nudge=nudge)
        yield Comparison(trace, control, nudge)
        shutil.rmtree(control.calls.folder)


def against_run(
    workshop: Workshop, reference: Side, candidate: Side | None, tolerance: float, save_as: Path | None
) -> report.Data:
    trace = workshop.run(reference)
    known, saved = None, {}
    if save_as and not reference_doubts(trace):
        known = variation.measure(_controls(workshop, reference, trace))
        recording.save(recording.Recording(trace, known, [reference.program, *reference.arguments]), save_as)
        saved = {"saved": str(save_as)}
    if candidate is None or not len(trace.calls):
        return report.of_reference(trace) | saved
    other = workshop.run(candidate, follow=trace)
    judgement = judge(Comparison(trace, other), known or Variation(), tolerance)
    parting = judgement.parting
    never_started = parting and not len(other.calls)
    if known is None and (judgement.outcomes.keys() - {EQUAL, RACE} or parting) and not never_started:
        known = variation.measure(_controls(workshop, reference, trace))
        judgement = judge(Comparison(trace, other), known, tolerance)
    return report.of_judgement(judgement) | saved


def against_recording(workshop: Workshop, path: Path, candidate: Side, tolerance: float) -> report.Data:
    opened = recording.load(path, workshop.folder / "recording", workshop.limits.bytes)
    other = workshop.run(candidate, follow=opened.trace)
    data = report.of_judgement(judge(Comparison(opened.trace, other), opened.variation, tolerance))
    if opened.command[1:] != candidate.arguments:
        data["notes"].append(f"The recording was made with other arguments: {shlex.join(opened.command)}")
    return data
