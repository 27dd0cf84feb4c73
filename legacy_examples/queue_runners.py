# Written for TensorFlow 1.0.
"""Logistic regression, fed from two CSV files by queue runners until the epochs run out."""

import tfcompat_legacy  # noqa: F401

import json
import os
import tempfile

import numpy as np
import tensorflow as tf

with tempfile.TemporaryDirectory() as folder, tf.Session() as sess:
    files = [os.path.join(folder, "part %d.csv" % index) for index in range(2)]
    for index, file in enumerate(files):
        points = np.random.RandomState(index).randn(12, 2)
        np.savetxt(file, np.column_stack([points, points[:, 0] > points[:, 1]]), "%.4f", ",", header="a,b,label")

    names = tf.train.string_input_producer(files, num_epochs=3, shuffle=False)
    _, line = tf.TextLineReader(skip_header_lines=1).read(names)
    a, b, label = tf.decode_csv(line, [[0.0]] * 3)
    features, labels = tf.train.batch([tf.stack([a, b]), label], batch_size=8)
    weights = tf.Variable(tf.zeros([2]))
    logits = tf.reduce_sum(features * weights, 1)
    step = tf.train.GradientDescentOptimizer(0.5).minimize(
        tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels=labels, logits=logits))
    )

    sess.run([tf.global_variables_initializer(), tf.local_variables_initializer()])
    coordinator = tf.train.Coordinator()
    threads = tf.train.start_queue_runners(sess, coordinator)
    steps = 0
    try:
        while not coordinator.should_stop():
            sess.run(step)
            steps += 1
    except tf.errors.OutOfRangeError:
        coordinator.request_stop()
    coordinator.join(threads)
    print(json.dumps({"steps": steps, "weights": sess.run(weights).tolist()}))
