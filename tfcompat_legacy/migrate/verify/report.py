"""A judgement as plain data, which is the JSON output, and that data as text."""

from __future__ import annotations

import math
import re
from typing import Any

import numpy as np

from tfcompat_legacy.commands import escape, paint
from tfcompat_legacy.migrate.verify import judgement as judging
from tfcompat_legacy.migrate.verify.comparison import INPUT, RESULT, UPDATE, VARIABLE, Comparison, Pair, Parting
from tfcompat_legacy.migrate.verify.judgement import Difference, Judgement
from tfcompat_legacy.migrate.verify.runs import Trace

Data = dict[str, Any]
RECORDED = "recorded"
_DIFFERENCES_SHOWN = 5
_OUTPUT_LINES = 12
_TRACER_FRAME = re.compile(r'^  File ".*/tfcompat-verify-[^/]+/site-packages/.*\n(    .*\n)*', re.MULTILINE)
_COLOURS = {judging.SAME: "green", RECORDED: "green", judging.DIFFERENT: "red", judging.INCONCLUSIVE: "yellow"}
_SUBJECTS = {INPUT: "the input", VARIABLE: "the value of variable", RESULT: "the result", UPDATE: "the update of"}


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _plain(value: Any) -> Any:
    """An array's element as JSON can hold it."""
    if isinstance(value, bytes):
        return repr(value[:80])
    value = np.asarray(value).item()
    return str(value) if isinstance(value, complex) or not math.isfinite(value) else value


def _place(index: int, call: Data | None) -> Data:
    return {"call": index + 1, "file": call["file"] if call else None, "line": call["line"] if call else None}


def _tensor(pair: Pair) -> Data:
    return _place(pair.index, pair.calls[1]) | {"kind": pair.kind, "tensor": pair.ours["name"]}


def _elements(pair: Pair, comparison: Comparison) -> Data:
    theirs, ours = comparison.reference.calls.array(pair.theirs), comparison.other.calls.array(pair.ours)
    data: Data = {"aspect": "value", "index": list(pair.gap.where)}
    with np.errstate(all="ignore"):
        if theirs.dtype.kind in "iufc":
            wide = np.result_type(theirs.dtype, np.float64)
            data["largest_difference"] = _plain(np.abs(theirs.astype(wide) - ours).max())
        if theirs.dtype.kind in "fc":
            data["relative_difference"] = pair.gap.largest
        else:
            data["unequal_elements"] = round(pair.gap.mean * theirs.size)
        if pair.start and theirs.dtype.kind in "ifc":
            start = comparison.reference.calls.array(pair.start)
            theirs, ours = np.asarray(theirs - start), np.asarray(ours - start)
    return data | {"reference": _plain(theirs[pair.gap.where]), "candidate": _plain(ours[pair.gap.where])}


def _difference(difference: Difference, comparison: Comparison) -> Data:
    pair = difference.pair
    data = _tensor(pair) | {"calls": difference.calls, "shape": pair.ours["shape"]}
    if difference.in_distribution:
        sides = [f"mean {each.mean:.4g}, deviation {each.deviation:.4g}" for each in comparison.moments[pair.series]]
        return data | {"aspect": "distribution", "reference": sides[0], "candidate": sides[1]}
    if not pair.is_alike:
        sides = [f"{entry['dtype']} {entry['shape']}" for entry in (pair.theirs, pair.ours)]
        return data | {"aspect": "type or shape", "reference": sides[0], "candidate": sides[1]}
    return data | _elements(pair, comparison)


def _parting(parting: Parting, trace: Trace) -> Data:
    data = _place(parting.index, parting.call) | {"kind": "course", "message": parting.text}
    return data | ({"output": _last_lines(trace)} if parting.shows_output else {})


def _last_lines(trace: Trace) -> list[str]:
    return _TRACER_FRAME.sub("", trace.output).strip().splitlines()[-_OUTPUT_LINES:]


def _side(trace: Trace) -> Data:
    data = {"label": trace.label, **trace.about, "calls": len(trace.calls), "ending": trace.ending}
    return data | ({"output": _last_lines(trace)} if trace.ending in ("failed", "hung") else {})


def _limit_notes(reference: Trace) -> list[str]:
    option = {"calls": "--calls", "size": "--max-size"}.get(reference.ending)
    stop = f"The program was stopped after call {len(reference.calls)} ({option}); what it does later is not covered."
    notes = [stop] if option and len(reference.calls) else []
    if untraced := reference.about.get("untraced"):
        notes.append(f"Not traced: {_count(untraced, 'call')} from thread pools, by partial_run or with odd fetches.")
    return notes


def _notes(judgement: Judgement) -> list[str]:
    comparison, outcomes = judgement.comparison, judgement.outcomes
    notes = _limit_notes(comparison.reference)
    if count := outcomes[judging.ROUNDING] + outcomes[judging.SPIKE] + outcomes[judging.UNSETTLED]:
        notes.append(
            f"Rounding or chance: {_count(count, 'value')} past the tolerance, which the reference leaves open too."
        )
    if count := outcomes[judging.RACE]:
        notes.append(f"Not compared: {_count(count, 'result')} that read a variable while the same call updates it.")
    if comparison.unpaired:
        names = sorted(comparison.unpaired)
        notes.append(f"On one side only, so not compared: {', '.join(names[:5])}{', ...' * (len(names) > 5)}.")
    if judgement.verdict == judging.DIFFERENT:
        notes += _hints(judgement)
    return notes


