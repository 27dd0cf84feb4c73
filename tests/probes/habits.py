# ruff: noqa: E501
"""Loose arguments and private attributes that old releases let programs get away with."""

import numpy as np  # noqa: F401
import tensorflow as tf
from probing import JPEG, before, expressions, run, tensor, unless  # noqa: F401

T, C = tensor, tf.constant


def dim(size):
    return tf.Dimension(size)


def shape(x):
    return x.get_shape().as_list()


def written(content):
    with open("file", "wb") as out:
        out.write(content)
    return "file"


def cells():
    return tf.nn.rnn_cell if before("1.0") else tf.contrib.rnn


def adam():
    optimizer = tf.train.AdamOptimizer(0.1)
    optimizer.minimize(tf.Variable(1.0) ** 2)
    return optimizer


def in_scope(scope):
    with scope:
        return tf.Variable(1).name, tf.get_variable("v", [1]).name


expressions(
    """
[tf.Variable([1.0], tf.float32).name, tf.Variable(1, "name").name, len(tf.trainable_variables())]
[shape(tf.get_variable("a", [dim(2), 3])), shape(tf.get_variable("b", 2)), shape(tf.get_variable("c", np.array([2])))]
shape(tf.get_variable("a", [2.0, 3]))
shape(tf.placeholder("float", [None, 2.0]))
[shape(tf.zeros([dim(2), 1])), shape(tf.truncated_normal([dim(2).value, 1])), shape(tf.constant(0.1, shape=[dim(2)])), shape(tf.random_normal(T(2).get_shape()))]
shape(tf.reshape(T(2, 3), [-1, dim(3)]))
shape(tf.stack([dim(2), 3]))
shape(tf.constant(0.1, shape=[2.0]))
[tf.reduce_sum(T(2, 2), range(2)), tf.transpose(T(1, 2), list(range(2))[::-1]), tf.squeeze(T(1, 2), 0)]
shape(tf.nn.conv2d(input=T(1, 2, 2, 1), filter=T(1, 1, 1, 1), strides=(1, 1, 1, 1), padding="SAME"))
shape(tf.nn.max_pool(value=T(1, 2, 2, 1), ksize=[1, dim(2), dim(2), 1], strides=[1, 1, 1, 1], padding="VALID"))
shape(tf.nn.avg_pool(T(1, 2, 2, 1), [1, 2.0, 2.0, 1], [1, 1, 1, 1], "VALID"))
shape(tf.nn.conv2d(T(1, 2, 2, 1), T(1, 1, 1, 1), [1, 2.0, 2.0, 1], "SAME"))
shape(tf.nn.max_pool(T(1, 2, 2, 1), [1, 2, 2, 1], [1, 1, 1, 1], b"VALID"))
[shape(tf.layers.dense(T(1, 2), dim(3))), shape(tf.layers.conv2d(T(1, 2, 2, 1), dim(3), [1, 1], padding="SAME"))]
shape(tf.layers.dense(T(1, 2), 3.0))
shape(tf.layers.conv2d(T(1, 2, 2, 1), 3.0, 1))
shape(tf.layers.max_pooling1d(T(1, 4, 1), [dim(4)], 1))
shape(tf.layers.dropout(T(2), 1.0, training=False))
shape(tf.layers.dropout(T(2), tf.placeholder(tf.float32), training=tf.placeholder(tf.bool)))
shape(tf.layers.batch_normalization(T(2, 2), training=1, trainable=1))
shape(tf.nn.dropout(T(2), tf.placeholder(tf.float32, None)))
shape(tf.nn.dropout(T(2), np.float64(0.5)))
shape(tf.nn.dropout(T(2), 1))
shape(tf.nn.dropout(T(2), tf.Variable(0.5)))
shape(tf.nn.dynamic_rnn(cells().GRUCell(dim(2).value), T(1, 2, 3), [2.0], dtype="float32")[0])
shape(tf.nn.dynamic_rnn(cells().BasicLSTMCell(dim(2)), T(1, 2, 3), dtype=tf.float32)[0])
shape(cells().GRUCell(2).zero_state(dim(3), tf.float32))
shape(cells().GRUCell(2).zero_state([3], tf.float32))
[tf.cond(tf.Variable(True), lambda: C(1), lambda: C(2)), tf.cond(C([True])[0], lambda: (C(1), C(2)), lambda: (C(3), C(4)))]
tf.cond(C(True), lambda: [C(1), C(2)], lambda: (C(3), C(4)))
tf.while_loop(lambda i, x: i < 2, lambda i, x: (i + 1, x * 2), [0, 1.0])
[in_scope(tf.variable_op_scope([], None, "a")), in_scope(tf.op_scope([], None, "b"))[0]]
in_scope(tf.variable_scope("a", reuse=0))
[tf.summary.scalar("a b:0", 1.0).name, tf.summary.histogram(tf.Variable(1.0).name + "/x", T(2)).name]
tf.one_hot([1], dim(2), 1.0, 0.0)
tf.nn.top_k(T(3), dim(2))[1]
[tf.slice(T(3), [0], [dim(2).value]), T(3)[: dim(2).value], T(3)[np.int64(1)], tf.tile(T(1), np.array([2]))]
T(3)[: dim(2)]
[np.ones(2, np.float32) * T(2), np.float64(2) * T(2), T(2) + np.ones(2), 2 ** T(2)]
[tf.train.exponential_decay(0.1, 5, 10.0, 0.5)]
tf.train.piecewise_constant(tf.Variable(3, False), [2], [1.0, 0.5])
[adam()._beta1_power.name, adam()._beta2_power.name]
[adam()._lr, adam()._lr_t, adam().get_slot_names()]
len(tf.gfile.FastGFile(written(JPEG), "r").read())
len(tf.gfile.GFile(written(JPEG)).read())
list(tf.train.BytesList(value=["text"]).value)
[tf.sparse_to_dense([[0, 1]], tf.stack([1, 2]), 1.0, 0.0), tf.nn.in_top_k(T(1, 2), [1], 1), tf.argmax(T(2, 2), 1, "name").name]
tf.nn.softmax_cross_entropy_with_logits(logits=T(2, 2), labels=C([[0, 1], [1, 0]]))
tf.nn.softmax_cross_entropy_with_logits(logits=T(2), labels=C([0.0, 1.0]))
tf.nn.sparse_softmax_cross_entropy_with_logits(logits=T(2, 2), labels=np.array([0, 1]))
tf.image.resize_images(T(2, 2, 1), (np.int64(1), 1))
tf.constant_initializer(np.ones([2, 2]))([4])
tf.get_variable("v", [2], initializer=tf.constant_initializer(1), dtype="float").dtype.name
tf.get_variable("v", initializer=np.ones(2)).dtype.name
tf.get_variable("v", [2], initializer=lambda shape, dtype, partition_info: tf.ones(shape), trainable=False)
tf.get_variable("v", [2], initializer=lambda shape, dtype=None, partition_info=None: np.ones(shape, "f"), trainable=False)
[tf.nn.l2_normalize(T(2, 2), [1]), tf.clip_by_norm(T(2), 1), tf.maximum(T(2), 0), tf.to_float(dim(2).value), tf.reduce_mean([T(1), T(1)])]
[T(2) in [T(2)], len({T(1): 1}), str(tf.Variable(1.0).dtype), dim(4) // 2 == 2, int(dim(4) * 2), str(dim(None))]
""",
    globals(),
)
