"""tf.contrib.layers: variables, collections, outputs and gradients."""

import numpy as np
import tensorflow as tf
from probing import array, before, initialize, probe, raises, run, tensor, variables

ERAS = ("0.12", "1.4", "1.15")


def digest(value):
    """The shape of a computed value, and a sum that depends on every element and its place."""
    value = np.asarray(value)
    return value.shape, float(np.sum(value * (2 + array(*value.shape, seed=9))))


def names(key):
    return [item.op.name for item in tf.get_collection(key)]


def outcome(output):
    trainable = tf.trainable_variables()
    gradients = [tf.convert_to_tensor(g) for g in tf.gradients(tf.reduce_sum(tf.square(output)), trainable)]
    initialize()
    values, penalties = run([[output] + gradients, tf.get_collection(tf.GraphKeys.REGULARIZATION_LOSSES)])
    counts = len(trainable), len(names(tf.GraphKeys.MODEL_VARIABLES))
    return variables(), counts, output.get_shape().as_list(), [digest(value) for value in values], penalties


def images():
    return tensor(2, 5, 5, 4)


LAYERS = {
    "dense": lambda L: L.fully_connected(tensor(2, 3, 4), 2, weights_regularizer=L.l2_regularizer(0.1)),
    "dense_shortcuts": lambda L: L.linear(L.relu6(L.relu(tensor(2, 3), 4), 3, biases_initializer=None), 2),
    "legacy_dense": lambda L: L.legacy_linear(L.legacy_relu(tensor(2, 3), 4), 2, name="top"),
    "conv": lambda L: L.conv2d(images(), 3, [3, 2], 2, "VALID", biases_regularizer=L.l1_regularizer(0.1)),
    "dilated": lambda L: L.convolution2d(images(), 2, 2, rate=2, activation_fn=tf.tanh, normalizer_fn=L.layer_norm),
    "transposed": lambda L: L.conv2d_transpose(L.conv2d_transpose(images(), 2, 3, 2), 1, 2, 3, "VALID"),
    "in_plane": lambda L: L.conv2d_in_plane(images(), 3),
    "separable": lambda L: L.separable_conv2d(L.separable_conv2d(images(), None, 3, 2), 8, 2, 1, 2, "VALID"),
    "pools": lambda L: L.flatten(L.avg_pool2d(L.max_pool2d(L.bias_add(images()), [2, 3], 1, "SAME"), 2)),
    "softmax": lambda L: L.softmax(L.unit_norm(L.bias_add(images()), 2)) + L.one_hot_encoding([1], 4, 0.9, 0.1),
    "repeat": lambda L: L.stack(L.repeat(images(), 2, L.conv2d, 2, 1), L.fully_connected, [3, 2]),
    "sized_by_dimension": lambda L: L.conv2d(images(), images().get_shape()[-1], 1),
    "embed_sequence": lambda L: L.embed_sequence([[1, 2, 1]], 4, 2, unique=True, regularizer=L.l2_regularizer(0.1)),
    "dense_bag_of_words": lambda L: tf.contrib.slim.bow_encoder(tf.constant([[1, 2, 0]]), 4, 2, sparse_lookup=False),
}


@probe(*ERAS, cases=LAYERS)
def layer(build):
    return outcome(build(tf.contrib.layers))


LATER_LAYERS = {
    "volumes": lambda L: L.avg_pool3d(
        L.conv3d_transpose(L.conv3d(L.max_pool3d(tensor(1, 4, 4, 4, 1), 2), 2, 2), 1, 2, 2), 2
    ),
    "bag_of_words": lambda L: L.bow_encoder(tf.constant([[1, 2, 0], [0, 0, 0]], tf.int64), 4, 2),
    "conv1d": lambda L: L.conv1d(tensor(2, 5, 3), 2, 3),
    "norms": lambda L: L.group_norm(L.instance_norm(images()) + images(), 2),
    "layer_norm": lambda L: L.layer_norm(images(), begin_norm_axis=-1, begin_params_axis=2),
    "pool": lambda L: tf.contrib.slim.pool(L.bias_add(images()), 2, "AVG", dilation_rate=2),
    "gdn": lambda L: L.gdn(images()),
    "sequences": lambda L: L.sequence_to_images(L.elu(L.images_to_sequence(L.maxout(images(), 2)), 2), 5),
    "spatial_softmax": lambda L: L.spatial_softmax(images(), 0.5),
    "scale_gradient": lambda L: L.scale_gradient(L.linear(tensor(2, 3), 2), 0.25),
    "rev_block": lambda L: tf.add(
        *L.rev_block(tensor(2, 3), tensor(2, 3, seed=1), lambda x: L.linear(x, 3), lambda x: L.relu(x, 3), 2)
    ),
    "recompute_grad": lambda L: L.recompute_grad(lambda x: tf.tanh(x))(L.linear(tensor(2, 3), 2)),
}


