# format_1.recording is this program on TensorFlow 1.4.1. Later releases must keep opening it, so change neither:
#   tfcompat-legacy verify --against ORACLES/1.4.1/bin/python --save format_1.recording format_1.py
import random

import numpy as np
import tensorflow as tf

chance = random.SystemRandom()
x, noise = tf.placeholder(tf.float32, [None, 3], "x"), tf.placeholder(tf.float32, [], "noise")
y = tf.placeholder(tf.float32, [None, 2], "y")
w = tf.Variable(tf.truncated_normal([3, 2], stddev=0.5), name="w")
logits = tf.matmul(tf.nn.dropout(x, 0.8), w) + noise
loss = tf.reduce_mean(tf.nn.sigmoid_cross_entropy_with_logits(labels=y, logits=logits), name="loss")
train = tf.train.AdamOptimizer(0.1).minimize(loss)
words = tf.gather(["no", "yes"], tf.multinomial(w, 2))
with tf.Session() as sess:
    sess.run(tf.global_variables_initializer())
    for _ in range(3):
        rows = np.random.randn(4, 3) + np.random.RandomState().rand() + random.randint(0, 2)
        sess.run([train, loss], {x: rows, y: rows[:, :2] > 1, noise: chance.random()})
    sess.run({"words": words})
