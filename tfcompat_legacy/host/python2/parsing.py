"""Parse a file of either Python into a Python 3 tree with the file's own line numbers."""

from __future__ import annotations

import ast
import warnings
from importlib.util import decode_source
from pathlib import Path
from typing import NamedTuple

from tfcompat_legacy.host.python2.trees import futures

TUPLE_PARAMETER = "_py2_tuple"  # starts the name of a parameter that stands for a pattern


class Repair(NamedTuple):
    line: int
    what: str  # completes "train.py:3 ..."
    weight: int  # 0 for what Python 3.6 accepted


class Parsed(NamedTuple):
    text: str
    tree: ast.Module
    repairs: list[Repair]


def parse_file(file: str) -> Parsed:
    try:
        text = decode_source(Path(file).read_bytes())
    except UnicodeDecodeError as error:
        raise SyntaxError(f"{file} is not in the encoding that it declares, or UTF-8: {error}") from None
    try:
        tree = _parse(text, file)
        if "print_function" in futures(tree) or not any(map(_is_print_statement, ast.walk(tree))):
            return Parsed(text, tree, [])
        rejection = None
    except SyntaxError as error:
        rejection = error
    from tfcompat_legacy.host.python2 import syntax

    try:
        repaired, repairs = syntax.repair(text, file)
    except SyntaxError as error:
        if rejection is None:
            return Parsed(text, tree, [])
        # Of the two parsers, the one that read further knew the language.
        raise (error if (error.lineno or 0) > (rejection.lineno or 0) else rejection) from None
    tree = _parse(repaired, file)
    changed = {number for number, (old, new) in enumerate(zip(text.split("\n"), repaired.split("\n"), strict=False), 1)
               if old != new}  # fmt: skip
    for node in ast.walk(tree):
        if isinstance(node, ast.expr | ast.stmt) and node.lineno in changed:
            node.col_offset = node.end_col_offset = -1  # or a traceback would underline the wrong columns
    return Parsed(text, tree, repairs)


def _parse(text: str, file: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about escapes such as "\d", which Python 2 took in silence
        return ast.parse(text, file)


def _is_print_statement(node: ast.AST) -> bool:
    """Whether this is one that parses as Python 3, such as `print`, `print >>log, x` or `print("%d") % n`."""
    if not isinstance(node, ast.Expr):
        return False
    first: ast.AST | None = node.value
    if isinstance(first, ast.Call) and isinstance(first.func, ast.Name):
        return False
    while first is not None and not isinstance(first, ast.Name):
        first = next(ast.iter_child_nodes(first), None)
    return first is not None and first.id == "print" and first.col_offset == node.col_offset
