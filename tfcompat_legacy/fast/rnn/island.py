"""The hidden nodes that stand in for one RNN and its gradients, and the rewiring that puts them to use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tfcompat_legacy.fast.rnn import compiled, loops, rolling
from tfcompat_legacy.fast.rnn.layout import Fitting, Layout
from tfcompat_legacy.fast.rnn.recurrence import Gradient, Recurrence
from tfcompat_legacy.runtime.modern import tf


def _per_part(lists: Sequence[list[Any]], parts: int) -> list[list[Any]]:
    return [[pieces[part] for pieces in lists] for part in range(parts)]


class Wiring(NamedTuple):
    """Each takes the name of a tensor to that of its replacement."""

    inlets: dict[str, str]  # from the program's graph to the island
    outlets: dict[str, str]  # for the outputs, last states and gradients of the plain RNN


class Island:
    """Builds its nodes in the default graph."""

    def __init__(self, recurrence: Recurrence, gradients: Mapping[Gradient, set[int]], layout: Layout) -> None:
        self.wiring = Wiring({}, {})
        self._recurrence, self._step, self._parts = recurrence, recurrence.step, layout.parts
        self._has_lengths = recurrence.lengths is not None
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
        run = compiled.forward(step, self._has_lengths, keep_history)
        starts = _per_part([fitting.split(state) for state in initial], self._parts)
        outputs, last, self._histories = zip(*map(run, self._batches, starts), strict=True)
        self._outputs, self._last = fitting.join(outputs), [fitting.join(parts) for parts in zip(*last, strict=True)]
        plain = [*recurrence.states[-1], *recurrence.outputs]
        for tensor, replacement in zip(plain, self._last + self._entries(self._outputs), strict=True):
            self.wiring.outlets[tensor.name] = replacement.name

    def _draw(self, op: Any, rows: Any, width: int, inside_loop: bool) -> Any:
        """A draw by the cell's own random op, so that a seeded stream goes on as it would have."""
        shape = tf.stack([rows, width])
        self.wiring.inlets[op.inputs[0].name] = shape.name
        if not inside_loop:
            return self._inlet(op.outputs[0], [None, width])
        drawn = tf.zeros(shape, self._step.dtype)  # a placeholder cannot be inside a loop
        self.wiring.inlets[drawn.name] = op.outputs[0].name
        return drawn

    def _noises(self, steps: Any, time: Any, rows: Any) -> list[Any]:
        by_use = list(zip(zip(*self._recurrence.noises, strict=True), self._step.noise_widths, strict=True))
        if not self._recurrence.is_loop:
            return [tf.stack([self._draw(op, rows, width, False) for op in ops]) for ops, width in by_use]
        noises = []
        for (op,), width in by_use:

            def draw(index: Any, drawn: Any, op: Any = op, width: int = width) -> Any:
                # The shape depends on the last draw's place, which keeps the draws in order.
                return index + 1, drawn.write(index, self._draw(op, rows + tf.minimum(index, 0), width, True))

            start = 0, tf.TensorArray(self._step.dtype, steps, element_shape=[None, width])
            drawn = tf.while_loop(lambda index, _: index < steps, draw, start, parallel_iterations=1)[1].stack()
            noises.append(tf.pad(drawn, [[0, time - steps], [0, 0], [0, 0]]))
            noises[-1].set_shape([None, None, width])
        return noises

    def _backward(self, gradient: Gradient, results: list[tuple[list[int], Any]]) -> None:
        recurrence, step, fitting = self._recurrence, self._step, self._fitting
        numbers = {number for numbers, _ in results for number in numbers}
        first_weight = len(recurrence.inputs) + len(recurrence.initial)
        weights = frozenset(number - first_weight for number in numbers if number >= first_weight)
        run = compiled.backward(step, self._has_lengths, loops.Wanted(min(numbers) < len(recurrence.inputs), weights))

        to_outputs = fitting.split(self._sequence(gradient.to_outputs, step.output_width, zeros=self._outputs))
        to_last = [fitting.split(one) for one in rolling.filled(self._states(gradient.to_states), self._last)]
        runs = list(map(run, self._batches, self._histories, to_outputs, _per_part(to_last, self._parts)))
        to_inputs = self._entries(fitting.join([own.inputs[0] for own in runs])) if runs[0].inputs else []
        to_initial = [fitting.join(parts) for parts in zip(*(own.initial for own in runs), strict=True)]
        to_weights = loops.weight_gradients(step, self._batches[0].steps, runs)
        found = rolling.by_source(recurrence, to_inputs, to_initial, to_weights)
        for own_numbers, tensor in results:
            self.wiring.outlets[tensor.name] = rolling.total(found, own_numbers).name
