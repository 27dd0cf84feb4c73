"""The hidden nodes that stand in for one RNN and its gradients, and the rewiring that puts them to use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tfcompat_legacy.fast import hidden
from tfcompat_legacy.fast.rnn import compiled, loops, rolling
from tfcompat_legacy.fast.rnn.layout import UNCOMPILED, Fitting, Layout
from tfcompat_legacy.fast.rnn.recurrence import Gradient, Recurrence
from tfcompat_legacy.runtime.modern import tf


def _per_part(lists: Sequence[list[Any]], parts: int) -> list[list[Any]]:
    return [[pieces[part] for pieces in lists] for part in range(parts)]


class Wiring(NamedTuple):
    """Each takes the name of a tensor to that of its replacement."""

    inlets: dict[str, str]  # from the program's graph to the island
    outlets: dict[str, str]  # for the outputs, last states and gradients of the plain RNN


class Draws(NamedTuple):
    """The names in a loop that draws a seeded RNN's noise. All islands of the RNN share it, and so its stream."""

    size: str
    noises: list[str]


def _draws_for(loop: Recurrence) -> Draws:
    size = tf.placeholder(tf.int32, [3])
    steps, time, rows = tf.unstack(size)

    def draw(index: Any, arrays: list[Any]) -> Any:
        written = []
        for array, op, width in zip(arrays, loop.noises[0], loop.step.noise_widths, strict=True):
            seeds = {name: op.get_attr(name) for name in ("seed", "seed2")}
            written.append(array.write(index, tf.raw_ops.RandomUniform(shape=[rows, width], dtype=tf.float32, **seeds)))
        return index + 1, written

    start = 0, [tf.TensorArray(tf.float32, steps) for _ in loop.noises[0]]
    _, arrays = tf.while_loop(lambda index, _: index < steps, draw, start, parallel_iterations=1)
    return Draws(size.name, [tf.pad(array.stack(), [[0, time - steps], [0, 0], [0, 0]]).name for array in arrays])


