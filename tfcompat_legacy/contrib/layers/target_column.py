"""Target columns, which gave the first estimators their loss, predictions and metrics."""

from __future__ import annotations

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib._tf_slim.losses import loss_ops
from tfcompat_legacy.contrib._tf_slim.metrics import metric_ops as streaming

__all__ = [
    "ProblemType", "binary_svm_target", "get_default_binary_metrics_for_eval", "multi_class_target", "regression_target"
]  # fmt: skip

Metric = Callable[..., tuple[tf.Tensor, tf.Tensor]]


class ProblemType:
    UNSPECIFIED, CLASSIFICATION, LINEAR_REGRESSION, LOGISTIC_REGRESSION = range(4)


def _as_column(target: tf.Tensor) -> tf.Tensor:
    target = tf.cast(target, tf.float32)
    return target[:, None] if target.shape.ndims == 1 else target


@dataclass(eq=False)
class _Regression:
    label_name: str | None
    weight_column_name: str | None
    num_label_columns: int
    problem_type = ProblemType.LINEAR_REGRESSION

    def _example_losses(self, logits: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
        logits.shape.assert_is_compatible_with(_as_column(target).shape)
        return tf.squared_difference(logits, _as_column(target))

    def logits_to_predictions(self, logits: tf.Tensor, proba: bool = False) -> tf.Tensor:
        return tf.squeeze(logits, 1) if self.num_label_columns == 1 else logits

    def get_weight_tensor(self, features: Mapping[str, Any]) -> tf.Tensor | None:
        name = self.weight_column_name
        return tf.reshape(tf.cast(features[name], tf.float32), [-1]) if name else None

    def training_loss(self, logits: tf.Tensor, target: Any, features: Any, name: str = "training_loss") -> tf.Tensor:
        """The weighted losses, averaged over the batch."""
        each = self._example_losses(logits, target[self.label_name] if isinstance(target, dict) else target)
        weights = self.get_weight_tensor(features)
        return tf.reduce_mean(each if weights is None else tf.reshape(each, [-1]) * weights, name=name)

    def loss(self, logits: tf.Tensor, target: Any, features: Any) -> tf.Tensor:
        """The weighted mean of the losses."""
        weights = self.get_weight_tensor(features)
        mean_weight = 1.0 if weights is None else tf.reduce_mean(weights)
        return tf.divide(self.training_loss(logits, target, features), mean_weight, name="loss")

    def get_eval_ops(self, features: Any, logits: tf.Tensor, labels: Any, metrics: Any = None) -> dict[str, Any]:
        results = {"loss": streaming.streaming_mean(self.loss(logits, labels, features))}
        weights = self.get_weight_tensor(features)
        for key, metric in (metrics or {}).items():
            name, kind = (key, "classes") if isinstance(key, str) else key
            if kind not in ("classes", "probabilities"):
                raise ValueError(f"metric {name!r} asks for {kind!r}, but there are only classes and probabilities")
            predictions = self.logits_to_predictions(logits, proba=kind == "probabilities")
            weighted = metric if weights is None else functools.partial(metric, weights=weights)
            results[name] = weighted(predictions, tf.cast(labels, predictions.dtype))
        return results


class _Classification(_Regression):
    """One logit for two classes, or one for each of more."""

    problem_type = ProblemType.CLASSIFICATION

    def _example_losses(self, logits: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
        if self.num_label_columns == 1:
            return tf.nn.sigmoid_cross_entropy_with_logits(labels=_as_column(target), logits=logits)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(labels=tf.reshape(target, [-1]), logits=logits)

    def logits_to_predictions(self, logits: tf.Tensor, proba: bool = False) -> tf.Tensor:
        per_class = tf.pad(logits, [[0, 0], [1, 0]]) if self.num_label_columns == 1 else logits
        return tf.nn.softmax(per_class) if proba else tf.argmax(per_class, 1)

    def get_eval_ops(self, features: Any, logits: tf.Tensor, labels: Any, metrics: Any = None) -> dict[str, Any]:
        binary = get_default_binary_metrics_for_eval([0.5]) if self.num_label_columns == 1 else {}
        results = {name: metric(tf.sigmoid(logits), tf.cast(labels, tf.float32)) for name, metric in binary.items()}
        chosen = {"accuracy": streaming.streaming_accuracy} if metrics is None else metrics
        return results | super().get_eval_ops(features, logits, labels, chosen)


class _SupportVectors(_Classification):
    def _example_losses(self, logits: tf.Tensor, target: tf.Tensor) -> tf.Tensor:
        return loss_ops.hinge_loss(logits, _as_column(target))

    def logits_to_predictions(self, logits: tf.Tensor, proba: bool = False) -> tf.Tensor:
        if proba:
            raise ValueError("a support vector machine gives no probabilities")
        return super().logits_to_predictions(logits)


def regression_target(label_name: str | None = None, weight_column_name: str | None = None,
                      label_dimension: int = 1) -> _Regression:  # fmt: skip
    return _Regression(label_name, weight_column_name, label_dimension)


def multi_class_target(n_classes: int, label_name: str | None = None,
                       weight_column_name: str | None = None) -> _Classification:  # fmt: skip
    if n_classes < 2:
        raise ValueError(f"classification needs two classes or more, not {n_classes}")
    return _Classification(label_name, weight_column_name, 1 if n_classes == 2 else n_classes)


def binary_svm_target(label_name: str | None = None, weight_column_name: str | None = None) -> _SupportVectors:
    return _SupportVectors(label_name, weight_column_name, 1)


def _mean_label(predictions: Any, labels: Any, weights: Any = None) -> Any:
    return streaming.streaming_mean(labels, weights)


def _mean_prediction(predictions: Any, labels: Any, weights: Any = None) -> Any:
    return streaming.streaming_mean(predictions, weights)


def _accuracy_at(threshold: float, predictions: Any, labels: Any, weights: Any = None) -> Any:
    return streaming.streaming_accuracy(tf.cast(predictions >= threshold, tf.float32), labels, weights)


def _rate_at(rates: Metric, threshold: float, predictions: Any, labels: Any, weights: Any = None) -> Any:
    value, update = rates(predictions, labels, [threshold], weights)
    return tf.squeeze(value), update


def get_default_binary_metrics_for_eval(thresholds: Sequence[float]) -> dict[str, Metric]:
    """Metrics of (probabilities, labels, weights), by the names under which estimators reported them."""
    metrics: dict[str, Metric] = {
        "auc": streaming.streaming_auc,
        "labels/prediction_mean": _mean_prediction,
        "labels/actual_target_mean": _mean_label,
        "accuracy/baseline_target_mean": _mean_label,
    }
    for threshold in thresholds:
        metrics[f"accuracy/threshold_{threshold:f}_mean"] = functools.partial(_accuracy_at, threshold)
        for rate in ("precision", "recall"):
            rates = getattr(streaming, f"streaming_{rate}_at_thresholds")
            metrics[f"{rate}/positive_threshold_{threshold:f}_mean"] = functools.partial(_rate_at, rates, threshold)
    return metrics
