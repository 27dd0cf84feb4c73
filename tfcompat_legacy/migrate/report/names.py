"""Tell which names the program gets only through a rule."""

from __future__ import annotations

import warnings
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

from tfcompat_legacy.inference.source import Source
from tfcompat_legacy.migrate.report import causes
from tfcompat_legacy.migrate.report.causes import Cause
from tfcompat_legacy.runtime import history, imports, overlay, table, target
from tfcompat_legacy.runtime.table import Kind

_INNER_PACKAGES = ("tf.compiler", "tf.core", "tf.python", "tf.tools")


@cache
def cause_of(name: str) -> Cause | None:
    """The rule on which the use of `name` rests, whatever is then done with it.

    A function that today's libraries have too is not counted here: its rule says which calls are old.
    """
    if _exists_today(name):
        rule = _supplier(name)
        return causes.of(rule) if rule is not None and rule.gated else None
    if rule := overlay.supplier(name):
        return causes.of(rule)
    main_name = history.main_name(name)
    if main_name and _exists_today(main_name):
        return cause_of(main_name) or causes.named("moved-name", main_name)
    if rule := _supplier(name):
        return causes.named("moved-name", rule.modern) if rule.kind is Kind.ALIAS else causes.of(rule)
    module = name.rpartition(".")[0]
    if _exists_today(module) and (rules := overlay.fallbacks(module)):
        return causes.of(rules[0])
    return (cause_of(module) if module else None) or causes.named("moved-name")


target.on_change.append(cause_of.cache_clear)


def _supplier(name: str) -> table.Rule | None:
    """The rule that supplies `name`, or the name of which it is an alias."""
    main_name = history.main_name(name)
    return overlay.supplier(name) or (_supplier(main_name) if main_name else None)


def _exists_today(name: str) -> bool:
    return _today(name) is not overlay.NOTHING


@cache
def _today(name: str) -> Any:
    """What `name` is without this package, with tensorflow.compat.v1 for `tf`."""
    module, _, attribute = name.rpartition(".")
    if _is_replaced_module(name):
        return overlay.NOTHING
    if name in _INNER_PACKAGES:
        return imports.real_import_module(overlay.import_name(name))
    if not module:
        return getattr(overlay.resolve(name), "_tfcompat_real", None) or overlay.NOTHING
    if not _exists_today(module):
        return overlay.NOTHING
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # NumPy warns of some names as it refuses them
        try:
            found = overlay.member(_today(module), attribute)
        except ImportError:  # a lazy loader that points at a module which is gone
            return overlay.NOTHING
    return overlay.NOTHING if isinstance(found, overlay.Overlay) else found


def _is_replaced_module(name: str) -> bool:
    """Whether the program gets a module of this package's making, as it does for `keras`."""
    if name not in table.index(Kind.SUPPLY) or overlay.supplier(name) is None:
        return False
    found = overlay.resolve(name)
    found = found._tfcompat_real if isinstance(found, overlay.Overlay) else found
    homes = (type(found).__module__, found.__name__) if isinstance(found, ModuleType) else ()
    return any(home.startswith("tfcompat_legacy.") for home in homes)


def needs_old_tensorflow(file: str) -> bool:
    """Whether a file that imports `tensorflow` means 1.x by it, and does not go through `compat.v1` for that."""
    try:
        used = {use.name for use in Source(Path(file)).uses()}
    except OSError:  # a notebook's cell
        return True
    through_compat = {name for name in used if name.startswith("tf.compat.v1")}
    return not through_compat or not all(map(_is_in_tensorflow_2, used - through_compat))


def _is_in_tensorflow_2(name: str) -> bool:
    found = imports.real_import_module("tensorflow")
    for attribute in name.split(".")[1:]:
        if isinstance(found, ModuleType):
            found = overlay.member(found, attribute)
    return found is not overlay.NOTHING and not isinstance(found, overlay.Overlay)
