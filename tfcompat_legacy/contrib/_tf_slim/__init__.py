"""A private, repaired copy of the installed tf-slim: `_tf_slim.learning` runs the file of `tf_slim.learning`.

The packages' own __init__ files, which import the whole library and scikit-learn, are skipped. So a module
loads only when it is touched, and `import tf_slim` elsewhere in the process gives the library as installed.
"""

from __future__ import annotations

import builtins
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import find_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from tfcompat_legacy.contrib._tf_slim.repairs import repair
from tfcompat_legacy.runtime.imports import real_import

_LIBRARY = "tf_slim"


def _library_folder() -> Path:
    spec = find_spec(_LIBRARY)
    if spec is None or spec.origin is None:
        raise ImportError("this part of tf.contrib needs the tf-slim package: pip install tf-slim")
    return Path(spec.origin).parent


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> ModuleType:
    """The import statement, as the copy's modules see it."""
    if name.partition(".")[0] != _LIBRARY:
        return real_import(name, globals, locals, fromlist, level)
    module = real_import(__name__ + name.removeprefix(_LIBRARY), globals, locals, fromlist)
    return module if fromlist else sys.modules[__name__]


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": _import}
        super().exec_module(module)
        repair(module.__name__.removeprefix(f"{__name__}."), vars(module))


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if not name.startswith(f"{__name__}."):
            return None
        place = _library_folder().joinpath(*name.removeprefix(f"{__name__}.").split("."))
        if place.is_dir():
            return ModuleSpec(name, None, is_package=True)
        file = place.with_suffix(".py")
        return spec_from_file_location(name, file, loader=_Loader(name, str(file))) if file.is_file() else None


sys.meta_path.append(_Finder())