def _hints(judgement: Judgement) -> list[str]:
    theirs, ours = judgement.comparison.reference.about, judgement.comparison.other.about
    hints = []
    wanted = theirs.get("target") or ".".join(theirs.get("tensorflow", "").split(".")[:2])
    if wanted.startswith(("0.", "1.")) and ours.get("target", wanted) != wanted:
        hints.append(f"The shim acted as {ours['target']} and the reference as {wanted}. Try --tf-version {wanted}.")
    if judgement.differences:
        pair = judgement.differences[0].pair
        if pair.kind == INPUT and theirs.get("python", "").startswith("2."):
            hints.append("The reference ran on Python 2, which orders dicts, divides and draws integers otherwise.")
        holders = (pair.theirs, pair.ours) if pair.kind == VARIABLE else pair.calls
        kinds = [", ".join(judging.kinds_of(holder.get("streams", []))[:6]) or "none" for holder in holders]
        if kinds[0] != kinds[1]:
            hints.append(f"The random ops behind the first difference are not the same: {kinds[0]} against {kinds[1]}.")
    return hints


def of_reference(reference: Trace) -> Data:
    """The report where there was no second run."""
    doubts = judging.reference_doubts(reference)
    data = {"verdict": judging.INCONCLUSIVE if doubts else RECORDED, "reference": _side(reference)}
    return data | {"differences": [], "doubts": doubts, "random": [], "notes": _limit_notes(reference)}


def of_judgement(judgement: Judgement) -> Data:
    comparison = judgement.comparison
    differences = [_difference(difference, comparison) for difference in judgement.differences]
    if judgement.parting:
        differences.append(_parting(judgement.parting, comparison.other))
    compared = {"calls": len(comparison.matched), "numbers": judgement.numbers}
    return {
        "verdict": judgement.verdict,
        "reference": _side(comparison.reference),
        "candidate": _side(comparison.other),
        "compared": compared | {f"{kind}s": judgement.compared[kind] for kind in _SUBJECTS},
        "differences": differences,
        "doubts": judgement.doubts,
        "random": [_tensor(pair) for pair in judgement.random],
        "notes": _notes(judgement),
    }


def _describe_side(side: Data) -> str:
    if "tensorflow" not in side:
        return str(side["label"])
    acting = f"the shim as {side['target']} on " if "target" in side else ""
    return f"{acting}TensorFlow {side['tensorflow']}, Python {side['python']}"


def _shown(value: Any) -> str:
    return f"{value:.7g}" if isinstance(value, float) else str(value)


def _difference_lines(data: Data, labels: list[str]) -> list[str]:
    place = f"{data['file']}:{data['line']}: call {data['call']}: " if data["file"] is not None else ""
    if data["kind"] == "course":
        return [place + data["message"], *(f"  | {line}" for line in data.get("output", ()))]
    size = f"in {data['aspect']}"
    if "unequal_elements" in data:
        size = f"in {data['unequal_elements']} of {_count(math.prod(data['shape']), 'element')}"
    elif "relative_difference" in data:
        amount = data["largest_difference"]
        size = f"by up to {amount if isinstance(amount, str) else f'{amount:.3g}'}"
        size += f" (relative {data['relative_difference']:.2g})"
    again = f", and again in {_count(data['calls'] - 1, 'later call')}" if data["calls"] > 1 else ""
    index = f"at {data['index']}: " if data.get("index") else ""
    return [
        f"{place}{_SUBJECTS[data['kind']]} {data['tensor']} differs {size}{again}",
        f"  {index}{_shown(data['reference'])} on {labels[0]}, {_shown(data['candidate'])} on {labels[1]}",
    ]


def as_text(data: Data) -> str:
    sides = [data[key] for key in ("reference", "candidate") if key in data]
    lines = []
    for difference in data["differences"][:_DIFFERENCES_SHOWN]:
        lines += _difference_lines(difference, [side["label"] for side in sides])
    if hidden := data["differences"][_DIFFERENCES_SHOWN:]:
        lines.append(f"... and {len(hidden)} more; --json lists all.")
    lines += data["doubts"] if data["verdict"] != judging.DIFFERENT else []
    lines += [f"  | {line}" for line in data["reference"].get("output", ()) if not data["differences"]]
    if compared := data.get("compared"):
        parts = ", ".join(_count(compared[f"{kind}s"], kind) for kind in (RESULT, UPDATE, INPUT, VARIABLE))
        lines.append(
            f"Compared {compared['calls']:,} of {_count(data['reference']['calls'], 'call')}: {parts} "
            f"({_count(compared['numbers'], 'number')})."
        )
    if random := list(dict.fromkeys(each["tensor"] for each in data["random"])):
        names = ", ".join(random[:5]) + ", ..." * (len(random) > 5)
        lines.append(f"Random, so taken over from the reference and compared by distribution only: {names}.")
    lines += data["notes"]
    if "saved" in data:
        lines.append(f"Saved {_count(data['reference']['calls'], 'call')} in {data['saved']}.")
    verdict = paint(data["verdict"].capitalize(), _COLOURS[data["verdict"]])
    return "\n".join([*map(escape, lines), f"{verdict}: {escape(' against '.join(map(_describe_side, sides[::-1])))}"])
