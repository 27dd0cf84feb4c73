"""Turn a file's uses of TensorFlow into statements about its version."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cache
from typing import NamedTuple

from tfcompat_legacy.inference.source import Source, Use
from tfcompat_legacy.runtime import history, table
from tfcompat_legacy.runtime.table import Kind, Rule
from tfcompat_legacy.runtime.versions import RELEASES, VERSIONS, Span, Version, span_of

# Private modules were read off as far as `import tensorflow` loaded them, so their dates are less sure.
_PRIVATE_NAME_WEIGHT = 0.6


class Clue(NamedTuple):
    what: str  # completes "The program ..."
    versions: frozenset[Version]
    weight: float
    source: Source
    offset: int
    releases: tuple[tuple[Version, str], ...] = ()  # where a version's last release would not do, one that does

    @property
    def key(self) -> Hashable:
        """A program's clues with the same key count once."""
        return self.what, self.versions, self.weight, self.releases


class _Facts(NamedTuple):
    name: str
    span: Span | None
    rules: list[Rule]
    keywords: dict[str, frozenset[Version]]


@cache
def _facts(spelling: str) -> _Facts:
    """What is known of the longest known prefix of a dotted name."""
    evidence = table.index(Kind.EVIDENCE)
    name = spelling.replace("tf.compat.v1.", "tf.")
    rules = [*evidence.get("tf.compat.v1", [])] if name != spelling else []
    whole = name
    while history.span(name) is None and name not in evidence and name.count(".") > 1:
        name = name.rpartition(".")[0]
    main = name
    while alias_of := history.main_name(main):
        main = alias_of
    rules += evidence.get(name, []) + (evidence.get(main, []) if main != name else [])
    span = history.span(name)
    informative = span if span and not span.issuperset(RELEASES) else None
    return _Facts(name, informative, rules, _dated_keywords(main) if name == whole else {})


def _dated_keywords(name: str) -> dict[str, frozenset[Version]]:
    """The parameters that only some versions of `name` took."""
    signatures = history.signatures(name).values()
    if len(signatures) < 2:
        return {}
    taken = {version: history.parameters(name, version) for version in VERSIONS}

    def takes(parameters: tuple[str, ...] | None, keyword: str) -> bool:
        return parameters is None or keyword in parameters or "**" in parameters

    return {
        keyword: frozenset(version for version in VERSIONS if takes(taken[version], keyword))
        for keyword in {keyword for signature in signatures for keyword in signature or ()}
        if not all(takes(signature, keyword) for signature in signatures)
    }


@cache
def _attributes() -> frozenset[str]:
    return frozenset(name for name in table.index(Kind.EVIDENCE) if name.startswith("."))


def clues(source: Source) -> Iterator[Clue]:
    for use in source.uses(_attributes()):
        for what, versions, weight in _statements(use):
            yield Clue(what, versions, weight, source, use.start)


def _statements(use: Use) -> Iterator[tuple[str, frozenset[Version], float]]:
    name, span, rules, keywords = _facts(use.name)
    if span is not None:
        yield f"uses {name}", span, _PRIVATE_NAME_WEIGHT if ".python." in name else 1.0
    for keyword in use.keywords if keywords else ():
        if keyword in keywords:
            yield f"calls {name} with {keyword}=", keywords[keyword], 1.0
    for rule in rules:
        if versions := rule.action(use):
            yield rule.summary[0].lower() + rule.summary[1:].rstrip("."), span_of(versions), rule.weight
