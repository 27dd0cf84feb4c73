"""Gather the records of all of a program's processes.

Each keeps its counts up to date in a file of a shared folder, so none is lost, however a process ends.
"""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from tfcompat_legacy.migrate.report.record import Firing, Record
from tfcompat_legacy.migrate.report.watcher import watch
from tfcompat_legacy.runtime import firing as runtime
from tfcompat_legacy.runtime import target

_FORBIDDEN, _VERSION, _COUNTS = "forbidden", "version", ".counts"
_WIDTH = 20  # of a count, which is overwritten in its place


class SharedRecord(Record):
    """This process's part. A line of its file is a count, and a firing as JSON."""

    def __init__(self, folder: Path) -> None:
        super().__init__((folder / _FORBIDDEN).read_text("utf-8").split())
        self.folder = folder
        self._file: BinaryIO | None = None
        self._offsets: dict[Firing, int] = {}

    def _count(self, firing: Firing) -> None:
        super()._count(firing)
        if self._file is None:
            try:
                self._file = os.fdopen(tempfile.mkstemp(_COUNTS, dir=self.folder)[0], "wb", buffering=0)
            except FileNotFoundError:  # this process has outlived the report
                return
        line = f"{self.counts[firing]:{_WIDTH}}"
        if firing in self._offsets:
            self._file.seek(self._offsets[firing])
        else:
            self._offsets[firing] = self._file.seek(0, os.SEEK_END)
            line += f"{json.dumps(firing)}\n"
        self._file.write(line.encode("ascii"))

    def close(self) -> None:
        if self._file is not None:
            self._file.close()


def join(folder: str | Path) -> None:
    """Record this process too."""
    with suppress(FileNotFoundError):  # this process has outlived the report
        watch(SharedRecord(Path(folder)))


def _join_after_fork() -> None:
    if runtime.watcher is not None and isinstance(record := runtime.watcher.record, SharedRecord):
        record.close()
        watch(None)
        join(record.folder)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_join_after_fork)


class Recording:
    """Records this process, and those that it starts, until it is closed."""

    def __init__(self, forbidden: Iterable[str] = ()) -> None:
        self.forbidden = frozenset(forbidden)
        self.folder = Path(tempfile.mkdtemp(prefix="tfcompat-legacy-")).absolute()
        (self.folder / _FORBIDDEN).write_text("\n".join(self.forbidden), "utf-8")
        os.environ[runtime.FOLDER_VARIABLE] = str(self.folder)
        self._save_version()
        target.on_change.append(self._save_version)
        self.own = SharedRecord(self.folder)
        watch(self.own)

    def _save_version(self) -> None:
        with suppress(FileNotFoundError):
            (self.folder / _VERSION).write_text(target.chosen() or "", "ascii")

    def version(self) -> str | None:
        """The version that the program ran as, if it came to need one."""
        return (self.folder / _VERSION).read_text("ascii") or None

    def counts(self) -> Counter[Firing]:
        counts: Counter[Firing] = Counter()
        for file in self.folder.glob(f"*{_COUNTS}"):
            for line in file.read_text("ascii").split("\n")[:-1]:
                counts[Firing(*json.loads(line[_WIDTH:]))] += int(line[:_WIDTH])
        return counts

    def refused(self) -> list[Firing]:
        return sorted(firing for firing in self.counts() if firing.rule in self.forbidden)

    def close(self) -> None:
        self.own.close()
        watch(None)
        target.on_change.remove(self._save_version)
        os.environ.pop(runtime.FOLDER_VARIABLE, None)
        shutil.rmtree(self.folder, ignore_errors=True)
