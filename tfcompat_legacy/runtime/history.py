"""Which names each old release had, and their parameters, as read off the real releases.

A row of data/history.tsv holds a name, the releases that had it, the main name of the same
object if this is an alias, and then one `release:parameters` column for each signature it had.
tools/build_history.py writes the file.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path

from tfcompat_legacy.runtime.versions import RELEASES, Span, Version, parse_version, span_of

HISTORY_FILE = Path(__file__).parent.parent / "data" / "history.tsv"


@cache
def _rows() -> dict[str, str]:
    return dict(line.split("\t", 1) for line in HISTORY_FILE.read_text("ascii").splitlines())


@cache
def _modules() -> dict[str, set[str]]:
    children: dict[str, set[str]] = {}
    for name in _rows():
        while "." in name:
            name, _, child = name.rpartition(".")
            known = name in children
            children.setdefault(name, set()).add(child)
            if known:
                break
    return children


def names() -> list[str]:
    return list(_rows())


def children(module: str) -> set[str]:
    """The names directly inside `module`, in any release."""
    return _modules().get(module, set())


def span(name: str) -> Span | None:
    """The versions that had `name`. What the oldest measured release had counts as older still."""
    row = _rows().get(name)
    return None if row is None else span_of(row.split("\t", 1)[0].removeprefix(str(RELEASES[0])))


def main_name(name: str) -> str | None:
    """The best-known name of the same object, if `name` is an alias."""
    row = _rows().get(name)
    return None if row is None else row.split("\t")[1] or None


@cache
def signatures(name: str) -> dict[Version, tuple[str, ...] | None]:
    """Each parameter list of `name`, by the release that brought it. "*" and "**" mark catch-alls."""
    columns = (column.split(":") for column in _rows().get(name, "").split("\t")[2:])
    return {
        parse_version(release): None if text == "?" else tuple(filter(None, text.split(",")))
        for release, text in columns
    }


def parameters(name: str, version: Version) -> tuple[str, ...] | None:
    """The parameters of `name` in `version`, or in the nearest release that had it."""
    known = signatures(name)
    if not known:
        return None
    return known[max((release for release in known if release <= version), default=min(known))]
