import numpy as np
import tensorflow as tf

x = tf.constant(np.arange(8, dtype=np.float).reshape(2, 4) / 8, tf.float32)
labels = tf.constant([[1.0, 0.0], [0.0, 1.0]])
left, right = tf.split(1, 2, x)
features = tf.concat(1, [tf.mul(left, right), left])
weights = tf.Variable(tf.zeros([4, 2]))
loss = tf.reduce_mean(tf.nn.softmax_cross_entropy_with_logits(tf.matmul(features, weights), labels))
step = tf.train.GradientDescentOptimizer(1.0).minimize(loss)
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    for _ in range(10):
        session.run(step)
    print(round(float(session.run(loss)), 4))
