"""Load the program's own files, translating those that need it."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from tfcompat_legacy.runtime import callers, firing

HELPERS = "_py2_"  # the builtin through which translated code reaches `operations`


def is_python_2(namespace: callers.Namespace) -> bool:
    """Whether the module with these globals runs as Python 2, and is not just mended."""
    builtins = namespace.get("__builtins__")
    return isinstance(builtins, dict) and HELPERS in builtins and builtins["range"] is not range


class ProgramLoader(SourceFileLoader):
    """Python 3 files load as usual. A translation is neither read from __pycache__ nor written to it."""

    _namespace: dict[str, Any] | None = None

    # Not exec_module, whose frame would stop Python from hiding importlib in tracebacks.
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        module = ModuleType(spec.name)
        self._namespace = vars(module)
        return module

    def get_code(self, fullname: str) -> CodeType:
        namespace, self._namespace = self._namespace, None
        return self.code_for({} if namespace is None else namespace)

    def code_for(self, namespace: dict[str, Any], *, cache: bool = True) -> CodeType:
        """The file's code. Gives `namespace` the builtins that it must run with."""
        from tfcompat_legacy.host.python2 import dialect

        verdict = dialect.of_file(self.path)
        if verdict is None:
            try:
                cached = super().get_code(self.name) if cache else None
                return cached or self.source_to_code(self.get_data(self.path), self.path)
            except SyntaxError as error:
                rejection = error
            verdict = dialect.of_rejected_file(self.path)
            if verdict is None:
                raise rejection
        from tfcompat_legacy.host.python2 import environment, rewriting

        namespace["__builtins__"] = vars(environment.builtins_for(verdict.dialect))
        code = rewriting.compile_file(self.path, verdict)
        dialect.announce(verdict)
        if firing.watcher is not None:
            firing.watcher.sees_translated_file(self.path, verdict)
        return code


class _ProgramFinder:
    """Stands before PathFinder, and gives the program's own source files the loader above."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name.partition(".")[0] in callers.MODERN_PACKAGES:
            return None
        spec = PathFinder.find_spec(name, path, target)
        if spec is None or spec.origin is None or type(spec.loader) is not SourceFileLoader:
            return spec
        if callers.is_legacy({"__name__": name, "__file__": spec.origin}):
            spec.loader = ProgramLoader(name, spec.origin)
        return spec


def install() -> None:
    sys.meta_path.insert(sys.meta_path.index(PathFinder), _ProgramFinder())
