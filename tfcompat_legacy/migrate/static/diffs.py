"""The changes of `fix` as a unified diff."""

from __future__ import annotations

import difflib
import os
import re
import sys
from collections.abc import Iterable, Iterator

from tfcompat_legacy.commands import escape, is_terminal, paint
from tfcompat_legacy.migrate.static.rewriting import Rewrite

_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_LINES = re.compile(r"[^\n]*\n|[^\n]+")


def _diff(name: str, old: str, new: str, is_file: bool) -> Iterator[str]:
    label = escape(name) + "\t" * (" " in name)  # where git and patch take a name to end
    for line in difflib.unified_diff(_LINES.findall(old), _LINES.findall(new), label, label):
        yield line if line.endswith("\n") else line + "\n" + "\\ No newline at end of file\n" * is_file


def print_diffs(changes: Iterable[Rewrite]) -> None:
    """To a pipe, a script's lines go in its own encoding, so that `patch -p0` can apply them."""
    for change in changes:
        document = change.document
        mark = "\ufeff" * (document.encoding == "utf-8-sig" and not document.is_notebook)
        for cell, old, new in change.texts():
            name = document.shown.replace(os.sep, "/") + f" (cell {cell})" * (cell is not None)
            for number, line in enumerate(_diff(name, mark + old, mark + new, cell is None)):
                encoding = "utf-8" if number < 2 else document.encoding.removesuffix("-sig")
                if is_terminal(sys.stdout):
                    text = escape(line.rstrip("\r\n").expandtabs())
                    line = (paint(text, _STYLES[line[0]]) if line[0] in _STYLES else text) + "\n"
                    encoding = sys.stdout.encoding
                sys.stdout.buffer.write(line.encode(encoding, "backslashreplace"))
    sys.stdout.buffer.flush()
