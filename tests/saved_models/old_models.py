"""Small models, in code that runs on every old release (Python 2.7 too) and under the shim.

Each maps the placeholder "x" to the tensor "y".
"""

import numpy as np
import tensorflow as tf

X = np.random.RandomState(0).uniform(-1, 1, (2, 4, 3)).astype(np.float32)


def recurrent(x):
    """Every stock cell, in loops and unrolled."""
    old = tf.__version__.startswith("0.")
    cells = tf.nn.rnn_cell if old else tf.contrib.rnn
    stack = cells.MultiRNNCell([cells.BasicLSTMCell(2), cells.LSTMCell(3, use_peepholes=True, num_proj=2)])
    hidden, _ = tf.nn.dynamic_rnn(stack, x, dtype=tf.float32)
    steps = [hidden[:, step] for step in (2, 3)]
    both_ways = tf.nn.bidirectional_rnn if old else cells.static_bidirectional_rnn
    with tf.variable_scope("Encoder"):
        steps, _, _ = both_ways(cells.GRUCell(2), cells.GRUCell(2), steps, dtype=tf.float32)
    projected = cells.OutputProjectionWrapper(cells.BasicRNNCell(2), 3)
    return (tf.nn.rnn if old else cells.static_rnn)(projected, steps, dtype=tf.float32, scope="decoder")[0][-1]


def convolutional(x):
    """Fused batch norm under a condition, a partitioned variable, and a loop."""
    old = tf.__version__.startswith("0.")
    training = tf.placeholder_with_default(False, [], name="training")
    image = tf.nn.conv2d(tf.reshape(x, [-1, 2, 2, 3]), tf.get_variable("filter", [2, 2, 3, 2]), [1, 1, 1, 1], "SAME")
    scale, offset, mean = (tf.get_variable(name, [2]) for name in ("scale", "offset", "mean"))
    fixed = tf.nn.fused_batch_norm(image, scale, offset, mean, mean**2, is_training=False)[0]
    tf.gradients(fixed, image)  # its recorded shapes are the ones that modern TensorFlow rejects
    image = tf.cond(training, lambda: tf.nn.fused_batch_norm(image, scale, offset)[0], lambda: tf.stop_gradient(fixed))
    square = tf.reduce_mean(tf.nn.max_pool(image, [1, 2, 1, 1], [1, 1, 1, 1], "SAME"), [1])
    square = (tf.batch_matmul if old else tf.matmul)(square, square) + 3 * np.eye(2, dtype=np.float32)
    rows = tf.map_fn(lambda row: tf.reciprocal(2 + row**2), tf.reshape(tf.matrix_inverse(square), [-1, 4]))
    return tf.matmul(rows, tf.get_variable("table", [4, 3], partitioner=tf.fixed_size_partitioner(2)))


MODELS = {"recurrent": recurrent, "convolutional": convolutional}


def removed_ops():
    """Results of the ops that modern TensorFlow cannot run, as far as this release has them."""
    images = tf.constant(X.reshape(1, 4, 3, 2))
    rows = tf.data.Dataset.range(1, 4).map(tf.range).padded_batch(1, [3]).batch(2)
    ids, parents = [[[1, 2]], [[3, 4]], [[5, 6]]], [[[0, 0]], [[1, 0]], [[1, 1]]]
    ends = ([[3, 2]],) if tf.__version__.startswith("1.4.") else ([3], 4)
    return [
        tf.contrib.image.rotate(images, 0.4, "BILINEAR"),
        tf.map_fn(lambda image: tf.contrib.image.rotate(image, 1.0), images),
        rows.make_one_shot_iterator().get_next(),
        rows.skip(1).make_one_shot_iterator().get_next(),
        tf.contrib.seq2seq.gather_tree(ids, parents, *ends),
    ]


def build(model):
    """Build a model, and as "train" a step of Adam that also updates moving averages."""
    y = tf.identity(MODELS[model](tf.placeholder(tf.float32, [None, 4, 3], name="x")), name="y")
    step = tf.train.AdamOptimizer(0.1, epsilon=0.01).minimize(tf.reduce_sum(tf.square(y - 1)))
    with tf.control_dependencies([step]):
        whole = [variable for variable in tf.trainable_variables() if "/part_" not in variable.name]
        tf.group(tf.train.ExponentialMovingAverage(0.5).apply(whole), name="train")


def predict(session, prefix=""):
    return session.run(prefix + "y:0", {prefix + "x:0": X}).tolist()


def train(session, prefix=""):
    session.run(prefix + "train", {prefix + "x:0": X})


def outcome(session, prefix=""):
    """The outputs now and after one more step, which needs the optimizer's slots, and the moving averages' sum."""
    averages = [v for v in tf.global_variables() if v.op.name.endswith("ExponentialMovingAverage")]
    before = [predict(session, prefix), float(sum(np.abs(value).sum() for value in session.run(averages)))]
    train(session, prefix)
    return before + [predict(session, prefix)]
