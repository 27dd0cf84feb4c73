"""The modules that the old program sees: the real ones with the rules laid over them, name by name."""

from __future__ import annotations

import importlib
import inspect
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from tfcompat_legacy.runtime import firing, history, signatures, table, target, wrapping
from tfcompat_legacy.runtime.missing import MissingNameError, explain
from tfcompat_legacy.runtime.table import Kind, Rule

NOTHING: Any = object()
_overlays: dict[str, Overlay] = {}
_resolved: dict[str, Any] = {}


def short_name(module: str) -> str:
    """A module name as the rule table spells it: "tf.nn" for "tensorflow.nn"."""
    top, dot, rest = module.partition(".")
    return "tf" + dot + rest if top == "tensorflow" else module


def import_name(name: str) -> str:
    top, dot, rest = name.partition(".")
    return "tensorflow" + dot + rest if top == "tf" else name


def _is_tensorflow(name: str) -> bool:
    return name == "tf" or name.startswith("tf.")


class Overlay(ModuleType):
    """A module whose attributes resolve on first use. `real` is None for one that no longer exists."""

    __slots__ = ("_tfcompat_name", "_tfcompat_real", "_tfcompat_cached", "_tfcompat_replaced")

    def __init__(self, name: str, real: ModuleType | None) -> None:
        super().__init__(import_name(name))
        object.__setattr__(self, "_tfcompat_name", name)
        object.__setattr__(self, "_tfcompat_real", real)
        object.__setattr__(self, "_tfcompat_cached", {})
        object.__setattr__(self, "_tfcompat_replaced", {})
        spec = ModuleSpec(self.__name__, None, is_package=True)
        vars(self).update(__spec__=spec, __package__=self.__name__, __path__=[])
        if origin := sys.modules.get(self.__name__, real):
            kept = ("__file__", "__path__", "__doc__", *(("__spec__", "__loader__") if origin is real else ()))
            vars(self).update({key: vars(origin)[key] for key in kept if key in vars(origin)})

    def __getattr__(self, attribute: str) -> Any:
        name = f"{self._tfcompat_name}.{attribute}"
        if attribute == "__all__" and name not in table.index(Kind.SUPPLY):
            return self._tfcompat_public_names()
        value = resolve(name)
        if firing.watcher is not None and firing.watcher.sees_attribute(name, value, sys._getframe(1)):
            return value  # not kept, so that the next use comes here too
        is_constant = callable(value) or isinstance(value, ModuleType | float) or value is None
        if not self._tfcompat_is_live() or is_constant and not _is_tensorflow(name):
            vars(self)[attribute] = self._tfcompat_cached[attribute] = value
        return value

    def __setattr__(self, attribute: str, value: Any) -> None:
        real, replaced = self._tfcompat_real, self._tfcompat_replaced
        if self._tfcompat_is_live() and attribute not in replaced:
            original = getattr(real, attribute, NOTHING)
            # A name that a rule changes is the overlay's own, so that no wrapper ends up in the real module.
            if _find(f"{self._tfcompat_name}.{attribute}") is original:
                replaced[attribute] = original
        if attribute in replaced:
            setattr(real, attribute, value)
        vars(self)[attribute] = value

    def __delattr__(self, attribute: str) -> None:
        """Undo an assignment, which is how mock.patch and monkeypatch restore what they found."""
        vars(self).pop(attribute, None)
        if attribute in self._tfcompat_replaced:
            original = self._tfcompat_replaced.pop(attribute)
            if original is NOTHING:
                delattr(self._tfcompat_real, attribute)
            else:
                setattr(self._tfcompat_real, attribute, original)

    def __dir__(self) -> list[str]:
        name, real = self._tfcompat_name, self._tfcompat_real
        children = history.children(name) if _is_tensorflow(name) else ()
        old = {child for child in children if target.current() in _span_or_all(f"{name}.{child}")}
        ruled = table.namespaces().get(name, set())
        absent = table.index(Kind.ABSENT)
        known = {*vars(self), *old, *ruled, *(_exports(real) or dir(real) if real else ())}
        return sorted(child for child in known if f"{name}.{child}" not in absent and child.isidentifier())

    def __reduce__(self) -> tuple[Any, ...]:
        return resolve, (self._tfcompat_name,)

    def _tfcompat_is_live(self) -> bool:
        """Whether the real module's own code reads these attributes, so that writes must reach it."""
        name, real = self._tfcompat_name, self._tfcompat_real
        is_public_api = _is_tensorflow(name) and not name.startswith("tf.python")
        return real is not None and (not is_public_api or _exports(real) is not None)

    def _tfcompat_public_names(self) -> list[str]:
        name = self._tfcompat_name
        candidates = set(dir(self))
        if self._tfcompat_real is not None and not _is_tensorflow(name):
            candidates = {*getattr(self._tfcompat_real, "__all__", candidates), *table.namespaces().get(name, ())}
        if name.startswith("tf.contrib."):
            candidates |= history.children(name)
        if name == "tf":  # removed packages load only when named
            candidates -= {"estimator", "examples", "models", "python", "core", "tools", "compiler"}
        return sorted(child for child in candidates if not child.startswith("_") and hasattr(self, child))


def _span_or_all(name: str) -> Any:
    return history.span(name) or (target.current(),)


def _exports(module: ModuleType) -> list[str] | None:
    """The names that one of this package's modules offers to the old program."""
    return vars(module).get("__all__") if module.__name__.startswith("tfcompat_legacy.") else None


