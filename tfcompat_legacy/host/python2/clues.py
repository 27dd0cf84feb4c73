"""What a file's source says about the Python that it was written for."""

from __future__ import annotations

import ast
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from tfcompat_legacy.host.python2 import names, uses
from tfcompat_legacy.host.python2.parsing import TUPLE_PARAMETER, parse_file
from tfcompat_legacy.host.python2.suspects import has_module, is_sibling
from tfcompat_legacy.host.python2.trees import FUNCTIONS, bound_names, futures, in_scope, is_generator, last_name
from tfcompat_legacy.inference.source import Source

_NEW_SYNTAX = (ast.JoinedStr, ast.AnnAssign, ast.Nonlocal, ast.YieldFrom, ast.MatMult, ast.NamedExpr,
               ast.AsyncFunctionDef, ast.Match)  # fmt: skip
_NEW_MODULES = {"urllib.request", "urllib.parse", "urllib.error", "queue", "http.client", "collections.abc",
                "dataclasses", "asyncio", "_pickle", "tkinter", "statistics"}  # fmt: skip
_ASKS_FOR_THE_VERSION = re.compile(r"(?i)version|py(thon)?_?[23]|hasattr")
_CAUGHT = {"ImportError", "ModuleNotFoundError", "NameError", "AttributeError", "Exception", "BaseException"}
_LONGEST_FALLBACK = 3  # statements; a longer try block guards the program's work
_SIX = ("six", "moves", "future", "past")


class Clue(NamedTuple):
    """A line that this Python cannot run. Its weight is 0 if it is never reached, or if Python 3.6 ran it."""

    path: Path
    line: int
    what: str
    weight: int
    is_syntax: bool = False

    def __str__(self) -> str:
        return f"{self.path.name}:{self.line} {self.what}"


class Evidence(NamedTuple):
    clues: list[Clue]
    needs_python_3: bool
    has_python_3_habits: bool

    @property
    def weight(self) -> int:
        return sum({clue.line: clue.weight for clue in sorted(self.clues, key=lambda clue: clue.weight)}.values())


class Context(NamedTuple):
    """What the program's files as a whole define and mention."""

    mentions: Counter[str]
    functions: Counter[str]
    star_names: set[str]  # what `import *` may bring
    edits_path: bool

    @classmethod
    def of(cls, sources: Iterable[Source]) -> Context:
        sources = list(sources)
        code = "".join(source.code for source in sources)
        functions = Counter(re.findall(r"def +(\w+)", code))
        imports = [item for source in sources for item in source.imports]
        star_names = {*functions, *re.findall(r"\n\s*(\w+) *=", code), *(item.alias or item.member for item in imports)}
        if any(item.member == "*" and item.module.partition(".")[0] in _SIX for item in imports):
            star_names |= names.BUILTINS
        return cls(Counter(re.findall(r"\w+", code)), functions, star_names, "sys.path" in code)


def examine(path: Path, program: Context) -> Evidence:
    try:
        text, tree, repairs = parse_file(str(path))
    except SyntaxError:  # it is reported if the file is ever loaded
        return Evidence([], False, False)
    clues = [Clue(path, repair.line, repair.what, repair.weight, is_syntax=True) for repair in repairs]
    shebang = re.match(r"#![^\n]*python([23])", text)
    if shebang and shebang[1] == "2":
        clues.append(Clue(path, 1, "asks for python2", 1, is_syntax=True))
    unguarded = list(_unguarded(tree))
    unreached = {inner for node in unguarded if _is_unused(node, program) for inner in ast.walk(node)}
    for node, what, weight in _old_uses(tree, unguarded, path, program):
        clues.append(Clue(path, node.lineno, what, 0 if node in unreached else weight))
    prints_are_calls = "print_function" not in futures(tree)
    needs_3 = bool(shebang and shebang[1] == "3") or any(_needs_3(node, prints_are_calls) for node in unguarded)
    calls_print = any(isinstance(node, ast.Call) and last_name(node.func) == "print" for node in unguarded)
    undeclared_utf8 = not text.isascii() and not re.match(r"(.*\n)?.*coding[:=]", text)
    is_portable = futures(tree) >= {"division", "print_function"}
    return Evidence(clues, needs_3, calls_print and prints_are_calls or undeclared_utf8 or is_portable)


def _unguarded(tree: ast.AST) -> Iterator[ast.AST]:
    """All nodes but those in blocks that choose between Pythons."""
    waiting = [tree]
    for node in waiting:
        if not _chooses_a_python(node):
            yield node
            waiting += ast.iter_child_nodes(node)


