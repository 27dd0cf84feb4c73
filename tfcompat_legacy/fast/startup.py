"""Import TensorFlow in less time and memory."""

from __future__ import annotations

import atexit
import builtins
import gc
import importlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

# Keras imports these as it loads, and uses them only when it is given their data or asked to transform images.
_DEFERRED = {
    ("tf_keras.src.engine.data_adapter", "pandas"),
    ("tf_keras.src.preprocessing.image", "scipy"),
    *(
        (f"{keras}.engine.{module}", "scipy.sparse")
        for keras in ("tf_keras.src", "tensorflow.python.keras")
        for module in ("training_v1", "training_arrays_v1")
    ),
}


class _Deferred:
    """Stands for a module, or a function in one, and imports it when it is first used."""

    def __init__(self, module: str, *path: str) -> None:
        self.__module, self.__path = module, path

    def __load(self) -> Any:
        found = importlib.import_module(self.__module)
        for name in self.__path:
            found = getattr(found, name)
        return found

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # what scans modules for classes must not set off the import
            raise AttributeError(name)
        return getattr(self.__load(), name)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.__load()(*args, **kwargs)


@contextmanager
def _deferring_optional_imports() -> Iterator[None]:
    import_now = builtins.__import__

    def import_later(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
        if not globals or (globals.get("__name__"), name) not in _DEFERRED or name in sys.modules:
            return import_now(name, globals, locals, fromlist, level)
        if importlib.util.find_spec(name.partition(".")[0]) is None:
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        if not fromlist:
            return _Deferred(name)
        members = ModuleType(name)
        vars(members).update({member: _Deferred(name, member) for member in fromlist})
        return members

    builtins.__import__ = import_later
    try:
        yield
    finally:
        if builtins.__import__ is import_later:
            builtins.__import__ = import_now


@contextmanager
def _without_collecting() -> Iterator[None]:
    """The import makes a million objects that live for good. Scanning them for garbage is a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
        gc.freeze()
        atexit.register(gc.unfreeze)  # or the program's own globals would not be finalized, nor its files flushed
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def quick_import() -> Iterator[None]:
    if "tensorflow" in sys.modules:
        yield
    else:
        with _without_collecting(), _deferring_optional_imports():
            yield
