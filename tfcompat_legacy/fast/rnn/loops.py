"""A step, run over time and back. The same ops serve TensorFlow's executor and XLA."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from tfcompat_legacy.fast.rnn.step import Step
from tfcompat_legacy.runtime.modern import tf


class Batch(NamedTuple):
    """What a run over time reads. Sequences are time-major, and may be longer than `steps`."""

    inputs: Any
    noises: list[Any]
    weights: list[Any]
    lengths: Any  # or None
    steps: Any


class History(NamedTuple):
    """What the way back needs of each step. All else is cheaper to compute again than to store."""

    states: list[Any]  # before the step
    products: list[Any]


class Wanted(NamedTuple):
    """The gradients to compute, besides those of the initial states."""

    inputs: bool
    weights: frozenset[int]


def _empty_sequences(step: Step, batch: Batch, widths: Sequence[int]) -> list[Any]:
    time, rows = tf.unstack(tf.shape(batch.inputs), 3)[:2]
    return [
        tf.raw_ops.TensorListReserve(element_shape=[rows, width], num_elements=time, element_dtype=step.dtype)
        for width in widths
    ]


def _written(sequences: Sequence[Any], time: Any, values: Sequence[Any]) -> list[Any]:
    return [
        tf.raw_ops.TensorListSetItem(input_handle=sequence, index=time, item=value)
        for sequence, value in zip(sequences, values, strict=True)
    ]


def _stacked(step: Step, sequences: Sequence[Any], widths: Sequence[int]) -> list[Any]:
    """The steps that were not written are zeros."""
    return [
        tf.raw_ops.TensorListStack(input_handle=sequence, element_shape=[-1, width], element_dtype=step.dtype)
        for sequence, width in zip(sequences, widths, strict=True)
    ]


def _at(time: Any, sequences: Sequence[Any]) -> list[Any]:
    return [tf.raw_ops.GatherV2(params=sequence, indices=time, axis=0) for sequence in sequences]


def _joined(blocks: list[Any]) -> Any:
    return blocks[0] if len(blocks) == 1 else tf.concat(blocks, 1)


def _masked(batch: Batch, time: Any, states: Sequence[Any], output: Any, new_states: list[Any]) -> list[Any]:
    """The output and the new states, where a sequence that has ended gives zeros and keeps its state."""
    if batch.lengths is None:
        return [output, *new_states]
    ended = time >= batch.lengths
    pairs = zip([tf.zeros_like(output), *states], [output, *new_states], strict=True)
    return [tf.where(ended, old, new) for old, new in pairs]


def _while(condition: Any, body: Any, start: list[Any]) -> Any:
    def invariant(value: Any) -> Any:
        is_state = value.shape.ndims == 2 and value.shape.as_list()[0] is None
        return value.shape if is_state else tf.TensorShape(None if value.shape.ndims else value.shape)

    invariants = tf.nest.map_structure(invariant, start)
    return tf.while_loop(condition, body, start, invariants, parallel_iterations=1, return_same_structure=True)


def _as_states(step: Step, values: Sequence[Any]) -> list[Any]:
    states = [tf.identity(value) for value in values]
    for state, width in zip(states, step.state_widths, strict=True):
        state.set_shape([None, width])
    return states


def product_widths(step: Step, axis: int) -> list[int]:
    return [step.weight_shapes[number][axis] for number in step.matrices]


def forward(step: Step, batch: Batch, initial: list[Any], keep_history: bool) -> tuple[Any, list[Any], History]:
    """The outputs, the last states, and the history if it is kept."""
    widths = [step.output_width, *(step.state_widths + tuple(product_widths(step, 1)) if keep_history else ())]

    def body(time: Any, states: list[Any], sequences: list[Any]) -> list[Any]:
        states, products = _as_states(step, states), []

        def multiply(number: int, blocks: list[Any]) -> Any:
            products.append(tf.matmul(_joined(blocks), batch.weights[step.matrices[number]]))
            return products[-1]

        x, *noises = _at(time, [batch.inputs, *batch.noises])
        output, *new_states = _masked(batch, time, states, *step.apply(x, states, batch.weights, noises, multiply))
        values = [output, *states, *products] if keep_history else [output]
        return [time + 1, new_states, _written(sequences, time, values)]

    start = [tf.constant(0), _as_states(step, initial), _empty_sequences(step, batch, widths)]
    _, last, sequences = _while(lambda time, *_: time < batch.steps, body, start)
    outputs, *kept = _stacked(step, sequences, widths)
    return outputs, _as_states(step, last), History(kept[: len(initial)], kept[len(initial) :])


class Backward(NamedTuple):
    """The gradients that a run back gives. Those of the matrices are still to be multiplied out."""

    inputs: list[Any]  # one, if wanted
    initial: list[Any]
    others: dict[int, Any]  # of the weights that are not in products, by number
    factors: dict[int, list[Any]]  # by product: its operand over time, and its gradient over time


def backward(
    step: Step, batch: Batch, history: History, to_outputs: Any, to_last: list[Any], wanted: Wanted
) -> Backward:
    products = [number for number, weight in enumerate(step.matrices) if weight in wanted.weights]
    others = sorted(wanted.weights - set(step.matrices))
    widths = [step.input_width] * wanted.inputs
    widths += [product_widths(step, axis)[number] for number in products for axis in (0, 1)]
    transposed = [  # once, ahead of the loop, and in blocks: the input's block is often not needed
        [tf.transpose(block) for block in tf.split(batch.weights[number], list(sizes))]
        for number, sizes in zip(step.matrices, step.block_widths, strict=True)
    ]

    def body(time: Any, to_states: list[Any], sums: list[Any], sequences: list[Any]) -> list[Any]:
        x, to_output, *noises = _at(time, [batch.inputs, to_outputs, *batch.noises])
        states, results = _at(time, history.states), _at(time, history.products)
        weights = [tf.identity(weight) if number in others else weight for number, weight in enumerate(batch.weights)]
        factors = {}

        def multiply(number: int, blocks: list[Any]) -> Any:
            """The stored product, with the gradient of one that is computed."""

            def gradient(op: Any, to_product: Any, *_: Any) -> list[Any]:
                factors[number] = [_joined(blocks), to_product]
                return [None, *(tf.matmul(to_product, block) for block in transposed[number])]

            product = tf.identity_n([results[number], *blocks])[0]
            product.op._gradient_function = gradient
            return product

        ends = _masked(batch, time, states, *step.apply(x, states, weights, noises, multiply))
        sources = [*states, *(weights[number] for number in others), *[x] * wanted.inputs]
        found = tf.gradients(ends, sources, [to_output, *_as_states(step, to_states)], unconnected_gradients="zero")
        to_states, to_others, to_input = _cut(found, len(states), len(others))
        sums = [total + part for total, part in zip(sums, to_others, strict=True)]
        values = to_input + [factor for number in products for factor in factors[number]]
        return [time - 1, _as_states(step, to_states), sums, _written(sequences, time, values)]

    zeros = [tf.zeros(step.weight_shapes[number], step.dtype) for number in others]
    start = [batch.steps - 1, _as_states(step, to_last), zeros, _empty_sequences(step, batch, widths)]
    _, to_initial, sums, sequences = _while(lambda time, *_: time >= 0, body, start)
    to_inputs, factors = _cut(_stacked(step, sequences, widths), wanted.inputs)
    pairs = {number: factors[2 * index : 2 * index + 2] for index, number in enumerate(products)}
    return Backward(to_inputs, _as_states(step, to_initial), dict(zip(others, sums, strict=True)), pairs)


def _cut(items: list[Any], *sizes: int) -> list[list[Any]]:
    """Runs of these sizes, and the rest."""
    runs = []
    for size in sizes:
        runs.append(items[:size])
        items = items[size:]
    return [*runs, items]


def weight_gradients(step: Step, steps: Any, runs: Collection[Backward]) -> dict[int, Any]:
    """The weights' gradients, summed over `runs`. A matrix's is one large product over all steps and rows."""
    terms: dict[int, list[Any]] = {}
    for run in runs:
        for number, gradient in run.others.items():
            terms.setdefault(number, []).append(gradient)
        for product, factors in run.factors.items():
            number = step.matrices[product]
            sizes = zip(factors, step.weight_shapes[number], strict=True)
            operand, to_product = (tf.reshape(factor[:steps], [-1, width]) for factor, width in sizes)
            terms.setdefault(number, []).append(tf.matmul(operand, to_product, transpose_a=True))
    return {number: tf.add_n(parts) for number, parts in terms.items()}
