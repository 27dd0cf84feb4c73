"""The API of 1.0, in which a function drives the decoder.

A decoder function maps (time, cell state, cell input, cell output, context) to (finished, next state, next input,
emitted output, next context). The state and the output are None on its first call.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.contrib.seq2seq.helpers import unstack_steps
from tfcompat_legacy.private import sequences as private
from tfcompat_legacy.restored.cell_math import additive_scores, context_vector, depth, product_scores, size_along
from tfcompat_legacy.runtime.modern import tf

Function = Callable[..., Any]


def dynamic_rnn_decoder(
    cell: Any,
    decoder_fn: Function,
    inputs: Any = None,
    sequence_length: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
    name: str | None = None,
) -> tuple[Any, Any, Any]:
    """Run `cell` as `decoder_fn` directs. Gives the outputs, the last state and the last context."""
    layout = (lambda sequences: sequences) if time_major else private.transpose_batch_time
    with tf.name_scope(name, "dynamic_rnn_decoder"):
        if inputs is not None:
            spare_step = [[0, 1], [0, 0], [0, 0]]  # the function is called once more after the last input
            inputs = unstack_steps(tf.pad(layout(tf.convert_to_tensor(inputs)), spare_step))

        has_context = False  # raw_rnn puts a zero in place of a context of None

        def loop(time: Any, output: Any, state: Any, context: Any) -> Any:
            nonlocal has_context
            step = None if inputs is None else inputs.read(time)
            finished, state, step, output, context = decoder_fn(
                time, state, step, output, context if has_context else None
            )
            has_context = context is not None
            if finished is None:
                if sequence_length is None:
                    raise ValueError("dynamic_rnn_decoder needs sequence_length with a decoder_fn for training")
                finished = time >= tf.cast(sequence_length, time.dtype)
            return finished, step, state, output, context

        outputs, state, context = tf.nn.raw_rnn(cell, loop, parallel_iterations, swap_memory, scope)
        return layout(outputs.stack()), state, context


def simple_decoder_fn_train(encoder_state: Any, name: str | None = None) -> Function:
    """Start from the encoder's state, and feed the given inputs."""

    def decoder_fn(time: Any, cell_state: Any, cell_input: Any, cell_output: Any, context_state: Any) -> Any:
        return None, encoder_state if cell_state is None else cell_state, cell_input, cell_output, context_state

    return decoder_fn


def simple_decoder_fn_inference(
    output_fn: Function | None,
    encoder_state: Any,
    embeddings: Any,
    start_of_sequence_id: Any,
    end_of_sequence_id: Any,
    maximum_length: Any,
    num_decoder_symbols: Any,
    dtype: Any = tf.int32,
    name: str | None = None,
) -> Function:
    """Start from the encoder's state, and feed the likeliest symbol, for up to `maximum_length` + 1 steps."""
    batch_size = size_along(tf.nest.flatten(encoder_state)[0], 0)

    def decoder_fn(time: Any, cell_state: Any, cell_input: Any, cell_output: Any, context_state: Any) -> Any:
        if cell_input is not None:
            raise ValueError("a decoder_fn for inference makes its own inputs, so dynamic_rnn_decoder must get none")
        with tf.name_scope(name, "simple_decoder_fn_inference"):
            if cell_output is None:
                ids = tf.fill([batch_size], tf.cast(start_of_sequence_id, dtype))
                cell_state, logits, ended = encoder_state, tf.zeros([num_decoder_symbols]), tf.zeros_like(ids, tf.bool)
            else:
                logits = output_fn(cell_output) if output_fn else cell_output
                ids = tf.argmax(logits, 1, output_type=dtype)
                ended = tf.equal(ids, tf.cast(end_of_sequence_id, dtype))
            finished = ended | (time > tf.cast(maximum_length, time.dtype))
            return finished, cell_state, tf.gather(embeddings, ids), logits, context_state

    return decoder_fn


