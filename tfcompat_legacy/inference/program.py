"""Gather a program's files: those given, and the local modules that they import."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.runtime import callers

_PATH_EDIT = re.compile(r"""sys\.path\.(?:append|insert)\([^\n]*?["']([^"'\n]+)["']""")


def sources(files: Iterable[str]) -> Iterator[Source]:
    waiting = [Path(file) for file in files]
    seen = set(waiting)
    local = (os.path.abspath(entry) for entry in sys.path if isinstance(entry, str) and not callers.is_installed(entry))
    roots = [root for root in local if not root.startswith(sys.base_prefix + os.sep + "lib")]
    roots = [*(_import_root(path) for path in waiting), *roots]

    @cache
    def listing(folder: str) -> frozenset[str]:
        try:
            return frozenset(os.listdir(folder))
        except OSError:
            return frozenset()

    def files_along(folder: str, parts: list[str]) -> Iterator[str]:
        """The file of each package on the way to a module, and of the module."""
        for part in parts:
            if f"{part}.py" in listing(folder):
                yield os.path.join(folder, f"{part}.py")
            if part not in listing(folder):
                return
            folder = os.path.join(folder, part)
            if "__init__.py" in listing(folder):
                yield os.path.join(folder, "__init__.py")

    for path in waiting:
        try:
            source = Source(path)
        except OSError:  # such as "<stdin>"
            continue
        yield source
        here = str(path.parent)
        for edit in _PATH_EDIT.findall(source.text):
            roots[:0] = [os.path.abspath(edit), os.path.normpath(os.path.join(here, edit.lstrip("/")))]
        for module, member, _, _ in source.imports:
            relative = module.lstrip(".")
            parts = [part for part in [*relative.split("."), member] if part]
            level = len(module) - len(relative)
            if not level and parts[0] in callers.MODERN_PACKAGES:
                continue
            # Python 2 looked beside the importing file first.
            folders = [os.path.normpath(here + "/.." * (level - 1))] if level else [here, *roots]
            found = next(filter(None, (list(files_along(folder, parts)) for folder in folders)), [])
            waiting += [file for file in map(Path, found) if file not in seen]
            seen.update(map(Path, found))


def _import_root(file: Path) -> str:
    return str(next((folder for folder in file.parents if not (folder / "__init__.py").exists()), file.parent))
