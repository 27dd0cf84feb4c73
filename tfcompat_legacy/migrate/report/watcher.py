"""Turn what the runtime sees into a record of the rules that fired."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from types import FrameType
from typing import Any

from tfcompat_legacy.host.python2 import dialect
from tfcompat_legacy.migrate.report import bytecode, calls, causes, names
from tfcompat_legacy.migrate.report.causes import Cause
from tfcompat_legacy.migrate.report.record import Firing, Record
from tfcompat_legacy.runtime import callers, firing, overlay, table
from tfcompat_legacy.runtime.signatures import Arguments, Translation
from tfcompat_legacy.runtime.table import Kind, Rule


def watch(record: Record | None, label: Callable[[str], str] = str) -> None:
    """From now on, count in `record`, or stop counting. `label` gives the name under which a file is shown."""
    firing.watcher = None if record is None else Watcher(record, label)
    overlay.forget_attributes()


class Watcher:
    def __init__(self, record: Record, label: Callable[[str], str]) -> None:
        self.record, self._label = record, label

    def _fire(self, cause: Cause | None, name: str, place: tuple[str, int] | None = None) -> None:
        if cause is not None:
            file, line = place or callers.call_site()[:2]
            self.record.add(Firing(self._label(file), line or 0, cause.id, name, cause.modern))

    def note(self, rule_id: str, what: str) -> None:
        cause = causes.named(rule_id)
        self._fire(cause, what or _readable(cause.name))

    def sees_attribute(self, name: str, value: Any, frame: FrameType) -> bool:
        """Count a look-up of `name`. Returns whether later ones matter too."""
        cause = names.cause_of(name)
        if cause is None:
            return False
        # In tf.contrib.layers.conv2d, only the whole name counts. Imports are counted as statements.
        is_on_the_way = _is_overlay_of(name, value) and bytecode.goes_on_to_attribute(frame)
        if callers.is_legacy(frame.f_globals) and not is_on_the_way and not bytecode.is_importing(frame):
            self._fire(cause, name)
        return True

    def sees_import(self, module: str, members: Sequence[str]) -> None:
        frame = next((outer for outer in callers.outward(sys._getframe()) if callers.is_legacy(outer.f_globals)), None)
        if frame is None:
            return
        found = overlay.resolve(module)
        if "*" in members:
            members = sorted(bytecode.global_names(frame.f_code).intersection(getattr(found, "__all__", ()))) or ["*"]
        imported = [f"{module}.{member}" for member in members if member != "*"]
        if not imported or not _is_overlay_of(module, found):
            imported = [module]
        for name in imported:
            self._fire(names.cause_of(name), name)
        is_top_level = module == "tf" and (not members or not {"compat", "keras"}.issuperset(members))
        if is_top_level and names.needs_old_tensorflow(frame.f_code.co_filename):
            self._fire(causes.named("import"), "import tensorflow")

    def sees_translation(self, translation: Translation, moved: int, keywords: Iterable[str], frame: FrameType) -> None:
        """Count a call that gives `moved` arguments in places that have changed, or old `keywords`."""
        if not callers.is_legacy_caller(frame):
            return
        if parameter := calls.misplaced_parameter(translation, moved):
            self._fire(causes.named("old-signature", f"{parameter}= by keyword"), translation.name)
        for rule in table.index(Kind.KEYWORDS).get(translation.name, ()):
            if not rule.action.keys().isdisjoint(keywords):
                self._fire(causes.of(rule), translation.name)

    def sees_translated_file(self, file: str, verdict: dialect.Verdict) -> None:
        """Count the lines that only Python 2 could run, or the file if it runs as Python 2 for the others' sake."""
        clues = {clue.line: clue for clue in reversed(dialect.clues_in(Path(file))) if clue.weight or clue.is_syntax}
        for line in sorted(clues):
            self._fire(causes.named("python2"), f"a line that {clues[line].what}", (file, line))
        if not clues and verdict.dialect is dialect.Dialect.PYTHON_2:
            self._fire(causes.named("python2"), "a file that runs as Python 2", (file, 1))

    def apply(
        self, rule: Rule, name: str, function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        """Run a call through an adapter or a patch, and count it if that makes a difference."""
        cause = causes.of(rule)
        if cause is None:
            return rule.action(function, *args, **kwargs)
        if rule.gated and rule.when is not None:  # it has picked this call as one that its versions ran otherwise
            self._fire(cause, _readable(name))
            return rule.action(function, *args, **kwargs)
        return calls.watched(rule.action, function, (args, kwargs), lambda: self._fire(cause, _readable(name)))

    def adapt(
        self, rule_id: str, name: str, adapter: Callable[..., Any], function: Callable[..., Any], given: Arguments
    ) -> Any:
        """The same for one of the adapters that a rule installs by itself."""
        return calls.watched(adapter, function, given, lambda: self.note(rule_id, name))


def _is_overlay_of(name: str, value: Any) -> bool:
    return isinstance(value, overlay.Overlay) and value._tfcompat_name == name


def _readable(locator: str) -> str:
    """A patched method without the private module that holds it."""
    return re.sub(r"^.*:|\.__init__$", "", locator)
