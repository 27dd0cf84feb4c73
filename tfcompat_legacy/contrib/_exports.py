"""Let a package offer names from many modules, each loaded when first touched."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tfcompat_legacy.private import lazy_names

TF_SLIM = "tfcompat_legacy.contrib._tf_slim."


def export(namespace: dict[str, Any], names_by_module: Mapping[str, str], **others: str) -> None:
    """Set a module's __all__ and __getattr__.

    Names are space-separated, and a module with a leading dot is a submodule. `others` map names to locators.
    """
    locators = others | {
        name: f"{namespace['__name__'] if module.startswith('.') else ''}{module}:{name}"
        for module, names in names_by_module.items()
        for name in names.split()
    }
    namespace.update(__all__=list(locators), __getattr__=lazy_names(namespace, locators))
