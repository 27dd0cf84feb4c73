"""Gather a program's files: those given, and the local modules that they import."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.runtime import callers

_PATH_EDIT = re.compile(r"""sys\.path\.(?:append|insert)\([^\n]*?["']([^"'\n]+)["']""")


class LocalModules:
    """Finds the files behind import statements. It lists each folder once."""

    def __init__(self) -> None:
        self._listing = cache(_listing)

    def imported_by(self, source: Source, roots: Sequence[str]) -> Iterator[str]:
        here = str(source.path.parent)
        for module, member, _, _ in source.imports:
            relative = module.lstrip(".")
            parts = [part for part in [*relative.split("."), member] if part]
            level = len(module) - len(relative)
            if not level and parts[0] in callers.MODERN_PACKAGES:
                continue
            # Python 2 looked beside the importing file first.
            folders = [os.path.normpath(here + "/.." * (level - 1))] if level else [here, *roots]
            yield from next(filter(None, (list(self._files_along(folder, parts)) for folder in folders)), [])

    def _files_along(self, folder: str, parts: list[str]) -> Iterator[str]:
        """The file of each package on the way to a module, and of the module."""
        for part in parts:
            if f"{part}.py" in self._listing(folder):
                yield os.path.join(folder, f"{part}.py")
            if part not in self._listing(folder):
                return
            folder = os.path.join(folder, part)
            if "__init__.py" in self._listing(folder):
                yield os.path.join(folder, "__init__.py")


def _listing(folder: str) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except (OSError, ValueError):
        return frozenset()


def added_roots(source: Source) -> list[str]:
    """The folders that the file puts on sys.path, whether it runs from its own folder or from this one."""
    edits = reversed(_PATH_EDIT.findall(source.text))
    here = source.path.parent
    return [os.path.abspath(root) for edit in edits for root in (edit, os.path.join(here, edit.lstrip("/")))]


def import_root(file: Path) -> str:
    return str(next((folder for folder in file.parents if not (folder / "__init__.py").exists()), file.parent))


def sources(files: Iterable[str | Source]) -> Iterator[Source]:
    """A ready Source stands for text that is in no file, such as a notebook's cell."""
    files = list(files)
    ready = {file.path: file for file in files if isinstance(file, Source)}
    waiting = [file.path if isinstance(file, Source) else Path(file) for file in files]
    seen = set(waiting)
    local = (os.path.abspath(entry) for entry in sys.path if isinstance(entry, str) and not callers.is_installed(entry))
    roots = [root for root in local if not root.startswith(sys.base_prefix + os.sep + "lib")]
    roots = [*(import_root(path) for path in waiting), *roots]
    modules = LocalModules()
    for path in waiting:
        try:
            source = ready.get(path) or Source(path)
        except OSError:  # such as "<stdin>"
            continue
        yield source
        roots[:0] = added_roots(source)
        found = dict.fromkeys(map(Path, modules.imported_by(source, roots)))
        waiting += [file for file in found if file not in seen]
        seen.update(found)
