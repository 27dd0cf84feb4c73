"""The rules that a name passes through on its way to an object, as runtime/overlay.py would apply them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from tfcompat_legacy.migrate.static import plain
from tfcompat_legacy.migrate.static.calls import Call
from tfcompat_legacy.runtime import history, overlay, signatures, table
from tfcompat_legacy.runtime.table import Kind, Rule
from tfcompat_legacy.runtime.versions import NEWEST, Version

Fix = Callable[[Call], Call | None]
_INNER = ("tf.python.", "tf.core.", "tf.compiler.", "tf.tools.")
_NO_PLACE_FOR_USERS = ("tfcompat_legacy", "tensorflow", "tf_keras")


class Step(NamedTuple):
    rule: Rule
    fix: Fix
    is_unsupported: bool = False


@cache
def row(id: str) -> Rule:
    return next(rule for rule in table.rules() if rule.id == id)


@cache
def seen() -> Mapping[str, list[Rule]]:
    by_name: dict[str, list[Rule]] = {}
    for rule in table.rules():
        for name in rule.seen.split():
            by_name.setdefault(name, []).append(rule)
    return by_name


def is_tensorflow(name: str) -> bool:
    return name.partition(".")[0] == "tf"


def is_inner(name: str) -> bool:
    return f"{name}.".startswith(_INNER)


def _holds(rule: Rule, version: Version) -> bool:
    return not rule.gated or version in rule.span


def _supplier(name: str, version: Version) -> Rule | None:
    rules = table.index(Kind.ALIAS, Kind.SUPPLY).get(name, ())
    return next((rule for rule in reversed(rules) if _holds(rule, version)), None)


def _is_absent(name: str) -> bool:
    is_supplied = name in table.index(Kind.ALIAS, Kind.SUPPLY)
    return not is_supplied and (name in table.index(Kind.ABSENT) or plain.NOWHERE in plain.marks(name))


@cache
def spellings(name: str, version: Version) -> tuple[str, ...]:
    """`name`, and each name that it stands for in turn."""
    rule = _supplier(name, version)
    parent, _, attribute = name.rpartition(".")
    if rule is not None:
        following = rule.action if rule.kind is Kind.ALIAS else None
    elif _is_absent(name) or not parent:
        following = None
    elif (following := history.main_name(name)) is None or _is_absent(following):
        home = spellings(parent, version)[-1]
        following = plain.twin(name) if home == parent else f"{home}.{attribute}"
    return (name, *spellings(following, version)) if following else (name,)


@cache
def _is_module(name: str) -> bool:
    return not _is_absent(name) and any(
        other in table.namespaces() or other in plain.modules() or history.children(other)
        for other in spellings(name, NEWEST)
    )


def known_part(name: str, attributes: Sequence[str]) -> tuple[str, int]:
    """The name that rules can be about, without the attributes of the object itself, and how many parts it took."""
    count = 0
    while count < len(attributes) and _is_module(name):
        name, count = f"{name}.{attributes[count]}".replace("tf.compat.v1", "tf"), count + 1
    return name, count


@cache
def has_steps(name: str, versions: frozenset[Version]) -> bool:
    return any(steps(name, version) for version in versions)


@cache
def steps(name: str, version: Version) -> tuple[Step, ...]:
    return tuple(step for step in _steps(name, version) if step.fix is not table.not_seen)


def _steps(name: str, version: Version) -> Iterator[Step]:
    if name.startswith("."):
        yield from _behaviours(name, version, is_given_up=False)
        return
    names = spellings(name, version)
    in_plain = [other for other in names if plain.has(other)]
    goal = name if plain.has(name) else next((other for other in in_plain if not is_inner(other)), [*in_plain, ""][0])
    responsible = _responsible(name, version)
    for other in names:
        if other == goal != name:
            yield Step(responsible, lambda call: call.to(goal))
        supplier = _supplier(other, version)
        if supplier is None or supplier.kind is Kind.ALIAS or supplier.fix is table.not_seen:
            yield from _signature(other, version)
        yield from _behaviours(other, version, is_given_up=bool(goal) and names.index(other) < names.index(goal))
    supplier = _supplier(names[-1], version)
    if supplier is not None:
        fix = supplier.fix or _move(supplier, version)
        yield Step(responsible if fix is _leave and not goal else supplier, fix)
    elif not goal:
        yield from _dead_end(names, responsible)


def _responsible(name: str, version: Version) -> Rule:
    """The row to which a name that plain TensorFlow lacks is put down, as in the report of a run."""
    main_name, parent = history.main_name(name) or "", name.rpartition(".")[0]
    rule = _supplier(name, version) or (None if plain.has(main_name) else _supplier(main_name, version))
    if rule is not None and rule.fix is not table.not_seen:
        return rule
    if plain.has(main_name) or not parent:
        return row("moved-name")
    if plain.has(parent):
        return next(iter(overlay.fallbacks(parent)), row("moved-name"))
    return _responsible(parent, version)


def _parents(name: str) -> Iterator[str]:
    while name := name.rpartition(".")[0]:
        yield name


def _leave(call: Call) -> None:
    call.leave()


def _move(rule: Rule, version: Version) -> Fix:
    """The fix for a supplied name: the object's public home, if it has one and that is not itself replaced."""
    module, colon, path = rule.home.partition(":")
    if not rule.home or colon and module.partition(".")[0] in _NO_PLACE_FOR_USERS:
        return _leave
    other = _supplier(rule.home, version)
    return _leave if other and other.gated else lambda call: call.to(rule.home)


