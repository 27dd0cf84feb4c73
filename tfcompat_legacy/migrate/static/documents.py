"""A script or a notebook as one text of Python, with the way back to its bytes."""

from __future__ import annotations

import ast
import io
import os
import re
import stat
import tempfile
import tokenize
import warnings
from bisect import bisect
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.migrate.static import notebooks

MEGABYTE = 1_000_000
LARGEST_CODE = 10 * MEGABYTE
LARGEST_NOTEBOOK = 200 * MEGABYTE  # with its outputs
DEEPEST_BRACKETS = 150
DEEPEST_TREE = 1000  # such as a sum of that many terms

LINE_END = re.compile(r"\r\n?|\n")
_MARKS = re.compile(r"[-+*/%@&|^.<>()\[\]{},]|(?<!\\)\n")
_LONGEST_CHAIN = 10 * DEEPEST_TREE  # marks, of which a level may have several
TOO_DEEP = f"it nests more than {DEEPEST_TREE} levels deep, which is the limit"


class Place(NamedTuple):
    cell: int | None  # of a notebook; the line is then that of the cell
    line: int
    column: int


class Refusal(Exception):
    """Why a file cannot be read or written."""

    def __init__(self, reason: str, place: Place | None = None) -> None:
        super().__init__(reason)
        self.place = place


def as_source(path: str, code: str) -> Source:
    return Source(Path(path), LINE_END.sub("\n", code) if "\r" in code else code)


def parse(code: str) -> ast.Module:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about escapes such as "\d"
            return ast.parse(code)
    except (RecursionError, MemoryError):
        raise Refusal(TOO_DEEP) from None
    except ValueError as error:  # a null byte, or half of a surrogate pair
        raise Refusal(f"it is not Python source: {error}") from None


def _refuse_deep_nesting(code: str) -> None:
    """This comes before the parser, which a long enough chain of operators crashes on Python 3.10."""
    outer: list[int] = []
    chain = 0
    for mark in _MARKS.findall(code):
        if mark in "([{":
            outer.append(chain := chain + 1)
            if len(outer) > DEEPEST_BRACKETS:
                raise Refusal(f"it nests more than {DEEPEST_BRACKETS} brackets, which is the limit")
        elif mark in ")]}":
            chain = outer.pop() if outer else 0
        elif mark == "," or mark == "\n" and not outer:
            chain = outer[-1] if outer else 0
        elif mark != "\n":
            chain += 1
        if chain > _LONGEST_CHAIN:
            raise Refusal(TOO_DEEP)


class Document:
    """`text` is the code as written, with its own line ends. `code` is the same with IPython's syntax blanked."""

    def __init__(self, shown: str) -> None:
        self.shown, self.path = shown, os.path.realpath(shown)
        self.is_notebook = shown.endswith(".ipynb")
        try:
            self.content = self._read(LARGEST_NOTEBOOK if self.is_notebook else LARGEST_CODE)
            self.encoding = tokenize.detect_encoding(io.BytesIO(self.content).readline)[0]
            self.whole = self.content.decode(self.encoding)
        except OSError as error:
            raise Refusal(error.strerror or str(error)) from None
        except (SyntaxError, UnicodeError, LookupError):
            raise Refusal("it is neither UTF-8 nor in an encoding that its first two lines declare") from None
        self.cells = self._read_cells() if self.is_notebook else []
        parts = [cell.code for cell in self.cells] if self.is_notebook else [self.whole]
        self.numbers: list[int | None] = [cell.number for cell in self.cells] if self.is_notebook else [None]
        starts = accumulate((len(part) + 1 for part in parts), initial=0)
        self.spans = [(start, start + len(part)) for start, part in zip(starts, parts, strict=False)]
        self.text = "\n".join(parts)
        if len(self.text) > LARGEST_CODE:
            raise Refusal(f"its code is larger than the limit of {LARGEST_CODE // MEGABYTE} MB")
        self.code = "\n".join(map(notebooks.as_python, parts)) if self.is_notebook else self.text
        self.source = as_source(self.path, self.code)
        _refuse_deep_nesting(self.source.code)

    def _read(self, limit: int) -> bytes:
        status = os.stat(self.path)
        if not stat.S_ISREG(status.st_mode):
            raise Refusal("it is not a regular file")
        if status.st_size > limit:
            raise Refusal(f"it is larger than the limit of {limit // MEGABYTE} MB")
        return Path(self.path).read_bytes()

    def _read_cells(self) -> list[notebooks.Cell]:
        try:
            return notebooks.code_cells(self.whole)
        except (ValueError, RecursionError) as error:
            raise Refusal(f"it is not a notebook: {error}") from None

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(match.end() for match in LINE_END.finditer(self.text))]

    @cached_property
    def _first_lines(self) -> list[int]:
        return [bisect(self.line_starts, start) for start, _ in self.spans]

    def place(self, line: int, column: int) -> Place:
        """Where a line of `text` is, as the user sees it."""
        if not self.cells:
            return Place(None, line, column)
        index = max(bisect(self._first_lines, line) - 1, 0)
        return Place(self.cells[index].number, line - self._first_lines[index] + 1, column)

    def tree(self) -> tuple[ast.Module, SyntaxError | None]:
        """The syntax tree, and for Python 2 also what Python 3 says of it. The tree is then that of a translation."""
        try:
            return parse(self.code), None
        except SyntaxError as error:
            rejection = error
        from tfcompat_legacy.host.python2.syntax import repair

        try:
            return parse(repair(self.source.text[1:], self.path)[0]), rejection
        except SyntaxError as error:  # of the two parsers, the one that read further knew the language
            furthest = error if (error.lineno or 0) > (rejection.lineno or 0) else rejection
        except RecursionError:
            raise Refusal(TOO_DEEP) from None
        raise Refusal(f"it does not parse: {furthest.msg}", self.place(furthest.lineno or 1, furthest.offset or 1))

    def rewritten(self, parts: Sequence[str]) -> str:
        """The whole file, with one of `parts` in the place of each of `spans`."""
        return notebooks.with_code(self.whole, self.cells, parts) if self.is_notebook else parts[0]

    def obstacle_to_writing(self) -> str:
        if not os.access(self.path, os.W_OK) or not os.access(os.path.dirname(self.path), os.W_OK):
            return "it or its folder is read-only"
        if self.whole.encode(self.encoding) != self.content:
            return f"{self.encoding} would not give its bytes back"
        return ""

    def save(self, whole: str) -> None:
        """Replace the file in one step. A link to it stays a link, and its mode and owner stay."""
        try:
            if self._read(LARGEST_NOTEBOOK) != self.content:
                raise Refusal("it changed while it was being fixed")
            _replace(self.path, whole.encode(self.encoding))
        except OSError as error:
            raise Refusal(error.strerror or str(error)) from None


def _replace(path: str, content: bytes) -> None:
    status = os.stat(path)
    descriptor, temporary = tempfile.mkstemp(".tmp", ".tfcompat-", os.path.dirname(path))
    try:
        with open(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        with suppress(PermissionError, AttributeError):  # only root can give a file away, and Windows has no owners
            os.chown(temporary, status.st_uid, status.st_gid)
        os.chmod(temporary, stat.S_IMODE(status.st_mode))
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(temporary)
        raise
