# Written for TensorFlow 0.12.
"""A two-layer LSTM classifier in the style of 2016, pinned to a GPU."""

from __future__ import print_function

import tfcompat_legacy  # noqa: F401

import json

import numpy as np
import tensorflow as tf
from tensorflow.python.ops import rnn, rnn_cell

tf.app.flags.DEFINE_integer("steps", 15, "How many training steps to take.")
FLAGS = tf.app.flags.FLAGS
TIME_STEPS, UNITS = 6, 4


def main(_):
    rng = np.random.RandomState(0)
    sequences = rng.randn(32, TIME_STEPS, UNITS)
    classes = np.eye(2)[(sequences[:, :, 0].sum(axis=1) > 0).astype(int)]
    x = tf.placeholder("float", [None, TIME_STEPS, UNITS])
    y = tf.placeholder("float", [None, 2])

    with tf.device("/gpu:0"):
        inputs = [tf.squeeze(part, [1]) for part in tf.split(1, TIME_STEPS, x)]
        outputs, _ = rnn.rnn(rnn_cell.MultiRNNCell([rnn_cell.BasicLSTMCell(UNITS)] * 2), inputs, dtype=tf.float32)
        summed = tf.reduce_sum(tf.pack(outputs), reduction_indices=0)
        logits = tf.mul(2.0, tf.matmul(summed, tf.get_variable("softmax_w", [UNITS, 2])))
        cost = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(logits, y))
    tf.scalar_summary("training cost", cost)
    summaries = tf.merge_all_summaries()
    train = tf.train.AdamOptimizer(0.05).minimize(cost)

    with tf.Session(config=tf.ConfigProto(allow_soft_placement=True)) as sess:
        sess.run(tf.initialize_all_variables())
        for variable in tf.trainable_variables():
            sess.run(variable.assign(rng.uniform(-0.5, 0.5, variable.get_shape().as_list())))
        costs = []
        for _ in range(FLAGS.steps):
            sess.run(train, {x: sequences, y: classes})
            costs.append(tf.Summary.FromString(sess.run(summaries, {x: sequences, y: classes})).value[0].simple_value)
    print(json.dumps({"costs": costs, "variables": [variable.op.name for variable in tf.trainable_variables()]}))


if __name__ == "__main__":
    tf.app.run()
