"""Decide, for each of the program's files, which Python it was written for."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from enum import Enum
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tfcompat_legacy.host.python2.suspects import may_be_python_2
from tfcompat_legacy.inference.program import sources
from tfcompat_legacy.inference.source import Source

if TYPE_CHECKING:
    from tfcompat_legacy.host.python2.clues import Clue, Context, Evidence

ENVIRONMENT_VARIABLE = "TFCOMPAT_PYTHON"


class Dialect(Enum):
    PYTHON_2 = "Python 2"
    MIXED = "Python 3"  # with the lines that only Python 2 could run mended, and nothing else changed


class Verdict(NamedTuple):
    dialect: Dialect
    is_guess: bool  # so a division whose result depends on it warns
    reason: str = ""  # empty where there is nothing to tell the user


_main_file: str | None = None
_announced: set[Dialect] = set()


def set_program(file: str | None, *, quiet: bool = False) -> None:
    """Name the file that is being run. It and what it imports are judged together."""
    global _main_file
    _main_file = file
    _announced.clear()
    _announced.update(Dialect if quiet else ())
    for memo in (_program, _suspects, _of_program, _evidence, _context):
        memo.cache_clear()


def program_file() -> str | None:
    main = sys.modules.get("__mp_main__", sys.modules.get("__main__"))
    return _main_file or getattr(main, "__file__", None)


def pinned() -> str:
    """The Python that the environment asks for: "2", "3" or ""."""
    text = os.environ.get(ENVIRONMENT_VARIABLE, "")
    if not re.fullmatch(r"([23](\.\d+)*)?", text):
        raise ValueError(f"{ENVIRONMENT_VARIABLE}: {text!r} is not a Python version; use 2 or 3")
    return text[:1]


def of_file(file: str) -> Verdict | None:
    """How to translate the file, or None to leave it alone."""
    if pin := pinned():
        return Verdict(Dialect.PYTHON_2, is_guess=False) if pin == "2" else None
    path = Path(os.path.abspath(file))
    is_suspect = path in _suspects() if path in _program() else may_be_python_2(Source(path))
    return _judge(path) if is_suspect else _of_program_for(path)


def of_rejected_file(file: str) -> Verdict | None:
    """The same for a file that raised SyntaxError, which the quick search may have passed over."""
    from tfcompat_legacy.host.python2.parsing import parse_file

    if pinned():
        return None
    parse_file(file)  # what neither Python reads is reported at the line that is wrong in both
    path = Path(os.path.abspath(file))
    if path in _program():
        _suspects().add(path)
        _of_program.cache_clear()
    return _judge(path)


def clues_in(path: Path) -> list[Clue]:
    return _evidence(path).clues


def announce(verdict: Verdict) -> None:
    if verdict.reason and verdict.dialect not in _announced:
        _announced.add(verdict.dialect)
        other = "3" if verdict.dialect is Dialect.PYTHON_2 else "2"
        print(
            f"tfcompat_legacy: {verdict.reason}; set {ENVIRONMENT_VARIABLE}={other} to run all of it as Python {other}",
            file=sys.stderr,
        )


@cache
def _program() -> dict[Path, Source]:
    file = program_file()
    return {source.path: source for source in sources([os.path.abspath(file)] if file else [])}


@cache
def _suspects() -> set[Path]:
    return {path for path, source in _program().items() if may_be_python_2(source)}


@cache
def _evidence(path: Path) -> Evidence:
    from tfcompat_legacy.host.python2.clues import Context, examine

    return examine(path, _context() if path in _program() else Context.of([Source(path)]))


@cache
def _context() -> Context:
    from tfcompat_legacy.host.python2.clues import Context

    return Context.of(_program().values())


@cache
def _of_program() -> Verdict | None:
    """The verdict on the program as a whole, if that is Python 2."""
    if not any(_evidence(path).weight for path in _suspects()):
        return None
    found = [_evidence(path) for path in _program()]
    if any(evidence.needs_python_3 for evidence in found):
        return None
    # One line does not outweigh the habits of Python 3.
    enough = 2 if any(evidence.has_python_3_habits for evidence in found) else 1
    decision = "running as Python 2" if _main_file else "running the script's local modules as Python 2"
    return _python_2(found, decision) if sum(evidence.weight for evidence in found) >= enough else None


def _of_program_for(path: Path) -> Verdict | None:
    verdict = _of_program()
    return None if verdict is None or _evidence(path).needs_python_3 else verdict


def _judge(path: Path) -> Verdict | None:
    if verdict := _of_program_for(path):
        return verdict
    evidence = _evidence(path)
    if evidence.weight >= 2 and not evidence.needs_python_3:
        return _python_2([evidence], f"running {path.name} as Python 2, and the rest as Python 3")
    if not evidence.clues:
        return None
    if not evidence.weight:
        return Verdict(Dialect.MIXED, is_guess=False)
    clue = max(evidence.clues, key=lambda clue: clue.weight)
    is_guess = not any(_evidence(other).needs_python_3 for other in [path, *_program()])
    return Verdict(Dialect.MIXED, is_guess, f"running as Python 3, and mending its lines of Python 2 ({clue})")


def _python_2(found: Sequence[Evidence], decision: str) -> Verdict:
    clues = [clue for evidence in found for clue in evidence.clues]
    is_guess = sum(clue.weight for clue in clues if clue.is_syntax) < 2
    best = max(clues, key=lambda clue: (clue.weight, clue.is_syntax))
    return Verdict(Dialect.PYTHON_2, is_guess, f"{decision} ({best})")
