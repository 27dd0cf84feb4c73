"""How findings, versions and failures are printed: as `path:line:column: rule message`, or as JSON."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TextIO

from tfcompat_legacy.commands import escape, fail, paint
from tfcompat_legacy.inference.clues import Clue
from tfcompat_legacy.migrate.static.ages import Age, Sign
from tfcompat_legacy.migrate.static.analysis import Analysis
from tfcompat_legacy.migrate.static.documents import Place
from tfcompat_legacy.migrate.static.judging import Status
from tfcompat_legacy.migrate.static.programs import clues_among
from tfcompat_legacy.migrate.static.survey import Survey
from tfcompat_legacy.runtime.versions import RELEASES, Span, Version

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.rewriting import Rewrite

FORMAT_VERSION = 1
_VERSION_RULE = "tf-version"
_STYLES = {Status.FIXABLE: "green", Status.SHIM: "yellow", Status.UNSUPPORTED: "red"}


def _where(shown: str, place: Place | None) -> str:
    return f"{shown}:{place.line}:{place.column}:" if place else f"{shown}:"


def _in_cell(place: Place | None, message: str) -> str:
    return f"(cell {place.cell}) {message}" if place and place.cell else message


def _line(analysis: Analysis, place: Place, rule: str, message: str) -> str:
    return f"{escape(_where(analysis.document.shown, place))} {rule} {escape(_in_cell(place, message))}"


def _finding_lines(analysis: Analysis) -> Iterator[str]:
    for place, remark in analysis.findings:
        rule = paint(remark.rule.id, _STYLES[remark.status])
        yield _line(analysis, place, rule, f"{remark.message} [{remark.status.value}]")


def _spelled(versions: frozenset[Version]) -> str:
    return Span.__str__(versions)  # type: ignore[arg-type]


def _old_programs(survey: Survey) -> set[str]:
    programs = survey.programs
    return {
        path for path in programs.mains if Sign.TENSORFLOW in programs.facts[path] and programs.age(path) != Age.NEW
    }


def check_lines(survey: Survey) -> Iterator[str]:
    starts = _old_programs(survey)
    for analysis in survey.analyses:
        path = analysis.document.path
        if path in starts or analysis.findings and Sign.TENSORFLOW in survey.programs.own_facts[path]:
            verdict = survey.programs.verdict(path if path in starts else survey.programs.main_of[path])
            plausible = verdict.pin.plausible
            guess = f"; a guess, as it fits {_spelled(plausible)}" if len(plausible) > 1 else ""
            message = f"TensorFlow {verdict.version} ({verdict.reason}){guess}"
            yield _line(analysis, Place(None, 1, 1), paint(_VERSION_RULE, "cyan"), message)
        yield from _finding_lines(analysis)


def fix_lines(survey: Survey, changes: Sequence[Rewrite], is_diff: bool) -> Iterator[str]:
    pins = {change.document.path: change.pin for change in changes if change.pin and not is_diff}
    for analysis in survey.analyses:
        if pin := pins.get(analysis.document.path):
            message = f"TensorFlow {pin.version} is now stated in a comment, so that the program keeps it"
            yield _line(analysis, Place(None, 1, 1), paint(_VERSION_RULE, "cyan"), message)
        yield from _finding_lines(analysis)


def print_lines(lines: Iterable[str], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    encoding = stream.encoding or "utf-8"
    stream.writelines(f"{line}\n".encode(encoding, "backslashreplace").decode(encoding) for line in lines)
    stream.flush()


def print_failures(survey: Survey) -> None:
    for shown, reason, place in survey.failures:
        fail(f"{_where(shown, place)} {_in_cell(place, reason)}")


def _counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _statuses(survey: Survey) -> Counter[Status]:
    return Counter(finding.remark.status for analysis in survey.analyses for finding in analysis.findings)


def _failed(survey: Survey) -> str:
    return f" {_counted(len(survey.failures), 'error')}." if survey.failures else ""


def check_summary(survey: Survey) -> str:
    counts, files = _statuses(survey), _counted(len(survey.analyses), "file")
    if not counts:
        return f"No findings in {files}.{_failed(survey)}"
    return (
        f"{_counted(counts.total(), 'finding')} in {files}: {counts[Status.FIXABLE]} fixable, "
        f"{counts[Status.SHIM]} handled by the shim, {counts[Status.UNSUPPORTED]} unsupported.{_failed(survey)}"
    )


def fix_summary(survey: Survey, changes: Sequence[Rewrite], is_diff: bool) -> str:
    counts = _statuses(survey)
    fixed = sum(change.fixed for change in changes)
    done = f"{'Would fix' if is_diff else 'Fixed'} {_counted(fixed, 'finding')} in {_counted(len(changes), 'file')}"
    return f"{done}; {counts.total() or 'none'} left.{_failed(survey)}"


def _located(shown: str, place: Place | None) -> dict[str, Any]:
    return {"path": shown, **(place._asdict() if place else dict.fromkeys(Place._fields))}


def version_records(survey: Survey) -> Iterator[dict[str, Any]]:
    programs = survey.programs
    for path in sorted(_old_programs(survey)):
        verdict = programs.verdict(path)
        clues = [clue for clue in clues_among(programs.facts[path]) if not clue.versions.issuperset(RELEASES)]
        yield {
            "path": programs.documents[path].shown,
            "version": str(verdict.version),
            "fits": [str(version) for version in sorted(verdict.pin.plausible)],
            "reason": verdict.reason,
            "evidence": [_clue_record(survey, clue) for clue in sorted(clues, key=lambda clue: -clue.weight)],
        }


def _clue_record(survey: Survey, clue: Clue) -> dict[str, Any]:
    document = survey.programs.documents[str(clue.source.path)]
    details = {"message": clue.what, "versions": _spelled(clue.versions), "weight": clue.weight}
    return _located(document.shown, document.place(*clue.source.position(clue.offset))) | details


def print_json(survey: Survey, **parts: Any) -> None:
    findings = [
        _located(analysis.document.shown, place)
        | {"rule": remark.rule.id, "status": remark.status.value, "name": remark.name}
        | {"modern": remark.new_name or remark.rule.modern, "message": remark.message}
        for analysis in survey.analyses
        for place, remark in analysis.findings
    ]
    errors = [_located(shown, place) | {"message": reason} for shown, reason, place in survey.failures]
    print(json.dumps({"format": FORMAT_VERSION, **parts, "findings": findings, "errors": errors}, indent=2))
    print_failures(survey)
