"""Count the rules that fire, and refuse those that strict mode forbids."""

from __future__ import annotations

import difflib
import os
from collections import Counter
from collections.abc import Iterable
from fnmatch import fnmatchcase
from threading import RLock
from typing import NamedTuple

from tfcompat_legacy.migrate.report import causes
from tfcompat_legacy.runtime.firing import StrictError

ALL = "all"


class Firing(NamedTuple):
    file: str
    line: int
    rule: str
    name: str  # what the program used there
    modern: str

    @property
    def place(self) -> str:
        return f"{short_path(self.file)}:{self.line}"

    def __str__(self) -> str:
        advice = f"; the modern spelling is {self.modern}" if self.modern else ""
        return f"{self.place}: {self.rule} fired for {self.name}{advice}"


def short_path(file: str, root: str | None = None) -> str:
    """`file` from `root` or the working folder, if it is below it."""
    try:
        return file.removeprefix(os.path.join(root or os.getcwd(), ""))
    except OSError:  # the program has deleted that folder
        return file


def forbidden_rules(text: str) -> frozenset[str]:
    """The ids that a list such as "concat,numpy.*" chooses. Raises ValueError for an entry that matches no rule."""
    known, chosen = list(causes.by_id()), set()
    for pattern in text.replace(",", " ").split() or [ALL]:
        matches = {id for id in known if pattern == ALL or fnmatchcase(id, pattern)}
        if not matches:
            close = difflib.get_close_matches(pattern.removeprefix("tf."), known, n=1)
            hint = f"did you mean {close[0]!r}?" if close else "a report shows the ids of the rules that fire"
            raise ValueError(f"there is no rule {pattern!r}; {hint}")
        chosen |= matches
    return frozenset(chosen)


class Record:
    def __init__(self, forbidden: Iterable[str] = ()) -> None:
        self.forbidden = frozenset(forbidden)
        self.counts: Counter[Firing] = Counter()
        self._refused: dict[Firing, None] = {}
        self._lock = RLock()

    def add(self, firing: Firing) -> None:
        with self._lock:
            self._count(firing)
            if firing.rule in self.forbidden:
                self._refused[firing] = None
                raise StrictError(str(firing))

    def _count(self, firing: Firing) -> None:
        self.counts[firing] += 1

    def take_refused(self) -> list[Firing]:
        """What was refused since this was last asked, whether or not the program caught the errors."""
        with self._lock:
            refused, self._refused = self._refused, {}
        return list(refused)
