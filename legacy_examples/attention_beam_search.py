# Written for TensorFlow 1.12.
"""Learn to reverse sequences with attention, save the model, restore it and decode with a beam search."""

import tfcompat_legacy  # noqa: F401

import json
import os
import shutil
import tempfile

import numpy as np
import tensorflow as tf
from tensorflow.contrib import rnn, seq2seq
from tensorflow.python.layers.core import Dense

GO, END, SYMBOLS, UNITS, LENGTH, BEAMS = 0, 1, 6, 16, 3, 3
BATCH = 128
random = np.random.RandomState(0)


def initializer(shape, dtype=None, partition_info=None):
    return tf.constant(random.uniform(-0.3, 0.3, shape), tf.float32)


def encoder_and_cell(sources, copies):
    """The embedding, the decoder's cell and its first state, with `copies` rows for each source."""
    embedding = tf.get_variable("embedding", [SYMBOLS, UNITS])
    encoded = tf.nn.dynamic_rnn(rnn.GRUCell(UNITS), tf.nn.embedding_lookup(embedding, sources), dtype=tf.float32)
    memory, state = seq2seq.tile_batch(encoded, copies)
    cell = seq2seq.AttentionWrapper(rnn.GRUCell(UNITS), seq2seq.BahdanauAttention(UNITS, memory), UNITS)
    return embedding, cell, cell.zero_state(len(sources) * copies, tf.float32).clone(cell_state=state)


def train(path):
    sources = random.randint(2, SYMBOLS, (BATCH, LENGTH))
    targets = np.pad(sources[:, ::-1], [(0, 0), (1, 1)], "constant", constant_values=(GO, END))
    with tf.variable_scope("model", initializer=initializer):
        embedding, cell, state = encoder_and_cell(sources, 1)
        helper = seq2seq.TrainingHelper(tf.nn.embedding_lookup(embedding, targets[:, :-1]), [LENGTH + 1] * BATCH)
        outputs, _, _ = seq2seq.dynamic_decode(seq2seq.BasicDecoder(cell, helper, state, Dense(SYMBOLS)))
    loss = seq2seq.sequence_loss(outputs.rnn_output, tf.constant(targets[:, 1:]), tf.ones([BATCH, LENGTH + 1]))
    step = tf.train.AdamOptimizer(0.02).minimize(loss)
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        losses = [float(sess.run([loss, step])[0]) for _ in range(41)]
        tf.train.Saver(tf.trainable_variables()).save(sess, path)
    return losses[::10]


def predict(path, sources):
    with tf.variable_scope("model"):
        embedding, cell, state = encoder_and_cell(sources, BEAMS)
        decoder = seq2seq.BeamSearchDecoder(cell, embedding, [GO] * len(sources), END, state, BEAMS, Dense(SYMBOLS))
        outputs, _, _ = seq2seq.dynamic_decode(decoder, maximum_iterations=LENGTH + 1)
    with tf.Session() as sess:
        tf.train.Saver().restore(sess, path)
        return sess.run(outputs.predicted_ids)[:, :, 0].tolist()


folder = tempfile.mkdtemp()
try:
    losses = train(os.path.join(folder, "model"))
    tf.reset_default_graph()
    best = predict(os.path.join(folder, "model"), np.array([[2, 3, 4], [5, 5, 2]]))
finally:
    shutil.rmtree(folder)
print(json.dumps({"losses": losses, "reversed": best}))
