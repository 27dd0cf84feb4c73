"""tf.contrib.losses and tf.contrib.metrics."""

import numpy as np
import tensorflow as tf
from probing import array, initialize, probe, run, tensor

LOSSES = "absolute_difference log_loss mean_pairwise_squared_error mean_squared_error"
LOSSES += " sigmoid_cross_entropy softmax_cross_entropy"


def soft_labels():
    return tf.nn.softmax(tensor(3, 2, seed=1))


@probe("0.12", "1.15", cases={name: name for name in LOSSES.split()})
def loss(name):
    function, predictions = getattr(tf.contrib.losses, name), tf.sigmoid(tensor(3, 2))
    plain, weighted = function(predictions, soft_labels()), function(predictions, soft_labels(), [2.0, 0.0, 0.5])
    return run([plain, weighted, tf.gradients(weighted, predictions), tf.contrib.losses.get_total_loss()])


@probe("0.12", "1.4", "1.15")
def other_losses():
    losses, logits = tf.contrib.slim.losses, tensor(3, 2)
    losses.sparse_softmax_cross_entropy(logits, tf.constant([[1], [0], [1]]), tf.constant([[1.0], [0.0], [3.0]]))
    losses.softmax_cross_entropy(logits, soft_labels(), label_smoothing=0.2)
    losses.cosine_distance(logits, soft_labels(), 1, 0.5)
    losses.cosine_distance(logits, soft_labels(), dim=1)
    losses.compute_weighted_loss(logits, 2.0)
    losses.add_loss(tf.constant(3.0))
    return run(
        [losses.get_losses(), losses.hinge_loss(logits, tf.round(soft_labels())), losses.get_regularization_losses()]
    )


@probe("0.12")
def first_keywords():
    losses, logits = tf.contrib.losses, tensor(3, 2)
    losses.mean_squared_error(logits, targets=soft_labels(), weight=2.0)
    losses.softmax_cross_entropy(logits, soft_labels(), weight=0.5)
    return losses.get_losses(), losses.hinge_loss(logits, target=soft_labels())


@probe("1.15")
def metric_learning():
    losses, labels = tf.contrib.losses.metric_learning, tf.constant([0, 1, 0, 1])
    anchors, positives = tensor(4, 3), tensor(4, 3, seed=1)
    many_labels = [tf.SparseTensor([[0, index % 2]], [1], [1, 2]) for index in range(4)]
    return run([
        losses.contrastive_loss(labels, anchors, positives, 2.0), losses.triplet_semihard_loss(labels, anchors),
        losses.lifted_struct_loss(labels, anchors), losses.npairs_loss(labels, anchors, positives),
        losses.npairs_loss_multilabel(many_labels, anchors, positives),
        losses.cluster_loss(labels[:, None], anchors, 1.0),
    ])  # fmt: skip


def scores():
    return tf.constant(np.abs(array(8)))


def truth():
    return tf.constant(array(8, seed=3) > -0.3)


def guesses():
    return scores() > 0.2


def classes(seed):
    return tf.constant(np.random.RandomState(seed).randint(0, 3, 8), tf.int64)


def top_two():
    return tf.cast(tf.nn.top_k(tensor(8, 3), 2)[1], tf.int64)


