"""The standard library as translated files import it."""

from __future__ import annotations

import codecs
import hashlib
import importlib
import math
import random
from collections.abc import Callable, Mapping
from functools import cache
from types import ModuleType
from typing import Any

from tfcompat_legacy.host.python2 import files, names, pickles
from tfcompat_legacy.host.python2.dialect import Dialect
from tfcompat_legacy.host.python2.strings import as_bytes
from tfcompat_legacy.runtime.table import locate


def set_default_encoding(encoding: str) -> None:
    """sys.setdefaultencoding. Where text and bytes meet, it is UTF-8 that is used."""
    if "é".encode(encoding, "ignore") not in ("é".encode(), b""):
        raise ValueError(f"only UTF-8 can be the default encoding in Python 3, not {encoding!r}")


class _Python2Draws(random.Random):
    """Python 2 scaled a float to draw an integer. The floats are those of the `random` module."""

    def _randbelow(self, limit: int) -> int:
        return int(random.random() * limit) if limit < 2**53 else random.randrange(limit)

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        return super().randrange(
            *(int(n) if isinstance(n, float) and n.is_integer() else n for n in (start, stop, step))
        )

    def sample(self, population: Any, k: int) -> list[Any]:  # type: ignore[override]
        return super().sample(population if isinstance(population, list | range) else list(population), k)


def _hashing_text(constructor: Callable[..., Any]) -> Callable[..., Any]:
    return lambda data=b"": constructor(as_bytes(data))


def _around_bytes(get_codec: Callable[[str], Any]) -> Callable[[str], Any]:
    """For `sys.stdout = codecs.getwriter("utf-8")(sys.stdout)`."""
    return lambda encoding: (
        lambda stream, *args, **kwargs: get_codec(encoding)(files.under_text(stream), *args, **kwargs)
    )


_draws = _Python2Draws()
_PICKLE = {"load": pickles.load, "loads": pickles.loads, "dump": pickles.dump}
_REMOVED: dict[str, dict[str, Any]] = {
    "StringIO": {"StringIO": files.StringIO},
    "cPickle": _PICKLE,
    "cStringIO": {"StringIO": files.StringIO},
    "md5": dict.fromkeys(("new", "md5"), _hashing_text(hashlib.md5)),
    "sets": {"Set": set, "ImmutableSet": frozenset},
}
# What is still there, and acted otherwise.
_CHANGED: dict[str, dict[str, Any]] = {
    "codecs": {"getreader": _around_bytes(codecs.getreader), "getwriter": _around_bytes(codecs.getwriter)},
    "hashlib": {name: _hashing_text(getattr(hashlib, name)) for name in ("md5", "sha1", "sha256")},
    "math": {"ceil": lambda x: float(math.ceil(x)), "floor": lambda x: float(math.floor(x))},
    "os": {"fdopen": files.open_file},
    "pickle": _PICKLE,
    "random": {name: getattr(_draws, name) for name in ("choice", "randint", "randrange", "sample", "shuffle")},
}
_WITH_REMOVED_MEMBERS = {name.partition(".")[0] for name in names.MEMBERS}


class View(ModuleType):
    """A module with its old names. Reads fall through to `homes`, and writes go to the first of them."""

    __slots__ = ("_tfcompat_homes",)

    def __init__(self, name: str, homes: list[ModuleType], members: Mapping[str, Any]) -> None:
        super().__init__(name)
        object.__setattr__(self, "_tfcompat_homes", homes)
        vars(self).update(members)

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            public = (getattr(home, "__all__", dir(home)) for home in self._tfcompat_homes)
            return [name for group in (vars(self), *public) for name in group if not name.startswith("_")]
        if locator := names.MEMBERS.get(f"{self.__name__}.{name}"):
            return locate(locator)
        for home in self._tfcompat_homes:
            if hasattr(home, name):
                value = getattr(home, name)
                if self.__name__ in ("math", "random"):  # these are called in tight loops, and nobody rebinds them
                    vars(self)[name] = value
                return value
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __setattr__(self, name: str, value: Any) -> None:
        if self._tfcompat_homes and name not in vars(self):
            setattr(self._tfcompat_homes[0], name, value)
        else:
            vars(self)[name] = value

    def __dir__(self) -> list[str]:
        return self.__all__


@cache
def removed_module(name: str) -> ModuleType:
    return View(name, list(map(importlib.import_module, names.MODULES[name].split())), _REMOVED.get(name, {}))


_CHANGED["six.moves"] = {"cPickle": removed_module("cPickle")}


@cache
def _view(module: ModuleType, dialect: Dialect) -> ModuleType:
    return View(module.__name__, [module], _CHANGED.get(module.__name__, {}) if dialect is Dialect.PYTHON_2 else {})


def old_view(module: ModuleType, dialect: Dialect) -> ModuleType:
    name = getattr(module, "__name__", None)
    has_view = name in _WITH_REMOVED_MEMBERS or name in _CHANGED and dialect is Dialect.PYTHON_2
    return _view(module, dialect) if has_view else module
