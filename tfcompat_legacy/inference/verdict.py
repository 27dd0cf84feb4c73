"""Weigh the clues, and choose the version that contradicts the fewest."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tfcompat_legacy.inference.clues import Clue, clues
from tfcompat_legacy.inference.guards import guards
from tfcompat_legacy.inference.program import sources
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


def infer(files: Iterable[str]) -> Verdict:
    found: dict[str, Clue] = {}
    releases: dict[Version, str] = {}
    for source in sources(files):
        for clue in clues(source):
            found.setdefault(clue.what, clue)
        for offset, passing in guards(source):
            found[source.place(offset)] = Clue("checks tf.__version__", frozenset(passing), _GUARD, source, offset)
            releases |= {version: release for version, release in passing.items() if release != version.full}

    def against(version: Version, lightest: float = 0.0) -> float:
        return sum(clue.weight for clue in found.values() if clue.weight >= lightest and version not in clue.versions)

    version = min(reversed(VERSIONS), key=against)
    plausible = frozenset(other for other in RELEASES if against(other, _HABIT) <= against(version, _HABIT))
    return Verdict(version, releases.get(version, version.full), plausible, _reason(version, found.values()))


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