@probe("1.15", cases=LATER_LAYERS)
def later_layer(build):
    return outcome(build(tf.contrib.layers))


def in_loop(L):
    return tf.map_fn(lambda row: L.linear(row, 2), tensor(2, 2, 3))


def in_both_branches(L):
    def normalize(training):
        return L.batch_norm(
            images(), is_training=training, updates_collections=None, scope="bn", reuse=not training or None
        )

    return tf.cond(tf.placeholder_with_default(True, []), lambda: normalize(True), lambda: normalize(False))


def through_getter(L):
    with tf.variable_scope("net", custom_getter=lambda get, *args, **kwargs: get(*args, **kwargs)) as scope:
        L.linear(tensor(2, 3), 2, scope=scope)
    return L.linear(tensor(2, 3), 2, scope=scope, reuse=True)


def as_template(L):
    network = tf.make_template("net", lambda inputs: L.conv2d(inputs, 4, 1, normalizer_fn=L.batch_norm))
    return network(network(images()))


def partly_known():
    return tf.placeholder_with_default(images(), [None, None, 5, 4])


HABITS = {
    "window_from_shape": lambda L: L.avg_pool2d(
        L.conv2d(images(), 2, images().get_shape()[1:3]), images().get_shape()[1:3]
    ),
    "numpy_arguments": lambda L: L.conv2d(array(2, 5, 5, 4), np.int64(2), np.array([2, 2]), np.array([1, 1])),
    "float_filters": lambda L: L.conv2d(images(), 2.0, 1),
    "unknown_sizes": lambda L: L.conv2d_transpose(L.conv2d(partly_known(), 2, 3, 2), 1, 3, 2),
    "unknown_batch": lambda L: L.batch_norm(L.flatten(tf.placeholder_with_default(images(), [None, 5, 5, 4]))),
    "initializer_uncalled": lambda L: L.linear(tensor(2, 3), 2, biases_initializer=tf.zeros_initializer),
    "doubles": lambda L: tf.to_float(L.batch_norm(tf.to_double(tensor(3, 3)), center=False, fused=False)),
    "variable_flag": lambda L: L.batch_norm(images(), is_training=tf.Variable(False, False, name="flag")),
    "loop": in_loop,
    "branches": in_both_branches,
    "getter": through_getter,
    "template": as_template,
}


@probe("1.4", cases=HABITS)
def habit(build):
    return outcome(build(tf.contrib.layers))


@probe("1.5", "1.15")
def seeded_dropout():
    return tf.contrib.layers.dropout(tf.ones([2, 6]), 0.5, [1, 6], seed=3)


@probe("0.12", "1.1", "1.2")
def frozen_layers():
    L = tf.contrib.layers
    with tf.contrib.slim.arg_scope([L.conv2d_transpose, L.separable_conv2d], trainable=False):
        L.separable_conv2d(L.separable_conv2d(L.conv2d_transpose(images(), 2, 1), None, 1, 1), 2, 1, 1)
    return names(tf.GraphKeys.TRAINABLE_VARIABLES)


@probe("1.5", "1.6")
def given_temperature():
    output = tf.contrib.layers.spatial_softmax(images(), 0.5)
    initialize(pin=False)
    return variables(), digest(run(output))


@probe("0.12", "1.8")
def conv2d_of_any_rank():
    return outcome(tf.contrib.layers.conv2d(tensor(2, 5, 3), 2, 3))


