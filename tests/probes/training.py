# ruff: noqa: E501
"""Optimizers, losses, metrics and layers on every release."""

import numpy as np
import tensorflow as tf
from probing import array, expressions, initialize, probe, run, tensor, variables

T, C = tensor, tf.constant
OPTIMIZERS = {
    "sgd": lambda: tf.train.GradientDescentOptimizer(0.1),
    "momentum": lambda: tf.train.MomentumOptimizer(0.1, 0.9),
    "nesterov": lambda: tf.train.MomentumOptimizer(0.1, 0.9, use_nesterov=True),
    "adam": lambda: tf.train.AdamOptimizer(0.1),
    "adagrad": lambda: tf.train.AdagradOptimizer(0.1),
    "adadelta": lambda: tf.train.AdadeltaOptimizer(1.0, 0.9, 1e-2),
    "rmsprop": lambda: tf.train.RMSPropOptimizer(0.1, momentum=0.5),
    "centered_rmsprop": lambda: tf.train.RMSPropOptimizer(0.1, centered=True),
    "ftrl": lambda: tf.train.FtrlOptimizer(0.1, l1_regularization_strength=0.01, l2_regularization_strength=0.2),
    "ftrl_shrinkage": lambda: tf.train.FtrlOptimizer(0.1, l2_shrinkage_regularization_strength=0.2),
    "proximal_sgd": lambda: tf.train.ProximalGradientDescentOptimizer(0.1, 0.01, 0.2),
    "proximal_adagrad": lambda: tf.train.ProximalAdagradOptimizer(0.1, 0.1, 0.01, 0.2),
    "adagrad_da": lambda: tf.train.AdagradDAOptimizer(0.1, tf.Variable(1, False, dtype=tf.int64), 0.1, 0.01, 0.2),
}


def trained(make_optimizer, read):
    table = tf.Variable(array(3, 2), name="table")
    step = make_optimizer().minimize(tf.reduce_sum(tf.square(read(table) - 1.0)))
    initialize()
    for _ in range(3):
        run(step)
    return variables(), table


@probe(cases=OPTIMIZERS)
def dense_updates(make_optimizer):
    return trained(make_optimizer, tf.identity)


@probe(cases=OPTIMIZERS)
def repeated_rows(make_optimizer):
    return trained(make_optimizer, lambda table: tf.gather(table, [0, 0, 0, 1]))


@probe(cases={"adam": OPTIMIZERS["adam"], "adagrad": OPTIMIZERS["adagrad"]})
def slots_while_reusing(make_optimizer):
    weights = tf.get_variable("w", [2])
    tf.get_variable_scope().reuse_variables()
    steps = [make_optimizer().minimize(tf.reduce_sum(tf.square(weights))) for _ in range(2)]
    initialize()
    for step in steps:
        run(step)
    return variables(), weights


@probe(cases={"in_scope": False, "reusing": True})
def moving_averages(reuse):
    with tf.variable_scope("model"):
        weights = tf.get_variable("w", [2], initializer=tf.constant_initializer([1.0, 2.0]))
    with tf.variable_scope("model", reuse=reuse):
        average = tf.train.ExponentialMovingAverage(0.5)
        doubled = tf.identity(weights * 2, name="doubled")
        update = average.apply([weights] if reuse else [weights, doubled])
    initialize(pin=False)
    run(weights.assign([3.0, 1.0]))
    run(update)
    return variables(), average.average(weights), average.average(doubled)


@probe()
def slots_in_scopes():
    with tf.variable_scope("outer"):
        weights = tf.get_variable("w", [2])
        with tf.name_scope("train"):
            tf.train.AdamOptimizer().minimize(tf.reduce_sum(weights))
    return variables()


@probe(cases={"plain": {}, "debiased": {"zero_debias": True}})
def assign_moving_average(options):
    from tensorflow.python.training import moving_averages

    mean = tf.get_variable("mean", [2], initializer=tf.constant_initializer(1.0), trainable=False)
    update = moving_averages.assign_moving_average(mean, T(2), 0.9, **options)
    initialize()
    return run(update), run(update), variables()


@probe()
def overridden_gradients():
    name = "Times5_%d" % np.random.RandomState().randint(1 << 30)
    tf.RegisterGradient(name)(lambda op, gradient: (gradient * 5.0, gradient * 5.0))
    x, variable = T(2), tf.Variable(T(2))
    with tf.get_default_graph().gradient_override_map({"Add": name}):
        sums = [tf.add(x, T(2)), x + T(2), [1.0, 2.0] + x, x + variable]
    initialize()
    return [tf.gradients(total, x) for total in sums]


def streamed(metric):
    initialize()
    run(metric[1])
    return run(metric[0])


def regularized(layer, *args, **options):
    layer(*args, **options)
    return tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)


def built(output):
    return variables(), output


def spread(layer, *args):
    """The largest initial weight, which shows the default initializer."""
    layer(*args)
    return round(float(np.abs(run(tf.trainable_variables()[0].initial_value)).max()), 2)


