"""Whole encoder-decoder models."""

from __future__ import annotations

import copy
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from tfcompat_legacy.contrib.legacy_seq2seq import decoders
from tfcompat_legacy.contrib.legacy_seq2seq.decoders import Decoded, LoopFunction
from tfcompat_legacy.restored.cell_wrappers import EmbeddingWrapper, OutputProjectionWrapper
from tfcompat_legacy.runtime import overlay, target
from tfcompat_legacy.runtime.modern import tf


def _encode(cell: Any, inputs: Sequence[Any], dtype: Any, scope: Any = None) -> Decoded:
    return overlay.resolve("tf.nn.static_rnn")(cell, inputs, dtype=dtype, scope=scope)


def _twin(cell: Any, role: Any = "encoder") -> Any:
    """From 1.2 a cell owns its variables, so each other role gets a copy of it.

    TensorFlow could not copy a cell that had run. Here the copy is kept, so one cell can serve every bucket.
    """
    if target.within("-1.1"):
        return cell
    twins = vars(cell).setdefault("_twins", {})
    if role not in twins:
        shared = (twins, tf.get_default_graph(), *tf.global_variables())
        twins[role] = copy.deepcopy(cell, {id(thing): thing for thing in shared})
    return twins[role]


def _with_logits(cell: Any, num_symbols: int, output_projection: Any) -> Any:
    return OutputProjectionWrapper(cell, num_symbols) if output_projection is None else cell


def _decode(decoder: Callable[..., Decoded], feed_previous: Any, update_in_branches: bool = False) -> Decoded:
    """Call `decoder` for a `feed_previous` that is a Python value or, with both graphs built, a tensor."""
    if not tf.is_tensor(feed_previous):
        return decoder(feed_previous=feed_previous, update_embedding_for_previous=True)

    def branch(feed: bool) -> Decoded:
        with tf.variable_scope(tf.get_variable_scope(), reuse=None if feed else True):
            return decoder(feed_previous=feed, update_embedding_for_previous=update_in_branches)

    return tf.cond(feed_previous, partial(branch, True), partial(branch, False), strict=True)


def basic_rnn_seq2seq(
    encoder_inputs: Sequence[Any], decoder_inputs: Sequence[Any], cell: Any, dtype: Any = tf.float32, scope: Any = None
) -> Decoded:
    """Encode, then decode from the last state, with separate weights."""
    with tf.variable_scope(scope or "basic_rnn_seq2seq"):
        _, state = _encode(_twin(cell), encoder_inputs, dtype)
        return decoders.rnn_decoder(decoder_inputs, state, cell)


def tied_rnn_seq2seq(
    encoder_inputs: Sequence[Any],
    decoder_inputs: Sequence[Any],
    cell: Any,
    loop_function: LoopFunction = None,
    dtype: Any = tf.float32,
    scope: Any = None,
) -> Decoded:
    """Encode, then decode from the last state, with the same weights."""
    scope = scope or "tied_rnn_seq2seq"
    with tf.variable_scope("combined_tied_rnn_seq2seq") as combined:
        _, state = _encode(cell, encoder_inputs, dtype, scope)
        combined.reuse_variables()
        return decoders.rnn_decoder(decoder_inputs, state, cell, loop_function, scope)


