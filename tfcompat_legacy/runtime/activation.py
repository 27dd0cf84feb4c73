"""Switch the package on in two stages: hooks at import, rules when the old program imports TensorFlow."""

from __future__ import annotations

import os
import sys
import warnings
from _thread import RLock  # type: ignore[attr-defined]
from functools import cache
from typing import Any

from tfcompat_legacy.host.python2 import loading
from tfcompat_legacy.runtime import callers, firing, imports, late, target

_lock = RLock()
_started = False
_warning_filters: list[Any] = []


@cache  # once, however often the package is loaded
def switch_on() -> None:
    os.environ["TF_USE_LEGACY_KERAS"] = "1"  # tf.layers and the RNN cells live in Keras 2
    callers.treat_as_legacy(*os.environ.get("TFCOMPAT_LEGACY_PACKAGES", "").replace(",", " ").split())
    for frame in callers.outward(sys._getframe()):
        if callers.is_legacy(frame.f_globals):
            target.add_program_file(frame.f_globals.get("__file__"))
    loading.install()
    late.mend(imports.install())
    if folder := os.environ.get(firing.FOLDER_VARIABLE):
        from tfcompat_legacy.migrate.report import processes

        processes.join(folder)


def start_tensorflow() -> None:
    """Load TensorFlow, and apply the rules that change it as a whole."""
    global _started
    from tfcompat_legacy import fast
    from tfcompat_legacy.runtime import table, wrapping

    with _lock:
        if _started:
            return
        target.current()  # a bad version is reported before the long import
        with fast.loading_tensorflow():
            table.locate("tf")
        _started = True
        others = list(warnings.filters)
        for rule in table.rules():
            if rule.kind is table.Kind.SETUP:
                rule.action()
        _warning_filters.extend(entry for entry in warnings.filters if entry not in others)
        for locator, rules in table.index(table.Kind.PATCH).items():
            wrapping.patch(locator, rules)
        fast.install()


def renew_warning_filters() -> None:
    """Set the rules' filters again, as pytest starts each test without them."""
    for action, message, category, module, line in reversed(_warning_filters):
        warnings.filterwarnings(action, getattr(message, "pattern", ""), category, getattr(module, "pattern", ""), line)
