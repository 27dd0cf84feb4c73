"""Import hooks that hand the overlay to the old program, and the real modules to everyone else.

sys.modules keeps the real TensorFlow, so the choice is made at each import statement.
"""

from __future__ import annotations

import builtins
import functools
import importlib
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

from tfcompat_legacy.runtime import callers, firing
from tfcompat_legacy.runtime.callers import Namespace

real_import = builtins.__import__
real_import_module = importlib.import_module
_PASS_THROUGH = {"tfcompat_legacy", "__future__"}


def wants_overlay(module: str, importer: Namespace) -> bool:
    top = module.partition(".")[0]
    if top in _PASS_THROUGH or callers.package_of(importer) in callers.MODERN_PACKAGES:
        return False
    if top == "tensorflow":
        from tfcompat_legacy.inference.libraries import is_old_library

        return callers.is_legacy(importer) or is_old_library(importer)
    if top == "tf" or not callers.is_legacy(importer):
        return False
    return top in _other_packages_with_rules()


_loading_rules = False


def _other_packages_with_rules() -> set[str]:
    global _loading_rules
    if _loading_rules:  # the table's own imports can run the program's code, through its import hooks
        return set()
    _loading_rules = True
    try:
        from tfcompat_legacy.runtime import table

        return table.namespaces()[""]
    finally:
        _loading_rules = False


def import_overlay(module: str, importer: Namespace, members: Sequence[str] = ()) -> list[Any]:
    """The old program's view of each package along the path to `module`."""
    from tfcompat_legacy.runtime import activation, overlay, target
    from tfcompat_legacy.runtime.missing import MissingNameError

    parts = overlay.short_name(module).split(".")
    if parts[0] == "tf":
        target.add_program_file(importer.get("__file__"))
        activation.start_tensorflow()
    path: list[Any] = []
    for depth in range(1, len(parts) + 1):
        name = ".".join(parts[:depth])
        full_name = overlay.import_name(name)
        try:
            path.append(overlay.resolve(name))
        except MissingNameError as error:
            known = not str(error).startswith("module ")
            raise ModuleNotFoundError(
                str(error) if known else f"No module named {full_name!r}", name=full_name
            ) from None
        if parts[0] != "tf" and not isinstance(path[-1], ModuleType):  # a function that shadows its submodule
            path[-1] = real_import_module(name)
        if overlay.exists_only_here(path[-1]):
            sys.modules.setdefault(full_name, path[-1])  # pickle looks classes up there
    for member in members:
        try:
            if member != "*":
                overlay.resolve(".".join([*parts, member]))
        except MissingNameError as error:
            if not hasattr(path[-1], member):
                raise ImportError(f"cannot import name {member!r} from {module!r}: {error}", name=module) from None
    if firing.watcher is not None:
        firing.watcher.sees_import(".".join(parts), members)
    return path


def _importer(name: str, frame: FrameType | None) -> Namespace:
    """Whose import a call such as __import__(name) is. The standard library imports TensorFlow for its callers."""
    if frame is None or name.startswith("tensorflow") or callers.is_generated(frame.f_globals):
        return callers.principal(frame)
    return frame.f_globals


def _register(name: str, stand_in: ModuleType) -> None:
    try:
        real_import_module(name)
    except ImportError:
        sys.modules[name] = stand_in


def _hide_own_frame(error: BaseException) -> None:
    if error.__traceback__ is not None:
        error.__traceback__ = error.__traceback__.tb_next


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    try:
        if level == 0 and isinstance(name, str):
            # An import statement passes its globals, and a tuple or None. Compiled code passes an empty list.
            is_statement = bool(globals) and not isinstance(fromlist, list)
            own_behalf = is_statement and not callers.is_generated(globals)
            importer = globals if own_behalf else _importer(name, sys._getframe().f_back)
            if wants_overlay(name, importer):
                path = import_overlay(name, importer, fromlist if is_statement and fromlist else ())
                if fromlist == [] and name not in sys.modules:  # pickle goes on to look in sys.modules
                    _register(name, path[-1])
                return path[-1] if fromlist else path[0]
        return real_import(name, globals, locals, fromlist, level)
    except BaseException as error:
        _hide_own_frame(error)
        raise


@functools.wraps(real_import_module)
def _import_module(name: str, package: str | None = None) -> ModuleType:
    if name.startswith(".") and package:
        from importlib.util import resolve_name

        name, package = resolve_name(name, package), None
    importer = _importer(name, sys._getframe().f_back)
    if wants_overlay(name, importer):
        return import_overlay(name, importer)[-1]  # type: ignore[no-any-return]
    return real_import_module(name, package)


class _RemovedModuleFinder:
    """Lets importlib.util.find_spec see the modules that exist only in the overlay."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        importer = callers.principal(sys._getframe().f_back)
        if not name.startswith("tensorflow.") or not wants_overlay(name, importer):
            return None
        try:
            module = import_overlay(name, importer)[-1]
        except ModuleNotFoundError:
            return None
        return ModuleSpec(name, self, loader_state=module, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        sys.modules[module.__name__] = module.__spec__.loader_state


def install() -> dict[int, Callable[..., Any]]:
    """Install the hooks. Returns their replacements by the id of the functions that they replace."""
    builtins.__import__ = _import
    importlib.import_module = _import_module
    sys.meta_path.append(_RemovedModuleFinder())
    return {id(real_import_module): _import_module}