@probe("0.12", "1.3", "1.4", "1.15")
def reuse_and_collections():
    from tensorflow.contrib.layers.python.layers import utils

    slim = tf.contrib.slim
    options = {"outputs_collections": "ends", "variables_collections": {"weights": ["kernels"]}}
    with slim.arg_scope([slim.conv2d], weights_regularizer=slim.l2_regularizer(0.1), **options):
        for reuse in (None, True):
            with tf.name_scope("tower"), tf.variable_scope("net", reuse=reuse):
                output = slim.conv2d(
                    slim.conv2d(images(), 2, 1), 2, 1, trainable=False, weights_initializer=tf.ones_initializer()
                )
    return list(utils.convert_collection_to_dict("ends")), names("kernels"), outcome(output)


@probe(*ERAS)
def output_names():
    L = tf.contrib.layers
    outputs = [
        L.fully_connected(tensor(2, 3), 2), L.linear(tensor(2, 3), 2, scope="logits"), L.conv2d(images(), 2, 1),
        L.conv2d_transpose(images(), 2, 1, activation_fn=None), L.max_pool2d(images(), 2), L.softmax(tensor(2, 3)),
        L.avg_pool2d(images(), 2, scope="pool"),
    ]  # fmt: skip
    return [output.name for output in outputs]


@probe(*ERAS)
def dropout():
    training, keep = tf.placeholder(tf.bool), tf.placeholder(tf.float32)
    output = tf.contrib.layers.dropout(tf.ones([400]), keep, is_training=training)
    return [np.unique(run(output, {training: mode, keep: 0.25})) for mode in (True, False)]


BATCH_NORMS = {
    "images": (4, {}),
    "rows": (2, {"scale": True}),
    "volumes": (5, {"scale": True}),
    "in_place": (4, {"updates_collections": None, "scale": True, "activation_fn": tf.nn.relu}),
    "fused": (4, {"fused": True}),
    "frozen": (4, {"trainable": False}),
    "weighted": (2, {"batch_weights": [1.0, 3.0], "center": False}),
}


def batch_norm_outcome(normalize, rank):
    """The outputs and the variables after one call in each mode."""
    training = tf.placeholder(tf.bool, [])
    output = normalize(tensor(*[2] * rank), training)
    updates = tf.get_collection(tf.GraphKeys.UPDATE_OPS)
    initialize()
    results = [variables(), len(tf.trainable_variables()), len(updates)]
    for mode in (True, False):
        results.append(digest(run(output, {training: mode})))
        run(updates, {training: mode})
        results.append([digest(value)[1] for value in run(tf.global_variables())])
    return results


@probe("0.12", "1.1", "1.3", "1.4", "1.15", cases=BATCH_NORMS)
def batch_norm(case):
    rank, options = case
    slim = tf.contrib.slim
    with slim.arg_scope([slim.batch_norm], **options):
        return batch_norm_outcome(lambda inputs, mode: slim.batch_norm(inputs, 0.5, is_training=mode), rank)


LATER_BATCH_NORMS = {
    "zero_debias": lambda: {"zero_debias_moving_mean": True},
    "regularized": lambda: {"scale": True, "param_regularizers": {"gamma": tf.nn.l2_loss}},
    "renorm": lambda: {"renorm": True, "renorm_decay": 0.5, "renorm_clipping": {"rmax": 1.1, "dmax": 0.1}},
}


@probe("1.2", "1.4", "1.15", cases=LATER_BATCH_NORMS)
def later_batch_norm(options):
    normalize = tf.contrib.layers.batch_norm
    return batch_norm_outcome(lambda inputs, mode: normalize(inputs, 0.5, is_training=mode, **options()), 4)


@probe("1.0", "1.3", "1.4", "1.15", cases={"images": 4, "volumes": 5})
def core_batch_norm(rank):
    return batch_norm_outcome(lambda inputs, mode: tf.layers.batch_normalization(inputs, -1, 0.5, training=mode), rank)


@probe(*ERAS)
def seeded_initializers():
    L = tf.contrib.layers
    initializers = [
        L.xavier_initializer(seed=1), L.xavier_initializer_conv2d(False, 2), L.variance_scaling_initializer(seed=3),
        L.variance_scaling_initializer(1.5, "FAN_OUT", True, 4),
    ]  # fmt: skip
    return [digest(run(initializer([2, 2, 3, 4]))) for initializer in initializers]


@probe(*ERAS)
def regularizers():
    L, weights = tf.contrib.layers, tensor(3, 2)
    both = L.sum_regularizer([L.l1_regularizer(0.1), L.l2_regularizer(0.2)])
    total = L.apply_regularization(both, [weights, 2 * weights])
    mixed = tf.contrib.slim.l1_l2_regularizer(0.3, 0.4)(weights)
    return total, mixed, L.l2_regularizer(0.0)(weights), raises(L.l2_regularizer, 1), names("regularization_losses")


