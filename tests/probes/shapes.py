# ruff: noqa: E501
"""Static shapes, which old programs read and pass on. The releases left out knew less than now."""

import tensorflow as tf
from probing import expressions, unless  # noqa: F401


def P(*shape, **options):
    return tf.placeholder(options.get("dtype", tf.float32), shape)


def S(*tensors):
    return [t.get_shape().as_list() if t.get_shape().ndims is not None else None for t in tensors]


expressions(
    """
S(tf.nn.conv2d_transpose(P(None, 2, 2, 1), P(3, 3, 2, 1), [8, 4, 4, 2], [1, 2, 2, 1]))
S(tf.nn.conv3d_transpose(P(None, 2, 2, 2, 1), P(3, 3, 3, 2, 1), [8, 4, 4, 4, 2], [1, 2, 2, 2, 1]))
S(tf.nn.conv2d_backprop_input([8, 4, 4, 2], P(3, 3, 2, 1), P(None, 2, 2, 1), [1, 2, 2, 1], "SAME"))
unless("0.12", "1.1") and S(tf.nn.atrous_conv2d(P(None, 8, 8, 1), P(3, 3, 1, 2), 2, "SAME"), tf.nn.conv1d(P(None, 8, 1), P(3, 1, 2), 2, "SAME"))
S(tf.nn.dropout(P(None, 3), P()), tf.nn.softmax(P(None, 2, 3)), tf.nn.l2_normalize(P(None, 3), 1), tf.nn.embedding_lookup(P(5, 2), P(None, 3, dtype=tf.int32)))
unless("0.12", "1.9") and S(tf.nn.softmax_cross_entropy_with_logits(labels=P(None, 3), logits=P(4, 3)), tf.nn.sparse_softmax_cross_entropy_with_logits(labels=P(None, 2, dtype=tf.int32), logits=P(4, 2, 3)))
S(tf.nn.sigmoid_cross_entropy_with_logits(labels=P(4, 3), logits=P(None, 3)))
S(tf.reshape(P(None, 6), [-1, 2, 3]), tf.reshape(P(4, 6), [-1, 3]), P(None, 6)[:, 1:4], tf.slice(P(None, 6), [0, 1], [-1, 2]), tf.tile(P(None, 2), [1, 3]), tf.pad(P(None, 2), [[0, 0], [1, 1]]))
S(tf.image.resize_images(P(None, None, 3), [4, 5]), tf.random_crop(P(None, None, 3), [2, 2, 3]), tf.image.resize_image_with_crop_or_pad(P(None, None, 3), 4, 5), tf.image.random_flip_left_right(P(4, 5, 3)), tf.image.per_image_standardization(P(4, 5, 3)))
S(tf.one_hot(P(None, dtype=tf.int32), 3), tf.zeros_like(P(None, 2)), tf.gather(P(None, 2), [0]), tf.reverse_sequence(P(None, 3), P(4, dtype=tf.int64), 1), tf.nn.top_k(P(None, 5), 2)[0], tf.map_fn(tf.square, P(4, 2)))
S(tf.einsum("bij,jk->bik", P(None, 2, 3), P(3, 4)), tf.nn.bias_add(P(None, None), P(3)), tf.matmul(P(None, 3), P(3, 2)) + P(4, 2), tf.where(P(None, dtype=tf.bool), P(4, 2), P(None, 2)))
S(*tf.gradients(tf.nn.conv2d(P(None, 4, 4, 1), tf.Variable(tf.zeros([2, 2, 1, 3])), [1] * 4, "SAME"), tf.trainable_variables()))
unless("1.0", "1.2") and S(*tf.nn.dynamic_rnn(tf.contrib.rnn.GRUCell(2), P(4, 5, 3), dtype=tf.float32))
S(*tf.nn.dynamic_rnn(tf.nn.rnn_cell.GRUCell(2), P(None, 5, 3), initial_state=P(4, 2)))
""",
    globals(),
)
