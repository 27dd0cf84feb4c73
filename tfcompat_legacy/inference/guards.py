"""Try a program's checks of tf.__version__ against each release."""

from __future__ import annotations

import ast
import re
from collections.abc import Iterator
from types import CodeType
from typing import Any

from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.runtime.versions import RELEASES, Version, numbers_in, parse_version

_VERSION = "tensorflow_version"
_STATEMENT = re.compile(r"\n[ \t]*(?:(assert|if)\b|[\w, ()]+=(?!=))((?:[^\n\\]|\\\n)*)")
_STOPS = re.compile(r"[^\n]*(?:\n[^\n]*){0,2}?\b(?:raise\b|exit\(|quit\()")
_FUNCTIONS: dict[str, Any] = {
    **{function.__name__: function for function in (float, int, len, list, map, str, tuple)},
    **dict.fromkeys(["LooseVersion", "StrictVersion", "Version", "parse", "parse_version"], numbers_in),
}
_METHODS = {"split", "rsplit", "partition", "startswith", "endswith", "replace", "strip", "join", "find"}
# Only these may run: they reach nothing outside the expression.
_HARMLESS = (
    ast.Module, ast.Assign, ast.Name, ast.Constant, ast.Compare, ast.BoolOp, ast.UnaryOp, ast.Subscript, ast.Slice,
    ast.List, ast.Tuple, ast.Set, ast.Call, ast.ListComp, ast.GeneratorExp, ast.comprehension,
    ast.expr_context, ast.cmpop, ast.boolop, ast.unaryop,
)  # fmt: skip


def _compile(statement: str) -> CodeType | None:
    try:
        tree = ast.parse(statement)
    except (SyntaxError, ValueError):
        return None
    harmless = all(
        node.attr in _METHODS if isinstance(node, ast.Attribute) else isinstance(node, _HARMLESS)
        for node in ast.walk(tree)
    )
    return compile(tree, "<version guard>", "exec") if harmless else None


def _condition(source: Source, start: int, end: int, stop: str) -> str:
    """The text up to the first `stop` character outside brackets."""
    depth = 0
    for offset in range(start, end):
        character = source.code[offset]
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and character == stop:
            return source.text[start:offset]
    return source.text[start:end]


def guards(source: Source) -> Iterator[tuple[int, dict[Version, str]]]:
    """For each check that stops the program: its offset, and a release that passes in each version that has one."""
    if "__version__" not in source.code and "VERSION" not in source.code:
        return
    roots = "|".join(alias for alias, name in source.aliases.items() if name in ("tf", "tf.compat.v1")) or "tf"
    spelling = re.compile(rf"\b(?:{roots})\.(?:__version__|(?:version\.)?VERSION)\b")
    releases = [*re.findall(r"""["']([01]\.\d\d?\.\d)["']""", source.text), *(release.full for release in RELEASES)]
    scopes = {release: {"__builtins__": _FUNCTIONS, _VERSION: release} for release in releases}
    derived = {_VERSION}
    for match in _STATEMENT.finditer(source.code):
        if not spelling.search(match[2]) and derived.isdisjoint(re.findall(r"\w+", match[2])):
            continue
        if match[1] == "if" and _STOPS.match(source.code, match.start(2)):
            statement = f"passes = not ({_condition(source, *match.span(2), ':')}\n)"
        elif match[1] == "assert":
            statement = f"passes = ({_condition(source, *match.span(2), ',')}\n)"
        else:
            statement = source.text[match.start() : match.end()].strip()
        statement = re.sub(r"[\w.]+\.(\w*Version|parse\w*)\(", r"\1(", spelling.sub(_VERSION, statement))
        outcomes = _run(_compile(statement), scopes)
        if outcomes and not match[1]:
            derived.update(re.findall(r"\w+", statement.partition("=")[0]))
        elif passing := {version: release for release, version in outcomes.items() if scopes[release]["passes"]}:
            yield match.start() + 1, passing


def _run(code: CodeType | None, scopes: dict[str, dict[str, Any]]) -> dict[str, Version]:
    """Run `code` for each release. Returns those for which it ran."""
    ran = {}
    for release, scope in scopes.items() if code else ():
        try:
            exec(code, scope)  # type: ignore[arg-type]
            ran[release] = parse_version(release)
        except (NameError, TypeError, ValueError, LookupError, AttributeError):
            continue
    return ran
