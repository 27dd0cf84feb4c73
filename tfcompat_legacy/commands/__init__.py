"""The commands, one a module, and what they share for talking to the user.

Each module has `add_parser(commands)`, which adds its parser to argparse's subparsers and sets the default
`command` to a function from the options to the exit status. Every module loads for every command, so it
imports its heavy code inside that function.
"""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NoReturn, TextIO, TypeVar

PROGRAM = "tfcompat-legacy"
ERROR_STATUS = 2
QUIET_SECONDS = 1.0  # work that ends sooner shows no progress
STYLES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}

Item = TypeVar("Item")


class CommandError(Exception):
    """Ends the command with its message as a one-line error."""


class Parser(argparse.ArgumentParser):
    """A parser with one-line errors, whose description and examples keep their lines.

    `prepare` rewrites the arguments first, for what argparse cannot read by itself.
    """

    def __init__(self, prepare: Callable[[list[str]], list[str]] = list, **settings: Any) -> None:
        defaults: dict[str, Any] = {"formatter_class": argparse.RawDescriptionHelpFormatter, "allow_abbrev": False}
        super().__init__(**defaults | settings)
        self._prepare = prepare

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        return super().parse_known_args(self._prepare(list(sys.argv[1:] if args is None else args)), namespace)

    def error(self, message: str) -> NoReturn:
        sys.exit(fail(f"{message} (see {self.prog} --help)"))


def examples(*commands: str) -> str:
    """A parser's epilog, from command lines without the program's name."""
    return "examples:\n" + "".join(f"  {PROGRAM} {command}\n" for command in commands)


def escape(text: object) -> str:
    """Users' text as one printable line: line ends, terminal escapes and undecodable bytes are spelled out."""
    line = str(text)
    return line if line.isprintable() else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in line)


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"


def paint(text: str, style: str, stream: TextIO | None = None) -> str:
    """`text` in one of STYLES, if `stream` (by default stdout) is a terminal and NO_COLOR is not set."""
    if os.environ.get("NO_COLOR") or not is_terminal(stream or sys.stdout):
        return text
    return f"\x1b[{STYLES[style]}m{text}\x1b[0m"


def describe(error: BaseException) -> str:
    """An error's message, as "data.json: No such file or directory" for one of the operating system."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)


def fail(message: object) -> int:
    """Print an error in one line, escaped, and return the exit status for it."""
    print(f"{PROGRAM}: {paint('error:', 'red', sys.stderr)} {escape(message)}", file=sys.stderr)
    return ERROR_STATUS


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, counting them on stderr if that is a terminal and the work takes long.

    The count is shown while the next item is computed, and wiped before it is yielded, so that the loop's body
    can print. Put the work in `items`: progress(map(check, files), "checking", len(files)).
    """
    if not is_terminal(sys.stderr):
        yield from items
        return
    shown_from = time.monotonic() + QUIET_SECONDS
    try:
        for done, item in enumerate(items, 1):
            if time.monotonic() >= shown_from:
                _draw("")
            yield item
            if time.monotonic() >= shown_from:
                _draw(f"{escape(label)} {done}" + (f"/{total}" if total else ""))
    finally:
        if time.monotonic() >= shown_from:
            _draw("")


def _draw(line: str) -> None:
    print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
