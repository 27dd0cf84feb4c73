"""Say which fast paths are taken, and why others are not, when `TFCOMPAT_FAST_LOG=1`."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


class NotCovered(Exception):
    """A fast path does not cover this case. The message completes "... takes the plain path: "."""


_last_line = ""


def note(message: str) -> None:
    global _last_line
    if os.environ.get("TFCOMPAT_FAST_LOG") == "1" and message != _last_line:
        _last_line = message  # each step of an RNN, or of training, would say the same
        print(f"tfcompat_legacy: {message}", file=sys.stderr)


def note_plain(subject: str, reason: object) -> None:
    note(f"{subject} takes the plain path: {reason}")


def note_fault(subject: str, error: Exception) -> None:
    note_plain(subject, f"its fast path failed with {error!r}")


@contextmanager
def or_plain(subject: str) -> Iterator[None]:
    """Skip the rest of the block if it does not cover the case, or fails: the plain path that follows will do."""
    try:
        yield
    except NotCovered as reason:
        note_plain(subject, reason)
    except Exception as error:
        note_fault(subject, error)
