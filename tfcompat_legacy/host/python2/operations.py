"""What translated code calls."""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Callable, ItemsView, KeysView, ValuesView
from types import TracebackType
from typing import Any

from tfcompat_legacy.host.python2 import strings
from tfcompat_legacy.host.python2.division import Dividing, guessed_classic, guessed_true
from tfcompat_legacy.host.python2.division import divide as classic
from tfcompat_legacy.host.python2.strings import all_as_bytes, as_text, encode_method, join, write

__all__ = [
    "Dividing",
    "all_as_bytes",
    "as_text",
    "classic",
    "encode_method",
    "guessed_classic",
    "guessed_true",
    "join",
    "write",
]

_LAZY = (KeysView, ValuesView, ItemsView, range, map, zip, filter)
_open_lines: set[int] = set()  # the ids of the files whose last print ended with a comma


def _text_decoder(text: Any) -> Any:
    return functools.partial(strings.decode, text) if isinstance(text, str) else text.decode


def _message(error: Any) -> Any:
    return error.args[0] if len(error.args) == 1 else ""


# Each gives the attribute of an object that lacks it, or raises AttributeError.
OLD_ATTRIBUTES: dict[str, Callable[[Any], Any]] = {
    "decode": _text_decoder,
    "func_code": operator.attrgetter("__code__"),
    "func_defaults": operator.attrgetter("__defaults__"),
    "func_globals": operator.attrgetter("__globals__"),
    "func_name": operator.attrgetter("__name__"),
    "has_key": operator.attrgetter("__contains__"),
    "im_func": operator.attrgetter("__func__"),
    "im_self": operator.attrgetter("__self__"),
    "iteritems": lambda mapping: mapping.items().__iter__,
    "iterkeys": lambda mapping: mapping.keys().__iter__,
    "itervalues": lambda mapping: mapping.values().__iter__,
    "message": _message,
    "next": operator.attrgetter("__next__"),
    "viewitems": operator.attrgetter("items"),
    "viewkeys": operator.attrgetter("keys"),
    "viewvalues": operator.attrgetter("values"),
    "xreadlines": operator.attrgetter("__iter__"),
}
_RENAMED_METHODS = {"next": "__next__", "__nonzero__": "__bool__", "__div__": "__truediv__",
                    "__rdiv__": "__rtruediv__", "__idiv__": "__itruediv__"}  # fmt: skip
OLD_SPECIAL_METHODS = {*_RENAMED_METHODS, "__cmp__", "__eq__"}


def attribute(owner: Any, name: str) -> Any:
    try:
        return getattr(owner, name)
    except AttributeError as missing:
        try:
            return OLD_ATTRIBUTES[name](owner)
        except AttributeError:
            raise missing from None


def listed(value: Any) -> Any:
    return list(value) if isinstance(value, _LAZY) else value


def sort(items: list[Any], cmp: Any = None, key: Any = None, reverse: bool = False) -> None:
    if cmp is None:
        return items.sort(key=key, reverse=reverse)
    ordered = functools.cmp_to_key(cmp)
    items.sort(key=ordered if key is None else lambda item: ordered(key(item)), reverse=reverse)


def sort_method(owner: Any) -> Any:
    return functools.partial(sort, owner) if type(owner) is list else owner.sort


def print_to(file: Any, ends_line: bool, *values: Any) -> None:
    """The print statement. A space goes before each value that does not start a line."""
    file = sys.stdout if file is None else file
    pieces, is_open = [], id(file) in _open_lines
    for value in values:
        text = str(as_text(value))
        pieces.append(" " * is_open + text)
        is_open = not text.endswith(("\n", "\r", "\t"))
    write(file, "".join(pieces) + "\n" * ends_line)
    (_open_lines.add if is_open and not ends_line else _open_lines.discard)(id(file))


def exception(kind: Any, value: Any, traceback: TracebackType | None = None) -> BaseException:
    """What `raise kind, value, traceback` raised."""
    if isinstance(kind, BaseException):
        value = kind
    elif not isinstance(value, kind):
        value = kind(*value) if isinstance(value, tuple) else kind() if value is None else kind(value)
    return value.with_traceback(traceback)


def run_globally(statement: str) -> None:
    """Run a function's `from module import *` in its module, which is the nearest that Python 3 allows."""
    exec(statement, sys._getframe(1).f_globals)


def with_new_special_methods(cls: Any) -> Any:
    own = dict(vars(cls))
    for old, new in _RENAMED_METHODS.items():
        if callable(own.get(old)) and new not in own:
            setattr(cls, new, own[old])
    for name in ("lt", "le", "eq", "ne", "gt", "ge") if "__cmp__" in own else ():
        if f"__{name}__" not in own:
            setattr(cls, f"__{name}__", _from_cmp(getattr(operator, name)))
    if "__eq__" in own and own["__hash__"] is None:  # __eq__ did not make a class unhashable
        cls.__hash__ = cls.__mro__[1].__hash__
    return cls


def _from_cmp(compare: Callable[[int, int], bool]) -> Callable[[Any, Any], bool]:
    return lambda self, other: compare(self.__cmp__(other), 0)
