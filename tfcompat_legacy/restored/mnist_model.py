"""tensorflow.examples.tutorials.mnist.mnist: the tutorials' two-layer network."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.runtime.modern import tf

__all__ = ["IMAGE_PIXELS", "IMAGE_SIZE", "NUM_CLASSES", "evaluation", "inference", "loss", "training"]

NUM_CLASSES = 10
IMAGE_SIZE = 28
IMAGE_PIXELS = IMAGE_SIZE**2


def inference(images: Any, hidden1_units: int, hidden2_units: int) -> Any:
    layers = {"hidden1": hidden1_units, "hidden2": hidden2_units, "softmax_linear": NUM_CLASSES}
    activations, width = images, IMAGE_PIXELS
    for name, units in layers.items():
        with tf.name_scope(name):
            weights = tf.Variable(tf.truncated_normal([width, units], stddev=width**-0.5), name="weights")
            activations = tf.matmul(activations, weights) + tf.Variable(tf.zeros([units]), name="biases")
            if name != "softmax_linear":
                activations = tf.nn.relu(activations)
        width = units
    return activations


def loss(logits: Any, labels: Any) -> Any:
    each = tf.nn.sparse_softmax_cross_entropy_with_logits(labels=tf.to_int64(labels), logits=logits, name="xentropy")
    return tf.reduce_mean(each, name="xentropy_mean")


def training(loss: Any, learning_rate: Any) -> Any:
    tf.summary.scalar("loss", loss)
    step = tf.Variable(0, name="global_step", trainable=False)
    return tf.train.GradientDescentOptimizer(learning_rate).minimize(loss, step)


def evaluation(logits: Any, labels: Any) -> Any:
    return tf.count_nonzero(tf.nn.in_top_k(logits, labels, 1), dtype=tf.int32)
