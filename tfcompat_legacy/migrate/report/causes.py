"""The rules as a report names them."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from tfcompat_legacy.runtime import table
from tfcompat_legacy.runtime.table import Kind, Rule


class Cause(NamedTuple):
    id: str
    modern: str
    name: str  # the first that it has a rule on


def of(rule: Rule) -> Cause | None:
    """None for a row that is not about migrating a program."""
    is_about_migration = rule.kind not in (Kind.EVIDENCE, Kind.ABSENT) and rule.topic != "speed"
    return Cause(rule.id, rule.modern, next(iter(rule.names), rule.id)) if is_about_migration else None


@cache
def by_id() -> dict[str, Cause]:
    """Of rows that share an id, the first."""
    return {cause.id: cause for cause in filter(None, map(of, reversed(table.rules())))}


def named(id: str, modern: str = "") -> Cause:
    """The rule `id`, perhaps with a `modern` spelling that fits the case."""
    return by_id()[id]._replace(modern=modern) if modern else by_id()[id]
