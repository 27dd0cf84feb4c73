"""The builtins of translated files. Other modules keep Python 3's."""

from __future__ import annotations

import builtins
import functools
import importlib
import io
import itertools
import math
import os
import sys
from collections.abc import Callable, Iterable
from decimal import ROUND_HALF_UP, Context, Decimal
from types import ModuleType
from typing import Any

from tfcompat_legacy.host.python2 import files, library, names, operations, strings
from tfcompat_legacy.host.python2.dialect import Dialect
from tfcompat_legacy.host.python2.loading import HELPERS, ProgramLoader
from tfcompat_legacy.host.python2.suspects import has_module

_EXACT = Context(prec=800)  # more digits than any float has


def _old_type(name: str, instances: Any, construct: Callable[..., Any]) -> type:
    """A name that is both called and given to isinstance."""
    methods = {
        "__instancecheck__": lambda _, value: isinstance(value, instances),
        "__call__": lambda _, *args, **kwargs: construct(*args, **kwargs),
        "__eq__": lambda cls, other: other is cls or other is instances,
        "__hash__": lambda _: hash(instances),
        "__getattr__": lambda _, attribute: getattr(instances, attribute),
    }
    metaclass: Any = type(name, (type,), methods)
    return metaclass(name, (), {})


def _unicode(value: Any = "", encoding: str = "utf-8", errors: str = "strict") -> str:
    if isinstance(value, str | bytes):
        return strings.decode(value, encoding, errors)  # type: ignore[arg-type]
    return value.__unicode__() if hasattr(value, "__unicode__") else str(value)


def _reload(module: ModuleType) -> ModuleType:
    # Programs reloaded sys only to get setdefaultencoding back.
    return module if isinstance(module, library.View) else importlib.reload(module)


def _execfile(file: str, globals: dict[str, Any] | None = None, locals: dict[str, Any] | None = None) -> None:
    if globals is None:
        globals, locals = sys._getframe(1).f_globals, sys._getframe(1).f_locals
    exec(ProgramLoader("__main__", os.fspath(file)).code_for(globals, cache=False), globals, locals)


def _map(function: Any, *iterables: Iterable[Any]) -> list[Any]:
    if len(iterables) == 1:
        return list(iterables[0] if function is None else map(function, iterables[0]))
    rows = itertools.zip_longest(*iterables)
    return list(rows if function is None else itertools.starmap(function, rows))


def _filter(function: Any, items: Iterable[Any]) -> Any:
    kept = filter(function, items)
    return "".join(kept) if isinstance(items, str) else tuple(kept) if isinstance(items, tuple) else list(kept)


def _xrange(*bounds: Any) -> range:
    return range(*(int(bound) if isinstance(bound, float) else bound for bound in bounds))


def _round(number: Any, ndigits: int = 0) -> float:
    """Halves go away from zero, and the result is a float."""
    number = float(number)
    if not math.isfinite(number):
        return number
    return float(Decimal(number).quantize(Decimal(1).scaleb(-ndigits), ROUND_HALF_UP, _EXACT))


def _sorted(iterable: Iterable[Any], cmp: Any = None, key: Any = None, reverse: bool = False) -> list[Any]:
    items = list(iterable)
    operations.sort(items, cmp, key, reverse)
    return items


def _input(prompt: str = "") -> Any:
    """Python 2 evaluated the reply. Here a literal is read as one, and nothing is run."""
    from ast import literal_eval

    reply = input(prompt)
    try:
        return literal_eval(reply)
    except (ValueError, SyntaxError):
        return reply


def _import(dialect: Dialect, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (),
            level: int = 0) -> Any:  # fmt: skip
    importer = globals or {}
    top = name.partition(".")[0]
    has_neighbour = (
        level <= 0
        and fromlist != []  # which is how compiled code imports
        and importer.get("__package__")
        and "absolute_import" not in importer
        and has_module(os.path.dirname(importer.get("__file__") or ""), top)
    )
    if has_neighbour and dialect is Dialect.PYTHON_2:
        return builtins.__import__(name, globals, locals, fromlist, 1)
    try:
        module = builtins.__import__(name, globals, locals, fromlist, max(level, 0))
    except ModuleNotFoundError as error:
        if error.name != top or level > 0 or not (has_neighbour or name in names.MODULES):
            raise
    else:
        return library.old_view(module, dialect)
    if has_neighbour:
        return builtins.__import__(name, globals, locals, fromlist, 1)
    return builtins_for(dialect) if name == "__builtin__" else library.removed_module(name)


# What mixed files get too: no call that works in Python 3 gives another result.
_REMOVED = {
    "StandardError": Exception,
    "apply": lambda function, args=(), kwargs=None: function(*args, **kwargs or {}),
    "basestring": (str, bytes),
    "buffer": lambda data, offset=0, size=None: memoryview(strings.as_bytes(data)).cast("B")[offset:][:size],
    "cmp": lambda left, right: int(left > right) - int(left < right),
    "execfile": _execfile,
    "file": _old_type("file", io.IOBase, files.open_file),
    "intern": sys.intern,
    "long": int,
    "open": files.open_as_python_3,
    "raw_input": lambda prompt="": input(prompt),
    "reduce": functools.reduce,
    "reload": _reload,
    "sorted": _sorted,
    "unichr": chr,
    "unicode": _old_type("unicode", str, _unicode),
    "xrange": _xrange,
}
_CHANGED = {
    "filter": _filter,
    "input": _input,
    "map": _map,
    "open": files.open_file,
    "range": lambda *bounds: list(range(*bounds)),
    "round": _round,
    "zip": lambda *iterables: list(zip(*iterables, strict=False)),
}


@functools.cache
def builtins_for(dialect: Dialect) -> ModuleType:
    module = ModuleType("__builtin__")
    vars(module).update(vars(builtins) | _REMOVED | (_CHANGED if dialect is Dialect.PYTHON_2 else {}))
    vars(module).update({HELPERS: operations, "__import__": functools.partial(_import, dialect)})
    return module
