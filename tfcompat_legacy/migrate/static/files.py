"""Find the scripts and notebooks below the paths that the user names."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from pathspec import GitIgnoreSpec

ENDINGS = (".py", ".ipynb")
_NEVER_SOURCE = {".git", ".hg", ".ipynb_checkpoints", "__pycache__", "site-packages", "dist-packages", "node_modules"}
_MARKS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta", os.path.join("bin", "activate_this.py"))

Ignores = tuple[tuple[Path, GitIgnoreSpec], ...]  # each with the folder that it is for, the outermost first


def find_files(paths: Iterable[str], report: Callable[[OSError], None]) -> list[str]:
    """Each file once, spelled as the user would. A path that is named is taken, whatever git ignores."""
    found: dict[str, str] = {}
    for path in paths:
        for file in _walk(path, report) if os.path.isdir(path) else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _walk(top: str, report: Callable[[OSError], None]) -> Iterator[str]:
    """Links are not followed, as they may lead out of the project."""
    real = Path(os.path.realpath(top))
    waiting = [(top, real, _ignores_above(real))]
    while waiting:
        shown, folder, ignores = waiting.pop()
        ignores += _patterns(folder, folder / ".git" / "info" / "exclude", folder / ".gitignore")
        try:
            with os.scandir(shown) as listing:
                entries = sorted(listing, key=lambda entry: entry.name)
        except OSError as error:
            report(error)
            continue
        inner = []
        for entry in entries:
            path = folder / entry.name
            if entry.is_dir(follow_symlinks=False):
                if not _is_foreign(path) and not _is_ignored(path, "/", ignores):
                    inner.append((entry.path, path, ignores))
            elif entry.name.endswith(ENDINGS) and entry.is_file(follow_symlinks=False):  # noqa: SIM102
                if not _is_ignored(path, "", ignores):
                    yield entry.path.removeprefix(os.curdir + os.sep)
        waiting += reversed(inner)


def _is_foreign(folder: Path) -> bool:
    return folder.name in _NEVER_SOURCE or any(os.path.exists(folder / mark) for mark in _MARKS_OF_AN_ENVIRONMENT)


def _ignores_above(folder: Path) -> Ignores:
    chain = [folder, *folder.parents]
    root = next((outer for outer in chain if os.path.exists(outer / ".git")), None)
    if root is None:
        return ()
    settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
    ignores = _patterns(root, Path(settings, "git", "ignore"))
    for outer in reversed(chain[1 : chain.index(root) + 1]):
        ignores += _patterns(outer, outer / ".git" / "info" / "exclude", outer / ".gitignore")
    return ignores


def _patterns(folder: Path, *files: Path) -> Ignores:
    texts = [file.read_text("utf-8-sig", errors="surrogateescape") for file in files if _is_readable(file)]
    lines = [line for text in texts for line in text.split("\n") if _is_pattern(line)]
    return ((folder, GitIgnoreSpec.from_lines(lines)),) if lines else ()


def _is_readable(file: Path) -> bool:
    return os.path.isfile(file) and os.access(file, os.R_OK)


def _is_pattern(line: str) -> bool:
    """Git passes over a line that it cannot read."""
    try:
        return bool(line) and bool(GitIgnoreSpec.from_lines([line]))
    except (ValueError, re.error):
        return False


def _is_ignored(path: Path, ending: str, ignores: Ignores) -> bool:
    answers = (spec.check_file(path.relative_to(folder).as_posix() + ending).include for folder, spec in ignores[::-1])
    return next((answer for answer in answers if answer is not None), False)
