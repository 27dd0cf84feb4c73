"""tensorflow.models.rnn.translate.seq2seq_model: an attention model for each bucket of sentence lengths."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import partial
from typing import Any

from tfcompat_legacy.contrib import legacy_seq2seq
from tfcompat_legacy.restored.models.translation_data import GO_ID, PAD_ID
from tfcompat_legacy.runtime import overlay
from tfcompat_legacy.runtime.modern import np, tf

__all__ = ["Seq2SeqModel"]


def _placeholders(name: str, count: int, dtype: Any) -> list[Any]:
    return [tf.placeholder(dtype, [None], f"{name}{index}") for index in range(count)]


def _stacked_cell(size: int, layers: int, use_lstm: bool) -> Any:
    cells = overlay.resolve("tf.nn.rnn_cell")
    stack = [(cells.BasicLSTMCell if use_lstm else cells.GRUCell)(size) for _ in range(layers)]
    return cells.MultiRNNCell(stack) if layers > 1 else stack[0]


def _sampled_softmax(size: int, symbols: int, samples: int, dtype: Any) -> tuple[Any, Any]:
    """The output projection, and a loss that looks at only some symbols."""
    rows, biases = tf.get_variable("proj_w", [symbols, size], dtype), tf.get_variable("proj_b", [symbols], dtype)

    def loss(labels: Any, logits: Any) -> Any:
        weights, offsets, inputs = (tf.cast(tensor, tf.float32) for tensor in (rows, biases, logits))
        sampled = overlay.resolve("tf.nn.sampled_softmax_loss")(
            weights, offsets, labels=labels[:, None], inputs=inputs, num_sampled=samples, num_classes=symbols
        )
        return tf.cast(sampled, dtype)

    return (tf.transpose(rows), biases), loss


def _padded(sentences: Sequence[Sequence[int]], length: int) -> Any:
    """An array [length, sentences]."""
    steps = np.full((length, len(sentences)), PAD_ID, np.int32)
    for column, sentence in enumerate(sentences):
        steps[: len(sentence), column] = sentence[:length]
    return steps


class Seq2SeqModel:
    """`forward_only` builds it for greedy decoding, and without training steps."""

    def __init__(
        self,
        source_vocab_size: int,
        target_vocab_size: int,
        buckets: Sequence[tuple[int, int]],
        size: int,
        num_layers: int,
        max_gradient_norm: float,
        batch_size: int,
        learning_rate: float,
        learning_rate_decay_factor: float,
        use_lstm: bool = False,
        num_samples: int = 512,
        forward_only: bool = False,
        dtype: Any = tf.float32,
    ) -> None:
        self.source_vocab_size, self.target_vocab_size = source_vocab_size, target_vocab_size
        self.buckets, self.batch_size = buckets, batch_size
        self.learning_rate = tf.Variable(float(learning_rate), trainable=False, dtype=dtype)
        self.learning_rate_decay_op = self.learning_rate.assign(self.learning_rate * learning_rate_decay_factor)
        self.global_step = tf.Variable(0, trainable=False)
        longest_source, longest_target = buckets[-1]
        self.encoder_inputs = _placeholders("encoder", longest_source, tf.int32)
        self.decoder_inputs = _placeholders("decoder", longest_target + 1, tf.int32)
        self.target_weights = _placeholders("weight", longest_target + 1, dtype)

        projection = loss = None
        if 0 < num_samples < target_vocab_size:
            projection, loss = _sampled_softmax(size, target_vocab_size, num_samples, dtype)
        new_cell = partial(_stacked_cell, size, num_layers, use_lstm)

        def model(sources: Any, targets: Any) -> Any:
            return legacy_seq2seq.embedding_attention_seq2seq(
                sources, targets, new_cell(), source_vocab_size, target_vocab_size, size,
                output_projection=projection, feed_previous=forward_only, dtype=dtype,
            )  # fmt: skip

        self.outputs, self.losses = legacy_seq2seq.model_with_buckets(
            self.encoder_inputs, self.decoder_inputs, self.decoder_inputs[1:], self.target_weights, buckets, model, loss
        )
        if not forward_only:
            self._add_training_steps(max_gradient_norm)
        elif projection is not None:
            self.outputs = [[tf.nn.xw_plus_b(step, *projection) for step in steps] for steps in self.outputs]
        self.saver = tf.train.Saver(tf.global_variables())

    def _add_training_steps(self, max_gradient_norm: float) -> None:
        variables, optimizer = tf.trainable_variables(), tf.train.GradientDescentOptimizer(self.learning_rate)
        self.gradient_norms, self.updates = [], []
        for loss in self.losses:
            gradients, norm = tf.clip_by_global_norm(tf.gradients(loss, variables), max_gradient_norm)
            self.gradient_norms.append(norm)
            self.updates.append(optimizer.apply_gradients(zip(gradients, variables, strict=True), self.global_step))

    def step(
        self,
        session: Any,
        encoder_inputs: Sequence[Any],
        decoder_inputs: Sequence[Any],
        target_weights: Sequence[Any],
        bucket_id: int,
        forward_only: bool,
    ) -> tuple[Any, Any, Any]:
        """The gradient's norm, the loss and the outputs. Training gives no outputs, and `forward_only` no norm."""
        source_length, length = self.buckets[bucket_id]
        feed = {self.decoder_inputs[length]: np.zeros([self.batch_size], np.int32)}
        for name, steps, wanted in (
            ("encoder_inputs", encoder_inputs, source_length),
            ("decoder_inputs", decoder_inputs, length),
            ("target_weights", target_weights, length),
        ):
            if len(steps) != wanted:
                raise ValueError(f"bucket {bucket_id} needs {wanted} steps of {name}, but got {len(steps)}")
            feed.update(zip(getattr(self, name), steps, strict=False))
        if forward_only:
            loss, *outputs = session.run([self.losses[bucket_id], *self.outputs[bucket_id]], feed)
            return None, loss, outputs
        _, norm, loss = session.run(
            [self.updates[bucket_id], self.gradient_norms[bucket_id], self.losses[bucket_id]], feed
        )
        return norm, loss, None

    def get_batch(self, data: Any, bucket_id: int) -> tuple[list[Any], list[Any], list[Any]]:
        """Random pairs from `data[bucket_id]`, as `step` takes them. The sources are padded and then reversed."""
        source_length, length = self.buckets[bucket_id]
        pairs = [random.choice(data[bucket_id]) for _ in range(self.batch_size)]
        # Of a source that is too long, the end is kept.
        sources = _padded([source[-source_length:] for source, _ in pairs], source_length)[::-1]
        targets = _padded([[GO_ID, *sentence] for _, sentence in pairs], length)
        weights = np.zeros(targets.shape, np.float32)
        weights[:-1] = targets[1:] != PAD_ID
        return list(sources), list(targets), list(weights)
