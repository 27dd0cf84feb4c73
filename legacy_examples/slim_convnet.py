# Written for TensorFlow 1.4.
"""A slim convnet with batch norm learns to tell rows from columns, and a second graph restores it and predicts."""

import tfcompat_legacy  # noqa: F401

import json
import os
import shutil
import tempfile

import numpy as np
import tensorflow as tf
import tensorflow.contrib.slim as slim


def striped_images(count, random):
    """Noise with one bright row (label 0) or column (label 1)."""
    images = random.normal(0, 0.3, (count, 8, 8, 1)).astype(np.float32)
    labels = random.randint(2, size=count)
    for image, label in zip(images, labels):
        (image.swapaxes(0, 1) if label else image)[random.randint(8)] += 1
    return images, labels


def convnet(images, is_training):
    with slim.arg_scope([slim.conv2d, slim.fully_connected], weights_initializer=slim.xavier_initializer(seed=1)):
        with slim.arg_scope([slim.batch_norm], decay=0.7, scale=True, is_training=is_training):
            with slim.arg_scope(
                [slim.conv2d], normalizer_fn=slim.batch_norm, weights_regularizer=slim.l2_regularizer(0.01)
            ):
                net = slim.repeat(images, 2, slim.conv2d, 4, [3, 3], scope="conv")
        net = slim.flatten(slim.avg_pool2d(net, [8, 8]))
        return slim.fully_connected(net, 2, activation_fn=None, scope="logits")


def train(images, labels, checkpoint):
    logits = convnet(tf.constant(images), is_training=True)
    slim.losses.softmax_cross_entropy(logits, slim.one_hot_encoding(labels, 2))
    step = slim.learning.create_train_op(slim.losses.get_total_loss(), tf.train.MomentumOptimizer(0.1, 0.8))
    with tf.Session() as sess:
        sess.run(tf.global_variables_initializer())
        losses = [float(sess.run(step)) for _ in range(20)]
        tf.train.Saver().save(sess, checkpoint)
    return {"first_loss": losses[0], "last_loss": losses[-1]}


def predict(images, labels, checkpoint):
    probabilities = slim.softmax(convnet(tf.constant(images), is_training=False))
    _, accuracy = slim.metrics.streaming_accuracy(tf.argmax(probabilities, 1), tf.constant(labels))
    restore = slim.assign_from_checkpoint_fn(checkpoint, slim.get_model_variables())
    with tf.Session() as sess:
        sess.run(tf.local_variables_initializer())
        restore(sess)
        return {
            "accuracy": float(sess.run(accuracy)),
            "probabilities": sess.run(probabilities[:4, 1]).tolist(),
            "moving_variance": sess.run(slim.get_variables_by_name("moving_variance")[-1]).tolist(),
            "variables": [variable.op.name for variable in slim.get_model_variables()],
        }


def main():
    random, folder, result = np.random.RandomState(0), tempfile.mkdtemp(), {}
    try:
        for phase in (train, predict):
            images, labels = striped_images(32, random)
            with tf.Graph().as_default():
                result.update(phase(images, labels, os.path.join(folder, "model")))
    finally:
        shutil.rmtree(folder)
    print(json.dumps(result, sort_keys=True))


if __name__ == "__main__":
    main()
