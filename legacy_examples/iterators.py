# Written for TensorFlow 1.4.
"""One reinitializable iterator reads TFRecords for training and a text file for testing."""

import tfcompat_legacy  # noqa: F401

import json
import os
import tempfile

import numpy as np
import tensorflow as tf
from tensorflow.contrib.data import Iterator, TextLineDataset, TFRecordDataset


def write_data(records, text):
    points = np.random.RandomState(0).randn(30, 2).astype(np.float32)
    rows = np.column_stack([points, points.dot([2, -1]) + 0.5]).astype(np.float32)
    with tf.python_io.TFRecordWriter(records) as writer:
        for row in rows[:20]:
            feature = tf.train.Feature(bytes_list=tf.train.BytesList(value=[row.tobytes()]))
            writer.write(tf.train.Example(features=tf.train.Features(feature={"row": feature})).SerializeToString())
    np.savetxt(text, rows[20:], delimiter=",")


def from_record(record):
    raw = tf.parse_single_example(record, {"row": tf.FixedLenFeature([], tf.string)})["row"]
    return tf.reshape(tf.decode_raw(raw, tf.float32), [3])


def from_line(line):
    return tf.stack(tf.decode_csv(line, [[0.0]] * 3))


def until_the_end(sess, fetch):
    results = []
    try:
        while True:
            results.append(sess.run(fetch))
    except tf.errors.OutOfRangeError:
        return results


with tempfile.TemporaryDirectory() as folder, tf.Session() as sess:
    records, text = os.path.join(folder, "train.tfrecords"), os.path.join(folder, "test.csv")
    write_data(records, text)
    train = TFRecordDataset([records]).map(from_record, num_threads=2, output_buffer_size=8).batch(5)
    test = TextLineDataset([text]).map(from_line).batch(5)
    iterator = Iterator.from_structure(train.output_types, train.output_shapes)
    rows = iterator.get_next()

    weights, bias = tf.Variable(tf.zeros([2])), tf.Variable(0.0)
    loss = tf.reduce_mean(tf.square(tf.reduce_sum(rows[:, :2] * weights, 1) + bias - rows[:, 2]))
    step = tf.train.GradientDescentOptimizer(0.05).minimize(loss)
    start_training, start_testing = iterator.make_initializer(train), iterator.make_initializer(test)
    sess.run(tf.global_variables_initializer())
    test_losses = []
    for _ in range(4):
        sess.run(start_training)
        steps = len(until_the_end(sess, step))
        sess.run(start_testing)
        test_losses.append(float(np.mean(until_the_end(sess, loss))))
print(json.dumps({"steps_per_epoch": steps, "test_losses": test_losses}))
