# Written for TensorFlow 1.4.
"""Fits a pendulum's swing with L-BFGS-B, under a likelihood from contrib.distributions and settings in HParams."""

import tfcompat_legacy  # noqa: F401

import json

import numpy as np
import tensorflow as tf

hparams = tf.contrib.training.HParams(points=10, iterations=5, noise=1.0)
hparams.parse("points=40,iterations=200,noise=0.05")

times = np.linspace(0, 3, hparams.points)
angles = 0.8 * np.exp(-0.3 * times) * np.cos(2 * times) + hparams.noise * np.random.RandomState(0).randn(len(times))

t = tf.placeholder(tf.float64, [None])
amplitude, damping, frequency, log_noise = tf.unstack(tf.Variable(np.array([1.0, 0.1, 1.8, -1.0])))
swing = amplitude * tf.exp(-damping * t) * tf.cos(frequency * t)
loss = -tf.reduce_mean(tf.contrib.distributions.Logistic(swing, tf.exp(log_noise)).log_prob(angles))
optimizer = tf.contrib.opt.ScipyOptimizerInterface(loss, options={"maxiter": hparams.iterations, "gtol": 1e-9})

with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    losses = []
    optimizer.minimize(sess, feed_dict={t: times}, fetches=[loss], loss_callback=losses.append)
    fitted = sess.run([amplitude, damping, frequency, log_noise])

print(json.dumps({"first_loss": losses[0], "last_loss": losses[-1], "fitted": fitted}, sort_keys=True))