def embedding_rnn_seq2seq(
    encoder_inputs: Sequence[Any],
    decoder_inputs: Sequence[Any],
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Decoded:
    """basic_rnn_seq2seq over symbols."""
    with tf.variable_scope(scope or "embedding_rnn_seq2seq", dtype=dtype) as variables:
        encoder = EmbeddingWrapper(_twin(cell), num_encoder_symbols, embedding_size)
        _, state = _encode(encoder, encoder_inputs, variables.dtype)
        cell = _with_logits(cell, num_decoder_symbols, output_projection)
        arguments = (decoder_inputs, state, cell, num_decoder_symbols, embedding_size, output_projection)
        return _decode(partial(decoders.embedding_rnn_decoder, *arguments), feed_previous)


def embedding_tied_rnn_seq2seq(
    encoder_inputs: Sequence[Any],
    decoder_inputs: Sequence[Any],
    cell: Any,
    num_symbols: int,
    embedding_size: int,
    num_decoder_symbols: int | None = None,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> Decoded:
    """tied_rnn_seq2seq over symbols, with one embedding for both sides."""
    with tf.variable_scope(scope or "embedding_tied_rnn_seq2seq", dtype=dtype) as variables:
        table = decoders.symbol_embedding(num_symbols, embedding_size, output_projection)
        sources, targets = decoders.embed(table, encoder_inputs), decoders.embed(table, decoder_inputs)
        cell = _with_logits(cell, num_decoder_symbols or num_symbols, output_projection)

        def decoder(feed_previous: bool, update_embedding_for_previous: bool) -> Decoded:
            feed = decoders.greedy_loop_function(table, output_projection, update_embedding_for_previous)
            return tied_rnn_seq2seq(sources, targets, cell, feed if feed_previous else None, variables.dtype)

        return _decode(decoder, feed_previous)


def embedding_attention_seq2seq(
    encoder_inputs: Sequence[Any],
    decoder_inputs: Sequence[Any],
    cell: Any,
    num_encoder_symbols: int,
    num_decoder_symbols: int,
    embedding_size: int,
    num_heads: int = 1,
    output_projection: Any = None,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
    initial_state_attention: bool = False,
) -> Decoded:
    """embedding_rnn_seq2seq whose decoder attends to the encoder's outputs."""
    with tf.variable_scope(scope or "embedding_attention_seq2seq", dtype=dtype) as variables:
        encoder = EmbeddingWrapper(_twin(cell), num_encoder_symbols, embedding_size)
        outputs, state = _encode(encoder, encoder_inputs, variables.dtype)
        cell = _with_logits(cell, num_decoder_symbols, output_projection)
        decoder = partial(
            decoders.embedding_attention_decoder,
            *(decoder_inputs, state, tf.stack(outputs, 1), cell, num_decoder_symbols, embedding_size, num_heads),
            output_projection=output_projection,
            initial_state_attention=initial_state_attention,
        )
        return _decode(decoder, feed_previous)


def one2many_rnn_seq2seq(
    encoder_inputs: Sequence[Any],
    decoder_inputs_dict: Mapping[Any, Sequence[Any]],
    enc_cell: Any,
    dec_cells_dict: Mapping[Any, Any],
    num_encoder_symbols: int,
    num_decoder_symbols_dict: Mapping[Any, int],
    embedding_size: int,
    feed_previous: Any = False,
    dtype: Any = None,
    scope: Any = None,
) -> tuple[dict[Any, list[Any]], dict[Any, Any]]:
    """One encoder and several decoders. Gives the outputs and the last states, by decoder."""
    if set(dec_cells_dict) != set(decoder_inputs_dict):
        raise ValueError(f"the decoders {list(decoder_inputs_dict)} need cells, but got {list(dec_cells_dict)}")
    outputs, states = {}, {}
    with tf.variable_scope(scope or "one2many_rnn_seq2seq", dtype=dtype) as variables:
        encoder = EmbeddingWrapper(enc_cell, num_encoder_symbols, embedding_size)
        _, state = _encode(encoder, encoder_inputs, variables.dtype)
        for name, inputs in decoder_inputs_dict.items():
            symbols = num_decoder_symbols_dict[name]
            cell = OutputProjectionWrapper(dec_cells_dict[name], symbols)
            decoder = partial(decoders.embedding_rnn_decoder, inputs, state, cell, symbols, embedding_size)
            with tf.variable_scope(f"one2many_decoder_{name}"):
                outputs[name], states[name] = _decode(decoder, feed_previous, update_in_branches=True)
    return outputs, states


def one2many_with_one_cell(encoder_inputs: Any, decoder_inputs_dict: Any, cell: Any, *args: Any, **kwargs: Any) -> Any:
    """one2many_rnn_seq2seq as it was up to 1.0, when one cell served every side."""
    cells = {name: _twin(cell, ("decoder", name)) for name in decoder_inputs_dict}
    return one2many_rnn_seq2seq(encoder_inputs, decoder_inputs_dict, cell, cells, *args, **kwargs)
