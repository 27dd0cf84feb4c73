"""Findings and edits for a file's import statements."""

from __future__ import annotations

import ast
import re
from functools import partial
from typing import NamedTuple

from tfcompat_legacy.migrate.static import plain, routes
from tfcompat_legacy.migrate.static.ages import Age
from tfcompat_legacy.migrate.static.calls import NOT_CALLED, Unproven
from tfcompat_legacy.migrate.static.documents import LINE_END
from tfcompat_legacy.migrate.static.edits import Edit, Pieces
from tfcompat_legacy.migrate.static.judging import Remark, Status, shown
from tfcompat_legacy.migrate.static.mentions import CHOICE, HANDLER, ImportStatement
from tfcompat_legacy.migrate.static.scopes import Binding, table_name
from tfcompat_legacy.migrate.static.work import Work
from tfcompat_legacy.runtime import table
from tfcompat_legacy.runtime.overlay import import_name

PLAIN_MODULE = "tensorflow.compat.v1"


class Home(NamedTuple):
    module: str
    member: str  # "" for the module itself


def doubt_about_age(work: Work) -> str:
    """Why the file may not be moved to tensorflow.compat.v1 and graph mode, if there is a reason."""
    if Age.MIXED in work.setting.ages:
        return "the program also looks like TensorFlow 2; give --tf-version if it is old"
    return "a TensorFlow 2 program imports this file too" * (Age.NEW in work.setting.ages)


def is_fallback(work: Work, statement: ImportStatement) -> bool:
    """Whether this is the way out for a TensorFlow without compat.v1."""
    return bool(statement.within.marks & (HANDLER | CHOICE)) and work.document.source.has(r"compat(\.| import )v1")


class Item:
    """One name of an import statement."""

    def __init__(self, work: Work, statement: ImportStatement, alias: ast.alias, binding: Binding) -> None:
        self.work, self.statement, self.alias, self.binding = work, statement, alias, binding
        self.is_from = isinstance(statement.node, ast.ImportFrom)
        prefix = "." * getattr(statement.node, "level", 0) + f"{getattr(statement.node, 'module', '')}." * self.is_from
        self.written = (prefix + alias.name).removesuffix(".*")
        self.local = alias.asname or alias.name
        self.remarks: list[Remark] = []
        self.home: Home | None = None
        self.is_gone = self.is_dropped = False
        name = table_name(self.written)
        is_read = work.reads_tensorflow or not routes.is_tensorflow(name)
        if is_read and name.partition(".")[0] in table.namespaces()[""]:
            self._read(name)

    def _read(self, whole: str) -> None:
        work, (top, *parts) = self.work, whole.split(".")
        name, count = routes.known_part(top, parts)
        self.remarks, fixed = work.judge(name, None, self.statement.within)
        if plain.has(fixed.name):  # its uses are read too
            self.remarks = [remark for remark in self.remarks if remark.reason != NOT_CALLED]
            work.note_keras(self.statement.node, fixed.name)
        self.is_gone = routes.is_tensorflow(name) and not plain.has(name) and bool(self.remarks)
        if self._needs_plain_module(name):
            remark = Remark(routes.row("import"), self.written, Status.FIXABLE, PLAIN_MODULE + whole[2:])
            self.remarks.append(remark.left(doubt_about_age(work)) if doubt_about_age(work) else remark)
        if any(remark.status is Status.FIXABLE for remark in self.remarks):
            try:
                self.home = self._home(fixed.name, parts[count:])
                work.renamed[self.binding] = ".".join([shown(fixed.name), *parts[count:]])
            except Unproven as reason:
                self.remarks = [remark.left(str(reason)) for remark in self.remarks]

    def _needs_plain_module(self, name: str) -> bool:
        is_public = plain.has(name) and not routes.is_inner(name) and not self.written.startswith("tensorflow.compat")
        is_wanted = self.work.is_old and self.work.is_chosen("import")
        return is_public and is_wanted and not is_fallback(self.work, self.statement)

    def _home(self, name: str, beyond: list[str]) -> Home:
        """From where to import the same thing."""
        dotted = ".".join([name.replace(":", ".").rstrip("."), *beyond])
        is_module = not self.is_from or self.alias.name == "*"
        module, _, member = (dotted, "", "") if is_module or "." not in dotted else dotted.rpartition(".")
        if not self.is_from and "." in self.local:
            raise Unproven("it is imported without a name of its own")
        if self.alias.name == "*" and self.is_gone:
            raise Unproven("the two modules need not have the same names")
        if routes.is_tensorflow(module) and not routes.is_inner(module):
            if plain.IMPORTABLE not in plain.marks(module):
                raise Unproven(f"plain TensorFlow cannot import from {module}")
            return Home(PLAIN_MODULE + module[2:], member)
        self.work.refuse_in_python_2(module)
        return Home(import_name(module), member)

    def drop_if_unused(self) -> None:
        """An import of what is gone from TensorFlow can go, once no use of it is left."""
        work = self.work
        if not self.is_gone or self.home or self.binding in work.still_used or "." in self.local or self.local == "*":
            return
        is_offered = work.document.path.endswith("__init__.py") or self.local in work.setting.relatives.borrowed
        is_probe = self.statement.within.marks & CHOICE or self.statement.within.scope.is_class
        if is_offered or is_probe or work.reads_names_as_text:
            return
        if all(remark.status is not Status.UNSUPPORTED for remark in self.remarks):
            self.is_dropped = True
            self.remarks = [self.remarks[0]._replace(status=Status.FIXABLE, reason="", is_deleted=True)]

    def as_statement(self) -> str:
        assert self.home is not None
        module, member = self.home
        alias = f" as {self.local}" * (self.local != (member or module))
        return f"from {module} import {member}{alias}" if member else f"import {module}{alias}"