def _with_attention(plain_fn: Function, encoder_state: Any, keys: Any, values: Any, construct_fn: Function) -> Function:
    """Let the attention stand in for the cell's output, and join it to the next input."""

    def decoder_fn(time: Any, cell_state: Any, cell_input: Any, cell_output: Any, context_state: Any) -> Any:
        if cell_output is None:
            attention = tf.zeros_like(tf.nest.flatten(encoder_state)[-1])
        else:
            attention = cell_output = construct_fn(cell_output, keys, values)
        finished, state, inputs, output, context = plain_fn(time, cell_state, cell_input, cell_output, context_state)
        return finished, state, tf.concat([inputs, attention], 1), output, context

    return decoder_fn


def attention_decoder_fn_train(
    encoder_state: Any,
    attention_keys: Any,
    attention_values: Any,
    attention_score_fn: Function,
    attention_construct_fn: Function,
    name: str | None = None,
) -> Function:
    """simple_decoder_fn_train with attention. The score function acts only through the construct function."""
    plain_fn = simple_decoder_fn_train(encoder_state, name)
    return _with_attention(plain_fn, encoder_state, attention_keys, attention_values, attention_construct_fn)


def attention_decoder_fn_inference(
    output_fn: Function | None,
    encoder_state: Any,
    attention_keys: Any,
    attention_values: Any,
    attention_score_fn: Function,
    attention_construct_fn: Function,
    embeddings: Any,
    start_of_sequence_id: Any,
    end_of_sequence_id: Any,
    maximum_length: Any,
    num_decoder_symbols: Any,
    dtype: Any = tf.int32,
    name: str | None = None,
) -> Function:
    """simple_decoder_fn_inference with attention."""
    symbols = (embeddings, start_of_sequence_id, end_of_sequence_id, maximum_length, num_decoder_symbols)
    plain_fn = simple_decoder_fn_inference(output_fn, encoder_state, *symbols, dtype, name)
    return _with_attention(plain_fn, encoder_state, attention_keys, attention_values, attention_construct_fn)


def _project(inputs: Any, units: int, scope: Any) -> Any:
    with tf.variable_scope(scope, reuse=tf.get_variable_scope().reuse):
        weights = tf.get_variable(
            "weights", [depth(inputs), units], inputs.dtype, tf.glorot_uniform_initializer(),
            collections=[tf.GraphKeys.GLOBAL_VARIABLES, tf.GraphKeys.MODEL_VARIABLES],
        )  # fmt: skip
    return tf.tensordot(inputs, weights, 1)


def prepare_attention(
    attention_states: Any, attention_option: str, num_units: int, reuse: bool = False
) -> tuple[Any, Any, Function, Function]:
    """The keys, the values, a function that reads them, and one that makes the attention from what it read."""
    if attention_option not in ("bahdanau", "luong"):
        raise ValueError(f"attention_option must be 'bahdanau' or 'luong', but is {attention_option!r}")
    with tf.variable_scope("attention_keys", reuse=reuse) as scope:
        all_keys = _project(tf.convert_to_tensor(attention_states), num_units, scope)
    if attention_option == "bahdanau":
        with tf.variable_scope("attention_score", reuse=reuse):
            kernel, weights = tf.get_variable("attnW", [num_units] * 2), tf.get_variable("attnV", [num_units])
    with tf.variable_scope("attention_construct", reuse=reuse) as construct_scope:
        pass

    def score_fn(query: Any, keys: Any, values: Any) -> Any:
        if attention_option == "bahdanau":
            scores = additive_scores(weights, keys, tf.matmul(query, kernel))
        else:
            scores = product_scores(keys, query)
        return context_vector(tf.nn.softmax(scores), values)

    def construct_fn(query: Any, keys: Any, values: Any) -> Any:
        return _project(tf.concat([query, score_fn(query, keys, values)], 1), num_units, construct_scope)

    return all_keys, attention_states, score_fn, construct_fn
