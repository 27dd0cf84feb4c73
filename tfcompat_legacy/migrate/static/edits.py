"""Changes to a text, which may lie inside one another, as a call does inside another's arguments."""

from __future__ import annotations

import ast
from bisect import bisect, bisect_left
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from tfcompat_legacy.migrate.static.documents import LINE_END, Document

Span = tuple[int, int]
Pieces = Sequence[str | Span]  # new text, and parts of the old text with the edits inside them


class Edit(NamedTuple):
    start: int
    end: int
    pieces: Pieces | Callable[[], Pieces]  # a function is called only when the text is wanted


def renderer(text: str, edits: Iterable[Edit]) -> Callable[[int, int], str]:
    """A function that gives any span of `text` as it reads after `edits`."""
    ordered = sorted(edits, key=lambda edit: (edit.start, edit.start != edit.end, -edit.end))
    starts = [edit.start for edit in ordered]

    def render(start: int, end: int, first: int = 0) -> str:
        out, index = [], max(first, bisect_left(starts, start))
        while index < len(ordered) and ordered[index].end <= end:
            edit = ordered[index]
            pieces = edit.pieces() if callable(edit.pieces) else edit.pieces
            out.append(text[start : edit.start])
            out += [piece if isinstance(piece, str) else render(*piece, index + 1) for piece in pieces]
            start, index = edit.end, max(index + 1, bisect_left(starts, edit.end))
        return "".join([*out, text[start:end]])

    return render


def line_shifts(text: str, spans: Sequence[Span], edits: Sequence[Edit]) -> list[Callable[[int], int]]:
    """For each of `spans`, a function from a line's number in it to the number after `edits`."""
    starts = [start for start, _ in spans]
    steps: list[list[tuple[int, int]]] = [[] for _ in spans]
    line_ends = [ending.end() for ending in LINE_END.finditer(text)]
    for start, end, pieces in sorted(edits, key=lambda edit: edit.end):
        assert not callable(pieces)
        new = "".join(piece if isinstance(piece, str) else text[slice(*piece)] for piece in pieces)
        index = bisect(starts, start) - 1
        first_moved = bisect_left(line_ends, end) - bisect(line_ends, starts[index]) + 2 - (end == starts[index])
        steps[index].append((first_moved, len(LINE_END.findall(new)) - len(LINE_END.findall(text[start:end]))))

    def shift(own: list[tuple[int, int]]) -> Callable[[int], int]:
        lines, totals = [line for line, _ in own], [0, *accumulate(added for _, added in own)]
        return lambda line: line + totals[bisect(lines, line)]

    return list(map(shift, steps))


class Layout:
    """Where the nodes of a document's tree lie in its text, and how to put statements beside them."""

    def __init__(self, document: Document) -> None:
        self.text, self._code, self._starts = document.text, document.code, document.line_starts
        self._widths: dict[int, list[int]] = {}
        self._is_ascii = self._code.isascii()

    def column(self, line: int, byte: int) -> int:
        """From 0. The parser counts the bytes of UTF-8."""
        if self._is_ascii or line > len(self._starts):
            return byte
        if line not in self._widths:
            text = self._code[self._starts[line - 1] : self._line_end(line)]
            self._widths[line] = [] if text.isascii() else [0, *accumulate(len(char.encode()) for char in text)]
        return bisect_left(self._widths[line], byte) if self._widths[line] else byte

    def _line_end(self, line: int) -> int:
        ending = LINE_END.search(self.text, self._starts[line - 1])
        return ending.start() if ending else len(self.text)

    def span(self, node: ast.expr | ast.stmt) -> Span:
        assert node.end_lineno is not None and node.end_col_offset is not None
        start = self._starts[node.lineno - 1] + self.column(node.lineno, node.col_offset)
        return start, self._starts[node.end_lineno - 1] + self.column(node.end_lineno, node.end_col_offset)

    def segment(self, node: ast.expr | ast.stmt) -> str:
        return self.text[slice(*self.span(node))]

    def newline(self, line: int) -> str:
        """The line end that is in use there."""
        ending = LINE_END.search(self.text, self._starts[line - 1]) or LINE_END.search(self.text)
        return ending[0] if ending else "\n"

    def indent(self, node: ast.stmt) -> str | None:
        """None for a statement that follows something else on its line."""
        line_start = self._starts[node.lineno - 1]
        before = self.text[line_start : self.span(node)[0]]
        continues = self.text[max(line_start - 3, 0) : line_start].rstrip("\r\n").endswith("\\")
        return None if before.strip() or continues else before

    def _rest_of_line(self, node: ast.stmt) -> str:
        return self.text[self.span(node)[1] : self._line_end(node.end_lineno or node.lineno)]

    def owns_its_lines(self, node: ast.stmt) -> bool:
        return self.indent(node) is not None and self._rest_of_line(node).lstrip()[:1] in ("", "#")

    def above(self, line: int, lines: Iterable[str], indent: str = "") -> Edit:
        at = self._starts[line - 1]
        return Edit(at, at, [indent + text + self.newline(line) for text in lines])

    def before(self, node: ast.stmt, statements: Sequence[str]) -> Edit:
        indent, at = self.indent(node), self.span(node)[0]
        if indent is None:
            return Edit(at, at, [f"{statement}; " for statement in statements])
        return self.above(first_line(node), statements, indent)

    def after(self, node: ast.stmt, statements: Sequence[str]) -> Edit:
        at = self.span(node)[1]
        if not self.owns_its_lines(node):
            return Edit(at, at, [f"; {statement}" for statement in statements])
        at += len(self._rest_of_line(node))
        return Edit(at, at, [f"{self.newline(node.lineno)}{self.indent(node)}{text}" for text in statements])


def first_line(node: ast.stmt) -> int:
    return min(part.lineno for part in [node, *getattr(node, "decorator_list", ())])