def _behaviours(name: str, version: Version, is_given_up: bool) -> Iterator[Step]:
    """The rules that change what a call does. Where the name `is_given_up`, any of them would be lost with it."""
    for rule in reversed(table.index(Kind.ADAPT).get(name, ())):
        is_sure = rule.gated and rule.when is None and not rule.silent
        if _holds(rule, version) and not rule.seen and (rule.fix or is_sure or is_given_up):
            yield Step(rule, rule.fix or _leave)
    for rule in seen().get(name, ()):
        if _holds(rule, version):
            yield Step(rule, rule.fix or _leave)


def _signature(name: str, version: Version) -> Iterator[Step]:
    renamed = signatures.renamed_keywords(name)
    old, modern = history.parameters(name, version) or ("*",), plain.parameters(name)
    if modern and "*" not in old:
        old = tuple(parameter for parameter in old if parameter != "**")
        kept = [renamed.get(before, before) == now for before, now in zip(old, modern, strict=False)]
        unmoved = [*kept, False].index(False)

        def name_moved(call: Call) -> Call | None:
            if not call.is_open and not plain.has(name):
                call.given("name")  # the modern name would read whatever comes in another order
            moved = old[unmoved : len(call.positional)]
            # A call that does not fit the old signature is written for a newer one.
            if not moved or len(call.positional) > len(old) or not call.keywords.isdisjoint(moved):
                return None
            return call.naming(*moved, after=unmoved).renaming(**{key: renamed[key] for key in moved if key in renamed})

        if unmoved < len(old):
            yield Step(row("old-signature"), name_moved)
    for rule in table.index(Kind.KEYWORDS).get(name, ()):
        yield Step(rule, lambda call: None if call.keywords.isdisjoint(renamed) else call.renaming(**renamed))


def _dead_end(names: Sequence[str], responsible: Rule) -> Iterator[Step]:
    """For a name that plain TensorFlow is not known to have, and that has no row of its own."""
    name = names[-1]
    parent, _, attribute = name.rpartition(".")
    is_known = is_tensorflow(name) and (history.span(name) is not None or _is_module(name))
    if any(map(_is_absent, [*names, *_parents(name)])):
        yield Step(row("missing"), _leave, is_unsupported=True)
    elif responsible.kind is Kind.FALLBACK:
        if is_known or attribute.startswith("_") and not attribute.startswith("__"):
            yield Step(responsible, _leave)
    elif responsible.kind is not Kind.GENERAL or len(names) > 1 or is_known:
        yield Step(responsible, _leave)
    elif plain.has(parent) and not is_inner(name) and not attribute.startswith("_"):
        yield Step(row("missing"), _leave, is_unsupported=True)