OPTIMIZATIONS = {
    "plain": lambda: {"optimizer": "Adagrad"},
    "clipped": lambda: {"optimizer": tf.train.AdamOptimizer, "clip_gradients": 0.1, "summaries": ["gradient_norm"]},
    "adaptive": lambda: {
        "optimizer": "SGD",
        "clip_gradients": tf.contrib.slim.adaptive_clipping_fn(static_max_norm=0.5),
        "gradient_multipliers": {"fully_connected/biases:0": 3.0},
    },
}


@probe(*ERAS, cases=OPTIMIZATIONS)
def optimize_loss(options):
    L = tf.contrib.layers
    loss = tf.reduce_sum(tf.square(L.linear(L.embed_sequence([1, 2], 3, 2), 2)))
    step = tf.contrib.framework.get_or_create_global_step()
    train = L.optimize_loss(loss, step, 0.1, **options())
    initialize()
    return [run(train) for _ in range(3)], step, sorted(variables()), len(names(tf.GraphKeys.SUMMARIES))


def words():
    return tf.SparseTensor([[0, 0], [0, 1], [2, 0]], ["a", "b", "c"], [3, 2])


@probe("0.12", "1.15")
def feature_crosses():
    cross, numbers = tf.contrib.slim.sparse_feature_cross, tf.constant([[1, -5], [2, 3], [2**40, 4]], tf.int64)
    options = [(False,), (True,), (True, 97), (True, 97, None, 12345)]
    return [cross([words(), numbers], *arguments) for arguments in options]


@probe("0.12", "1.15")
def embedding_lookups():
    slim, shards = tf.contrib.slim, [tensor(4), tensor(3, seed=1)]
    dense = slim.hashed_embedding_lookup if before("1.0") else slim.scattered_embedding_lookup
    sparse = slim.hashed_embedding_lookup_sparse if before("1.0") else slim.scattered_embedding_lookup_sparse
    ids = tf.SparseTensor(words().indices, tf.constant([1, 2, -1], tf.int64), [3, 2])
    return (
        dense(shards, tf.constant([[3, 4]]), 2),
        sparse(shards, words(), 2, "sqrtn", hash_key=7),
        slim.safe_embedding_lookup_sparse([tensor(3, 2)], ids, default_id=1),
        slim.embedding_lookup_unique(tensor(3, 2), [[2, 0], [2, 2]]),
        slim.bucketize(tensor(4), [0.1, 0.3]),
    )


@probe("1.15")
def sparse_helpers():
    slim = tf.contrib.slim
    ids = slim.dense_to_sparse(tf.constant([[1, 2, 0], [3, 0, 0]], tf.int64))
    shards = [tensor(2, 2), tensor(2, 2, seed=1)]
    return ids, slim.embedding_lookup_sparse_with_distributed_aggregation(shards, ids, None, combiner="sqrtn")


TARGETS = {
    "regression": (lambda slim: slim.regression_target(weight_column_name="w"), 1),
    "binary": (lambda slim: slim.multi_class_target(2, weight_column_name="w"), 1),
    "classes": (lambda slim: slim.multi_class_target(3), 3),
    "svm": (lambda slim: slim.binary_svm_target(), 1),
}


@probe("1.15", cases=TARGETS)
def target_column(case):
    column, logits = case[0](tf.contrib.slim), tensor(3, case[1]) - 0.15
    labels, features = tf.constant([1, 0, 1]), {"w": tf.constant([1.0, 2.0, 4.0])}
    metrics = column.get_eval_ops(features, logits, labels)
    initialize()
    run([update for _, update in metrics.values()])
    losses = column.loss(logits, labels, features), column.training_loss(logits, labels, features)
    values = run({name: value for name, (value, _) in metrics.items()})
    return losses, column.logits_to_predictions(logits), column.problem_type, values


@probe("0.12", "1.15")
def summaries():
    L = tf.contrib.layers
    L.legacy_relu(tensor(2, 3), 2)
    made = (
        L.summarize_activations() + L.summaries.summarize_weights() + L.summarize_tensors([tf.constant(1.0, name="x")])
    )
    return [summary.op.type for summary in made]
