"""What is gathered on one file as it is read: its findings, and the edits that would fix them."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from tfcompat_legacy.host.python2 import names as python_2
from tfcompat_legacy.migrate.static import routes
from tfcompat_legacy.migrate.static.ages import Age
from tfcompat_legacy.migrate.static.calls import Call, Unproven, arguments_of
from tfcompat_legacy.migrate.static.documents import Document, Place
from tfcompat_legacy.migrate.static.edits import Edit, Layout, first_line
from tfcompat_legacy.migrate.static.judging import Judgement, Remark, Status, judge
from tfcompat_legacy.migrate.static.mentions import CHOICE, ImportStatement, Mentions, Within
from tfcompat_legacy.migrate.static.programs import Setting
from tfcompat_legacy.migrate.static.scopes import Binding, Meaning, Scope

# To the shim, importing one of these shows that a program is not Python 2.
_ONLY_IN_PYTHON_3 = ("collections.abc",)
_READS_NAMES_AS_TEXT = re.compile(r"(?<![\w.])(?<!def )(?:eval\(|exec\(|globals\(|vars\(\)|__all__)")


class Finding(NamedTuple):
    place: Place
    remark: Remark


class Work:
    def __init__(self, document: Document, setting: Setting, is_chosen: Callable[[str], bool]) -> None:
        self.document, self.setting, self.is_chosen = document, setting, is_chosen
        self.tree, self.python_2_error = document.tree()
        methods = {name[1:] for name in routes.seen() if name.startswith(".")}
        self.mentions = Mentions(self.tree, methods | python_2.METHODS)
        self.layout = Layout(document)
        self.findings: list[Finding] = []
        self.edits: list[Edit] = []
        self.renamed: dict[Binding, str] = {}  # what they will stand for
        self.still_used: set[Binding] = set()
        self.new_imports: set[str] = set()  # modules, and "tf" for tensorflow.compat.v1 under that name
        self.keras_use: ast.expr | ast.stmt | None = None  # the first
        self.tensorflow_imports = [
            statement
            for statement in self.mentions.imports
            if any(routes.is_tensorflow(binding.imported) for binding in statement.bindings)
        ]
        self.is_old = Age.OLD in setting.ages or Age.MIXED in setting.ages
        self.reads_tensorflow = self.is_old or Age.PORTED in setting.ages

    def note(self, node: ast.expr | ast.stmt, remark: Remark) -> None:
        """At the start of `node`, or of its last name if it is an attribute."""
        line, byte = node.lineno, node.col_offset
        if isinstance(node, ast.Attribute):
            line, byte = node.end_lineno or line, (node.end_col_offset or 0) - len(node.attr)
        self.findings.append(Finding(self.document.place(line, self.layout.column(line, byte) + 1), remark))

    def edit(self, make: Callable[[], Edit]) -> None:
        """The tree of a Python 2 file is that of a translation, so no edit can be placed."""
        if not self.python_2_error:
            self.edits.append(make())

    def judge(self, name: str, call: ast.Call | None, within: Within, has_comments: bool = False) -> Judgement:
        targets, plausible, *_, relatives = self.setting
        use = Call(name, arguments_of(call) if call else None, max(targets), within, relatives, has_comments)
        if not routes.has_steps(name, targets):
            return Judgement([], use)
        remarks, fixed = judge(use, targets, plausible, self.is_chosen)
        if within.marks & CHOICE:  # the program has another way
            remarks = [remark for remark in remarks if remark.status is not Status.UNSUPPORTED]
        return Judgement(remarks, fixed)

    def note_keras(self, node: ast.expr | ast.stmt, name: str) -> None:
        if f"{name}.".startswith(("tf.layers.", "tf.nn.rnn_cell.", "tf.keras.")):
            self.keras_use = min(self.keras_use or node, node, key=lambda use: (use.lineno, use.col_offset))

    def top_statement(self, inner: ast.stmt) -> ast.stmt:
        start = inner.lineno, inner.col_offset
        return next(top for top in reversed(self.tree.body) if (first_line(top), top.col_offset) <= start)

    @cached_property
    def reads_names_as_text(self) -> bool:
        return _READS_NAMES_AS_TEXT.search(self.document.source.code) is not None

    @cached_property
    def _local_names(self) -> dict[str, dict[str, None]]:
        """The names under which each module is imported, in any scope."""
        found: dict[str, dict[str, None]] = {}
        for statement in self.mentions.imports:
            for alias, binding in zip(statement.node.names, statement.bindings, strict=True):
                found.setdefault(binding.imported, {})[alias.asname or alias.name.partition(".")[0]] = None
        return found

    @cached_property
    def first_import(self) -> ImportStatement | None:
        """The first that is sure to run, `__future__` aside. New imports go above it."""
        tops = (statement for statement in self.mentions.imports if statement.block is self.tree.body)
        return next((top for top in tops if getattr(top.node, "module", "") != "__future__"), None)

    def spelling_of(self, module: str, scope: Scope, line: int) -> str:
        """How the code at `line` can name `module`. It is imported if it must be."""
        for local in self._local_names.get(module, ()):
            if _is_ready(scope.meaning(local), module, line):
                return local
        top = module.partition(".")[0]
        anchor = self.root_anchor if module == "tf" else self.first_import
        meaning, is_bound = scope.meaning(top), scope.owner(top) is not None
        if is_bound and not (meaning and meaning.is_sure and meaning.name == top != "tf"):
            raise Unproven(f"{top} means something else here")
        if anchor is None or anchor.node.lineno >= line or self.mentions.stars and not is_bound:
            raise Unproven(f"{top} is not sure to be imported here")
        self.refuse_in_python_2(module)
        self.new_imports.add(module)
        return module

    def refuse_in_python_2(self, module: str) -> None:
        if module in _ONLY_IN_PYTHON_3 and self.setting.relatives.may_be_python_2:
            raise Unproven(f"importing {module} would stop the program from running as Python 2")

    @cached_property
    def root_anchor(self) -> ImportStatement | None:
        return next((statement for statement in self.tensorflow_imports if statement.block is self.tree.body), None)


def _is_ready(meaning: Meaning | None, module: str, line: int) -> bool:
    """Whether a name is bound to `module` by `line`: by one import that is sure to run, or by several that choose."""
    if meaning is None or not meaning.is_sure or meaning.name != module:
        return False
    return any(one.line < line and (not one.is_conditional or len(meaning.bindings) > 1) for one in meaning.bindings)
