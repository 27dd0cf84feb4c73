"""Follow tf.gradients through RNNs.

A loop gets TensorFlow's own gradient, whose edges are noted. An unrolled RNN gets one loop in place of a copy of its
gradient for each step, which is most of the time that it takes to build and start.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tfcompat_legacy.fast.patching import intercept
from tfcompat_legacy.fast.rnn import rolling
from tfcompat_legacy.fast.rnn.recurrence import Gradient, Recurrence
from tfcompat_legacy.fast.rnn.registry import Registry, registry_of
from tfcompat_legacy.fast.rnn.survey import Survey, Use
from tfcompat_legacy.private import core
from tfcompat_legacy.private import fast as private
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import locate

Finish = Callable[[], Gradient | None]


class _Disguise:
    """Shows ops to one call of tf.gradients with other inputs and gradient functions. The graph stays as it is."""

    def __init__(self) -> None:
        self._looks: dict[Any, tuple[Any, Any]] = {}

    def add(self, op: Any, gradient: Callable[..., Any], inputs: Sequence[Any] | None = None) -> None:
        self._looks[op] = (op.inputs if inputs is None else tuple(inputs)), gradient

    def swap(self) -> None:
        """Put it on, or take it off."""
        for op, looks in self._looks.items():
            self._looks[op] = op.inputs, op._gradient_function
            op._inputs_val, op._gradient_function = looks

    @contextmanager
    def swapped(self) -> Iterator[None]:
        self.swap()
        try:
            yield
        finally:
            self.swap()


def _after_gate(gradient: Any) -> Any:
    """Optimizers hold an op's gradients back until all of them are ready. What is used is a copy behind that gate."""
    gated = (op for op in gradient.consumers() if op.type == "Identity" and "control_dependency" in op.name)
    return next((op.outputs[0] for op in gated if op.control_inputs), gradient)


def _watch_loop(loop: Recurrence, disguise: _Disguise) -> Finish:
    """Note the gradients that go into a loop's results, and those that come out at its sources."""
    arriving: dict[int, Any] = {}
    leaving: list[tuple[list[int], Any]] = []

    def watch_result(result: Any) -> None:
        plain = core.ops.get_gradient_function(result.op)

        def gradient(op: Any, to_result: Any) -> Any:
            arriving[id(result)] = to_result = (
                tf.convert_to_tensor(to_result) if result is loop.outputs[0] else to_result
            )
            return plain(op, to_result)

        disguise.add(result.op, gradient)

    def watch_source(number: int, consumer: Any, port: int) -> None:
        plain = core.ops.get_gradient_function(consumer)

        def gradient(op: Any, *arrived: Any) -> Any:
            results = plain(op, *arrived)
            leaving.append(([number], tf.nest.flatten(results)[port]))
            return results

        disguise.add(consumer, gradient)

    for result in (*loop.outputs, *loop.states[0]):
        watch_result(result)
    for number, (consumer, port) in enumerate(loop.entrances):
        watch_source(number, consumer, port)

    def finish() -> Gradient | None:
        results = [(numbers, tensor) for numbers, tensor in leaving if tensor is not None]
        tensors = [*arriving.values(), *(tensor for _, tensor in results)]
        if not results or not all(isinstance(tensor, tf.Tensor) for tensor in tensors):
            return None
        to_outputs, *to_states = (arriving.get(id(result)) for result in (*loop.outputs, *loop.states[0]))
        return Gradient([to_outputs], to_states, results)

    return finish


def _roll(unrolled: Recurrence, use: Use, disguise: _Disguise) -> Finish:
    """Make the RNN look like one op, whose gradient is a loop."""
    results = [tensor for _, tensor in use.results.values()]
    sources = rolling.distinct(unrolled.first(use.entries).sources)
    arriving: dict[int, Any] = {}
    made: list[Gradient | None] = [None]

    def pass_on(op: Any, to_result: Any, *_: Any) -> Any:
        arriving[id(op.outputs[0])] = to_result = tf.convert_to_tensor(to_result)
        return to_result

    def gradient(*_: Any) -> list[Any]:
        made[0], found = rolling.gradient_of(unrolled, [(*use.results[key], value) for key, value in arriving.items()])
        return [found.get(id(source)) for source in sources]

    with tf.control_dependencies(None):
        whole = tf.identity_n(results, name=f"gradients/{unrolled.name}/whole")[0].op
    disguise.add(whole, gradient, sources)
    for result, stand_in in zip(results, whole.outputs, strict=True):
        disguise.add(result.op, pass_on, [stand_in])
    return lambda: made[0]


