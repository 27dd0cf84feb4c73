"""Run a script or a module in this process, as `python` would."""

from __future__ import annotations

import builtins
import importlib.util
import os
import pkgutil
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import CodeType, ModuleType, TracebackType
from typing import Any

from tfcompat_legacy.runtime import callers, target


class CannotRun(Exception):
    """There is no such program."""


def run_script(path: str, arguments: Sequence[str]) -> None:
    sys.argv[:] = [path, *arguments]
    file = os.path.abspath(path)
    if finder := pkgutil.get_importer(file):  # a folder or a zip file
        _put_first_on_path(file)
        spec = finder.find_spec("__main__")
        if spec is None:
            raise CannotRun(f"can't find '__main__' module in {path!r}")
        return _run_spec(spec)
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        raise CannotRun(f"can't open file {path!r}: {'permission denied' if os.path.exists(file) else 'no such file'}")
    _put_first_on_path(os.path.dirname(os.path.realpath(file)))
    loader = SourceFileLoader("__main__", file)
    main = ModuleType("__main__")
    vars(main).update(__file__=file, __cached__=None, __loader__=loader)
    # Not get_code, which would leave a .pyc beside the script.
    _execute(main, lambda: loader.source_to_code(loader.get_data(file), file))


def run_module(name: str, arguments: Sequence[str]) -> None:
    sys.argv[:] = ["-m", *arguments]
    _put_first_on_path(os.getcwd())
    top = name.partition(".")[0]
    if top.isidentifier() and top not in callers.MODERN_PACKAGES and top not in sys.stdlib_module_names:
        callers.treat_as_legacy(top)
    spec = _find_without_importing(name)
    if spec is not None and spec.submodule_search_locations is not None:
        name += ".__main__"
        spec = _find_without_importing(name)
    if spec is not None:  # before the packages above it load, as they may import TensorFlow
        target.set_program(spec.origin)
    try:
        spec = importlib.util.find_spec(name) if top else None
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        spec = None
    if spec is None:
        raise CannotRun(f"No module named {name}")
    sys.argv[0] = spec.origin or name
    _run_spec(spec)


def _find_without_importing(name: str) -> ModuleSpec | None:
    spec, locations = None, None
    for part in name.split("."):
        found = (finder.find_spec(part, locations) for finder in sys.meta_path if part)
        spec = next(filter(None, found), None)
        locations = list(spec.submodule_search_locations or ()) if spec else []
    return spec


def _put_first_on_path(folder: str) -> None:
    if not getattr(sys.flags, "safe_path", False):
        sys.path[0] = folder


def _run_spec(spec: ModuleSpec) -> None:
    main = ModuleType("__main__")
    vars(main).update(
        __file__=spec.origin, __cached__=spec.cached, __loader__=spec.loader, __package__=spec.parent, __spec__=spec
    )
    loader: Any = spec.loader
    _execute(main, lambda: loader.get_code(spec.name))


def _execute(main: ModuleType, get_code: Callable[[], CodeType]) -> None:
    vars(main).update(__builtins__=builtins, __annotations__={})
    sys.modules["__main__"] = main
    target.set_program(main.__file__)
    _follow_into_child_processes()
    try:
        exec(get_code(), vars(main))
    except BaseException:
        # Python itself goes on to report it, so the exit status and Ctrl-C are as without this runner.
        _report_from_first_frame_of(main)
        raise


def _report_from_first_frame_of(main: ModuleType) -> None:
    report = sys.excepthook

    def trimmed(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        while traceback is not None and traceback.tb_frame.f_globals is not vars(main):
            traceback = traceback.tb_next
        report(kind, error.with_traceback(traceback), traceback)

    sys.excepthook = trimmed


class _SwitchOnInChild:
    """Unpickling this imports the package, which a spawned process does before it loads the main script."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _resume, (target.release(),)


def _resume(release: str) -> None:
    target.set_version(release)
    _follow_into_child_processes()


def _follow_into_child_processes() -> None:
    from multiprocessing import forkserver, spawn

    prepare = spawn.get_preparation_data
    spawn.get_preparation_data = lambda name: {**prepare(name), "tfcompat_legacy": _SwitchOnInChild()}
    forkserver.set_forkserver_preload([])  # or the server would load the script without the package
