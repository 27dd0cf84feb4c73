"""The table of rules, and the ways to add a row. It loads without importing TensorFlow.

Old names are dotted, with "tf" for tensorflow: "tf.nn.rnn", "tf.python.ops.rnn_cell._linear".
A rule on a name also holds for that name's aliases (see history.main_name). A *locator* points at
a real object: "tf.stack" is in the real tensorflow.compat.v1, "package.module:Class.method" is
anywhere else, and "package.module:" is the module itself.

`check` and `fix` read the same rows. By itself, a row's name is a finding wherever the source mentions it, and
is rewritten if the row leads to a public object. Rows that wrap a name which still exists are findings only if
they hold for every call in their versions. Two options say more:

- `fix` maps a migrate.static.calls.Call to its modern form, or to None where the call does not need the rule.
  It calls `call.leave(reason)` where the rule is needed and no rewrite is sure to give the same result.
- `seen` names what shows the rule in a source, where its own names do not. ".name" is that attribute of anything.
"""

from __future__ import annotations

import importlib
import pkgutil
import sys
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar

from tfcompat_legacy.runtime import history
from tfcompat_legacy.runtime.callers import outward
from tfcompat_legacy.runtime.versions import Span, span_of

Function = TypeVar("Function", bound=Callable[..., Any])


class Kind(Enum):
    ALIAS = "alias"  # action: the old name that this one stands for
    SUPPLY = "supply"  # action: returns the object
    FALLBACK = "fallback"  # action(module name, attribute): finds what else is missing from a module
    ADAPT = "adapt"  # action(function, *args, **kwargs): runs in place of the old program's calls
    PATCH = "patch"  # the same, set on the real class or module
    KEYWORDS = "keywords"  # action: old parameter name -> modern one
    SETUP = "setup"  # action(): runs once, when TensorFlow has loaded
    EVIDENCE = "evidence"  # action(use): the versions that this use of the name points to, or None
    ABSENT = "absent"  # not provided; `modern` says what to use
    GENERAL = "general"  # no action: names what the runtime does by itself, for reports and findings


class Rule(NamedTuple):
    id: str
    kind: Kind
    names: tuple[str, ...]
    span: Span  # the versions in which the old spelling or behaviour held
    summary: str
    modern: str
    action: Any
    topic: str
    gated: bool = False  # applies only where the target is in `span`
    changes_numbers: bool = False  # so a guessed target is worth a warning
    when: Callable[..., bool] | None = None  # picks the calls that the rule is about
    everyone: bool = False  # a patch that holds for TensorFlow's own calls too
    weight: float = 1.0  # of evidence: 1 for what other versions refused, less for a habit
    home: str = ""  # the locator of what is supplied, if it has one
    fix: Callable[..., Any] | None = None
    seen: str = ""
    silent: bool = False  # wraps calls that do not need it, so it is reported only where it calls firing.note


_rules: list[Rule] = []


def _add(
    id: str, kind: Kind, names: str, versions: str | None, summary: str, modern: str, action: Any, **details: Any
) -> None:
    """Add a row. `names` are space-separated; without `versions`, the rule holds for every target."""
    spellings = tuple(names.split())
    if versions is not None:
        span = span_of(versions)
    else:
        span = (history.span(spellings[0]) if spellings and kind is not Kind.PATCH else None) or span_of("-")
    files = (frame.f_globals["__name__"] for frame in outward(sys._getframe()))
    topic = next(name for name in files if name != __name__).rpartition(".")[2]
    _rules.append(Rule(id, kind, spellings, span, summary, modern, action, topic, versions is not None, **details))


def _decorator(
    id: str, kind: Kind, names: str, versions: str | None, modern: str, **details: Any
) -> Callable[[Function], Function]:
    """Add a function as a row, with the first paragraph of its docstring as the summary."""

    def register(function: Function) -> Function:
        summary = " ".join((function.__doc__ or "").partition("\n\n")[0].split())
        action = (lambda: function) if details.pop("itself", False) else function
        _add(id, kind, names, versions, summary, modern, action, **details)
        return function

    return register


def _id_of(names: str) -> str:
    return names.split()[0].removeprefix("tf.")


def rename(old: str, new: str) -> None:
    """`old` is another name for `new`, with every rule on `new`."""
    _add(_id_of(old), Kind.ALIAS, old, None, "Renamed.", new, new)


def supply(
    names: str,
    locator: str,
    *,
    summary: str,
    modern: str,
    versions: str | None = None,
    id: str | None = None,
    **details: Any,
) -> None:
    """`names` are the object or module at `locator`, which loads when first touched."""
    action = partial(locate, locator)
    _add(id or _id_of(names), Kind.SUPPLY, names, versions, summary, modern, action, home=locator, **details)


def provides(
    names: str, *, modern: str, versions: str | None = None, id: str | None = None, **details: Any
) -> Callable[[Function], Function]:
    """`names` are the decorated function."""
    return _decorator(id or _id_of(names), Kind.SUPPLY, names, versions, modern, itself=True, **details)


