"""Cast a cell's integer inputs to floats, where the cell cannot take them as they are."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from tfcompat_legacy.private import core
from tfcompat_legacy.runtime.modern import tf


class CastingCell:
    """Only running a cell shows whether it wants ids, so its first step is tried with the fewest casts first.

    A cell that worked with integers on old TensorFlow therefore builds the same graph as it did then.
    """

    def __init__(self, cell: Any) -> None:
        self._cell = cell
        self._to_cast: set[int] | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cell, name)

    def __call__(self, inputs: Any, state: Any) -> Any:
        if self._to_cast is not None:
            return self._step(inputs, state)
        integers = [index for index, leaf in enumerate(tf.nest.flatten(inputs)) if _dtype(leaf).is_integer]
        singles = [{index} for index in integers] if len(integers) > 1 else []
        all_but_one = [set(integers) - single for single in singles] if len(integers) > 2 else []
        made: dict[str, Any] = {}
        for self._to_cast in [set(), *singles, *all_but_one]:  # noqa: B020
            try:
                with _undone_on_error(self._cell), _variables_shared_through(made, floats_only=True):
                    return self._step(inputs, state)
            except (TypeError, ValueError):
                continue
        self._to_cast = set(integers)
        with _variables_shared_through(made, floats_only=False):
            return self._step(inputs, state)

    def _step(self, inputs: Any, state: Any) -> Any:
        leaves = tf.nest.flatten(inputs)
        known = [_dtype(leaf) for leaf in (*tf.nest.flatten(state), *leaves) if hasattr(leaf, "dtype")]
        dtype = next((dtype for dtype in known if dtype.is_floating), None)
        for index in self._to_cast or () if dtype else ():
            leaves[index] = tf.cast(leaves[index], dtype)
        return self._cell(tf.nest.pack_sequence_as(inputs, leaves), state)


def _dtype(tensor: Any) -> Any:
    return tf.as_dtype(tensor.dtype).base_dtype


@contextmanager
def _variables_shared_through(made: dict[str, Any], floats_only: bool) -> Iterator[None]:
    """Hand out again the variables that a failed try left in `made`."""
    earlier, trying = dict(made), True
    scope = tf.get_variable_scope()
    outer = scope.custom_getter

    def get_shared(getter: Callable[..., Any], name: str, *args: Any, **options: Any) -> Any:
        get = getter if outer is None else functools.partial(outer, getter)
        if not trying:  # layers keep their scope, and this getter with it
            return get(name, *args, **options)
        if name in earlier:
            return earlier.pop(name)
        if (
            floats_only
            and tf.as_dtype(options.get("dtype") or tf.float32).is_integer
            and options.get("trainable") is not False
        ):
            raise TypeError(f"{name} would be an integer weight")
        made[name] = get(name, *args, **options)
        return made[name]

    scope.set_custom_getter(get_shared)
    try:
        yield
    finally:
        trying = False
        scope.set_custom_getter(outer)


@contextmanager
def _undone_on_error(cell: Any) -> Iterator[None]:
    """Forget the scope names that a failed try took, and the integer type that its layers inferred."""
    store = core.variable_scope_store()
    counts = dict(store.variable_scopes_count)
    unbuilt = [
        (layer, {name: _snapshot(value) for name, value in vars(layer).items()})
        for layer in _layers(cell, set())
        if not layer.built
    ]
    try:
        yield
    except Exception:
        for layer, attributes in unbuilt:
            vars(layer).clear()
            vars(layer).update(attributes)
        store.variable_scopes_count.clear()
        store.variable_scopes_count.update(counts)
        raise


def _snapshot(value: Any) -> Any:
    return value.copy() if type(value) in (list, dict) else value


def _layers(owner: Any, seen: set[int]) -> Iterator[Any]:
    """The layers that a cell is, or holds."""
    is_layer = isinstance(owner, tf.keras.layers.Layer)
    if id(owner) in seen or not (is_layer or hasattr(type(owner), "state_size")):
        return
    seen.add(id(owner))
    if is_layer and "built" in vars(owner):
        yield owner
    for value in list(vars(owner).values()):
        for item in (
            value if isinstance(value, list | tuple) else value.values() if isinstance(value, dict) else [value]
        ):
            yield from _layers(item, seen)
