"""Tell the old program's code from the libraries that it runs on."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from types import FrameType
from typing import Any

Namespace = Mapping[str, Any]

# Never legacy, wherever they are installed.
MODERN_PACKAGES = frozenset({
    "tfcompat_legacy", "tensorflow", "keras", "tf_keras", "tensorboard", "tensorflow_estimator",
    "tensorflow_probability", "tf_slim",
})  # fmt: skip
_STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
_AUTOGRAPH_FILE = "__autograph_generated_file"
_GO_BETWEENS = ("tensorflow.python.autograph.", "tfcompat_legacy.runtime.signatures")
_legacy_packages: set[str] = set()


def treat_as_legacy(*packages: str) -> None:
    """Give these installed top-level packages the old TensorFlow, as the program's own files get."""
    for package in packages:
        if not package.isidentifier() or package in MODERN_PACKAGES:
            raise ValueError(f"{package!r} is not the import name of a top-level package written for old TensorFlow")
    _legacy_packages.update(packages)


def package_of(namespace: Namespace) -> str:
    return str(namespace.get("__name__")).partition(".")[0]


@cache
def is_installed(file: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(file.split(os.sep))


def is_standard_library(namespace: Namespace) -> bool:
    file = namespace.get("__file__")
    if not isinstance(file, str):
        return package_of(namespace) in sys.stdlib_module_names
    return file.startswith(_STANDARD_LIBRARY) and not is_installed(file)


def is_legacy(namespace: Namespace) -> bool:
    """Whether the module with these globals is a part of the old program."""
    package = package_of(namespace)
    if package in MODERN_PACKAGES:
        return False
    if package == "__main__" or package in _legacy_packages:
        return True
    file = namespace.get("__file__")
    return not is_standard_library(namespace) and not (isinstance(file, str) and is_installed(file))


def outward(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def is_generated(namespace: Namespace) -> bool:
    return "__file__" not in namespace and namespace.get("__name__") != "__main__"


def principal(frame: FrameType | None) -> Namespace:
    """The globals of the code on whose behalf importlib, pickle, mock or an exec'd text is working."""
    spaces = (outer.f_globals for outer in outward(frame))
    return next((space for space in spaces if not is_standard_library(space) and not is_generated(space)), globals())


def is_legacy_caller(frame: FrameType) -> bool:
    """Whether the old program makes this call itself, or through AutoGraph, a metaclass or an old signature."""
    while frame.f_back and _only_passes_on(frame):
        frame = frame.f_back
    return is_legacy(frame.f_globals)


def _only_passes_on(frame: FrameType) -> bool:
    is_metaclass = frame.f_code.co_name == "__call__" and frame.f_code.co_varnames[:1] == ("cls",)
    return is_metaclass or str(frame.f_globals.get("__name__")).startswith(_GO_BETWEENS)


def call_site() -> tuple[str, int, str]:
    """The file, line and module name of the innermost line of the old program that is running."""
    for frame in outward(sys._getframe(1)):
        if is_legacy(frame.f_globals):
            return (*original_line(frame), str(frame.f_globals.get("__name__")))
    return "<unknown>", 0, "<unknown>"


def original_line(frame: FrameType) -> tuple[str, int]:
    """The frame's file and line, as they were before AutoGraph rewrote it."""
    place = frame.f_code.co_filename, frame.f_lineno
    if _AUTOGRAPH_FILE in place[0]:
        for outer in outward(frame):
            if origin := getattr(outer.f_locals.get("converted_f"), "ag_source_map", {}).get(place):
                return origin.loc.filename, origin.loc.lineno
    return place
