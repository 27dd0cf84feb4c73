"""Read files as the parts of their programs, and say what each needs."""

from __future__ import annotations

import ast
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tfcompat_legacy.host.python2 import names as python_2
from tfcompat_legacy.host.python2.suspects import has_module
from tfcompat_legacy.inference import pins
from tfcompat_legacy.migrate.static import imports, preamble, routes, uses
from tfcompat_legacy.migrate.static.documents import Document, Place, Refusal
from tfcompat_legacy.migrate.static.edits import Edit, first_line
from tfcompat_legacy.migrate.static.judging import Remark, Status
from tfcompat_legacy.migrate.static.mentions import CHOICE
from tfcompat_legacy.migrate.static.programs import Setting
from tfcompat_legacy.migrate.static.work import Finding, Work


class Failure(NamedTuple):
    shown: str
    reason: str
    place: Place | None = None

    @classmethod
    def of(cls, shown: str, refusal: Refusal) -> Failure:
        return cls(shown, str(refusal), refusal.place)


@dataclass
class Analysis:
    document: Document
    findings: list[Finding] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    comment_line: int = 0  # above which a version comment can go
    python_2_place: Place | None = None  # of its first syntax that is not Python 3

    def withdraw(self, reason: str) -> None:
        self.findings = [finding._replace(remark=finding.remark.left(reason)) for finding in self.findings]
        self.edits = []


def load(shown: str) -> Document | Failure:
    try:
        document = Document(shown)
        pins.comment_in(document.source)
    except Refusal as refusal:
        return Failure.of(shown, refusal)
    except ValueError as error:
        return Failure(shown, f"its version comment is wrong: {error}")
    return document


def analyse(document: Document, setting: Setting, is_chosen: Callable[[str], bool]) -> Analysis | Failure:
    try:
        work = Work(document, setting, is_chosen)
    except Refusal as refusal:
        return Failure.of(document.shown, refusal)
    statements = imports.read_imports(work)
    uses.read_uses(work)
    imports.finish_imports(work, statements)
    preamble.add_preamble(work, statements)
    for node, what in _python_2_names(work) if is_chosen("python2") else ():
        work.note(node, Remark(routes.row("python2"), what, Status.SHIM))
    analysis = Analysis(document, work.findings, work.edits, _comment_line(work))
    if error := work.python_2_error:
        analysis.python_2_place = document.place(error.lineno or 1, error.offset or 1)
        analysis.withdraw("it is Python 2")
        remark = Remark(routes.row("python2"), "this syntax", Status.SHIM)
        analysis.findings += [Finding(analysis.python_2_place, remark)] * is_chosen("python2")
    analysis.findings.sort(key=lambda finding: finding.place)
    return analysis


def _python_2_names(work: Work) -> Iterable[tuple[ast.expr | ast.stmt, str]]:
    mentions, folder = work.mentions, os.path.dirname(work.document.path)
    for base, _, _, within in mentions.names if not mentions.stars else ():
        name = base.id  # type: ignore[attr-defined]
        if name in python_2.BUILTINS and not within.marks & CHOICE and not within.scope.owner(name):
            yield base, name
    for base, attributes, _, within in mentions.methods:
        name = attributes[-1].attr
        is_imported = isinstance(base, ast.Name) and within.scope.meaning(base.id)
        if name in python_2.METHODS and not is_imported and not within.marks & CHOICE:  # noqa: SIM102
            if not work.setting.relatives.files_with(rf"def {name}\b"):
                yield base, f".{name}"
    for statement in mentions.imports:
        for module in {binding.imported.partition(".")[0] for binding in statement.bindings}:
            if module in python_2.MODULES and not statement.within.marks & CHOICE and not has_module(folder, module):
                yield statement.node, module


def _comment_line(work: Work) -> int:
    """Above the import of TensorFlow, which in a notebook is when the version is chosen, or else the first code."""
    body = work.tree.body
    if not body:
        return 0
    has_docstring = ast.get_docstring(work.tree, clean=False) is not None and len(body) > 1
    index = (
        body.index(work.top_statement(work.tensorflow_imports[0].node)) if work.tensorflow_imports else has_docstring
    )
    while index and body[index - 1].end_lineno == body[index].lineno:
        index -= 1
    return first_line(body[index])
