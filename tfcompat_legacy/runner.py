"""Run a script or a module in this process, as `python` would."""

from __future__ import annotations

import builtins
import importlib.util
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, SourceFileLoader
from types import ModuleType, TracebackType
from typing import Any

from tfcompat_legacy.host.python2 import dialect
from tfcompat_legacy.host.python2.loading import ProgramLoader
from tfcompat_legacy.runtime import callers, imports, target


class CannotRun(Exception):
    """There is no such program, or a setting for it is wrong."""


def run_script(path: str, arguments: Sequence[str]) -> None:
    sys.argv[:] = [path, *arguments]
    file = os.path.abspath(path)
    if finder := pkgutil.get_importer(file):  # a folder or a zip file
        _put_first_on_path(file)
        spec = finder.find_spec("__main__")
        if spec is None:
            raise CannotRun(f"can't find '__main__' module in {path!r}")
        _set_program(spec.origin)
        return _run(_module_for_spec(spec, "__main__"))
    if not os.path.isfile(file) or not os.access(file, os.R_OK):
        raise CannotRun(f"can't open file {path!r}: {'permission denied' if os.path.exists(file) else 'no such file'}")
    _put_first_on_path(os.path.dirname(os.path.realpath(file)))
    _set_program(file)
    _run(_module_for_script(file, "__main__"))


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
        _set_program(spec.origin)
    try:
        spec = importlib.util.find_spec(name) if top else None
    except ModuleNotFoundError as error:
        if not f"{name}.".startswith(f"{error.name}."):
            raise
        spec = None
    if spec is None:
        raise CannotRun(f"No module named {name}")
    sys.argv[0] = spec.origin or name
    _run(_module_for_spec(spec, "__main__"))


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


def _set_program(file: str | None) -> None:
    try:
        dialect.pinned()
    except ValueError as error:
        raise CannotRun(str(error)) from None
    target.set_program(file)
    dialect.set_program(file)


def _module_for_script(file: str, name: str) -> ModuleType:
    main = ModuleType(name)
    vars(main).update(__file__=file, __cached__=None, __loader__=SourceFileLoader(name, file))
    return main


def _module_for_spec(spec: ModuleSpec, name: str) -> ModuleType:
    main = ModuleType(name)
    vars(main).update(
        __file__=spec.origin, __cached__=spec.cached, __loader__=spec.loader, __package__=spec.parent, __spec__=spec
    )
    return main


def _execute(main: ModuleType) -> None:
    namespace = vars(main)
    namespace.update(__builtins__=builtins, __annotations__={})
    loader, spec = namespace["__loader__"], namespace["__spec__"]
    if isinstance(loader, SourceFileLoader):  # Python leaves no .pyc beside a script
        code = ProgramLoader(loader.name, loader.path).code_for(namespace, cache=spec is not None)
    else:
        code = loader.get_code(spec.name)
    exec(code, namespace)


def _run(main: ModuleType) -> None:
    sys.modules["__main__"] = main
    _follow_into_child_processes()
    try:
        _execute(main)
    except BaseException:
        # Python itself goes on to report it, so the exit status and Ctrl-C are as without this runner.
        _report_from_first_frame_of(main)
        raise


def _report_from_first_frame_of(main: ModuleType) -> None:
    report = sys.excepthook

    def trimmed(kind: type[BaseException], error: BaseException, traceback: TracebackType | None) -> None:
        while traceback is not None and traceback.tb_frame.f_globals is not vars(main):
            traceback = traceback.tb_next
        step = traceback
        while step is not None:  # before Python 3.11, the import hook cannot take its own frame out
            while step.tb_next is not None and step.tb_next.tb_frame.f_globals is vars(imports):
                step.tb_next = step.tb_next.tb_next
            step = step.tb_next
        report(kind, error.with_traceback(traceback), traceback)

    sys.excepthook = trimmed


class _SwitchOnInChild:
    """Unpickling this imports the package, which a spawned process does before it loads the main script."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _resume, (target.release(), dialect.program_file())


def _resume(release: str, program: str | None) -> None:
    from multiprocessing import spawn

    target.set_version(release)
    dialect.set_program(program, quiet=True)
    _follow_into_child_processes()
    prepare = spawn.prepare

    def prepare_and_load_main(data: Any) -> None:
        """multiprocessing would compile the main script itself, untranslated."""
        file, name = data.pop("init_main_from_path", None), data.pop("init_main_from_name", None)
        prepare(data)
        if file:
            main = _module_for_script(file, "__mp_main__")
        elif name and name.rpartition(".")[2] != "__main__" and (spec := importlib.util.find_spec(name)):
            main = _module_for_spec(spec, "__mp_main__")
        else:  # a package's __main__ has no guard, and is not run again
            return
        sys.modules["__main__"] = sys.modules["__mp_main__"] = main
        _execute(main)

    spawn.prepare = prepare_and_load_main


def _follow_into_child_processes() -> None:
    from multiprocessing import forkserver, spawn

    prepare = spawn.get_preparation_data
    spawn.get_preparation_data = lambda name: {**prepare(name), "tfcompat_legacy": _SwitchOnInChild()}
    forkserver.set_forkserver_preload([])  # or the server would load the script without the package
