"""Let a modern function take its arguments in the order, and by the names, of the target version."""

from __future__ import annotations

import functools
import inspect
import sys
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from tfcompat_legacy.runtime import firing, history, table, target
from tfcompat_legacy.runtime.callers import is_legacy_caller
from tfcompat_legacy.runtime.table import Kind
from tfcompat_legacy.runtime.versions import Version
from tfcompat_legacy.runtime.wrapping import wraps

Arguments = tuple[tuple[Any, ...], dict[str, Any]]


class Translation(NamedTuple):
    name: str
    unmoved: int  # how many leading parameters kept their place
    moved: tuple[str, ...]  # the old names of the rest
    displacing: tuple[str, ...]  # the modern parameters in those places
    renamed: Mapping[str, str | None]

    def apply(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Arguments:
        by_name = dict(zip(self.moved, args[self.unmoved :], strict=False))
        # A call that does not fit the old signature is written for a newer one.
        fits = len(args) <= self.unmoved + len(self.moved) and kwargs.keys().isdisjoint(by_name)
        if firing.watcher is not None:
            firing.watcher.sees_translation(self, len(by_name) if fits else 0, kwargs, sys._getframe(2))
        if fits:
            args, kwargs = args[: self.unmoved], by_name | kwargs
        for old, new in self.renamed.items():
            if old in kwargs:
                if new in kwargs:
                    raise TypeError(f"got both {new} and {old}, its old name")
                value = kwargs.pop(old)
                if new is not None:
                    kwargs[new] = value
        return args, kwargs


def renamed_keywords(name: str) -> dict[str, str | None]:
    return {old: new for rule in table.index(Kind.KEYWORDS).get(name, ()) for old, new in rule.action.items()}


@functools.cache
def translation(name: str, function: Callable[..., Any], version: Version, skip: int = 0) -> Translation | None:
    """How to turn a call of `version`'s `name` into one of `function`, less its first `skip` parameters."""
    renamed, old = renamed_keywords(name), history.parameters(name, version)
    moved: tuple[str, ...] = ()
    displacing: tuple[str, ...] = ()
    unmoved = 0
    if old and "*" not in old and (modern := _positional_names(function)) is not None:
        old, modern = tuple(parameter for parameter in old if parameter != "**"), modern[skip:]
        while unmoved < min(len(old), len(modern)) and renamed.get(old[unmoved], old[unmoved]) == modern[unmoved]:
            unmoved += 1
        moved, displacing = old[unmoved:], tuple(modern[unmoved:])
    return Translation(name, unmoved + skip, moved, displacing, renamed) if moved or renamed else None


def _positional_names(function: Callable[..., Any]) -> list[str] | None:
    """None for a function that takes *args, and so reads its positional arguments itself."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # compiled code
        return None
    if any(parameter.kind is parameter.VAR_POSITIONAL for parameter in parameters):
        return None
    return [parameter.name for parameter in parameters if parameter.kind is parameter.POSITIONAL_OR_KEYWORD]


def with_old_signature(name: str, thing: Any) -> Any:
    if inspect.isclass(thing):
        _adapt_constructor(name, thing)
    elif inspect.isfunction(thing) and (old_way := translation(name, thing, target.current())):

        @wraps(thing)
        def translated(*args: Any, **kwargs: Any) -> Any:
            args, kwargs = old_way.apply(args, kwargs)
            return thing(*args, **kwargs)

        return translated
    return thing


_adapted_classes: set[type] = set()


def _adapt_constructor(name: str, cls: Any) -> None:
    """Change the class in place, as a subclass would fail isinstance checks on TensorFlow's own objects."""
    method = "__new__" if issubclass(cls, tuple) else "__init__"
    original = getattr(cls, method)
    if cls in _adapted_classes or not inspect.isfunction(original):
        return
    if translation(name, original, target.current(), 1) is None:
        return

    @wraps(original)
    def construct(*args: Any, **kwargs: Any) -> Any:
        old_way = translation(name, original, target.current(), 1)
        if old_way and is_legacy_caller(sys._getframe(1)):
            args, kwargs = old_way.apply(args, kwargs)
        if is_inherited:  # a subclass's mixins may come next
            return super(cls, args[0]).__init__(*args[1:], **kwargs)
        return original(*args, **kwargs)

    is_inherited = method == "__init__" and method not in vars(cls)
    _adapted_classes.add(cls)
    setattr(cls, method, staticmethod(construct) if method == "__new__" else construct)
