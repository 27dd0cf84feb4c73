# Written for TensorFlow 1.12.
"""Train a bidirectional LSTM with a CRF on top to tag names, save it, restore it and tag new sentences."""

import tfcompat_legacy  # noqa: F401

import json
import os
import shutil
import tempfile

import numpy as np
import tensorflow as tf

WORDS, FIRST_NAME_WORD, LONGEST = 10, 6, 6
OUTSIDE, BEGINNING, INSIDE = range(3)
random = np.random.RandomState(0)


def sentences(count):
    """Words, lengths and tags. A run of words from FIRST_NAME_WORD up is a name."""
    words = random.randint(WORDS, size=(count, LONGEST))
    in_name = words >= FIRST_NAME_WORD
    after_name = np.pad(in_name, [(0, 0), (1, 0)], "constant")[:, :-1]
    return words, random.randint(2, LONGEST + 1, count), np.where(in_name, BEGINNING + after_name, OUTSIDE)


def initializer(shape, dtype=None, partition_info=None):
    return tf.constant(random.uniform(-0.3, 0.3, shape), tf.float32)


words, tags = (tf.placeholder(tf.int32, [None, None]) for _ in range(2))
lengths = tf.placeholder(tf.int32, [None])
with tf.variable_scope("tagger", initializer=initializer):
    embedded = tf.nn.embedding_lookup(tf.get_variable("embedding", [WORDS, 8]), words)
    cells = [[tf.contrib.rnn.LSTMBlockCell(8)] for _ in range(2)]
    features, _, _ = tf.contrib.rnn.stack_bidirectional_dynamic_rnn(
        cells[0], cells[1], embedded, sequence_length=lengths, dtype=tf.float32
    )
    potentials = tf.layers.dense(features, 3)
    likelihood, transitions = tf.contrib.crf.crf_log_likelihood(potentials, tags, lengths)
loss = -tf.reduce_mean(likelihood)
step = tf.train.AdamOptimizer(0.05).minimize(loss)
best_tags, _ = tf.contrib.crf.crf_decode(potentials, transitions, lengths)
saver = tf.train.Saver()

folder = tempfile.mkdtemp()
try:
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        batches = (dict(zip([words, lengths, tags], sentences(16))) for _ in range(41))
        losses = [float(sess.run([loss, step], batch)[0]) for batch in batches]
        path = saver.save(sess, os.path.join(folder, "tagger"))
    new_words, new_lengths, truth = sentences(4)
    with tf.Session() as sess:
        saver.restore(sess, path)
        tagged, scores, moves = sess.run([best_tags, potentials, transitions], {words: new_words, lengths: new_lengths})
finally:
    shutil.rmtree(folder)

first, _ = tf.contrib.crf.viterbi_decode(scores[0, : new_lengths[0]], moves)
accuracy = (tagged == truth)[np.arange(LONGEST) < new_lengths[:, None]].mean()
results = {"losses": losses[::10], "tags": tagged.tolist(), "first": [int(tag) for tag in first], "accuracy": accuracy}
print(json.dumps(results))
