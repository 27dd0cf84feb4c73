"""TensorFlow's 0.x and 1.x releases, and spans of them."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import cache
from itertools import groupby
from typing import NamedTuple

_LAST_PATCH = {
    (0, 7): 1, (0, 12): 1, (1, 0): 1, (1, 2): 1, (1, 4): 1, (1, 5): 1, (1, 7): 1,
    (1, 10): 1, (1, 12): 3, (1, 13): 2, (1, 15): 5,
}  # fmt: skip


class Version(NamedTuple):
    """A release line, such as 1.4."""

    major: int
    minor: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"

    @property
    def full(self) -> str:
        """The line's last release, such as 1.4.1."""
        return f"{self}.{_LAST_PATCH.get(self, 0)}"


# The releases that can still be installed, and so have been measured.
RELEASES = (Version(0, 12), *(Version(1, minor) for minor in range(16)))
VERSIONS = (*(Version(0, minor) for minor in range(5, 12)), *RELEASES)
OLDEST, NEWEST = VERSIONS[0], VERSIONS[-1]


def parse_version(text: object) -> Version:
    """Read "1.4", "1.4.1", "0.12.0rc1" or "1.x"."""
    if not isinstance(text, str):
        raise TypeError(f'a TensorFlow version is text, such as "1.10"; got {text!r}')
    match = re.fullmatch(r"[vr]?([01])(?:\.x|\.([0-9]{1,2})(?:\.(?:x|[0-9]+(?:-?rc[0-9]+)?))?)?", text.strip())
    if match and match[2] is None:
        return max(version for version in VERSIONS if version.major == int(match[1]))
    if match and (version := Version(int(match[1]), int(match[2]))) in VERSIONS:
        return version
    raise ValueError(f"{text!r} is not an old TensorFlow version: give one of {OLDEST} to 0.12, or 1.0 to {NEWEST}")


class Span(frozenset[Version]):
    """A set of versions, written "1.2-1.4", "-0.12", "1.5-", "1.1" or "-0.12,1.2-"."""

    def __new__(cls, text: str = "-") -> Span:
        versions: list[Version] = []
        for part in text.split(","):
            start, dash, end = part.partition("-")
            first = parse_version(start) if start else OLDEST
            last = parse_version(end) if end else NEWEST if dash else first
            versions += VERSIONS[VERSIONS.index(first) : VERSIONS.index(last) + 1]
        return super().__new__(cls, versions)

    def __str__(self) -> str:
        return " and ".join(
            f"up to {last}" if first == OLDEST else str(first) if first == last else f"{first} to {last}"
            for first, last in runs(self)
        )


span_of = cache(Span)


def runs(versions: Container[Version]) -> list[tuple[Version, Version]]:
    """The first and last version of each unbroken run."""
    groups = (list(group) for inside, group in groupby(VERSIONS, versions.__contains__) if inside)
    return [(group[0], group[-1]) for group in groups]


def numbers_in(release: str) -> tuple[int, ...]:
    """A release's text as numbers that compare as versions do: "1.10" gives (1, 10, 0)."""
    numbers = [int(part) for part in re.findall(r"[0-9]+", release.partition("rc")[0])]
    return (*numbers, 0, 0, 0)[:3]
