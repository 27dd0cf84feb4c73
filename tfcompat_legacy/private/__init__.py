"""Every use of a private TensorFlow or Keras module, one file an area.

A file holds a NAMES table of locators, which become its attributes when first touched.
tests/test_private_names.py fails by name when a new TensorFlow moves one.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tfcompat_legacy.runtime.table import locate


def lazy_names(namespace: dict[str, Any], names: Mapping[str, str]) -> Callable[[str], Any]:
    """A module-level __getattr__ that serves `names`."""

    def load(name: str) -> Any:
        if name not in names:
            raise AttributeError(f"module {namespace['__name__']!r} has no attribute {name!r}")
        namespace[name] = locate(names[name])
        return namespace[name]

    return load
