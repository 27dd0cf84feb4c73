"""Respell Python 2's syntax as Python 3's, with fissix's parser. No edit adds or drops a line."""

from __future__ import annotations

import ast
import io
import re
from collections.abc import Callable, Iterator
from typing import Any

from fissix import pygram, pytree
from fissix.pgen2 import driver, parse, token, tokenize

from tfcompat_legacy.host.python2.loading import HELPERS
from tfcompat_legacy.host.python2.parsing import TUPLE_PARAMETER, Repair

Node = Any
Token = tuple[int, str, tuple[int, int], tuple[int, int], str]

_NOT_A_KEYWORD = "\0"  # marks a `print` or an `exec` that the parser must read as a name
_LAYOUT = (token.COMMENT, token.NL, token.INDENT, token.DEDENT)
_symbols: Any = pygram.python_symbols


def repair(text: str, file: str) -> tuple[str, list[Repair]]:
    """The text in Python 3's syntax, and what was changed. Raises SyntaxError if it is not Python 2 either."""
    try:
        text, repairs = _expand_tabs(text + "\n")
        tree = driver.Driver(pygram.python_grammar, pytree.convert).parse_tokens(_with_calls_marked(_tokens(text)))
    except parse.ParseError as error:
        line, column = error.context[1]
        raise SyntaxError(
            "invalid syntax, in Python 2 too", (file, line, column + 1, text.split("\n")[line - 1])
        ) from None
    except tokenize.TokenError as error:
        raise SyntaxError(error.args[0], (file, 0, 0, "")) from None
    waiting = [tree]
    for node in waiting:  # not recursive, as long files nest deeply
        waiting += node.children
    for node in reversed(waiting):
        fix, what, weight = _FIXES.get(node.type, (None, "", 0))
        if fix is not None and fix(node):
            repairs.append(Repair(node.get_lineno(), what, weight))
    return str(tree).replace(_NOT_A_KEYWORD, ""), sorted(repairs)


def _tokens(text: str) -> list[Token]:
    return list(tokenize.generate_tokens(io.StringIO(text).readline))


def _expand_tabs(text: str) -> tuple[str, list[Repair]]:
    """A tab in a statement's indentation reached the next multiple of eight."""
    if "\t" not in text:
        return text, []
    lines, starts_statement = text.split("\n"), True
    for kind, _, (row, column), _, _ in _tokens(text):
        if kind not in _LAYOUT:
            if starts_statement and column:
                lines[row - 1] = lines[row - 1][:column].expandtabs(8) + lines[row - 1][column:]
            starts_statement = kind == token.NEWLINE
    try:
        ast.parse(text)
    except TabError as error:
        return "\n".join(lines), [Repair(error.lineno or 1, "mixes tabs and spaces", 1)]
    except SyntaxError:
        pass
    return "\n".join(lines), []


def _with_calls_marked(tokens: list[Token]) -> Iterator[Token]:
    """Keep `print` and `exec` as keywords only where they start a statement that is not just a call."""
    code = [item for item in tokens if item[0] not in _LAYOUT]
    has_function = any(item[1] == "print_function" for item in code)
    names, depth = set(), 0
    for index, (_, text, start, _, _) in enumerate(code):
        depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
        if text in ("print", "exec"):
            starts = not depth and (index == 0 or code[index - 1][1] in ("\n", ";", ":"))
            if (
                not starts
                or _is_whole_call(code, index + 1)
                or has_function
                and text == "print"
                and code[index + 1][1] in "(=.\n"
            ):
                names.add(start)
    for kind, text, start, end, line in tokens:
        yield kind, text + _NOT_A_KEYWORD * (start in names and kind == token.NAME), start, end, line


def _is_whole_call(code: list[Token], opening: int) -> bool:
    if code[opening][1] != "(":
        return False
    depth = 0
    for index in range(opening, len(code) - 1):
        depth += (code[index][1] == "(") - (code[index][1] == ")")
        if not depth:
            return code[index + 1][1] in ("\n", ";")
    return False


def _surround(node: Node, before: str, after: str) -> None:
    leaves = list(node.leaves())
    leaves[0].value = before + leaves[0].value
    leaves[-1].value += after


