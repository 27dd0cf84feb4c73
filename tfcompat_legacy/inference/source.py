"""Find what a source file imports, and which TensorFlow names it uses.

Regular expressions do the reading: they take Python 2 as well as 3, and are several times faster than a parser.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

_TEXT_AND_COMMENTS = re.compile(
    r"""\#[^\n]*
      | '''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*''' | \"\"\"[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*\"\"\"
      | '[^'\\\n]*(?:\\.[^'\\\n]*)*' | "[^"\\\n]*(?:\\.[^"\\\n]*)*"
    """,
    re.VERBOSE | re.DOTALL,
)
_IMPORT = re.compile(r"import[ \t]*(\([^()]*\)|(?<=[ \t])(?:[^\n;\\]|\\\n)+|\*)")
_BEFORE_IMPORT = re.compile(r"(?:.*[;:])?[ \t]*(?:from[ \t]*([\w.]+)[ \t]*)?")
_BRACKETS_AND_COMMAS = re.compile(r"[()\[\]{},]")
_OPENING = re.compile(r"[ \t]*\(")
_KEYWORD = re.compile(r"(\w+)\s*=(?!=)")
# A block that tries more than one TensorFlow says nothing about the one that the program ran on.
_CHOICE = re.compile(r"\n([ \t]*)(?:(try)[ \t]*:|if\b[^\n]*(?:hasattr|dir\(|__version__|VERSION))")
_CATCHES_API_CHANGES = re.compile(r"except\s*:|except[^\n:]*\b(?:Exception|(?:Import|Attribute|Type|Value)Error)")
_LONGEST_FALLBACK = 30  # lines; a longer try block guards the program's work
_MOST_SEARCHES = 8


class Import(NamedTuple):
    module: str  # with a leading dot for each level of a relative import
    member: str  # "" for `import module`
    alias: str
    offset: int


class Use:
    """One mention of a name, with the arguments if it is called. Text literals in them are blanked."""

    def __init__(self, source: Source, name: str, start: int, end: int) -> None:
        self.source, self.name, self.start, self.end = source, name, start, end

    @cached_property
    def _arguments(self) -> list[str]:
        code = self.source.code
        opening = _OPENING.match(code, self.end)
        if opening is None:
            return []
        arguments, depth, start = [], 0, opening.end()
        for mark in _BRACKETS_AND_COMMAS.finditer(code, start):
            depth += (mark[0] in "([{") - (mark[0] in ")]}")
            if depth < 0 or depth == 0 and mark[0] == ",":
                arguments.append(code[start : mark.start()].strip())
                start = mark.end()
            if depth < 0:
                break
        return [argument for argument in arguments if argument]

    @property
    def is_called(self) -> bool:
        return _OPENING.match(self.source.code, self.end) is not None

    @property
    def args(self) -> list[str]:
        return [argument for argument in self._arguments if not _KEYWORD.match(argument) and argument[0] != "*"]

    @property
    def keywords(self) -> dict[str, str]:
        return {match[1]: text[match.end() :].strip() for text in self._arguments if (match := _KEYWORD.match(text))}

    @property
    def place(self) -> str:
        return self.source.place(self.start)


def _blank(match: re.Match[str]) -> str:
    size = match.end() - match.start()
    return " " * size if match[0][0] == "#" else '"' * size


def without_text(text: str) -> str:
    """Source of the same length, with spaces for its comments and quotes for its text literals."""
    return _TEXT_AND_COMMENTS.sub(_blank, text)


class Source:
    """The file at `path`, or `text` with plain line ends under that name."""

    def __init__(self, path: Path, text: str | None = None) -> None:
        self.path = path
        self.text = "\n" + (path.read_text("utf-8-sig", errors="replace") if text is None else text)
        self.code = without_text(self.text)  # offsets are those of the text
        self._searches: dict[str, bool] = {}

    @cached_property
    def imports(self) -> list[Import]:
        return list(self._read_imports())

    @cached_property
    def _line_ends(self) -> list[int]:
        return [match.start() for match in re.finditer("\n", self.text)]

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column, both from 1."""
        line = bisect(self._line_ends, offset)
        return line, max(offset - self._line_ends[line - 1], 1)

    def place(self, offset: int) -> str:
        return f"{self.path.name}:{self.position(offset)[0]}"

    def has(self, pattern: str) -> bool:
        """Whether the text matches `pattern` anywhere. Each pattern is searched for once."""
        if pattern not in self._searches:
            self._searches[pattern] = re.search(pattern, self.text) is not None
        return self._searches[pattern]

    def _read_imports(self) -> Iterator[Import]:
        for match in _IMPORT.finditer(self.code):
            start = match.start()
            before = _BEFORE_IMPORT.fullmatch(self.code, self.code.rfind("\n", 0, start) + 1, start)
            for item in match[1].strip("()").replace("\\", " ").split(",") if before else ():
                if words := item.split():
                    alias = words[2] if len(words) == 3 else ""
                    origin = before[1] if before else None
                    yield Import(origin, words[0], alias, start) if origin else Import(words[0], "", alias, start)

    @cached_property
    def aliases(self) -> dict[str, str]:
        """What each local name stands for in TensorFlow. `tf` may have come with a star import."""
        aliases = {"tf": "tf"}
        for module, member, alias, _ in self.imports:
            top, dot, rest = module.partition(".")
            if top != "tensorflow":
                aliases.pop(alias or member, None)
            elif member != "*":
                name = ".".join(filter(None, ["tf" + dot + rest, member]))
                aliases[alias or member or top] = name if alias or member else "tf"
        for alias, base, path in re.findall(r"\n(\w+) *= *(\w+)((?:\.\w+)+) *(?=\n)", self.code):
            if base in aliases and alias != base:  # such as slim = tf.contrib.slim
                aliases[alias] = aliases[base] + path
        return aliases

    @cached_property
    def _choices(self) -> list[int]:
        """The starts and ends, in turn, of the blocks that choose between TensorFlow versions."""
        bounds: list[int] = []
        for match in _CHOICE.finditer(self.code):
            if bounds and match.start() < bounds[-1]:
                continue
            next_statement = rf"\n[ \t]{{0,{len(match[1])}}}(?!except\b|else\b|elif\b|finally\b)[^\s)\]]"
            following = re.compile(next_statement).search(self.code, match.end())
            end = following.start() if following else len(self.code)
            block = self.code[match.start() : end]
            if not match[2] or _CATCHES_API_CHANGES.search(block) and block.count("\n") <= _LONGEST_FALLBACK:
                bounds += [match.start(), end]
        return bounds

    def uses(self, attributes: frozenset[str] = frozenset()) -> Iterator[Use]:
        """The TensorFlow names that the file relies on, and its uses of `attributes`, such as ".pack"."""
        return (use for use in self._mentions(attributes) if bisect(self._choices, use.start) % 2 == 0)

    def _mentions(self, attributes: frozenset[str]) -> Iterator[Use]:
        code = self.code
        for module, member, _, offset in self.imports:
            if module.startswith("tensorflow.") or module == "tensorflow":
                yield Use(self, ".".join(filter(None, ["tf", module[11:], member.strip("*")])), offset, offset)
        # Starting with a literal alias, not the look-behind, makes a search ten times faster.
        starts = [rf"({re.escape(alias)})(?<![\w.]{re.escape(alias)})" for alias in self.aliases]
        for start in starts if len(starts) <= _MOST_SEARCHES else [r"(?<![\w.])(\w+)"]:
            for match in re.finditer(rf"{start}((?:\.\w+)+|(?=\())", code):
                if match[1] in self.aliases:
                    yield Use(self, self.aliases[match[1]] + match[2], match.start(), match.end())
        for attribute in attributes:
            for match in re.finditer(rf"{re.escape(attribute)}\b", code) if attribute in code else ():
                yield Use(self, attribute, match.start(), match.end())
