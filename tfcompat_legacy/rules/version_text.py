"""What tf.__version__ says."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.table import computes
from tfcompat_legacy.runtime.versions import numbers_in


def _as_versions(compare: Callable[[Any, Any], bool]) -> Callable[[str, Any], bool]:
    def method(self: str, other: Any) -> bool:
        if isinstance(other, str) and re.match(r"\d+\.\d", other):
            return compare(numbers_in(self), numbers_in(other))
        return compare(str(self), other)

    return method


class ReleaseText(str):
    """Text that orders as a version does, so that "1.15.5" is not less than "1.4.0"."""

    __lt__ = _as_versions(operator.lt)
    __le__ = _as_versions(operator.le)
    __gt__ = _as_versions(operator.gt)
    __ge__ = _as_versions(operator.ge)


@computes("tf.__version__ tf.VERSION tf.version.VERSION", id="version", modern="")
def old_version() -> str:
    """The target's release, such as `1.4.1`."""
    return ReleaseText(target.release())
