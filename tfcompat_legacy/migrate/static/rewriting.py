"""Turn the edits of all the files into new texts, such that every program keeps the version that it had."""

from __future__ import annotations

import itertools
import os
from collections.abc import Iterable, Iterator, Sequence

from tfcompat_legacy.commands import progress
from tfcompat_legacy.inference import pins
from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.migrate.static.ages import Sign
from tfcompat_legacy.migrate.static.analysis import Analysis, Failure
from tfcompat_legacy.migrate.static.documents import Refusal, as_source, parse
from tfcompat_legacy.migrate.static.edits import Edit, Layout, line_shifts, renderer
from tfcompat_legacy.migrate.static.judging import Status
from tfcompat_legacy.migrate.static.programs import Facts, Programs, facts_in, reach
from tfcompat_legacy.migrate.static.survey import Survey
from tfcompat_legacy.migrate.static.work import Finding

_CHANGED = "changed"  # a fact that reaches each program with a changed file
_CAREFUL_ROUNDS = 3  # a comment can shift the programs that import its file; after these rounds, all get one


class Rewrite:
    """A file as it will read."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.document = analysis, analysis.document
        self.pin: pins.Pin | None = None
        self.fixed = 0
        self.source: Source = self.document.source
        self.obstacle = "it is Python 2" if analysis.python_2_place else self.document.obstacle_to_writing()
        had_edits = bool(analysis.edits)
        self._prepare()
        has_failed = analysis.python_2_place or had_edits and self.obstacle
        reason = f"{self.obstacle}, so it is not changed"
        self.failure = Failure(self.document.shown, reason, analysis.python_2_place) if has_failed else None

    @property
    def is_change(self) -> bool:
        return bool(self.analysis.edits or self.pin)

    def _prepare(self) -> None:
        """Make the new text, and withdraw the edits unless it is Python."""
        if self.obstacle:
            self.withdraw(self.obstacle)
        elif self.analysis.edits:
            made = (
                edit._replace(pieces=edit.pieces()) if callable(edit.pieces) else edit for edit in self.analysis.edits
            )
            self.analysis.edits = list(made)
            try:
                parse(self._refresh())
            except (SyntaxError, Refusal):
                self.withdraw("the result would not parse")

    def withdraw(self, reason: str) -> None:
        self.analysis.withdraw(reason)
        self.obstacle, self.pin, self.source = reason, None, self.document.source

    def state(self, pin: pins.Pin) -> None:
        self.pin = pin
        self._refresh()

    def _edits(self) -> list[Edit]:
        source = self.document.source
        if self.pin is None:
            return self.analysis.edits
        if comment := pins.comment_in(source):
            line, column = source.position(comment.start)
            start = self.document.line_starts[line - 1] + column - 1
            edit = Edit(start, start + comment.end - comment.start, [str(self.pin)])
        else:
            edit = Layout(self.document).above(self.analysis.comment_line, [str(self.pin)])
        return [edit, *self.analysis.edits]

    def _refresh(self) -> str:
        code = renderer(self.document.code, self._edits())(0, len(self.document.code))
        self.source = as_source(self.document.path, code)
        return code

    def texts(self) -> Iterator[tuple[int | None, str, str]]:
        """The number, old text and new text of each cell, or None and those of the script."""
        render, document = renderer(self.document.text, self._edits()), self.document
        for number, (start, end) in zip(document.numbers, document.spans, strict=True):
            yield number, document.text[start:end], render(start, end)

    def forget_fixed(self, have_moved: bool) -> None:
        """Keep the findings that are left. Where lines `have_moved`, they get their lines in the new text."""
        left = [finding for finding in self.analysis.findings if finding.remark.status is not Status.FIXABLE]
        self.fixed = len(self.analysis.findings) - len(left)
        if have_moved and left:
            shifts = line_shifts(self.document.text, self.document.spans, self._edits())
            by_cell = dict(zip(self.document.numbers, shifts, strict=True))
            left = [Finding(place._replace(line=by_cell[place.cell](place.line)), remark) for place, remark in left]
        self.analysis.findings = left


def changes_in(survey: Survey) -> list[Rewrite]:
    """The files that can be changed. Those that should be, and cannot, are added to the survey's failures."""
    rewrites = []
    for rewrite in progress((Rewrite(analysis) for analysis in survey.analyses), "rewriting", len(survey.analyses)):
        if rewrite.failure:
            survey.failures.append(rewrite.failure)
        rewrites.append(rewrite)
    _keep_versions(survey.programs, rewrites)
    return [rewrite for rewrite in rewrites if rewrite.is_change]


def save(survey: Survey, changes: Sequence[Rewrite]) -> list[Rewrite]:
    """Returns those that were written."""

    def attempt(change: Rewrite) -> Rewrite:
        try:
            change.document.save(change.document.rewritten([new for _, _, new in change.texts()]))
        except Refusal as refusal:
            survey.failures.append(Failure.of(change.document.shown, refusal))
            change.withdraw("the file could not be written")
        return change

    return [change for change in progress(map(attempt, changes), "writing", len(changes)) if change.is_change]


def _keep_versions(programs: Programs, rewrites: Sequence[Rewrite]) -> None:
    """Add version comments where the edits would change a program's version, or withdraw the edits."""
    by_path = {rewrite.document.path: rewrite for rewrite in rewrites}
    facts: dict[Source, Facts] = {}

    def facts_now(path: str) -> Facts:
        if path not in by_path or not by_path[path].is_change:
            return programs.own_facts[path]
        source = by_path[path].source
        if source not in facts:
            facts[source] = {_CHANGED: None, **facts_in(source)}
        return facts[source]

    def source_now(path: str) -> Source:
        return by_path[path].source if path in by_path else programs.documents[path].source

    for round_number in itertools.count():
        gathered = programs.gather({path: facts_now(path) for path in programs.own_facts})
        touched = [path for path, found in gathered.items() if _CHANGED in found and Sign.TENSORFLOW in found]
        shifted = [
            path for path in touched if programs.inferred(source_now(path), gathered[path]) != programs.pin(path)
        ]
        free = [path for path in shifted if _can_state(by_path.get(path))]
        if free and round_number >= _CAREFUL_ROUNDS:
            free = [path for path in touched if _can_state(by_path.get(path)) and not by_path[path].pin]
        # Comments in the changed files often keep the version of the others.
        for path in [path for path in free if by_path[path].is_change and not round_number] or free:
            by_path[path].state(programs.pin(path))
        if not free and (programs.given or not _hold_back(programs, shifted, by_path)):
            return


def _can_state(rewrite: Rewrite | None) -> bool:
    return rewrite is not None and not rewrite.obstacle and rewrite.analysis.comment_line > 0


def _hold_back(programs: Programs, shifted: Iterable[str], by_path: dict[str, Rewrite]) -> bool:
    """Leave the files of each program that cannot take a comment. Returns whether there were any."""
    held = False
    for path in shifted:
        way_out = by_path[path].obstacle if path in by_path else "fix them together"
        for node in reach([programs.entries[path]], programs.imports):
            if (rewrite := by_path.get(node.path)) and rewrite.is_change:
                rewrite.withdraw(f"it would change the version of {os.path.basename(path)} ({way_out})")
                held = True
    return held
