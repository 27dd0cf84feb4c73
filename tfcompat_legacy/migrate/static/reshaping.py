"""Reshape one call or one import statement with LibCST, which keeps its comments and spacing.

LibCST is slow, and overflows its stack on long expressions. So it gets a call with a placeholder for each argument.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

import libcst as cst

from tfcompat_legacy.migrate.static.edits import Pieces, Span

_TIGHT_EQUAL = cst.AssignEqual(cst.SimpleWhitespace(""), cst.SimpleWhitespace(""))


def _only_statement(module: cst.Module) -> Any:
    return cst.ensure_type(module.body[0], cst.SimpleStatementLine).body[0]


def _code(module: cst.Module, statement: cst.BaseSmallStatement) -> str:
    return module.with_changes(body=[module.body[0].with_changes(body=[statement])]).code


def call(text: str, whole: Span, holes: Sequence[Span], arguments: Sequence[tuple[str, int | str]]) -> Pieces:
    """The call at `whole`, whose function and arguments lie at `holes`, with other arguments.

    Each is a keyword or "", and the number of an old argument or new text. The layout stays with the place.
    """
    ends = [whole[0], *(end for _, end in holes)]
    between = [text[end:start] for end, start in zip(ends, [*(start for start, _ in holes), whole[1]], strict=True)]
    marker = "_" * max(map(len, re.findall("_*", "".join(between)))) + "_hole"
    module = cst.parse_module("".join(f"{part}{marker}{n}" for n, part in enumerate(between[:-1])) + between[-1])
    old = _only_statement(module).value
    new = []
    for place, (keyword, value) in enumerate(arguments):
        argument = old.args[value] if isinstance(value, int) else cst.Arg(cst.parse_expression(value))
        if keyword:
            equal = argument.equal if argument.keyword else _TIGHT_EQUAL
            argument = argument.with_changes(keyword=cst.Name(keyword), equal=equal)
        layouts = old.args[-1:] if place == len(arguments) - 1 else old.args[:-1][place:]
        layout = layouts[0] if layouts else cst.Arg(argument.value)
        new.append(argument.with_changes(comma=layout.comma, whitespace_after_arg=layout.whitespace_after_arg))
    parts = re.split(rf"{marker}(\d+)", _code(module, cst.Expr(old.with_changes(args=new))))
    return [holes[int(part)] if index % 2 else part for index, part in enumerate(parts)]


def import_statement(text: str, module_name: str | None, names: Mapping[int, tuple[str, str | None] | None]) -> str:
    """The statement with another module, if one is given, and by their numbers other names and aliases, or none."""
    module = cst.parse_module(text)
    statement = _only_statement(module)
    if module_name:
        statement = statement.with_changes(module=cst.parse_expression(module_name))
    if names and not isinstance(statement.names, cst.ImportStar):
        kept = []
        for number, alias in enumerate(statement.names):
            if change := names.get(number):
                asname = alias.asname or cst.AsName(cst.Name(change[1] or "_"))
                alias = alias.with_changes(name=cst.parse_expression(change[0]), asname=asname if change[1] else None)
            if change or number not in names:
                kept.append(alias)
        kept[-1] = kept[-1].with_changes(comma=statement.names[-1].comma)
        statement = statement.with_changes(names=kept)
    return _code(module, statement)
