"""Where the runtime says that a rule fired. Nothing listens unless a report or strict mode was asked for.

A rule *fires* on a line that plain tf.compat.v1 and today's libraries would refuse, or run otherwise.
"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.runtime.callers import is_legacy_caller

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.report.watcher import Watcher

# Set for the processes that a recorded program starts: the folder in which they leave their counts.
FOLDER_VARIABLE = "TFCOMPAT_RECORD_FOLDER"

watcher: Watcher | None = None


class StrictError(Exception):
    """A rule fired that strict mode forbids."""


def note(rule_id: str, what: str = "") -> None:
    """For a rule that alone can tell when it fires: call this on its old branch. `what` is the name that was used."""
    if watcher is not None:
        watcher.note(rule_id, what)


class _Restored:
    def __init__(self, rule_id: str, what: str, member: Any) -> None:
        self.rule_id, self.what, self.member = rule_id, what, member

    def __get__(self, instance: Any, owner: type | None = None) -> Any:
        if watcher is not None and is_legacy_caller(sys._getframe(1)):
            watcher.note(self.rule_id, self.what)
        return self.member.__get__(instance, owner)


def restore(rule_id: str, cls: type, **members: Any) -> None:
    """Give `cls` removed methods or properties, whose use by the old program fires the rule."""
    for name, member in members.items():
        setattr(cls, name, _Restored(rule_id, f"{cls.__name__}.{name}", member))
