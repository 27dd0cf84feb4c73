"""Weigh the clues, and choose the version that contradicts the fewest."""

from __future__ import annotations

import os
import sys
from collections.abc import Collection, Hashable, Iterable, Iterator
from typing import NamedTuple

from tfcompat_legacy.inference import pins
from tfcompat_legacy.inference.clues import Clue, clues
from tfcompat_legacy.inference.guards import guards
from tfcompat_legacy.inference.program import sources
from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.runtime.versions import NEWEST, RELEASES, VERSIONS, Version

_HABIT = 0.5  # a lighter clue makes a version likelier, and rules none out
_GUARD = 100.0  # a program whose own check fails does not run at all


class Verdict(NamedTuple):
    version: Version
    release: str
    plausible: frozenset[Version]
    reason: str

    def __str__(self) -> str:
        return f"running as TensorFlow {self.version} ({self.reason})"

    @property
    def pin(self) -> pins.Pin:
        return pins.Pin(self.version, self.release, self.plausible | {self.version})


def infer(files: Iterable[str | Source]) -> Verdict:
    """A version comment decides if it is in the file that is run, or in a ready Source such as a notebook's cell."""
    files = list(files)
    main = files[0] if len(files) == 1 else getattr(sys.modules.get("__main__"), "__file__", None)
    found: dict[Hashable, Clue] = {}
    for source in sources(files):
        is_main = source in files or isinstance(main, str) and os.path.abspath(main) == os.path.abspath(source.path)
        if is_main and (verdict := stated_in(source)):
            return verdict
        for clue in evidence_in(source):
            found.setdefault(clue.key, clue)
    return weigh(found.values())


def stated_in(source: Source) -> Verdict | None:
    """The verdict on a program that starts in this file, if the file has a version comment."""
    comment = pins.comment_in(source)
    return comment and Verdict(*comment.pin, f"{source.place(comment.start)} states its version")


def evidence_in(source: Source) -> Iterator[Clue]:
    comment = pins.comment_in(source)
    yield from pins.as_clues(comment, source) if comment else clues(source)
    for offset, passing in guards(source):
        releases = tuple((version, release) for version, release in passing.items() if release != version.full)
        yield Clue("checks tf.__version__", frozenset(passing), _GUARD, source, offset, releases)


def weigh(found: Collection[Clue]) -> Verdict:
    """The verdict on a program with these clues, no two of which have the same key."""

    def against(version: Version, lightest: float = 0.0) -> float:
        weights = (clue.weight for clue in found if clue.weight >= lightest and version not in clue.versions)
        return round(sum(weights), 6)  # so that the order of the clues decides no tie

    version = min(reversed(VERSIONS), key=against)
    least = against(version, _HABIT)
    plausible = frozenset(other for other in RELEASES if against(other, _HABIT) <= least)
    releases = dict(sorted(pair for clue in found for pair in clue.releases))
    return Verdict(version, releases.get(version, version.full), plausible, _reason(version, found))


def _reason(version: Version, found: Iterable[Clue]) -> str:
    """The clue that best sets `version` apart: from the later ones if there are any, else from the earlier."""
    telling = [
        clue
        for clue in found
        if version in clue.versions
        and (version == NEWEST or VERSIONS[VERSIONS.index(version) + 1] not in clue.versions)
    ]
    telling = [clue for clue in telling if not clue.versions.issuperset(RELEASES)]
    if not telling:
        return "nothing in the source points to an older one"
    clue = min(telling, key=lambda clue: (-clue.weight, len(clue.versions)))
    return f"{clue.source.place(clue.offset)} {clue.what}"