CUTS = [0.15, 0.5]
# The arguments of each metric, by the release that the probes first compare it on.
METRICS = {
    "0.12": {
        "streaming_accuracy": lambda: (classes(0), classes(1)),
        "streaming_auc": lambda: (scores(), truth()),
        "streaming_mean streaming_mean_tensor": lambda: (scores(),),
        "streaming_covariance streaming_pearson_correlation streaming_mean_absolute_error streaming_mean_squared_error "
        "streaming_root_mean_squared_error": lambda: (scores(), tensor(8, seed=1)),
        "streaming_mean_relative_error": lambda: (scores(), tensor(8, seed=1), scores()),
        "streaming_mean_iou": lambda: (classes(0), classes(1), 4),
        "streaming_percentage_less": lambda: (scores(), 0.3),
        "streaming_precision streaming_recall": lambda: (tf.to_int32(guesses()), tf.to_int32(truth())),
        "streaming_precision_at_thresholds streaming_recall_at_thresholds": lambda: (scores(), truth(), CUTS),
        "streaming_sensitivity_at_specificity streaming_specificity_at_sensitivity": lambda: (scores(), truth(), 0.5),
        "streaming_recall_at_k": lambda: (tensor(8, 3), classes(0), 2),
        "streaming_sparse_average_precision_at_k streaming_sparse_precision_at_k streaming_sparse_recall_at_k":
            lambda: (tensor(8, 3), classes(0)[:, None], 2),
        "streaming_sparse_precision_at_top_k": lambda: (top_two(), classes(0)[:, None]),
    },
    "1.4": {
        "streaming_true_positives streaming_true_negatives streaming_false_positives streaming_false_negatives":
            lambda: (guesses(), truth()),
        "streaming_true_positives_at_thresholds streaming_true_negatives_at_thresholds "
        "streaming_false_positives_at_thresholds streaming_false_negatives_at_thresholds":
            lambda: (scores(), truth(), CUTS),
        "sparse_recall_at_top_k": lambda: (classes(0)[:, None], top_two()),
        "streaming_sparse_average_precision_at_top_k": lambda: (top_two(), classes(0)[:, None]),
    },
    "1.15": {
        "streaming_false_negative_rate streaming_false_positive_rate": lambda: (guesses(), truth()),
        "streaming_false_negative_rate_at_thresholds streaming_false_positive_rate_at_thresholds":
            lambda: (scores(), truth(), CUTS),
        "f1_score streaming_curve_points precision_recall_at_equal_thresholds": lambda: (truth(), scores(), None, 3),
        "auc_with_confidence_intervals streaming_dynamic_auc": lambda: (tf.cast(truth(), tf.int64), scores()),
        "precision_at_recall recall_at_precision": lambda: (truth(), scores(), 0.6),
        "cohen_kappa": lambda: (classes(0), classes(1), 3),
        "count": lambda: (scores(),),
    },
}  # fmt: skip


def cases(since):
    return {name: (name, arguments) for names, arguments in METRICS[since].items() for name in names.split()}


def streamed(value, update):
    initialize()
    run(update)
    run(update)
    return run(value)


def measure(case):
    name, arguments = case
    function = getattr(tf.contrib.metrics, name)
    arguments = arguments()
    options = {} if None in arguments else {"weights": tf.constant(np.arange(8, dtype=np.float32) % 3)}
    return streamed(*function(*arguments, **options)), sorted({v.op.name.split("/")[0] for v in tf.local_variables()})


@probe("0.12", "1.15", cases=cases("0.12"))
def metric(case):
    return measure(case)


@probe("1.4", cases=cases("1.4"))
def later_metric(case):
    return measure(case)


@probe("1.15", cases=cases("1.15"))
def latest_metric(case):
    return measure(case)


@probe("0.12", "1.15")
def other_metrics():
    metrics = tf.contrib.metrics
    values, updates = metrics.aggregate_metric_map({
        "joined": metrics.streaming_concat(classes(0), max_size=10),
        "cosine": metrics.streaming_mean_cosine_distance(tensor(2, 1, 3), tensor(2, 1, 3, seed=1), 2),
        "area": metrics.auc_using_histogram(truth(), scores(), [0.0, 1.0], 10),
        "pr": metrics.streaming_auc(scores(), truth(), curve="PR"),
    })  # fmt: skip
    return streamed(values, updates), metrics.accuracy(classes(0), classes(1), scores())


@probe("0.12", "1.0")
def confusion_matrix():
    count = tf.contrib.metrics.confusion_matrix
    return count(classes(0), classes(1)), count(labels=classes(0), predictions=classes(1))
