"""Mend the program's modules that imported things before this package was imported."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

from tfcompat_legacy.runtime import callers, imports
from tfcompat_legacy.runtime.notices import LateImportWarning, warn_once

# The real names of the modules that `import tensorflow` hands out.
_API_PREFIX = r"^tensorflow(\._api\.v2)?(\.compat\.v1)*(?=\.|$)"
_KERAS_PREFIX = r"^(keras\._tf_keras\.keras|tf_keras\.api\._v[12]\.keras|tensorflow\.keras)(?=\.|$)"


def _is_the_programs(namespace: dict[str, Any]) -> bool:
    return callers.is_legacy(namespace) and not callers.is_generated(namespace)


def _program_namespaces() -> Iterator[dict[str, Any]]:
    spaces = [vars(module) for module in list(sys.modules.values()) if type(module) is ModuleType]
    spaces += [frame.f_globals for frame in callers.outward(sys._getframe())]
    return (space for space in {id(space): space for space in spaces}.values() if _is_the_programs(space))


def _public_name(module: ModuleType) -> str:
    if type(module).__name__ == "KerasLazyLoader":  # asking for its name would load it
        return ".".join(filter(None, ["tensorflow.keras", vars(module).get("_tfll_submodule")]))
    return re.sub(_API_PREFIX, "tensorflow", re.sub(_KERAS_PREFIX, "tensorflow.keras", module.__name__))


def _old_view(module: ModuleType, namespace: dict[str, Any]) -> Any:
    name = _public_name(module)
    try:
        return imports.import_overlay(name, namespace)[-1] if imports.wants_overlay(name, namespace) else module
    except ModuleNotFoundError:  # new in TensorFlow 2
        return module


def mend(replacements: Mapping[int, Any]) -> None:
    """Rebind the modules and import functions that the program holds, and report what cannot be rebound."""
    tensorflow_was_loaded = "tensorflow" in sys.modules
    problems = _lasting_effects() if tensorflow_was_loaded else []
    for namespace in _program_namespaces():
        stale = []
        for key, value in list(namespace.items()):
            if id(value) in replacements:
                namespace[key] = replacements[id(value)]
            elif issubclass(type(value), ModuleType):
                if not key.startswith("__") and not callers.is_standard_library(vars(value)):
                    namespace[key] = _old_view(value, namespace)
            elif tensorflow_was_loaded and _home(value) in ("tensorflow", "keras", "tf_keras"):
                stale.append(key)
        if stale:
            problems.append(f"{namespace.get('__name__')} keeps TensorFlow 2's {', '.join(stale)}")
    if problems:
        warn_once(
            LateImportWarning,
            "tensorflow was imported before tfcompat_legacy. The program's TensorFlow modules are now the old "
            f"ones, but {'; '.join(problems)}. Move `import tfcompat_legacy` above every other import.",
        )


def _home(value: Any) -> str:
    owner = value if issubclass(type(value), type) or type(value).__name__ == "function" else type(value)
    return str(owner.__module__).partition(".")[0]


def _lasting_effects() -> list[str]:
    from tfcompat_legacy.private import core

    effects = []
    if "keras" in sys.modules and "tf_keras" not in sys.modules:
        effects.append("Keras 3 is loaded, and libraries that hold it keep it")
    if core.eager_context() is not None and core.eager_context()._initialized:
        effects.append("tensors that were computed eagerly stay eager")
    return effects