def _tensors(items: Any) -> list[Any]:
    return [item for item in tf.nest.flatten(items, expand_composites=True) if isinstance(item, tf.Tensor)]


def _plan(registry: Registry, ys: Any, inside: Any, disguise: _Disguise) -> dict[Recurrence, Finish]:
    """Disguise the RNNs behind `ys`. One that has a tensor of `inside` in it needs its gradient step by step."""
    recurrences, roots = registry.read(), _tensors(ys)
    rolled = {own.outlet: own for recurrence in recurrences for own in recurrence.gradients if own.outlet}
    touched = {tensor.op for tensor in _tensors(inside)}
    whole = [recurrence for recurrence in recurrences if recurrence.inner.isdisjoint(touched)]
    finishers = {}
    while True:
        with disguise.swapped():
            survey = Survey(roots, [recurrence for recurrence in whole if not recurrence.is_loop])
        outlets = survey.ops & rolled.keys()
        if not outlets:
            break
        for outlet in outlets:  # a gradient of a gradient goes through the unrolled one
            disguise.add(outlet, lambda _, *arrived: arrived, rolled.pop(outlet).unrolled())
    for recurrence in whole:
        if recurrence in survey.uses:
            finishers[recurrence] = _roll(recurrence, survey.uses[recurrence], disguise)
        elif recurrence.is_loop and not recurrence.inner.isdisjoint(survey.ops):
            finishers[recurrence] = _watch_loop(recurrence, disguise)
    return finishers


def _differentiate(plain: Callable[..., Any], ys: Any, xs: Any, *args: Any, **kwargs: Any) -> Any:
    """gradients_util._GradientsHelper, under tf.gradients and every optimizer."""
    graph = tf.get_default_graph()
    registry = registry_of(graph)
    if registry is None or tf.executing_eagerly() or graph._get_control_flow_context() is not None:
        return plain(ys, xs, *args, **kwargs)
    stops = kwargs.get("stop_gradients", args[5] if len(args) > 5 else None)
    disguise = _Disguise()
    with registry.lock, (registry.disguises or [_Disguise()])[-1].swapped():  # an outer call's is taken off
        first_id = graph.version + 1
        finishers = _plan(registry, ys, [xs, stops], disguise)
        registry.disguises.append(disguise)
        try:
            with disguise.swapped():
                found = plain(ys, xs, *args, **kwargs)
        finally:
            registry.disguises.pop()
        for recurrence, finish in finishers.items():
            if gradient := finish():
                gradient.results = [(numbers, _after_gate(tensor)) for numbers, tensor in gradient.results]
                gradient.op_ids = range(first_id, graph.version + 1)
                recurrence.gradients.append(gradient)
    return found


def _check_numerics(check: Callable[[], Any]) -> Any:
    """tf.add_check_numerics_ops, which refuses a graph with a loop. A gradient's loop is checked at its results."""
    graph = tf.get_default_graph()
    registry = registry_of(graph)
    if registry is None:
        return check()
    rolled = [own.op_ids for one in registry.recurrences for own in one.gradients if own.outlet]
    ops = graph.get_operations()
    graph.get_operations = lambda: [
        op for op in ops if op._control_flow_context is None or not any(op._id in ids for ids in rolled)
    ]
    try:
        return check()
    finally:
        del graph.get_operations


def install() -> None:
    intercept(locate("tf"), "add_check_numerics_ops", _check_numerics)
    intercept(private.gradients_util, "_GradientsHelper", _differentiate)
