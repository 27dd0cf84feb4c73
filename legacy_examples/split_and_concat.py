# Written for TensorFlow 1.4.
"""A half-ported model: its hand-written cell still gives split and concat the axis first."""

import tfcompat_legacy  # noqa: F401

import json

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)


class GatedCell(tf.nn.rnn_cell.RNNCell):
    state_size = output_size = 4

    def __call__(self, inputs, state, scope=None):
        weights = tf.get_variable("weights", [6, 8], initializer=tf.constant_initializer(rng.randn(6, 8) / 3))
        gate, fresh = tf.split(1, 2, tf.matmul(tf.concat(1, [inputs, state]), weights))
        state = tf.sigmoid(gate) * state + tf.tanh(fresh)
        return state, state


sequences = rng.randn(16, 5, 2).astype(np.float32)
outputs, _ = tf.nn.dynamic_rnn(GatedCell(), tf.constant(sequences), dtype=tf.float32)
ends = tf.concat([outputs[:, 0], outputs[:, -1]], 1)
loss = tf.reduce_mean(tf.square(tf.reduce_sum(ends, 1) - sequences.sum(axis=(1, 2))))
step = tf.train.AdamOptimizer(0.05).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    losses = []
    for _ in range(10):
        losses.append(float(sess.run(loss)))
        sess.run(step)
print(json.dumps({"losses": losses}))
