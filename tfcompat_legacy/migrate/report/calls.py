"""Tell whether a rule changed a call, or only passed it on."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from tfcompat_legacy.runtime.signatures import Arguments, Translation
from tfcompat_legacy.runtime.wrapping import wraps

# Parameters that took a new name and kept their place, so that a call by position means what it did.
_RENAMED_IN_PLACE = {
    ("batch_dim", "batch_axis"), ("bytes", "input_bytes"), ("default_value", "default"), ("delimiter", "sep"),
    ("dim", "axis"), ("docstring", "help"), ("filter", "filter_sizes"), ("flag_name", "name"), ("fn1", "true_fn"),
    ("fn2", "false_fn"), ("identifier", "config"), ("instance", "obj"), ("keep_dims", "keepdims"), ("l", "l1"),
    ("l", "l2"), ("lr", "learning_rate"), ("reduction_indices", "axis"), ("seq_dim", "seq_axis"), ("source", "input"),
    ("thresh", "threshold"), ("dims", "axis"),
}  # fmt: skip


def misplaced_parameter(translation: Translation, given: int) -> str | None:
    """The first of `given` moved parameters whose place means another one today."""
    today = [*translation.displacing, *[""] * given]
    for old, new in zip(translation.moved[:given], today, strict=False):
        if new not in (old, translation.renamed.get(old)) and (old, new) not in _RENAMED_IN_PLACE:
            return old
    return None


def watched(
    action: Callable[..., Any], function: Callable[..., Any], given: Arguments, changed: Callable[[], None]
) -> Any:
    """Run a rule's `action`. Calls `changed` once, unless it only passes the call on to `function`."""
    outcomes: list[Any] = []
    is_changed = False

    def change() -> None:
        nonlocal is_changed
        if not is_changed:
            is_changed = True
            changed()

    @wraps(function)
    def spy(*args: Any, **kwargs: Any) -> Any:
        if outcomes or not _same_call(function, given, (args, kwargs)):
            change()
        try:
            outcomes.append(function(*args, **kwargs))
        except Exception as error:
            outcomes.append(error)
            raise
        return outcomes[-1]

    try:
        result = action(spy, *given[0], **given[1])
    except Exception as error:
        if outcomes and isinstance(outcomes[-1], Exception) and outcomes[-1] is not error:
            change()
        raise
    if not outcomes or result is not outcomes[-1] and result is not None:
        change()
    return result


def _same_call(function: Callable[..., Any], first: Arguments, second: Arguments) -> bool:
    if _same(first, second):
        return True
    try:
        signature = inspect.signature(function)
        calls = [signature.bind(*args, **kwargs) for args, kwargs in (first, second)]
    except TypeError:  # today's function refuses one of them
        return False
    except ValueError:  # compiled code, whose parameters are not known
        return _same([*first[0], *first[1].values()], [*second[0], *second[1].values()])
    for call in calls:
        call.apply_defaults()
    return _same(calls[0].arguments, calls[1].arguments)


def _same(first: Any, second: Any) -> bool:
    if first is second:
        return True
    if type(first) is not type(second):
        return False
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(_same, first, second))
    if isinstance(first, Mapping):
        return first.keys() == second.keys() and all(_same(first[key], second[key]) for key in first)
    return isinstance(first, int | float | str | bytes) and first == second