def computes(
    names: str, *, modern: str, versions: str | None = None, id: str | None = None, **details: Any
) -> Callable[[Function], Function]:
    """`names` are what the decorated function returns when they are first touched."""
    return _decorator(id or _id_of(names), Kind.SUPPLY, names, versions, modern, **details)


def fallback(id: str, modules: str, *, modern: str) -> Callable[[Function], Function]:
    """Look for the attributes that `modules` lack. A trailing * matches any ending."""
    return _decorator(id, Kind.FALLBACK, modules, None, modern)


def adapts(
    id: str,
    names: str,
    *,
    modern: str,
    versions: str | None = None,
    changes_numbers: bool = False,
    when: Callable[..., bool] | None = None,
    **details: Any,
) -> Callable[[Function], Function]:
    """Wrap the functions `names` for the old program. Arguments arrive as the modern function takes them."""
    return _decorator(id, Kind.ADAPT, names, versions, modern, changes_numbers=changes_numbers, when=when, **details)


def patches(
    id: str,
    locators: str,
    *,
    modern: str,
    versions: str | None = None,
    changes_numbers: bool = False,
    when: Callable[..., bool] | None = None,
    everyone: bool = False,
    **details: Any,
) -> Callable[[Function], Function]:
    """Wrap methods of real classes, for the old program's own calls or for `everyone`."""
    details |= {"changes_numbers": changes_numbers, "when": when, "everyone": everyone}
    return _decorator(id, Kind.PATCH, locators, versions, modern, **details)


def keywords(names: str, **renamed: str | None) -> None:
    """Old parameter names and their modern ones. None drops a parameter that never had an effect."""
    summary = "Takes " + ", ".join(f"`{old}`" for old in renamed) + "."
    modern = ", ".join(f"{new}=" if new else f"no {old}" for old, new in renamed.items())
    _add(f"{_id_of(names)}-keywords", Kind.KEYWORDS, names, None, summary, modern, renamed)


def setup(id: str, *, modern: str, **details: Any) -> Callable[[Function], Function]:
    """Run the decorated function once, when the old program first imports TensorFlow."""
    return _decorator(id, Kind.SETUP, "", None, modern, **details)


def evidence(id: str, names: str, *, weight: float = 1.0) -> Callable[[Function], Function]:
    """Date a program by how it uses `names`, where ".name" is that attribute of anything.

    The decorated function maps an inference.source.Use to versions, or to None. Its docstring completes
    the sentence "The program ...".
    """
    return _decorator(id, Kind.EVIDENCE, names, None, "", weight=weight)


def clue(
    names: str, summary: str, versions: str, *, weight: float = 1.0, when: Callable[..., Any] = lambda use: True
) -> None:
    """Evidence in one row: a use of `names` for which `when` holds points to `versions`."""
    _add(
        _id_of(names),
        Kind.EVIDENCE,
        names,
        versions,
        summary,
        "",
        lambda use: versions if when(use) else None,
        weight=weight,
    )


def absent(names: str, advice: str) -> None:
    """`names`, and all below them, are not provided. `advice` completes the sentence "Use ..."."""
    _add(_id_of(names), Kind.ABSENT, names, None, "Not provided.", advice, None)


def general(id: str, summary: str, modern: str) -> None:
    """Give an id to something that is done without a row for each name."""
    _add(id, Kind.GENERAL, "", None, summary, modern, None)


def if_given(*keywords: str) -> Callable[[Any], None]:
    """The `fix` of a row that only these keywords bring into play, and that has no rewrite."""
    return lambda call: None if call.keywords.isdisjoint(keywords) else call.leave()


def not_seen(call: object) -> None:
    """The `fix` of a row that only a call's values bring into play, so that the source gives no finding."""


def locate(locator: str) -> Any:
    module, colon, path = locator.partition(":")
    if not colon:
        module, path = "tensorflow.compat.v1", locator.partition(".")[2]
    found = importlib.import_module(module)
    for attribute in filter(None, path.split(".")):
        found = getattr(found, attribute)
    return found


@cache
def rules() -> tuple[Rule, ...]:
    package = importlib.import_module("tfcompat_legacy.rules")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
    return tuple(_rules)


@cache
def index(*kinds: Kind) -> Mapping[str, list[Rule]]:
    """The rules of these kinds, by name."""
    by_name: dict[str, list[Rule]] = {}
    for rule in rules():
        if rule.kind in kinds:
            for name in rule.names:
                by_name.setdefault(name, []).append(rule)
    return by_name


@cache
def namespaces() -> Mapping[str, set[str]]:
    """Each module that has a rule somewhere below it, with the children that lead there. "" is the top."""
    children: dict[str, set[str]] = {}
    for name in index(Kind.ALIAS, Kind.SUPPLY, Kind.ADAPT, Kind.KEYWORDS, Kind.FALLBACK):
        while name:
            name, _, child = name.rpartition(".")
            children.setdefault(name, set()).add(child)
    return children
