"""The metrics that classifiers report. Each argument has a row for each example."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn.estimators.model_fn import MetricKey, PredictionKey


def areas(labels: Any, chances: Any, weights: Any) -> dict[str, Any]:
    truth = tf.cast(labels, tf.bool)
    return {
        MetricKey.AUC: tf.metrics.auc(truth, chances, weights),
        MetricKey.AUC_PR: tf.metrics.auc(truth, chances, weights, curve="PR"),
    }


def binary(labels: Any, chances: Any, weights: Any, thresholds: Sequence[float] | None) -> dict[str, Any]:
    metrics = {
        MetricKey.PREDICTION_MEAN: tf.metrics.mean(chances, weights),
        MetricKey.LABEL_MEAN: tf.metrics.mean(labels, weights),
        MetricKey.ACCURACY_BASELINE: tf.metrics.mean(labels, weights),
        **areas(labels, chances, weights),
    }
    for threshold in thresholds or (0.5,):
        reaches, exceeds = tf.cast(chances >= threshold, labels.dtype), chances > threshold
        metrics[MetricKey.ACCURACY_MEAN % threshold] = tf.metrics.accuracy(labels, reaches, weights)
        metrics[MetricKey.PRECISION_MEAN % threshold] = tf.metrics.precision(labels, exceeds, weights)
        metrics[MetricKey.RECALL_MEAN % threshold] = tf.metrics.recall(labels, exceeds, weights)
    return metrics


def class_means(class_ids: Sequence[int], labels: Any, chosen: Any, predictions: Mapping[str, Any],
                weights: Any) -> dict[str, Any]:  # fmt: skip
    """`labels` and `chosen` have a column of 0 and 1 for each class."""
    tables = {
        MetricKey.CLASS_LABEL_MEAN: labels,
        MetricKey.CLASS_PREDICTION_MEAN: chosen,
        MetricKey.CLASS_PROBABILITY_MEAN: predictions[PredictionKey.PROBABILITIES],
        MetricKey.CLASS_LOGITS_MEAN: predictions[PredictionKey.LOGITS],
    }
    return {
        key % index: tf.metrics.mean(table[:, index, None], weights)
        for key, table in tables.items()
        for index in class_ids
    }