def resolve(name: str) -> Any:
    """The object that the old program gets for a dotted name such as "tf.nn.rnn"."""
    found = _find(name)
    if found is NOTHING:
        raise MissingNameError(explain(name))
    return found


def _find(name: str) -> Any:
    if name in _resolved:
        return _resolved[name]
    rule = supplier(name)
    if rule is None and name in table.index(Kind.ABSENT):
        return NOTHING
    main_name = history.main_name(name) if rule is None and _is_tensorflow(name) else None
    if rule is not None:
        plain = resolve(rule.action) if rule.kind is Kind.ALIAS else rule.action()
    elif main_name is None or (plain := _find(main_name)) is NOTHING:
        plain = _from_parent(name)
    found = _dress(name, plain)
    if rule is not None or found is not plain:  # what a real module holds may change, and is not kept
        _resolved[name] = found
    return found


def supplier(name: str) -> Rule | None:
    """The rule that supplies or renames `name` under the target version."""
    return next(filter(_is_active, reversed(table.index(Kind.ALIAS, Kind.SUPPLY).get(name, ()))), None)


def _is_active(rule: Rule) -> bool:
    return not rule.gated or target.current() in rule.span


def _from_parent(name: str) -> Any:
    parent_name, _, attribute = name.rpartition(".")
    if not parent_name:
        return importlib.import_module("tensorflow.compat.v1" if name == "tf" else name)
    parent = _find(parent_name)
    if isinstance(parent, Overlay):
        if parent._tfcompat_name != parent_name:
            return _find(f"{parent._tfcompat_name}.{attribute}")
        parent = parent._tfcompat_real
    found = NOTHING if parent is None or parent is NOTHING else member(parent, attribute)
    for rule in fallbacks(parent_name) if found is NOTHING and not attribute.startswith("__") else ():
        try:
            return rule.action(parent_name, attribute)
        except AttributeError:
            continue
    return found


def member(module: Any, attribute: str) -> Any:
    """A real module's attribute or submodule, if it has one."""
    exports = _exports(module) if isinstance(module, ModuleType) else None
    if exports is None or attribute in exports:
        found = getattr(module, attribute, NOTHING)
        if found is not NOTHING:
            return found
    if attribute.startswith("__") or not hasattr(module, "__path__"):
        return NOTHING
    submodule = f"{module.__name__}.{attribute}"
    try:
        return importlib.import_module(submodule)
    except ModuleNotFoundError as error:
        if error.name is None or not submodule.startswith(error.name):
            raise
        return NOTHING


def fallbacks(module: str) -> list[Rule]:
    return [
        rule
        for pattern, rules in table.index(Kind.FALLBACK).items()
        if module == pattern or pattern.endswith("*") and module.startswith(pattern[:-1])
        for rule in rules
    ]


def _dress(name: str, plain: Any) -> Any:
    """Lay the rules on `name` over the plain object."""
    if isinstance(plain, Overlay):
        return plain
    if plain is NOTHING or isinstance(plain, ModuleType):
        has_old_names = name in table.namespaces() or _is_tensorflow(name) and bool(history.children(name))
        if plain is NOTHING:
            return _overlay(name, None) if has_old_names else plain
        is_ours = type(plain) is ModuleType and plain.__name__.startswith("tfcompat_legacy.")
        return _overlay(name, plain) if has_old_names or is_ours or fallbacks(name) else plain
    adapters = [
        rule for rule in table.index(Kind.ADAPT).get(name, ()) if not rule.gated or target.may_be_within(rule.span)
    ]
    dressed = wrapping.through(adapters, plain, name)
    if _is_tensorflow(name) or name in table.index(Kind.KEYWORDS):
        dressed = signatures.with_old_signature(name, dressed)
    if dressed is not plain and inspect.isfunction(dressed):  # pickle looks a function up by these
        dressed.__module__, dressed.__qualname__ = __name__, name
    return dressed


def _overlay(name: str, real: ModuleType | None) -> Overlay:
    if name not in _overlays:
        _overlays[name] = Overlay(name, real)
    object.__setattr__(_overlays[name], "_tfcompat_real", real)
    return _overlays[name]


def has_resolved(name: str) -> bool:
    """Whether the old program has been given `name`, a name with a rule, since the target was chosen."""
    return name in _resolved


def exists_only_here(module: Any) -> bool:
    """Whether `module` stands for one that modern TensorFlow has dropped."""
    if not isinstance(module, Overlay):
        return False
    return module._tfcompat_real is None or module._tfcompat_real.__name__.startswith("tfcompat_legacy.")


def _forget_resolved_names() -> None:
    _resolved.clear()
    forget_attributes()


def forget_attributes() -> None:
    """Make each module resolve its attributes again."""
    for module in _overlays.values():
        for attribute, value in module._tfcompat_cached.items():
            if vars(module).get(attribute, NOTHING) is value:
                del vars(module)[attribute]
        module._tfcompat_cached.clear()


def __getattr__(name: str) -> Any:
    """Where pickle finds the wrapped functions: "tf.nn.softmax" is an attribute path from this module."""
    if name not in table.namespaces()[""]:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if name == "tf":
        importlib.import_module("tfcompat_legacy.runtime.activation").start_tensorflow()
    return resolve(name)


target.on_change.append(_forget_resolved_names)
