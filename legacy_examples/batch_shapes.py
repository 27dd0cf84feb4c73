# Written for TensorFlow 1.4.
"""batch() keeps every row and leaves the batch size unknown. An RNN needs only the depth to be known."""

import tfcompat_legacy  # noqa: F401

import json

import numpy as np
import tensorflow as tf

rng = np.random.RandomState(0)
sequences = rng.randn(7, 4, 2).astype(np.float32)
unshaped = tf.data.Dataset.from_generator(lambda: iter(sequences), tf.float32, [4, None])
shaped = tf.data.Dataset.from_tensor_slices(sequences)
datasets = {"all_rows": shaped.batch(3), "whole_batches": shaped.apply(tf.contrib.data.batch_and_drop_remainder(3))}
cell = tf.nn.rnn_cell.GRUCell(2)
report = {}

try:
    tf.nn.dynamic_rnn(cell, unshaped.batch(3).make_one_shot_iterator().get_next(), dtype=tf.float32)
except ValueError as error:
    print(error)
    report["unknown_depth"] = str(error).split(",")[0]

states = {
    name: tf.nn.dynamic_rnn(cell, datasets[name].make_one_shot_iterator().get_next(), dtype=tf.float32)[1]
    for name in sorted(datasets)
}
with tf.Session() as sess:
    for variable in tf.trainable_variables():
        variable.load(rng.uniform(-1, 1, variable.shape.as_list()))
    for name, state in states.items():
        report[name] = {"shape": datasets[name].output_shapes.as_list(), "states": []}
        try:
            while True:
                report[name]["states"] += sess.run(state).tolist()
        except tf.errors.OutOfRangeError:
            pass
print(json.dumps(report))
