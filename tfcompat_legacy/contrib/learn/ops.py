"""tf.contrib.learn.ops: embeddings, output layers and a small sequence-to-sequence kit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.runtime import overlay

__all__ = [
    "categorical_variable", "embedding_lookup", "mean_squared_error_regressor", "one_hot_matrix", "rnn_decoder",
    "rnn_seq2seq", "seq2seq_inputs", "sequence_classifier", "softmax_classifier",
]  # fmt: skip


def embedding_lookup(params: Any, ids: Any, name: str = "embedding_lookup") -> Any:
    return tf.nn.embedding_lookup(tf.convert_to_tensor(params), ids, name=name)


def categorical_variable(tensor_in: Any, n_classes: int, embedding_size: int, name: str) -> Any:
    with tf.variable_scope(name):
        return embedding_lookup(tf.get_variable(f"{name}_embeddings", [n_classes, embedding_size]), tensor_in)


def one_hot_matrix(tensor_in: Any, num_classes: int, on_value: float = 1.0, off_value: float = 0.0) -> Any:
    return tf.one_hot(tf.cast(tensor_in, tf.int64), num_classes, on_value, off_value)


def mean_squared_error_regressor(tensor_in: Any, labels: Any, weights: Any, biases: Any,
                                 name: str | None = None) -> tuple[Any, Any]:  # fmt: skip
    with tf.name_scope(name, "mean_squared_error_regressor"):
        outputs = tf.nn.xw_plus_b(tensor_in, weights, biases)
        predictions = tf.squeeze(outputs, [1]) if labels.shape.ndims == 1 else outputs
        return predictions, tf.losses.mean_squared_error(labels, predictions)


def softmax_classifier(tensor_in: Any, labels: Any, weights: Any, biases: Any, class_weight: Any = None,
                       name: str | None = None) -> tuple[Any, Any]:  # fmt: skip
    """`class_weight` scales the logits, not the loss."""
    with tf.name_scope(name, "softmax_classifier"):
        logits = tf.nn.xw_plus_b(tensor_in, weights, biases)
        if class_weight is not None:
            logits *= class_weight
        return tf.nn.softmax(logits), tf.losses.softmax_cross_entropy(labels, logits)


def sequence_classifier(decoding: Sequence[Any], labels: Sequence[Any], sampling_decoding: Any = None,
                        name: str | None = None) -> tuple[Any, Any]:  # fmt: skip
    """Probabilities as [batch, time, class], and the cross entropy summed over batch and time."""
    with tf.name_scope(name, "sequence_classifier"):
        steps = len(decoding)
        losses = tf.nn.softmax_cross_entropy_with_logits(labels=tf.stack(labels[:steps]), logits=tf.stack(decoding))
        return tf.nn.softmax(tf.stack((sampling_decoding or decoding)[:steps], axis=1)), tf.reduce_sum(losses)


def seq2seq_inputs(x: Any, y: Any, input_length: int, output_length: int, sentinel: Any = None,
                   name: str | None = None) -> tuple[list[Any], list[Any], list[Any]]:  # fmt: skip
    """The steps of the encoder's input, of the decoder's input and of its target."""
    with tf.name_scope(name, "seq2seq_inputs"):
        sources, targets = tf.unstack(x, axis=1), tf.unstack(y, axis=1)
        mark = tf.zeros_like(targets[0], tf.float32) if sentinel is None else sentinel
        return sources, [mark, *targets], [*targets, mark]


def rnn_decoder(decoder_inputs: Sequence[Any], initial_state: Any, cell: Any, scope: Any = None) -> tuple[Any, ...]:
    """Outputs and states with the given inputs, then outputs and states with each output fed back."""
    with tf.variable_scope(scope or "dnn_decoder") as variables:
        outputs, states = [], [initial_state]
        for step in decoder_inputs:
            output, state = cell(step, states[-1])
            variables.reuse_variables()
            outputs.append(output)
            states.append(state)
        # The feedback starts over from the initial state, as it always has.
        fed_outputs, fed_states = outputs[:1], [initial_state, initial_state]
        while len(fed_outputs) < len(outputs):
            output, state = cell(fed_outputs[-1], fed_states[-1])
            fed_outputs.append(output)
            fed_states.append(state)
    return outputs, states, fed_outputs, fed_states


def rnn_seq2seq(encoder_inputs: Sequence[Any], decoder_inputs: Sequence[Any], encoder_cell: Any,
                decoder_cell: Any = None, dtype: Any = tf.float32, scope: Any = None) -> tuple[Any, ...]:  # fmt: skip
    with tf.variable_scope(scope or "rnn_seq2seq"):
        _, state = overlay.resolve("tf.nn.static_rnn")(encoder_cell, encoder_inputs, dtype=dtype)
        return rnn_decoder(decoder_inputs, state, decoder_cell or encoder_cell)