def read_imports(work: Work) -> list[list[Item]]:
    return [
        [Item(work, statement, *pair) for pair in zip(statement.node.names, statement.bindings, strict=True)]
        for statement in work.mentions.imports
    ]


def finish_imports(work: Work, statements: list[list[Item]]) -> None:
    """Call it after the file's uses have been read."""
    for items in statements:
        for item in items:
            item.drop_if_unused()
            for remark in item.remarks:
                work.note(item.statement.node, remark)
        if not work.python_2_error and any(item.home or item.is_dropped for item in items):
            work.edits += _edits(work, items)


def _edits(work: Work, items: list[Item]) -> list[Edit]:
    layout, node = work.layout, items[0].statement.node
    staying = [item for item in items if not item.is_dropped]
    module = None
    if items[0].is_from:
        first = staying[0].home if staying and all(item.home for item in staying) else None
        module = first.module if first and (first.member or items[0].local == "*") else None
        staying = [item for item in staying if not item.home or item.home.module == module]
    added = [item.as_statement() for item in items if item.home and item not in staying]
    start, end = layout.span(node)
    edits = []
    if len(staying) < len(items) and (comments := re.findall(r"#[^\r\n]*", layout.segment(node))):
        edits.append(layout.above(node.lineno, comments, layout.indent(node) or ""))
    if not staying:
        return [*edits, _replacement(work, items[0].statement, added)]
    names: dict[int, tuple[str, str | None] | None] = {}
    for number, item in enumerate(items):
        name = item.home and (item.home.member or item.home.module)
        if item not in staying or name:
            names[number] = (name, item.local if item.local != name else None) if name and item in staying else None
    text = re.sub(r"[ \t]*#[^\r\n]*", "", layout.segment(node)) if edits else layout.segment(node)
    return [*edits, Edit(start, end, partial(_reshaped, text, module, names)), layout.after(node, added)]


def _replacement(work: Work, statement: ImportStatement, statements: list[str]) -> Edit:
    layout, node = work.layout, statement.node
    start, end = layout.span(node)
    is_alone = layout.owns_its_lines(node)
    if statements:
        return Edit(
            start, end, [(f"{layout.newline(node.lineno)}{layout.indent(node)}" if is_alone else "; ").join(statements)]
        )
    if not is_alone or statement.index_in_block == 0 and statement.block is not work.tree.body:
        return Edit(start, end, ["pass"])
    blanks = re.compile(r"[ \t]*").match(layout.text, end).end()  # type: ignore[union-attr]
    ending = LINE_END.match(layout.text, blanks)
    if ending and not any(blanks == cell_end for _, cell_end in work.document.spans):
        return Edit(start - len(layout.indent(node) or ""), ending.end(), [])
    return Edit(start, blanks, [])


def _reshaped(text: str, module: str | None, names: dict[int, tuple[str, str | None] | None]) -> Pieces:
    from tfcompat_legacy.migrate.static import reshaping

    return [reshaping.import_statement(text, module, names)]
