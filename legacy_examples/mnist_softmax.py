# Written for TensorFlow 1.15.
"""Softmax regression through the tutorials' MNIST reader, on made-up digits: class k is a bright row 2k."""

import tfcompat_legacy  # noqa: F401

import gzip
import json
import os
import struct
import tempfile

import numpy as np
import tensorflow as tf
from tensorflow.examples.tutorials.mnist import input_data


def write_digits(folder, prefix, count, rng):
    labels = rng.randint(0, 10, count).astype(np.uint8)
    images = rng.randint(0, 120, (count, 28, 28)).astype(np.uint8)
    images[np.arange(count), 2 * labels] += 100
    with gzip.open(os.path.join(folder, prefix + "-images-idx3-ubyte.gz"), "wb") as file:
        file.write(struct.pack(">4I", 2051, count, 28, 28) + images.tobytes())
    with gzip.open(os.path.join(folder, prefix + "-labels-idx1-ubyte.gz"), "wb") as file:
        file.write(struct.pack(">2I", 2049, count) + labels.tobytes())


with tempfile.TemporaryDirectory() as folder:
    write_digits(folder, "train", 300, np.random.RandomState(0))
    write_digits(folder, "t10k", 100, np.random.RandomState(1))
    mnist = input_data.read_data_sets(folder, one_hot=True, validation_size=50, seed=7)

x = tf.placeholder(tf.float32, [None, 784])
y = tf.placeholder(tf.float32, [None, 10])
logits = tf.layers.dense(x, 10, kernel_initializer=tf.zeros_initializer())
loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits_v2(labels=y, logits=logits))
step = tf.train.GradientDescentOptimizer(0.05).minimize(loss)
accuracy = tf.reduce_mean(tf.to_float(tf.equal(tf.argmax(logits, 1), tf.argmax(y, 1))))

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(60):
        images, labels = mnist.train.next_batch(32)
        sess.run(step, {x: images, y: labels})
    results = sess.run([loss, accuracy], {x: mnist.test.images, y: mnist.test.labels})
print(json.dumps({"loss": float(results[0]), "accuracy": float(results[1]), "epochs": mnist.train.epochs_completed}))
