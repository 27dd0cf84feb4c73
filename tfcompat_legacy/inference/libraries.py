"""Tell whether an installed package was written for old TensorFlow."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path

from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.runtime import callers

_KNOWS_TENSORFLOW_2 = re.compile(rb"compat\.v[12]|compat import v[12]|@tf\.function")
_ASKS_FOR_THE_SHIM = re.compile(rb"(?m)^((import|from) tfcompat_legacy\b|# tfcompat_legacy: tensorflow=)")
_ONLY_IN_TENSORFLOW_1 = ("Session", "InteractiveSession", "placeholder", "get_variable", "variable_scope", "contrib")


def is_old_library(importer: callers.Namespace) -> bool:
    """If so, the importer's package counts as a part of the old program from here on."""
    package, file = callers.package_of(importer), importer.get("__file__")
    if not isinstance(file, str) or not callers.is_installed(file) or not package.isidentifier():
        return False
    path = Path(file)
    top = next((folder for folder in reversed(path.parents) if folder.name == package and _is_inside(folder)), path)
    if _is_old(top):
        callers.treat_as_legacy(package)
    return _is_old(top)


def _is_inside(folder: Path) -> bool:
    return callers.is_installed(str(folder.parent))


@cache
def _is_old(top: Path) -> bool:
    old = False
    for file in top.rglob("*.py") if top.is_dir() else filter(Path.is_file, [top]):
        content = file.read_bytes()
        if _ASKS_FOR_THE_SHIM.search(content):
            return True
        if _KNOWS_TENSORFLOW_2.search(content):
            return False
        if not old and b"tensorflow" in content:
            old = any([*use.name.split("."), ""][1] in _ONLY_IN_TENSORFLOW_1 for use in Source(file).uses())
    return old
