"""The comment in which a file states its TensorFlow version, in place of the evidence that it once held.

`# tfcompat_legacy: tensorflow=0.12` is sure. `# tfcompat_legacy: tensorflow=1.15 fits=1.2-1.15` is a guess.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from tfcompat_legacy.inference.clues import Clue
from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.runtime.versions import RELEASES, VERSIONS, Version, parse_version, runs, span_of

_COMMENT = re.compile(r"#[ \t]*tfcompat_legacy:[ \t]*tensorflow[ \t]*=[ \t]*([^\s#]*)(?:[ \t]+fits=([^\s#]*))?")
_HABIT_WEIGHT = 0.3


class Pin(NamedTuple):
    """All that the runtime takes from a program's age."""

    version: Version
    release: str
    plausible: frozenset[Version]  # with `version`

    def __str__(self) -> str:
        release = self.version if self.release == self.version.full else self.release
        spans = ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs(self.plausible))
        return f"# tfcompat_legacy: tensorflow={release}" + (f" fits={spans}" if len(self.plausible) > 1 else "")

    @classmethod
    def of(cls, text: str, fits: str | None = None) -> Pin:
        version = parse_version(text)
        is_release = text.startswith(f"{version}.") and text[-1].isdigit()
        return cls(version, text if is_release else version.full, frozenset({version, *span_of(fits or text)}))


class Comment(NamedTuple):
    pin: Pin
    start: int
    end: int


def comment_in(source: Source) -> Comment | None:
    for match in _COMMENT.finditer(source.text):
        if source.code[match.start()] == " ":  # a comment, and not text
            try:
                return Comment(Pin.of(match[1], match[2]), *match.span())
            except ValueError as error:
                raise ValueError(f"{source.place(match.start())}: {error}") from None
    return None


def as_clues(comment: Comment, source: Source) -> Iterator[Clue]:
    """What the comment tells a program that imports its file."""
    version, _, plausible = comment.pin
    fits = plausible | {older for older in VERSIONS if older < min(plausible) <= RELEASES[0]}
    if not fits.issuperset(VERSIONS):
        yield Clue("states its version", fits, 1.0, source, comment.start)
    if version < max(plausible):
        yield Clue("states its version", span_of(f"-{version}"), _HABIT_WEIGHT, source, comment.start)