LABELS, ONE_HOT = np.array([[0, 1, 1], [1, 0, 0]], np.float32), np.eye(3, dtype=np.float32)[[0, 2]]
expressions(
    """
[f(LABELS, T(2, 3), weights) for f in (tf.losses.absolute_difference, tf.losses.mean_squared_error, tf.losses.hinge_loss, tf.losses.sigmoid_cross_entropy) for weights in (1.0, 2.0, [[1.0], [0.0]], LABELS)]
[tf.losses.log_loss(LABELS, tf.abs(T(2, 3))), tf.losses.softmax_cross_entropy(ONE_HOT, T(2, 3), [1.0, 3.0], 0.1), tf.losses.sparse_softmax_cross_entropy([0, 2], T(2, 3), [1.0, 0.0]), tf.losses.cosine_distance(ONE_HOT, T(2, 3), dim=1), tf.losses.get_total_loss()]
[tf.losses.huber_loss(LABELS, T(2, 3), 2.0, 0.5)] + [tf.losses.mean_squared_error(LABELS, T(2, 3), [[2.0], [0.0]], reduction=r) for r in (tf.losses.Reduction.SUM, tf.losses.Reduction.MEAN, tf.losses.Reduction.NONE)]
[tf.losses.mean_pairwise_squared_error(T(2, 3, seed=1), T(2, 3), weights) for weights in (1.0, 2.0)] + [tf.losses.get_total_loss()]
tf.losses.mean_pairwise_squared_error(T(2, 3, 2, seed=1), T(2, 3, 2), C([[[0.0]], [[3.0]]]))
[streamed(tf.metrics.mean_iou(C([0, 1, 1]), C([0, 1, 0]), 3)), streamed(tf.metrics.mean_iou(C([0, 1, 1]), C([0, 1, 0]), 2, C([1.0, 2.0, 3.0])))]
streamed(tf.metrics.mean_per_class_accuracy(C([0, 1, 1]), C([0, 1, 0]), 3))
[streamed(f(C(LABELS), tf.abs(T(2, 3)))) for f in (tf.metrics.auc, tf.metrics.mean_absolute_error, tf.metrics.root_mean_squared_error)]
streamed(tf.metrics.auc(C(LABELS), tf.abs(T(2, 3)), curve="PR"))
[streamed(f(C([0, 1, 1, 0]), C([0, 1, 0, 0]))) for f in (tf.metrics.accuracy, tf.metrics.precision, tf.metrics.recall, tf.metrics.true_positives, tf.metrics.false_negatives)]
[streamed(tf.metrics.recall_at_k(C([[0], [2]], tf.int64), T(2, 3), 2)), streamed(tf.metrics.sparse_average_precision_at_k(C([[0], [2]], tf.int64), T(2, 3), 2)), streamed(tf.metrics.mean_cosine_distance(C(ONE_HOT), T(2, 3), 1)), streamed(tf.metrics.percentage_below(T(5), 0.2))]
[streamed(f(C(LABELS), tf.abs(T(2, 3)), 0.4)) for f in (tf.metrics.sensitivity_at_specificity, tf.metrics.specificity_at_sensitivity)]
regularized(tf.layers.dense, T(4, 3), 2, activity_regularizer=tf.nn.l2_loss, kernel_regularizer=tf.nn.l2_loss)
regularized(tf.layers.conv2d, T(4, 2, 2, 1), 2, 1, activity_regularizer=tf.nn.l2_loss, bias_regularizer=tf.nn.l2_loss)
[built(tf.layers.dense(T(2, 2, 3), 2)), built(tf.layers.conv1d(T(1, 3, 1), 1, 2, padding="same")), built(tf.layers.conv2d_transpose(T(1, 2, 2, 1), 1, 3, 2)), built(tf.layers.separable_conv2d(T(1, 2, 2, 1), 1, 2)), tf.layers.average_pooling2d(T(1, 3, 3, 1), 2, 2, "same")]
[spread(tf.layers.dense, T(1, 300), 200)]
[f(0.1, C(step), 10, 0.5, staircase) for f in (tf.train.exponential_decay, tf.train.natural_exp_decay, tf.train.inverse_time_decay) for step, staircase in ((15, False), (15, True))]
[tf.train.polynomial_decay(0.1, C(step), 10, 0.01, 2.0, cycle) for step in (5, 15) for cycle in (False, True)] + [tf.train.piecewise_constant(C(step), [2, 4], [1.0, 0.5, 0.1]) for step in (2, 3, 5)]
[tf.train.cosine_decay(0.1, C(3), 10), tf.train.linear_cosine_decay(0.1, C(3), 10)]
[tf.GraphKeys.VARIABLES, len([tf.Variable(1)] + tf.all_variables()), tf.initialize_all_variables().name, tf.initialize_local_variables().name, tf.initialize_all_tables().name]
hasattr(tf.train.LooperThread, "isAlive")
""",
    globals(),
)
