"""The package's warnings, given once and at the user's own line."""

from __future__ import annotations

import warnings
from collections.abc import Hashable

from tfcompat_legacy.runtime.callers import call_site


class LegacyWarning(UserWarning):
    """The base of every warning of this package."""


class ArgumentOrderWarning(LegacyWarning):
    """A call gave its arguments in an order that TensorFlow 1.0 dropped."""


class VersionGuessWarning(LegacyWarning):
    """A call's numbers depend on the TensorFlow version, and the program's source does not settle it."""


class DeviceWarning(LegacyWarning):
    """The program asks for a GPU that this machine does not have."""


class LateImportWarning(LegacyWarning):
    """TensorFlow was imported before this package, and some of the effects cannot be undone."""


_given: set[Hashable] = set()


def warn_once(category: type[LegacyWarning], message: str, *, per_call_site: bool = False) -> None:
    file, line, module = call_site()
    key = (message, file, line) if per_call_site else message
    if key not in _given:
        warnings.warn_explicit(message, category, file, line, module)
        _given.add(key)  # not reached where the warning is an error, which must recur
