"""Run calls through the rules that adapt or patch them."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable, Sequence
from typing import Any

from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.callers import is_legacy_caller
from tfcompat_legacy.runtime.table import Rule, locate


def wraps(original: Callable[..., Any]) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """functools.wraps. AutoGraph would take the wrapper for the original's code and rewrite it, unless it is marked."""

    def decorate(wrapper: Callable[..., Any]) -> Callable[..., Any]:
        vars(functools.update_wrapper(wrapper, original))["autograph_info__"] = None
        return wrapper

    return decorate


def _applies(rule: Rule, args: tuple[Any, ...], kwargs: dict[str, Any]) -> bool:
    if rule.gated and not target.may_be_within(rule.span):
        return False
    if rule.when is not None and not rule.when(*args, **kwargs):
        return False
    if rule.changes_numbers:
        return target.decide(rule.span, f"The result here ({rule.id})")
    return not rule.gated or target.current() in rule.span


def through(rules: Sequence[Rule], function: Callable[..., Any], name: str) -> Callable[..., Any]:
    """`function`, which is called `name`, wrapped in `rules`, the last outermost.

    The wrappers are plain functions, since users pickle and deep-copy them.
    """
    if not rules:
        return function
    rule, inner = rules[-1], through(rules[:-1], function, name)

    @wraps(function)
    def adapted(*args: Any, **kwargs: Any) -> Any:
        if not _applies(rule, args, kwargs):
            return inner(*args, **kwargs)
        if firing.watcher is not None and not rule.silent:
            return firing.watcher.apply(rule, name, inner, args, kwargs)
        return rule.action(inner, *args, **kwargs)

    return adapted


def by_caller(legacy: Callable[..., Any], others: Callable[..., Any]) -> Callable[..., Any]:
    """A function that is `legacy` to the old program, and `others` to everyone else."""

    @wraps(others)
    def dispatch(*args: Any, **kwargs: Any) -> Any:
        return (legacy if is_legacy_caller(sys._getframe(1)) else others)(*args, **kwargs)

    return dispatch


def patch(locator: str, rules: Sequence[Rule]) -> None:
    import wrapt  # slow to import, and by now TensorFlow has done it

    owner_locator, _, attribute = locator.rpartition(".")
    owner, _, stored = wrapt.resolve_path(locate(owner_locator), attribute)
    original = getattr(owner, attribute)
    patched = through([rule for rule in rules if rule.everyone], original, locator)
    if not all(rule.everyone for rule in rules):
        patched = by_caller(through(rules, original, locator), patched)
    wrapt.apply_patch(owner, attribute, staticmethod(patched) if isinstance(stored, staticmethod) else patched)