def _fix_print(node: Node) -> bool:
    keyword, *parts = node.children
    ends_line = parts[-1].type != token.COMMA
    keyword.value = f"{HELPERS}.print_to(None, {ends_line},"
    if parts[0].type == token.RIGHTSHIFT:
        keyword.value, parts[0].value = f"{HELPERS}.print_to(", ""
        _surround(parts[1], "", f", {ends_line}")
    _surround(node, "", ")")
    return True


def _fix_name(leaf: Node) -> bool:
    if leaf.value == "print":  # alone on its line
        leaf.value = f"{HELPERS}.print_to(None, True)"
    elif leaf.value in ("async", "await"):
        leaf.value += "_"
    else:
        return False
    return True


def _fix_exec(node: Node) -> bool:
    node.children[0].value = "exec("
    if len(node.children) > 2:
        node.children[2].value = ","
    _surround(node, "", ")")
    return True


def _fix_raise(node: Node) -> bool:
    if len(node.children) < 3 or node.children[2].type != token.COMMA:
        return False
    node.children[0].value = f"raise {HELPERS}.exception("
    _surround(node, "", ")")
    return True


def _fix_except(node: Node) -> bool:
    if len(node.children) < 3 or node.children[2].type != token.COMMA:
        return False
    node.children[2].value = " as "
    return True


def _fix_backquotes(node: Node) -> bool:
    if node.children[0].type != token.BACKQUOTE:
        return False
    node.children[0].value, node.children[-1].value = " repr((", "))"
    return True


def _respell(pattern: str, replacement: str) -> Callable[[Node], bool]:
    def fix(leaf: Node) -> bool:
        old, leaf.value = leaf.value, re.sub(pattern, replacement, leaf.value)
        return bool(old != leaf.value)

    return fix


def _fix_number(leaf: Node) -> bool:
    return _respell("[lL]$", "")(leaf) | _respell(r"^0+(?=[1-7][0-7]*$)", "0o")(leaf)


def _fix_string(leaf: Node) -> bool:
    if leaf.value[0] in "'\"":  # where \u was no escape, as in "C:\users"
        broken_escape = r"(?<!\\)((?:\\\\)*)\\(?=u(?![\da-fA-F]{4})|U(?![\da-fA-F]{8})|N(?!\{))"
        return _respell(broken_escape, r"\1\\\\")(leaf)
    return _respell("^[uU](?=[rR])", "")(leaf)


def _fix_bare_tuple(node: Node) -> bool:
    _surround(node, "(", ")")
    return True


def _fix_def_parameter(node: Node) -> bool:
    """The pattern becomes an annotation, which `statements` turns into an assignment."""
    if node.parent.type == _symbols.tfplist or node.parent.type == _symbols.tfpdef:
        return False
    _surround(node, f"{TUPLE_PARAMETER}{node.children[0].lineno}_{node.children[0].column}: ", "")
    return True


def _fix_lambda_parameter(node: Node) -> bool:
    if node.parent.type == _symbols.vfplist or node.parent.type == _symbols.vfpdef:
        return False
    function = node.parent.parent if node.parent.type == _symbols.varargslist else node.parent
    leaves = list(node.leaves())
    name, pattern = f"{TUPLE_PARAMETER}{leaves[0].column}", "".join(leaf.value for leaf in leaves)
    for leaf in leaves:
        leaf.value = ""
    leaves[0].value = f" {name}"
    _surround(function.children[-1], "next((", f") for {pattern} in [{name}])")
    return True


_FIXES: dict[int, tuple[Callable[[Node], bool] | None, str, int]] = {
    _symbols.print_stmt: (_fix_print, "has a print statement", 1),
    _symbols.exec_stmt: (_fix_exec, "has an exec statement", 1),
    _symbols.raise_stmt: (_fix_raise, "raises with a comma", 1),
    _symbols.except_clause: (_fix_except, "has a comma after except", 1),
    _symbols.atom: (_fix_backquotes, "has backquotes", 1),
    _symbols.testlist_safe: (_fix_bare_tuple, "loops over a bare tuple", 1),
    _symbols.tfpdef: (_fix_def_parameter, "has a tuple parameter", 1),
    _symbols.vfpdef: (_fix_lambda_parameter, "has a tuple parameter", 1),
    token.NAME: (_fix_name, "has a bare print, or async as a name", 0),
    token.NOTEQUAL: (_respell("<>", "!="), "uses <>", 1),
    token.NUMBER: (_fix_number, "has a long or octal number", 1),
    token.STRING: (_fix_string, "has a string that only Python 2 reads", 1),
}
