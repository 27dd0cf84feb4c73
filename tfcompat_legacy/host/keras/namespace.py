"""Build standalone Keras's modules from the places where their names are now."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from tfcompat_legacy.runtime import activation, overlay, table


class Gathered(ModuleType):
    """A module with the names of each of `homes`; the first that has a name gives it."""

    __slots__ = ("_tfcompat_homes",)

    def __init__(self, name: str, homes: Sequence[str]) -> None:
        super().__init__(name)
        self._tfcompat_homes = homes

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return [child for child in dir(self) if not child.startswith("_")]
        for home in map(_load, self._tfcompat_homes) if not name.startswith("__") else ():
            if name in _offered(home) and hasattr(home, name):
                vars(self)[name] = _as_standalone(getattr(home, name))
                return vars(self)[name]
        raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")

    def __dir__(self) -> list[str]:
        homes = map(_load, self._tfcompat_homes)
        return sorted({name for home in homes for name in _offered(home) if hasattr(home, name)})


class _Merge(Gathered):
    """keras.layers.merge was both a module and Keras 1's function."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        from tfcompat_legacy.host.keras.layers import merge

        return merge(*args, **kwargs)


def _load(home: str) -> Any:
    return table.locate(home) if ":" in home else overlay.resolve(home)


@functools.cache
def _offered(home: ModuleType) -> frozenset[str]:
    return frozenset(home.__all__ if home.__name__.startswith("tfcompat_legacy.host.") else dir(home))


def _as_standalone(member: Any) -> Any:
    from tfcompat_legacy.host.keras.layers import standalone

    return standalone(member) if callable(member) and not isinstance(member, ModuleType) else member


@functools.cache
def module(name: str, homes: tuple[str, ...]) -> ModuleType:
    activation.start_tensorflow()
    return (_Merge if name == "keras.layers.merge" else Gathered)(name, homes)
