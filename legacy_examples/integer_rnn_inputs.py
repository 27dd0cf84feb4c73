# Written for TensorFlow 1.4.
"""An iterator's integer counts feed an LSTM as numbers, and an embedding as ids."""

import tfcompat_legacy  # noqa: F401

import json

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
all_counts = rng.randint(0, 5, (24, 6, 1))
dataset = tf.data.Dataset.from_tensor_slices((all_counts, all_counts.sum(axis=(1, 2)) // 12)).batch(8).repeat()
counts, labels = dataset.make_one_shot_iterator().get_next()

_, state = tf.nn.dynamic_rnn(tf.contrib.rnn.BasicLSTMCell(5), counts, dtype=tf.float32)
last_count = tf.nn.embedding_lookup(tf.get_variable("embedding", [5, 2]), counts[:, -1, 0])
logits = tf.layers.dense(tf.concat([state.h, last_count], 1), 3)
loss = tf.reduce_mean(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=labels, logits=logits))
with tf.control_dependencies([loss]):
    step = tf.train.AdamOptimizer(0.05).minimize(loss)

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for variable in tf.trainable_variables():
        variable.load(rng.uniform(-0.4, 0.4, variable.shape.as_list()))
    losses = [float(sess.run([loss, step])[0]) for _ in range(12)]
print(json.dumps({"losses": losses, "types": [dtype.name for dtype in dataset.output_types]}))
