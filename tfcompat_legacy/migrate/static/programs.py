"""The programs that some files are part of, and the version of each.

Any file may be where a program starts. To stay linear, facts flow along the imports, and no program is read alone.
"""

from __future__ import annotations

import os
import re
from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tfcompat_legacy.inference import pins, program, verdict
from tfcompat_legacy.inference.clues import Clue
from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.inference.verdict import Verdict
from tfcompat_legacy.migrate.static.ages import Age, Enabler, Sign, age_of, signs_in
from tfcompat_legacy.migrate.static.documents import Document, Refusal
from tfcompat_legacy.migrate.static.files import ENDINGS
from tfcompat_legacy.migrate.static.relatives import Relatives
from tfcompat_legacy.runtime.versions import Version

Facts = dict[Hashable, Any]  # a Sign, or the key of a Clue with that clue
Key = TypeVar("Key", bound=Hashable)
_MAIN_GUARD = re.compile(r"\nif[ (]+__name__\b")


class Node(NamedTuple):
    """A file, with the folders in which its program looks for modules."""

    path: str
    roots: tuple[str, ...]


class _Program(NamedTuple):
    pin: pins.Pin
    age: Age
    enablers: frozenset[str]
    sets_graph_mode: bool


class Setting(NamedTuple):
    """What a file's findings depend on, from all the programs that it is part of."""

    targets: frozenset[Version]
    plausible: frozenset[Version]
    ages: frozenset[Age]
    enablers: frozenset[str]  # the files that switch on TensorFlow 2's behaviour
    is_graph_mode_set: bool  # somewhere in each of the programs
    relatives: Relatives


def flow(facts: dict[Key, Facts], takers: Mapping[Key, Iterable[Key]]) -> dict[Key, Facts]:
    """Add to each one's facts those of all that it takes from, directly or not."""
    waiting = deque(key for key in facts if facts[key])
    queued = set(waiting)
    while waiting:
        queued.remove(giver := waiting.popleft())
        for taker in takers[giver]:
            if not facts[giver].keys() <= facts[taker].keys():
                facts[taker] = {**facts[taker], **facts[giver], **facts[taker]}
                if taker not in queued:
                    queued.add(taker)
                    waiting.append(taker)
    return facts


def facts_in(source: Source) -> Facts:
    facts: Facts = dict.fromkeys(signs_in(source))
    for clue in verdict.evidence_in(source):
        facts.setdefault(clue.key, clue)
    return facts


def clues_among(facts: Facts) -> list[Clue]:
    return [clue for clue in facts.values() if clue is not None]


