"""The gradient of an unrolled RNN, as one loop of stock ops in the program's graph."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from tfcompat_legacy.fast.log import NotCovered, or_plain
from tfcompat_legacy.fast.rnn import loops
from tfcompat_legacy.fast.rnn.recurrence import Gradient, Recurrence
from tfcompat_legacy.fast.rnn.registry import FEWEST_STEPS
from tfcompat_legacy.fast.rnn.step import Ref
from tfcompat_legacy.runtime.modern import tf

_NOT_DIFFERENTIABLE = (
    "this gradient of an unrolled RNN was saved as a loop. Build the graph with TFCOMPAT_FAST=0 to differentiate "
    "it again after importing it"
)


def distinct(tensors: Iterable[Any]) -> list[Any]:
    return list({id(tensor): tensor for tensor in tensors}.values())


def dense_gradients(
    to_outputs: Sequence[Any], to_states: Sequence[Any], outputs: Any, states: Sequence[Any]
) -> tuple[Any, list[Any]]:
    """The gradients that arrive at an unrolled RNN, stacked over time, with zeros for None."""
    zeros = tf.zeros_like(outputs[0])
    stacked = tf.stack([zeros if gradient is None else gradient for gradient in to_outputs])
    return stacked, filled(to_states, states)


def filled(gradients: Sequence[Any], tensors: Sequence[Any]) -> list[Any]:
    pairs = zip(gradients, tensors, strict=True)
    return [tf.zeros_like(tensor) if gradient is None else gradient for gradient, tensor in pairs]


def by_source(
    recurrence: Recurrence, inputs: Sequence[Any], initial: Sequence[Any], weights: dict[int, Any]
) -> dict[int, Any]:
    """Gradients, by the numbers of the recurrence's sources."""
    first_state = len(recurrence.inputs)
    first_weight = first_state + len(recurrence.initial)
    numbered = dict(enumerate(inputs)) | dict(enumerate(initial, first_state))
    return numbered | {first_weight + number: gradient for number, gradient in weights.items()}


def total(gradients: dict[int, Any], numbers: list[int]) -> Any:
    return gradients[numbers[0]] if len(numbers) == 1 else tf.add_n([gradients[number] for number in numbers])


def _step_by_step(recurrence: Recurrence, arriving: list[tuple[int, Any, Any]], sources: list[Any]) -> list[Any]:
    """TensorFlow's own gradient, through the RNN's ops."""
    _, results, gradients = zip(*arriving, strict=True)
    inside = recurrence.outputs[0]  # asking for a tensor inside the RNN keeps it from being rolled
    found = tf.gradients(
        list(results), [*sources, inside], list(gradients), gate_gradients=True, stop_gradients=sources
    )
    return list(found[:-1])


def _as_loop(recurrence: Recurrence, to_outputs: list[Any], to_states: list[Any]) -> dict[int, Any]:
    step = recurrence.step
    ends = [ref for ref, gradient in zip(step.new_states, to_states, strict=True) if gradient is not None]
    reached = step.behind(ends + [step.output] * any(gradient is not None for gradient in to_outputs))
    wanted = loops.Wanted(True, frozenset(ref.number for ref in reached if ref.kind == "weight"))
    inputs, steps = tf.stack(recurrence.inputs), tf.constant(len(recurrence.inputs))
    noises = [tf.stack([op.outputs[0] for op in ops]) for ops in zip(*recurrence.noises, strict=True)]
    lengths = None if recurrence.lengths is None else recurrence.lengths - recurrence.first_time
    weights = list(map(tf.ensure_shape, recurrence.weights, step.weight_shapes))
    batch = loops.Batch(inputs, noises, weights, lengths, steps)
    if lengths is not None:
        batch = batch._replace(steps=tf.clip_by_value(tf.reduce_max(lengths), 0, steps))
    # An initial state may be one row for the whole batch.
    initial = [
        state + tf.zeros_like(last) for state, last in zip(recurrence.initial, recurrence.states[0], strict=True)
    ]
    _, _, history = loops.forward(step, batch, initial, keep_history=True)
    arriving = dense_gradients(to_outputs, to_states, recurrence.outputs, recurrence.states[-1])
    run = loops.backward(step, batch, history, *arriving, wanted)
    to_weights = loops.weight_gradients(step, batch.steps, [run])

    def final(gradient: Any) -> Any:
        return tf.raw_ops.PreventGradient(input=gradient, message=_NOT_DIFFERENTIABLE)

    to_initial = [final(_summed_to(*pair)) for pair in zip(run.initial, recurrence.initial, strict=True)]
    to_inputs = tf.unstack(final(run.inputs[0]), len(recurrence.inputs))
    found = by_source(recurrence, to_inputs, to_initial, {number: final(one) for number, one in to_weights.items()})
    for number in range(len(initial)):
        if Ref("state", number) not in reached:
            del found[len(to_inputs) + number]
    return found


def _summed_to(gradient: Any, state: Any) -> Any:
    axes = tf.raw_ops.BroadcastGradientArgs(s0=tf.shape(state), s1=tf.shape(gradient)).r0
    return tf.reshape(tf.reduce_sum(gradient, axes), tf.shape(state))


def gradient_of(whole: Recurrence, arriving: list[tuple[int, Any, Any]]) -> tuple[Gradient | None, dict[int, Any]]:
    """The pass back, if it is a loop, and the gradients by the ids of their sources.

    `arriving` has the entry, the tensor and the gradient of each output or state that has one.
    """
    recurrence = whole.first(max(entry for entry, _, _ in arriving) + 1)
    left = {id(result): gradient for _, result, gradient in arriving}
    to_outputs = [left.pop(id(output), None) for output in recurrence.outputs]
    to_states = [left.pop(id(state), None) for state in recurrence.states[-1]]
    found = None
    with or_plain(f"The gradient of the RNN at {whole.name}"):
        if left or len(to_outputs) < FEWEST_STEPS:
            raise NotCovered("it starts from an early step's state or output")
        # An override that is in force now was not when the step was built.
        with tf.get_default_graph().gradient_override_map({node.type: node.type for node in recurrence.step.nodes}):
            found = _as_loop(recurrence, to_outputs, to_states)
    if found is None:
        sources = distinct(recurrence.sources)
        return None, dict(zip(map(id, sources), _step_by_step(recurrence, arriving, sources), strict=True))

    numbers: dict[int, list[int]] = {}
    for number, source in enumerate(recurrence.sources):
        if number in found:
            numbers.setdefault(id(source), []).append(number)
    sources = [source for source in distinct(recurrence.sources) if id(source) in numbers]
    results = tf.identity_n([total(found, numbers[id(source)]) for source in sources])

    @cache
    def unrolled() -> list[Any]:
        with results[0].graph.as_default(), tf.control_dependencies(None), tf.name_scope(f"{results[0].op.name}/"):
            return filled(_step_by_step(recurrence, arriving, sources), sources)

    numbered = [(numbers[id(source)], result) for source, result in zip(sources, results, strict=True)]
    gradient = Gradient(to_outputs, to_states, numbered, outlet=results[0].op, unrolled=unrolled)
    return gradient, dict(zip(map(id, sources), results, strict=True))