def _chooses_a_python(node: ast.AST) -> bool:
    if isinstance(node, ast.If | ast.IfExp):
        return any(_ASKS_FOR_THE_VERSION.search(last_name(part)) for part in ast.walk(node.test))
    return (
        isinstance(node, ast.Try)
        and len(node.body) <= _LONGEST_FALLBACK
        and not any(isinstance(statement, ast.For | ast.While | ast.With) for statement in node.body)
        and any(catch.type is None or _CAUGHT & set(map(last_name, ast.walk(catch.type))) for catch in node.handlers)
    )


def _is_unused(node: ast.AST, program: Context) -> bool:
    """Whether `node` is a function that nothing mentions."""
    if not isinstance(node, FUNCTIONS) or node.name in ("main", "call") or node.name.startswith(("__", "test")):
        return False
    return program.mentions[node.name] == program.functions[node.name]


def _needs_3(node: ast.AST, prints_are_calls: bool) -> bool:
    if isinstance(node, ast.Call):
        called, words = last_name(node.func), {word.arg for word in node.keywords}
        return (
            called == "super"
            and not node.args
            or called == "print"
            and prints_are_calls
            and bool(words)
            or (called == "makedirs" and "exist_ok" in words)
        )
    if isinstance(node, FUNCTIONS):
        annotations = (
            parameter.annotation for parameter in node.args.args if not parameter.arg.startswith(TUPLE_PARAMETER)
        )
        return bool(node.returns or node.args.kwonlyargs or any(annotations))
    if isinstance(node, ast.Tuple | ast.List):
        return any(isinstance(item, ast.Starred) for item in node.elts)
    return isinstance(node, _NEW_SYNTAX) or not _NEW_MODULES.isdisjoint(_imported(node))


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom) and node.module and not node.level:
        return [node.module, *(f"{node.module}.{alias.name}" for alias in node.names)]
    return [alias.name for alias in node.names] if isinstance(node, ast.Import) else []


def _old_uses(
    tree: ast.Module, nodes: list[ast.AST], path: Path, program: Context
) -> Iterator[tuple[ast.expr | ast.stmt, str, int]]:
    bound = bound_names(tree)
    bound |= program.star_names if "*" in bound else set()
    sizes, lists = uses.quotients_used_as_sizes(tree), uses.iterators_used_as_lists(tree)

    def is_local(module: str) -> bool:
        return any(has_module(folder, module) for folder in [str(path.parent), *sys.path] if isinstance(folder, str))

    for node in nodes:
        if isinstance(node, uses.Division) and node in sizes:
            yield node, "uses a quotient as a size", 1
        elif isinstance(node, ast.Call) and node in lists:  # but x.keys() may be a list, unlike map()
            yield node, "uses an iterator as a list", int(isinstance(node.func, ast.Name))
        elif isinstance(node, ast.Name):
            if node.id in names.BUILTINS and node.id not in bound:
                yield node, f"uses {node.id}", 1
        elif isinstance(node, ast.Attribute):
            owner = last_name(node.value)
            if node.attr in names.METHODS and owner not in _SIX and node.attr not in program.functions:
                yield node, f"uses .{node.attr}", int(node.attr != "iteritems" or "pandas" not in program.mentions)
            elif f"{owner}.{node.attr}" in names.MEMBERS and isinstance(node.value, ast.Name):
                yield node, f"uses {owner}.{node.attr}", 1
            elif node.attr == "next" and "next" not in program.functions:
                yield node, "uses .next", 0
        elif isinstance(node, ast.Call):
            if last_name(node.func) in ("sort", "sorted") and any(word.arg == "cmp" for word in node.keywords):
                yield node, "sorts with cmp", 1
            elif last_name(node.func) == "open" and any(
                "U" in str(getattr(mode, "value", "")) for mode in node.args[1:2]
            ):
                yield node, 'opens a file in mode "U"', 0
        elif isinstance(node, ast.Import | ast.ImportFrom):
            for module in _imported(node):
                if module in names.MEMBERS or module in names.MODULES and not is_local(module):
                    yield node, f"imports {module}", 1
                elif is_sibling(module, str(path)):
                    yield node, f"imports its neighbour {module}", int(not program.edits_path)
        elif isinstance(node, ast.FunctionDef) and _stops_by_raising(node):
            yield node, "raises StopIteration in a generator", 0


def _stops_by_raising(function: ast.FunctionDef) -> bool:
    raised = (node.exc for node in in_scope(function) if isinstance(node, ast.Raise) and node.exc)
    return any(last_name(getattr(error, "func", error)) == "StopIteration" for error in raised) and is_generator(
        function
    )
