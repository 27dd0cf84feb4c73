"""The lines that let a file do without the shim: graph mode, Keras 2, and the imports that its edits need."""

from __future__ import annotations

import ast
import re

from tfcompat_legacy.migrate.static import routes
from tfcompat_legacy.migrate.static.ages import ENABLES, SETS_GRAPH_MODE
from tfcompat_legacy.migrate.static.imports import PLAIN_MODULE, Item, doubt_about_age, is_fallback
from tfcompat_legacy.migrate.static.judging import Remark, Status
from tfcompat_legacy.migrate.static.mentions import ImportStatement
from tfcompat_legacy.migrate.static.work import Work

_KERAS_VARIABLE = "TF_USE_LEGACY_KERAS"
_GRAPH_MODE = ".disable_v2_behavior()"


def add_preamble(work: Work, statements: list[list[Item]]) -> None:
    """Edits at one place are made in the order in which they are added."""
    items = [item for items in statements for item in items]
    anchor = work.first_import
    if anchor and (modules := sorted(work.new_imports - {"tf"})):
        work.edit(lambda: work.layout.before(anchor.node, [f"import {module}" for module in modules]))
    if work.is_old and work.keras_use and work.is_chosen("legacy-keras"):
        _choose_keras_2(work, work.keras_use)
    roots = [item for item in items if item.binding.imported == "tf" and item.local.isidentifier()]
    roots = [item for item in roots if not is_fallback(work, item.statement) or not item.written.endswith("flow")]
    root_anchor = work.root_anchor
    has_plain_names = any(item.home and item.home.module.startswith(PLAIN_MODULE) for item in items)
    may_add_root = not roots and has_plain_names and not work.mentions.module.owner("tf")
    needs_graph_mode = work.is_old and work.is_chosen("graph-mode") and not _sets_graph_mode(work)
    if root_anchor and ("tf" in work.new_imports or may_add_root and needs_graph_mode):
        lines = [f"import {PLAIN_MODULE} as tf"]
        if needs_graph_mode and _note_graph_mode(work, root_anchor):
            lines.append(f"tf{_GRAPH_MODE}")
        work.edit(lambda: work.layout.before(root_anchor.node, lines))
    elif needs_graph_mode:
        for item in {id(item.statement.within.scope): item for item in reversed(roots)}.values():
            if _note_graph_mode(work, item.statement):
                _call_after_imports(work, item, items)


def _sets_graph_mode(work: Work) -> bool:
    """Where the program switches something on, one call is all that it can have."""
    is_set_once = work.setting.enablers and work.setting.is_graph_mode_set
    return bool(is_set_once or re.search(SETS_GRAPH_MODE, work.document.source.code))


def _note_graph_mode(work: Work, statement: ImportStatement) -> bool:
    """Returns whether the call can be added there."""
    source, reason = work.document.source, doubt_about_age(work)
    if enablers := work.setting.enablers:
        own = re.search(ENABLES, source.code) if enablers == {work.document.path} else None
        if not own or statement.block is not work.tree.body or source.position(own.start())[0] <= statement.node.lineno:
            reason = "it could undo what the program enables; call it once, before that"
    remark = Remark(routes.row("graph-mode"), "tensorflow", Status.FIXABLE)
    work.note(statement.node, remark.left(reason) if reason else remark)
    return not reason


def _call_after_imports(work: Work, root: Item, items: list[Item]) -> None:
    """The call follows the run of imports that the statement is in, short of any other that binds the name."""
    block, index = root.statement.block, root.statement.index_in_block
    dropped = {item.statement.node for item in items if item.is_dropped}
    last = block[index]
    for node in block[index + 1 :]:
        is_next = isinstance(node, ast.Import | ast.ImportFrom) and _same_cell(work, last, node)
        if not is_next or any((alias.asname or alias.name.partition(".")[0]) == root.local for alias in node.names):  # type: ignore[attr-defined]
            break
        last = last if node in dropped else node
    is_plain = root.home or root.written != "tensorflow"
    work.edit(lambda: work.layout.after(last, [root.local + ".compat.v1" * (not is_plain) + _GRAPH_MODE]))


def _same_cell(work: Work, one: ast.stmt, other: ast.stmt) -> bool:
    return work.document.place(one.lineno, 1).cell == work.document.place(other.lineno, 1).cell


def _choose_keras_2(work: Work, use: ast.expr | ast.stmt) -> None:
    stars = [statement for statement in work.mentions.imports if statement.node.names[0].name == "*"]
    first = next(iter(work.tensorflow_imports or stars), None)
    if first is None or _KERAS_VARIABLE in work.document.text:
        return
    top, module = work.top_statement(first.node), work.mentions.module
    meaning, reason = module.meaning("os"), doubt_about_age(work)
    if module.owner("os") and not (meaning and meaning.is_sure and meaning.name == "os"):
        reason = "os means something else here"
    remark = Remark(routes.row("legacy-keras"), "tensorflow", Status.FIXABLE)
    work.note(use, remark.left(reason) if reason else remark)
    if not reason:
        has_os = meaning and any(not os.is_conditional and os.line < top.lineno for os in meaning.bindings)
        lines = ["import os"] * (not has_os) + [f'os.environ["{_KERAS_VARIABLE}"] = "1"']
        work.edit(lambda: work.layout.before(top, lines))
