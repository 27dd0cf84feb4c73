"""Put removed methods back on a library's classes, where only the old program sees them."""

from __future__ import annotations

import ctypes
import sys
from collections.abc import Mapping
from typing import Any

from tfcompat_legacy.runtime import callers, firing

_IMMUTABLE = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE
_FLAGS_AFTER_HEADER = 19  # the words of a PyTypeObject between PyObject_HEAD and tp_flags
# The rule that restores a library's methods, where it is not named after the library.
_RULES = {
    "numpy": "numpy-arrays",
    "matplotlib": "matplotlib.pyplot",
    "scipy": "scipy.sparse",
    "sklearn": "sklearn.feature_extraction.text",
}


class _ForOldProgram:
    """A method or property that other code finds missing, except on the class, whose dir() libraries walk."""

    def __init__(self, cls: type, name: str, member: Any) -> None:
        library = cls.__module__.partition(".")[0]
        self.name, self.member, self.rule_id = name, member, _RULES.get(library, library)

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is not None and not callers.is_legacy_caller(sys._getframe(1)):
            raise AttributeError(f"{owner.__name__!r} object has no attribute {self.name!r}")
        if instance is not None:
            firing.note(self.rule_id, f"{owner.__name__}.{self.name}")
        return self.member.__get__(instance, owner)


def set_on_class(cls: type, name: str, value: Any) -> None:
    """setattr, also on a compiled class. Python has no public way, so the class is unlocked for the one write."""
    if not cls.__flags__ & _IMMUTABLE:
        return setattr(cls, name, value)
    address = id(cls) + object.__basicsize__ + _FLAGS_AFTER_HEADER * ctypes.sizeof(ctypes.c_void_p)
    flags = ctypes.c_ulong.from_address(address)
    if flags.value != cls.__flags__:
        raise RuntimeError(f"cannot restore {cls.__name__}.{name}: this Python lays its classes out in another way")
    flags.value &= ~_IMMUTABLE
    try:
        setattr(cls, name, value)
    finally:
        flags.value |= _IMMUTABLE


def restore(cls: type, members: Mapping[str, Any]) -> None:
    """Add those of `members` that the installed version of `cls` lacks."""
    for name, member in members.items():
        if not any(name in vars(base) for base in cls.__mro__):
            set_on_class(cls, name, _ForOldProgram(cls, name, member))


def is_for_old_program(*through: str) -> bool:
    """Whether the old program made this call, directly or through the packages named."""
    skipped = (
        "tfcompat_legacy.host.",
        "tfcompat_legacy.rules.host_",
        "tfcompat_legacy.runtime.",
        "tfcompat_legacy.migrate.report.",
        *through,
    )
    for frame in callers.outward(sys._getframe(1)):
        if not str(frame.f_globals.get("__name__")).startswith(skipped):
            return callers.is_legacy(frame.f_globals)
    return False
