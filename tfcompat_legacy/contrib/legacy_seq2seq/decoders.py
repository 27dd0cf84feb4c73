"""Decoders that unroll a cell over a list of steps."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from tfcompat_legacy.restored.cell_math import additive_scores, context_vector, depth, size_along
from tfcompat_legacy.restored.linear import linear
from tfcompat_legacy.runtime.modern import tf

Decoded = tuple[list[Any], Any]  # each step's output, and the last state
LoopFunction = Callable[[Any, int], Any] | None


def greedy_loop_function(embedding: Any, output_projection: Any = None, update_embedding: bool = True) -> LoopFunction:
    """Feeds a decoder the embedding of its likeliest symbol."""

    def embed_likeliest(output: Any, _: int) -> Any:
        logits = output if output_projection is None else tf.nn.xw_plus_b(output, *output_projection)
        embedded = tf.nn.embedding_lookup(embedding, tf.argmax(logits, 1))
        return embedded if update_embedding else tf.stop_gradient(embedded)

    return embed_likeliest


def symbol_embedding(num_symbols: int, embedding_size: int, output_projection: Any) -> Any:
    """The table of a decoder's symbols, which its output projection must agree with."""
    if output_projection is not None and not tf.TensorShape([num_symbols]).is_compatible_with(
        shape := tf.convert_to_tensor(output_projection[1]).shape
    ):
        raise ValueError(f"output_projection must give {num_symbols} symbols, but its biases have shape {shape}")
    return tf.get_variable("embedding", [num_symbols, embedding_size])


def embed(embedding: Any, steps: Iterable[Any]) -> list[Any]:
    return [tf.nn.embedding_lookup(embedding, ids) for ids in steps]


def _unroll(step: Callable[[Any, Any], Any], steps: Iterable[Any], state: Any, loop_function: LoopFunction) -> Decoded:
    outputs: list[Any] = []
    for index, inputs in enumerate(steps):
        if outputs:
            tf.get_variable_scope().reuse_variables()
            if loop_function is not None:
                with tf.variable_scope("loop_function"):
                    inputs = loop_function(outputs[-1], index)
        output, state = step(inputs, state)
        outputs.append(output)
    return outputs, state


def rnn_decoder(
    decoder_inputs: Iterable[Any], initial_state: Any, cell: Any, loop_function: LoopFunction = None, scope: Any = None
) -> Decoded:
    """Run `cell` over the inputs. After the first step, `loop_function(output, step)` makes them instead."""
    with tf.variable_scope(scope or "rnn_decoder"):
        return _unroll(cell, decoder_inputs, initial_state, loop_function)


def embedding_rnn_decoder(
    decoder_inputs: Iterable[Any],
    initial_state: Any,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    output_projection: Any = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    scope: Any = None,
) -> Decoded:
    """rnn_decoder over symbols."""
    with tf.variable_scope(scope or "embedding_rnn_decoder"):
        table = symbol_embedding(num_symbols, embedding_size, output_projection)
        feed = greedy_loop_function(table, output_projection, update_embedding_for_previous) if feed_previous else None
        return rnn_decoder(embed(table, decoder_inputs), initial_state, cell, feed)


def _attention_head(index: int, memory: Any) -> Callable[[Any], Any]:
    """A function from a query to what this head reads from `memory`."""
    units = depth(memory)
    keys = tf.tensordot(memory, tf.get_variable(f"AttnW_{index}", [1, 1, units, units])[0, 0], 1)
    weights = tf.get_variable(f"AttnV_{index}", [units])

    def read(query: Any) -> Any:
        with tf.variable_scope(f"Attention_{index}"):
            scores = additive_scores(weights, keys, linear(query, units, True))
            return context_vector(tf.nn.softmax(scores), memory)

    return read


def attention_decoder(
    decoder_inputs: Sequence[Any],
    initial_state: Any,
    attention_states: Any,
    cell: Any,
    output_size: int | None = None,
    num_heads: int = 1,
    loop_function: LoopFunction = None,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    """rnn_decoder that reads `attention_states` [batch, time, depth], with the cell's state as the query."""
    if not decoder_inputs:
        raise ValueError("attention_decoder needs at least one decoder input")
    if num_heads < 1:
        raise ValueError(f"num_heads must be at least 1, but is {num_heads}")
    with tf.variable_scope(scope or "attention_decoder", dtype=dtype) as variables:
        heads = [_attention_head(index, attention_states) for index in range(num_heads)]

        def attend(state: Any, reuse: bool = False) -> list[Any]:
            with tf.variable_scope(tf.get_variable_scope(), reuse=reuse or None, auxiliary_name_scope=False):
                return [read(tf.nest.flatten(state)) for read in heads]

        def step(inputs: Any, carried: Any) -> Any:
            state, contexts = carried
            output, state = cell(linear([inputs, *contexts], depth(inputs), True), state)
            contexts = attend(state, reuse=initial_state_attention)
            with tf.variable_scope("AttnOutputProjection"):
                return linear([output, *contexts], output_size or cell.output_size, True), (state, contexts)

        if initial_state_attention:
            contexts = attend(initial_state)
        else:
            shape = [size_along(decoder_inputs[0], 0), depth(attention_states)]
            contexts = [tf.zeros(shape, variables.dtype)] * num_heads
        outputs, (state, _) = _unroll(step, decoder_inputs, (initial_state, contexts), loop_function)
    return outputs, state


def embedding_attention_decoder(
    decoder_inputs: Iterable[Any],
    initial_state: Any,
    attention_states: Any,
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_size: int | None = None,
    output_projection: Any = None,
    feed_previous: bool = False,
    update_embedding_for_previous: bool = True,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    """attention_decoder over symbols."""
    with tf.variable_scope(scope or "embedding_attention_decoder", dtype=dtype):
        table = symbol_embedding(num_symbols, embedding_size, output_projection)
        feed = greedy_loop_function(table, output_projection, update_embedding_for_previous) if feed_previous else None
        return attention_decoder(
            embed(table, decoder_inputs), initial_state, attention_states, cell, output_size, num_heads, feed,
            initial_state_attention=initial_state_attention,
        )  # fmt: skip
