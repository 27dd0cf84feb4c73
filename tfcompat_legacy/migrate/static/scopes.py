"""What each name in a file stands for, by Python's rules of scope. The order of statements plays no part."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field
from typing import NamedTuple

from tfcompat_legacy.runtime.overlay import short_name

COMPAT = "tf.compat.v1"


def without_compat(name: str) -> str:
    while f"{name}.".startswith(f"{COMPAT}."):
        name = "tf" + name[len(COMPAT) :]
    return name


def table_name(module: str) -> str:
    """An imported name as the rule table spells it. A module that is called `tf` is not TensorFlow."""
    return f"other.{module}" if module.partition(".")[0] == "tf" else without_compat(short_name(module))


def chain(node: ast.expr) -> tuple[ast.expr, list[ast.Attribute]]:
    """What `a.b.c` starts with, and its attributes from the left."""
    attributes = []
    while type(node) is ast.Attribute:
        attributes.append(node)
        node = node.value
    return node, attributes[::-1]


@dataclass(eq=False)
class Binding:
    """One place that gives a name a value: an import, a plain assignment, or with neither, anything else."""

    imported: str = ""
    value: ast.expr | None = None
    scope: Scope | None = None  # in which `value` is read
    line: int = 0
    is_conditional: bool = False


class Meaning(NamedTuple):
    name: str  # dotted
    is_sure: bool  # no other binding disagrees
    bindings: tuple[Binding, ...]


@dataclass(eq=False)
class Scope:
    parent: Scope | None = None
    is_class: bool = False
    is_comprehension: bool = False
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    declared: dict[str, bool] = field(default_factory=dict)  # names that live further out, and whether globally
    _meanings: dict[str, Meaning | None] = field(default_factory=dict)

    @property
    def module(self) -> Scope:
        return self.parent.module if self.parent else self

    def bind(self, name: str, binding: Binding) -> None:
        self.bindings.setdefault(name, []).append(binding)

    def pass_declared_outward(self) -> None:
        for name, is_global in self.declared.items() if self.parent else ():
            assert self.parent is not None
            moved = self.bindings.pop(name, [])
            for binding in moved:
                binding.is_conditional = True
                (self.module if is_global else self.parent.owner(name) or self.module).bind(name, binding)

    def owner(self, name: str) -> Scope | None:
        """The scope in which `name` is looked up from here."""
        scope: Scope | None = self
        while scope is not None:
            if scope.declared.get(name) and scope.parent:
                return self.module.owner(name)
            if name in scope.bindings and (scope is self or not scope.is_class):
                return scope
            scope = scope.parent
        return None

    def only_value(self, name: str) -> Binding | None:
        owner = self.owner(name)
        bindings = owner.bindings[name] if owner else []
        return bindings[0] if len(bindings) == 1 and bindings[0].value is not None else None

    def meaning(self, name: str, depth: int = 0) -> Meaning | None:
        """The imported thing that `name` stands for, directly or through assignments such as `nn = tf.nn`."""
        owner = self.owner(name)
        if owner is None or depth > _LONGEST_ALIAS_CHAIN:
            return None
        if name not in owner._meanings:
            imports = [binding for binding in owner.bindings[name] if binding.imported]
            # Until it is known, a name means what it was imported as: `tf = tf.compat.v1` reads that.
            owner._meanings[name] = Meaning(imports[0].imported, True, ()) if imports else None
            bindings = tuple(binding for binding in owner.bindings[name] if not _is_none(binding.value))
            found = [_meaning_of(binding, depth) for binding in bindings]
            first = next(filter(None, found), None)
            is_sure = all(other and first and other.is_sure and other.name == first.name for other in found)
            owner._meanings[name] = first and Meaning(first.name, is_sure, bindings)
        return owner._meanings[name]


_LONGEST_ALIAS_CHAIN = 50


def _is_none(value: ast.expr | None) -> bool:
    return isinstance(value, ast.Constant) and value.value is None


def _meaning_of(binding: Binding, depth: int) -> Meaning | None:
    if binding.imported:
        return Meaning(binding.imported, True, ())
    if binding.value is None or binding.scope is None:
        return None
    base, attributes = chain(binding.value)
    meaning = binding.scope.meaning(base.id, depth + 1) if isinstance(base, ast.Name) else None
    return meaning and meaning._replace(name=without_compat(".".join([meaning.name, *(a.attr for a in attributes)])))
