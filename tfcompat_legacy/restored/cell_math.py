"""The formulas that several cells and decoders share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tfcompat_legacy.runtime.modern import tf


def clipped(values: Any, limit: Any) -> Any:
    return values if limit is None else tf.clip_by_value(values, -limit, limit)


def blend(gate: Any, kept: Any, new: Any) -> Any:
    return gate * kept + (1 - gate) * new


def lstm_step(
    gates: Sequence[Any],
    memory: Any,
    forget_bias: Any,
    activation: Callable[[Any], Any] | None = None,
    peepholes: Sequence[Any] | None = None,
    adjust: Callable[[Any], Any] | None = None,
    candidate_activation: Callable[[Any], Any] | None = None,
) -> tuple[Any, Any]:
    """An LSTM's next memory and output.

    `gates` are the write, candidate, forget and read gates before their activations. A write gate of None is
    coupled to the forget gate. `peepholes` weigh the memory for the forget, write and read gates. `adjust` clips
    or normalizes the new memory.
    """
    write, candidate, forget, read = gates
    activation = activation or tf.tanh
    if peepholes:
        forget += peepholes[0] * memory
        write = None if write is None else write + peepholes[1] * memory
    keep = tf.sigmoid(forget + forget_bias)
    admit = 1 - keep if write is None else tf.sigmoid(write)
    memory = keep * memory + admit * (candidate_activation or activation)(candidate)
    if adjust:
        memory = adjust(memory)
    if peepholes:
        read += peepholes[2] * memory
    return memory, activation(memory) * tf.sigmoid(read)


def gru_step(gates: Any, state: Any, candidate: Callable[[Any], Any]) -> Any:
    """A GRU's next state. `gates` holds the reset and update gates; `candidate` takes the opened reset gate."""
    reset, update = tf.split(tf.sigmoid(gates), 2, 1)
    return blend(update, state, candidate(reset))


def sharded_matrix(name: str, rows: int, columns: int, dtype: Any, shards: int | None, initializer: Any = None) -> Any:
    """A matrix kept as NAME_0, NAME_1 and so on, where the first shards take the spare rows."""
    shards = shards or 1
    each, spare = divmod(rows, shards)
    if not each:
        raise ValueError(f"{shards} shards are too many for a matrix of {rows} rows")
    parts = [
        tf.get_variable(f"{name}_{index}", [each + (index < spare), columns], dtype, initializer)
        for index in range(shards)
    ]
    return parts[0] if shards == 1 else tf.concat(parts, 0)


def depth(tensor: Any) -> int:
    """The size of the last dimension, which must be known."""
    size = tensor.shape.as_list()[-1] if tensor.shape.ndims else None
    if size is None:
        raise ValueError(f"the last dimension of {tensor} must be known; give it with set_shape")
    return size


def size_along(tensor: Any, axis: int) -> Any:
    """One dimension's size: a number if it is known, and otherwise a tensor."""
    size = None if tensor.shape.ndims is None else tensor.shape.as_list()[axis]
    return tf.shape(tensor)[axis] if size is None else size


def additive_scores(weights: Any, keys: Any, query: Any) -> Any:
    """Bahdanau's scores [batch, time], for keys [batch, time, units] and a query [batch, units]."""
    return tf.reduce_sum(weights * tf.tanh(keys + tf.expand_dims(query, 1)), 2)


def product_scores(keys: Any, query: Any) -> Any:
    """Luong's scores [batch, time], for keys [batch, time, units] and a query [batch, units]."""
    if not query.shape[-1:].is_compatible_with(keys.shape[-1:]):
        raise ValueError(
            f"Luong attention needs a query as deep as its keys, but their shapes are {query.shape} and {keys.shape}. "
            "Set num_units to the cell's output size."
        )
    return tf.squeeze(tf.matmul(tf.expand_dims(query, 1), keys, transpose_b=True), [1])


def context_vector(alignments: Any, values: Any) -> Any:
    """The sum over time of values [batch, time, depth], weighed by alignments [batch, time]."""
    return tf.squeeze(tf.matmul(tf.expand_dims(alignments, 1), values), [1])