class Programs:
    """`given` is the version that the user names, if any."""

    def __init__(self, documents: Sequence[Document], given: pins.Pin | None) -> None:
        self.documents = {document.path: document for document in documents}
        self.given, self._named = given, frozenset(self.documents)
        self._verdicts: dict[frozenset[Hashable], pins.Pin] = {}
        self.main_of: dict[str, str] = {}  # where one of a named file's programs starts
        self.imports: dict[Node, list[Node]] = {}
        starts = [*self.documents, *filter(self._load, _neighbours(self._named))]
        self.entries = {path: Node(path, self._roots(path)) for path in starts}
        self._follow_imports()
        self._drop_strangers()
        self.own_facts = {path: facts_in(self.documents[path].source) for path in {node.path for node in self.imports}}
        self.facts = self.gather(self.own_facts)
        imported = {node.path for importer, nodes in self.imports.items() for node in nodes if node != importer}
        self.mains = [path for path in self.entries if path not in imported or _MAIN_GUARD.search(self._code(path))]

    def _code(self, path: str) -> str:
        return self.documents[path].source.code

    def _load(self, path: str) -> bool:
        if path not in self.documents:
            with suppress(Refusal, ValueError):
                document = Document(path)
                pins.comment_in(document.source)
                self.documents[path] = document
        return path in self.documents

    def _roots(self, path: str) -> tuple[str, ...]:
        added = program.added_roots(self.documents[path].source)
        return (*filter(os.path.isdir, added), program.import_root(Path(path)))

    def _follow_imports(self) -> None:
        modules, waiting = program.LocalModules(), list(self.entries.values())
        for node in waiting:
            if node not in self.imports:
                source = self.documents[node.path].source
                files = dict.fromkeys(modules.imported_by(source, [*program.added_roots(source), *node.roots]))
                paths = (file if file in self.documents else os.path.realpath(file) for file in files)
                self.imports[node] = [Node(path, node.roots) for path in paths if self._load(path)]
                waiting += self.imports[node]
        self.importers: dict[Node, list[Node]] = {node: [] for node in self.imports}
        for node, imported in self.imports.items():
            for other in imported:
                self.importers[other].append(node)

    def _drop_strangers(self) -> None:
        """Keep the programs that have a named file in them."""
        leading_there = reach([node for node in self.imports if node.path in self._named], self.importers)
        self.entries = {path: node for path, node in self.entries.items() if node in leading_there}
        kept = reach(self.entries.values(), self.imports)
        self.imports = {node: imported for node, imported in self.imports.items() if node in kept}
        self.importers = {node: [other for other in self.importers[node] if other in kept] for node in self.imports}

    def gather(self, own_facts: Mapping[str, Facts]) -> dict[str, Facts]:
        """The facts of the program that starts in each file."""
        facts = flow({node: own_facts[node.path] for node in self.imports}, self.importers)
        return {path: facts[node] for path, node in self.entries.items()}

    def inferred(self, source: Source, facts: Facts) -> pins.Pin:
        """What the runtime would make of a program that starts in `source`."""
        if comment := pins.comment_in(source):
            return comment.pin
        if (key := frozenset(facts)) not in self._verdicts:
            self._verdicts[key] = verdict.weigh(clues_among(facts)).pin
        return self._verdicts[key]

    def pin(self, path: str) -> pins.Pin:
        return self.given or self.inferred(self.documents[path].source, self.facts[path])

    def verdict(self, path: str) -> Verdict:
        if self.given:
            return Verdict(*self.given, "as given")
        return verdict.stated_in(self.documents[path].source) or verdict.weigh(clues_among(self.facts[path]))

    def age(self, path: str) -> Age:
        return age_of(self.facts[path].keys(), self.pin(path), is_given=self.given is not None)

    def _old_by_kinship(self) -> set[str]:
        """The programs that give no sign of their age, and share a file that uses TensorFlow with an old one."""
        by_age = {age: {self.entries[path] for path in self.mains if self.age(path) is age} for age in Age}
        new = {node.path for node in reach(by_age[Age.NEW] | by_age[Age.MIXED], self.imports)}
        unknown, fresh, found = by_age[Age.UNKNOWN] | by_age[Age.PORTED], by_age[Age.OLD], set()
        while fresh and unknown:
            shared = {node.path for node in reach(fresh, self.imports) if Sign.TENSORFLOW in self.own_facts[node.path]}
            shared -= new
            fresh = unknown & reach((node for node in self.imports if node.path in shared), self.importers)
            unknown -= fresh
            found |= {node.path for node in fresh}
        return found

    def settings(self) -> dict[str, Setting]:
        old = self._old_by_kinship()

        def of_program(path: str) -> Facts:
            facts = self.facts[path]
            enablers = frozenset(fact.path for fact in facts if isinstance(fact, Enabler))
            age = Age.OLD if path in old else self.age(path)
            return {_Program(self.pin(path), age, enablers, Sign.SETS_GRAPH_MODE in facts): path}

        own: dict[Node, Facts] = {node: {} for node in self.imports}
        own |= {self.entries[path]: of_program(path) for path in self.mains}
        by_path: dict[str, Facts] = {path: {} for path in self.own_facts}
        for node, facts in flow(own, self.imports).items():
            by_path[node.path] |= facts
        relatives, settings = self._relatives(), {}
        for path in self._named:
            programs: dict[Any, str] = by_path[path] or of_program(path)  # files may only import each other
            self.main_of[path] = next(iter(programs.values()))
            settings[path] = Setting(
                targets=frozenset(one.pin.version for one in programs),
                plausible=frozenset(version for one in programs for version in one.pin.plausible),
                ages=frozenset(one.age for one in programs),
                enablers=frozenset(enabler for one in programs for enabler in one.enablers),
                is_graph_mode_set=all(one.sets_graph_mode for one in programs),
                relatives=relatives[path],
            )
        return settings

    def _relatives(self) -> dict[str, Relatives]:
        linked: dict[str, list[str]] = {path: [] for path in self.own_facts}
        for node in self.imports:
            linked[node.path] += [other.path for other in [*self.imports[node], *self.importers[node]]]
        found: dict[str, Relatives] = {}
        for path in linked:
            if path not in found:
                group = Relatives()
                group.sources = [self.documents[other].source for other in reach([path], linked)]
                found |= dict.fromkeys((str(source.path) for source in group.sources), group)
        return found


def reach(starts: Iterable[Key], links: Mapping[Key, Iterable[Key]]) -> set[Key]:
    waiting = list(starts)
    reached = set(waiting)
    for key in waiting:
        fresh = set(links[key]) - reached
        reached |= fresh
        waiting += fresh
    return reached


def _neighbours(paths: frozenset[str]) -> Iterator[str]:
    """The files that may import `paths`: those beside them, and above them as far as the current folder."""
    here, folders = Path(os.path.realpath(os.curdir)), set()
    for folder, path in {os.path.dirname(path): Path(path) for path in paths}.items():
        top = min(Path(program.import_root(path)), here if path.is_relative_to(here) else Path(folder))
        folders |= {parent for parent in path.parents if parent.is_relative_to(top)}
    for parent in sorted(folders):
        with suppress(OSError):
            files = (os.path.join(parent, name) for name in sorted(os.listdir(parent)) if name.endswith(ENDINGS))
            yield from (file for file in files if file not in paths and not os.path.islink(file))
