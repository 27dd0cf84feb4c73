"""Show a record as a table or as JSON."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from tfcompat_legacy.commands import escape, paint
from tfcompat_legacy.migrate.report.record import Firing, short_path

Counts = Mapping[Firing, int]

_TITLE = "tfcompat_legacy: "
_JSON_FORMAT = "tfcompat_legacy report 1"
_REPORT_ENDINGS = (".json", ".txt", ".log")
_SOURCE_ENDINGS = (".py", ".pyw", ".pyc", ".pyz", ".ipynb")


def _plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def headline(counts: Counts, version: str | None) -> str:
    rules, lines = {firing.rule for firing in counts}, {(firing.file, firing.line) for firing in counts}
    fired = f"{_plural(len(rules), 'rule')} fired on {_plural(len(lines), 'line')}" if counts else "no rule fired"
    return _TITLE + fired + (f", running as TensorFlow {version}" if version else "")


def _columns(rows: list[tuple[str, ...]], stream: TextIO | None) -> list[str]:
    rows = [tuple(map(escape, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    return [lines[0] if stream is None else paint(lines[0], "bold", stream), *lines[1:]]


def table(counts: Counts, version: str | None, stream: TextIO | None = None, root: str | None = None) -> str:
    """One row for each line and rule. It has colour only if it is for `stream`."""
    rows = [
        (f"{short_path(firing.file, root)}:{firing.line}", str(count), firing.rule, firing.name, firing.modern)
        for firing, count in sorted(counts.items())
    ]
    body = _columns([("line", "count", "rule", "for", "modern spelling"), *rows], stream) if rows else []
    return "\n".join([headline(counts, version), *body])


def summary(counts: Counts, version: str | None) -> str:
    """One row for each rule."""
    totals: Counter[str] = Counter()
    firings: dict[str, list[Firing]] = {}
    for firing, count in sorted(counts.items()):
        totals[firing.rule] += count
        firings.setdefault(firing.rule, []).append(firing)
    rows = [
        (rule, str(count), str(len({firing.place for firing in firings[rule]})), firings[rule][0].place)
        for rule, count in totals.most_common()
    ]
    body = _columns([("rule", "count", "lines", "first"), *rows], None) if rows else []
    return "\n".join([headline(counts, version), *body])


def as_json(counts: Counts, version: str | None, root: str | None = None) -> str:
    fired = [
        {**firing._asdict(), "file": short_path(firing.file, root), "count": count}
        for firing, count in sorted(counts.items())
    ]
    return json.dumps({"format": _JSON_FORMAT, "tf_version": version, "fired": fired}, indent=2)


def is_report(file: str) -> bool:
    """Whether `file` is named as a report would be, or holds an earlier one."""
    if file.lower().endswith(_REPORT_ENDINGS):
        return True
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        return False
    with open(file, "rb") as stream:
        start = stream.read(100)
    return start.startswith(_TITLE.encode()) or start.startswith(b"{") and _JSON_FORMAT.encode() in start


def is_source(file: str) -> bool:
    return file.lower().endswith(_SOURCE_ENDINGS)


class ReportFile:
    """Where a report goes. It is checked now, so that a long run does not end in an error or overwrite the program."""

    def __init__(self, file: str, format: str | None = None) -> None:
        self.path, self._root = Path(file).absolute(), os.getcwd()
        self._is_stdout = file == "-"
        self._is_json = format == "json" if format else file.lower().endswith(".json")
        if self._stream() is None and (fault := self._fault()):
            raise ValueError(f"cannot write the report to {file!r}: {fault}")

    def _stream(self) -> int | None:
        """The descriptor of stdout or stderr, if that is the file. Opening it again would erase the output."""
        for descriptor in (1, 2):
            with suppress(OSError):
                if self._is_stdout or os.path.samestat(self.path.stat(), os.fstat(descriptor)):
                    return descriptor
        return None

    def _fault(self) -> str | None:
        path, real = self.path, os.path.realpath(self.path)
        if is_source(path.name) or is_source(real):
            return "that is the name of a program"
        if path.is_dir():
            return "it is a folder"
        if not path.parent.is_dir():
            return "its folder does not exist"
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            return "permission denied"
        if path.is_file() and path.stat().st_size and not is_report(real):
            return "it holds something other than a report"
        return None

    def write(self, counts: Counts, version: str | None) -> None:
        text = as_json(counts, version, self._root) if self._is_json else table(counts, version, root=self._root)
        self.path.parent.mkdir(parents=True, exist_ok=True)  # programs clear their output folders
        stream = self._stream()
        with open(stream or self.path, "w", encoding="utf-8", closefd=stream is None) as output:
            print(text, file=output)