class _Island:
    """Builds its nodes in the default graph."""

    def __init__(
        self, recurrence: Recurrence, gradients: Mapping[Gradient, set[int]], layout: Layout, draws: Draws | None
    ) -> None:
        self.wiring = Wiring({}, {})
        self._recurrence, self._step, self._parts = recurrence, recurrence.step, layout.parts
        self._has_lengths, self._draws = recurrence.lengths is not None, draws
        self._with_xla = layout is not UNCOMPILED
        self._forward(layout, keep_history=bool(gradients))
        for gradient, needed in gradients.items():
            self._backward(gradient, [gradient.results[number] for number in sorted(needed)])

    def _inlet(self, tensor: Any, shape: Any) -> Any:
        if tensor is None:
            return None
        placeholder = tf.placeholder(tensor.dtype.base_dtype, shape)
        self.wiring.inlets[placeholder.name] = tensor.name
        return placeholder

    def _sequence(self, entries: Sequence[Any], width: int, zeros: Any = None) -> Any:
        """One time-major tensor from a recurrence's entries, with zeros like a step of `zeros` for None."""
        if self._recurrence.is_loop:
            return tf.zeros_like(zeros) if entries[0] is None else self._inlet(entries[0], [None, None, width])
        blank = None if zeros is None else tf.zeros_like(zeros[0])
        return tf.stack([blank if entry is None else self._inlet(entry, [None, width]) for entry in entries])

    def _entries(self, sequence: Any) -> list[Any]:
        return [sequence] if self._recurrence.is_loop else list(tf.unstack(sequence, len(self._recurrence.inputs)))

    def _states(self, tensors: Sequence[Any]) -> list[Any]:
        return [self._inlet(one, [None, width]) for one, width in zip(tensors, self._step.state_widths, strict=True)]

    def _forward(self, layout: Layout, keep_history: bool) -> None:
        recurrence, step = self._recurrence, self._step
        inputs, initial = self._sequence(recurrence.inputs, step.input_width), self._states(recurrence.initial)
        weights = [self._inlet(*pair) for pair in zip(recurrence.weights, step.weight_shapes, strict=True)]
        steps = time = tf.shape(inputs)[0]
        side_by_side = [inputs[0], *initial]  # fails, as the cell would, unless their rows agree
        lengths = self._inlet(recurrence.lengths, [None])
        if lengths is not None:
            lengths -= recurrence.first_time
            steps = tf.clip_by_value(tf.reduce_max(lengths), int(recurrence.is_loop), time)
            side_by_side.append(tf.cast(lengths, step.dtype)[:, None])
        rows = tf.shape(tf.concat(side_by_side, 1))[0]
        noises = self._noises(steps, time, rows)

        self._fitting = fitting = Fitting(layout, time, rows)
        sequences = _per_part([fitting.split(sequence) for sequence in (inputs, *noises)], self._parts)
        lengths = [None] * self._parts if lengths is None else fitting.split(lengths)
        self._batches = [
            loops.Batch(own[0], own[1:], weights, own_lengths, steps)
            for own, own_lengths in zip(sequences, lengths, strict=True)
        ]
        run = compiled.forward(step, self._has_lengths, keep_history, self._with_xla)
        starts = _per_part([fitting.split(state) for state in initial], self._parts)
        outputs, last, self._histories = zip(*map(run, self._batches, starts), strict=True)
        self._outputs, self._last = fitting.join(outputs), [fitting.join(parts) for parts in zip(*last, strict=True)]
        plain = [*recurrence.states[-1], *recurrence.outputs]
        for tensor, replacement in zip(plain, self._last + self._entries(self._outputs), strict=True):
            self.wiring.outlets[tensor.name] = replacement.name

    def _draw(self, op: Any, shape: list[Any]) -> Any:
        """A draw by the cell's own random op, so that a seeded stream goes on as it would have."""
        self.wiring.inlets[op.inputs[0].name] = tf.stack(shape).name
        return self._inlet(op.outputs[0], [None, shape[1]])

    def _noises(self, steps: Any, time: Any, rows: Any) -> list[Any]:
        recurrence, widths = self._recurrence, self._step.noise_widths
        if not recurrence.is_loop:
            by_use = zip(zip(*recurrence.noises, strict=True), widths, strict=True)
            return [tf.stack([self._draw(op, [rows, width]) for op in ops]) for ops, width in by_use]
        if self._draws is None:
            return [tf.random_uniform([time, rows, width]) for width in widths]
        self.wiring.inlets[self._draws.size] = tf.stack([steps, time, rows]).name
        noises = [tf.placeholder(tf.float32, [None, None, width]) for width in widths]
        self.wiring.inlets.update(zip((noise.name for noise in noises), self._draws.noises, strict=True))
        return noises

    def _backward(self, gradient: Gradient, results: list[tuple[list[int], Any]]) -> None:
        recurrence, step, fitting = self._recurrence, self._step, self._fitting
        numbers = {number for numbers, _ in results for number in numbers}
        first_weight = len(recurrence.inputs) + len(recurrence.initial)
        weights = frozenset(number - first_weight for number in numbers if number >= first_weight)
        wanted = loops.Wanted(min(numbers) < len(recurrence.inputs), weights)
        run = compiled.backward(step, self._has_lengths, wanted, self._with_xla)

        to_outputs = fitting.split(self._sequence(gradient.to_outputs, step.output_width, zeros=self._outputs))
        to_last = [fitting.split(one) for one in rolling.filled(self._states(gradient.to_states), self._last)]
        runs = list(map(run, self._batches, self._histories, to_outputs, _per_part(to_last, self._parts)))
        to_inputs = self._entries(fitting.join([own.inputs[0] for own in runs])) if runs[0].inputs else []
        to_initial = [fitting.join(parts) for parts in zip(*(own.initial for own in runs), strict=True)]
        to_weights = loops.weight_gradients(step, self._batches[0].steps, runs)
        found = rolling.by_source(recurrence, to_inputs, to_initial, to_weights)
        for own_numbers, tensor in results:
            self.wiring.outlets[tensor.name] = rolling.total(found, own_numbers).name


def wiring_for(
    graph: Any, recurrence: Recurrence, entries: int, gradients: Mapping[Gradient, set[int]], layout: Layout
) -> Wiring:
    """The wiring of the island for the first `entries` of a recurrence, which is added to `graph` if it is new."""
    draws = hidden.once(graph, recurrence, lambda: _draws_for(recurrence)) if recurrence.draws_in_loop else None
    key = recurrence, entries, frozenset((own, frozenset(numbers)) for own, numbers in gradients.items()), layout
    return hidden.once(graph, key, lambda: _Island(recurrence.first(entries), gradients, layout, draws).wiring)
