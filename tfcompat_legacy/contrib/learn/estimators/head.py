"""Heads: from logits to predictions, a loss, metrics and a training step."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn.estimators import head_metrics
from tfcompat_legacy.contrib.learn.estimators.model_fn import (
    MetricKey,
    ModeKeys,
    ModelFnOps,
    PredictionKey,
    ProblemType,
)
from tfcompat_legacy.runtime import overlay, target

Tensors = dict[str, Any]
_CENTERED_BIAS_RATE = 0.1


class Head:
    """Has `logits_dimension`, and builds the end of a model."""

    def create_model_fn_ops(self, features: Any, mode: str, labels: Any = None, train_op_fn: Any = None,
                            logits: Any = None, logits_input: Any = None, scope: Any = None) -> Any:  # fmt: skip
        raise NotImplementedError(f"{type(self).__name__} must define create_model_fn_ops")


def no_op_train_fn(loss: Any) -> Any:
    return tf.no_op()


def _column(values: Any) -> Any:
    return tf.expand_dims(values, 1) if values.shape.ndims == 1 else values


@dataclass(eq=False)
class _SingleHead(Head):
    logits_dimension: int
    label_name: str | None
    weight_column_name: str | None
    enable_centered_bias: bool
    head_name: str | None
    thresholds: Sequence[float] | None = None
    metric_class_ids: Sequence[int] | None = None
    loss_fn: Callable[..., Any] | None = None

    scope_name: ClassVar[str]
    problem_type: ClassVar[int]

    def __post_init__(self) -> None:
        if not all(0 <= class_id < self.logits_dimension for class_id in self.metric_class_ids or ()):
            raise ValueError(f"metric_class_ids must be below {self.logits_dimension}, not {self.metric_class_ids}")

    def _losses(self, labels: Any, logits: Any) -> Any:
        """A row of losses for each example."""
        return tf.nn.sigmoid_cross_entropy_with_logits(labels=_column(tf.cast(labels, tf.float32)), logits=logits)

    def _predictions(self, logits: Any) -> Tensors:
        raise NotImplementedError

    def _metrics(self, predictions: Tensors, labels: Any, weights: Any) -> Tensors:
        return {}

    def _targets(self, labels: Any) -> Any:
        """The labels as the loss takes them."""
        return labels

    def _served(self, predictions: Tensors) -> Tensors:
        if PredictionKey.PROBABILITIES not in predictions:
            return predictions
        probabilities = predictions[PredictionKey.PROBABILITIES]
        names = getattr(self, "label_keys", None) or [str(index) for index in range(probabilities.shape[1])]
        classes = tf.tile([list(names)], [tf.shape(probabilities)[0], 1])
        return {PredictionKey.PROBABILITIES: probabilities, PredictionKey.CLASSES: classes}

    def _loss(self, targets: Any, logits: Any, weights: Any) -> tuple[Any, Any]:
        """The loss to train on, which is a mean over examples, and the one to report, a mean over weights."""
        if self.loss_fn:
            loss = self.loss_fn(targets, logits, *([] if weights is None else [weights]))
            return loss, loss
        losses = self._losses(targets, logits)
        if weights is None:
            return (tf.reduce_mean(losses, name="loss"),) * 2
        loss = tf.reduce_mean(losses * weights, name="loss")
        return loss, loss / tf.reduce_mean(weights)

    def _logits(self, logits: Any, logits_input: Any) -> Any:
        if (logits is None) == (logits_input is None):
            raise ValueError("Give exactly one of logits and logits_input.")
        if logits is None:
            return overlay.resolve("tf.contrib.layers.linear")(logits_input, self.logits_dimension, scope="logits")
        logits = tf.convert_to_tensor(logits)
        if not logits.shape[-1:].is_compatible_with([self.logits_dimension]):
            raise ValueError(f"This head takes {self.logits_dimension} logits for each example, not {logits.shape}")
        return logits

    def _weights(self, features: Any) -> Any:
        if not self.weight_column_name:
            return None
        if self.weight_column_name not in features:
            raise ValueError(f"The weight column {self.weight_column_name!r} is not among {list(features)}")
        return _column(tf.cast(features[self.weight_column_name], tf.float32))

    def _key(self, name: str) -> str:
        return f"{name}/{self.head_name}" if self.head_name else name

    def create_model_fn_ops(self, features: Any, mode: str, labels: Any = None, train_op_fn: Any = None,
                            logits: Any = None, logits_input: Any = None, scope: Any = None) -> Any:  # fmt: skip
        own_scope = tf.variable_scope(scope, self.head_name or self.scope_name)
        with contextlib.nullcontext() if target.within("-1.0") else own_scope:
            logits = self._logits(logits, logits_input)
            if self.enable_centered_bias:
                bias = tf.Variable(tf.zeros([self.logits_dimension]), name="centered_bias_weight")
                logits += bias
            predictions = self._predictions(logits)
            served = {self.head_name: (self.problem_type, self._served(predictions))}
            if mode == ModeKeys.INFER or labels is None:
                return ModelFnOps(mode, predictions, output_alternatives=served)

            labels = tf.convert_to_tensor_or_sparse_tensor(
                labels[self.label_name] if isinstance(labels, dict) else labels
            )
            if isinstance(labels, tf.SparseTensor):
                labels = tf.cast(tf.sparse.to_indicator(labels, self.logits_dimension), tf.int64)
            targets, weights = self._targets(labels), self._weights(features)
            loss, reported_loss = self._loss(targets, logits, weights)
            with tf.name_scope(""):
                tf.summary.scalar(self._key(MetricKey.LOSS), reported_loss)
            train_op = None
            if mode == ModeKeys.TRAIN:
                if train_op_fn is None:
                    raise ValueError("To train, a head needs train_op_fn.")
                train_op = train_op_fn(loss)
                if self.enable_centered_bias:  # it also learns to fit the labels by itself
                    alone = tf.reduce_mean(self._loss(targets, tf.zeros_like(logits) + bias, weights))
                    step = tf.train.AdagradOptimizer(_CENTERED_BIAS_RATE).minimize(alone, var_list=[bias])
                    train_op = tf.group(train_op, step)
            metrics = {MetricKey.LOSS: tf.metrics.mean(reported_loss), **self._metrics(predictions, labels, weights)}
            metrics = {self._key(name): metric for name, metric in metrics.items()}
            return ModelFnOps(mode, predictions, loss, train_op, metrics, served)


@dataclass(eq=False)
class _RegressionHead(_SingleHead):
    link_fn: Callable[[Any], Any] | None = None
    error_fn: Callable[[Any, Any], Any] | None = None

    scope_name = "regression_head"
    problem_type = ProblemType.LINEAR_REGRESSION

    def _losses(self, labels: Any, logits: Any) -> Any:
        labels = _column(tf.cast(labels, tf.float32))
        logits.shape.assert_is_compatible_with(labels.shape)
        return (self.error_fn or tf.squared_difference)(labels, logits)

    def _predictions(self, logits: Any) -> Tensors:
        scores = tf.squeeze(logits, [1]) if self.logits_dimension == 1 else logits
        return {PredictionKey.SCORES: (self.link_fn or tf.identity)(scores)}


def _class_predictions(logits: Any) -> Tensors:
    return {PredictionKey.PROBABILITIES: tf.nn.softmax(logits), PredictionKey.CLASSES: tf.argmax(logits, 1)}


class _BinaryHead(_SingleHead):
    scope_name = "binary_logistic_head"
    problem_type = ProblemType.LOGISTIC_REGRESSION

    def _predictions(self, logits: Any) -> Tensors:
        both = _class_predictions(tf.pad(logits, [[0, 0], [1, 0]]))
        return {PredictionKey.LOGITS: logits, PredictionKey.LOGISTIC: tf.sigmoid(logits), **both}

    def _metrics(self, predictions: Tensors, labels: Any, weights: Any) -> Tensors:
        labels, chance = _column(labels), predictions[PredictionKey.LOGISTIC]
        return {
            MetricKey.ACCURACY: tf.metrics.accuracy(labels, _column(predictions[PredictionKey.CLASSES]), weights),
            **head_metrics.binary(labels, chance, weights, self.thresholds),
        }


class _SvmHead(_BinaryHead):
    scope_name = "binary_svm_head"

    def _losses(self, labels: Any, logits: Any) -> Any:
        return tf.nn.relu(1 - (2 * _column(tf.cast(labels, tf.float32)) - 1) * logits)

    def _predictions(self, logits: Any) -> Tensors:
        return {PredictionKey.LOGITS: logits, PredictionKey.CLASSES: tf.cast(logits[:, 0] > 0, tf.int64)}

    def _metrics(self, predictions: Tensors, labels: Any, weights: Any) -> Tensors:
        classes = _column(predictions[PredictionKey.CLASSES])
        return {MetricKey.ACCURACY: tf.metrics.accuracy(_column(labels), classes, weights)}


@dataclass(eq=False)
class _MultiClassHead(_SingleHead):
    label_keys: Sequence[str] | None = None

    scope_name = "multi_class_head"
    problem_type = ProblemType.CLASSIFICATION

    def _targets(self, labels: Any) -> Any:
        if not self.label_keys:
            return labels
        ids = tf.lookup.KeyValueTensorInitializer(
            list(self.label_keys), tf.range(self.logits_dimension, dtype=tf.int64)
        )
        return tf.lookup.StaticHashTable(ids, -1).lookup(labels)

    def _losses(self, labels: Any, logits: Any) -> Any:
        if not labels.dtype.is_integer:
            raise ValueError(f"The labels must be class numbers, of an integer type, not {labels.dtype.name}")
        classes = tf.squeeze(labels, [1]) if labels.shape.ndims == 2 else labels
        return _column(tf.nn.sparse_softmax_cross_entropy_with_logits(labels=classes, logits=logits))

    def _predictions(self, logits: Any) -> Tensors:
        predictions = {PredictionKey.LOGITS: logits, **_class_predictions(logits)}
        if self.label_keys:
            predictions[PredictionKey.CLASSES] = tf.gather(list(self.label_keys), predictions[PredictionKey.CLASSES])
        return predictions

    def _metrics(self, predictions: Tensors, labels: Any, weights: Any) -> Tensors:
        labels, classes = _column(labels), _column(predictions[PredictionKey.CLASSES])
        metrics = {MetricKey.ACCURACY: tf.metrics.accuracy(labels, classes, weights)}
        if self.metric_class_ids and not self.label_keys:
            truth, chosen = (tf.one_hot(ids[:, 0], self.logits_dimension) for ids in (labels, classes))
            metrics |= head_metrics.class_means(self.metric_class_ids, truth, chosen, predictions, weights)
        return metrics


class _MultiLabelHead(_SingleHead):
    scope_name = "multi_label_head"
    problem_type = ProblemType.CLASSIFICATION

    def _predictions(self, logits: Any) -> Tensors:
        return {
            PredictionKey.LOGITS: logits,
            PredictionKey.PROBABILITIES: tf.sigmoid(logits),
            PredictionKey.CLASSES: tf.cast(logits > 0, tf.int64),
        }

    def _metrics(self, predictions: Tensors, labels: Any, weights: Any) -> Tensors:
        chosen, chances = predictions[PredictionKey.CLASSES], predictions[PredictionKey.PROBABILITIES]
        ids = self.metric_class_ids or ()
        metrics = {MetricKey.ACCURACY: tf.metrics.accuracy(labels, chosen, weights)}
        metrics |= head_metrics.areas(labels, chances, weights)
        for index in ids:
            areas = head_metrics.areas(labels[:, index, None], chances[:, index, None], weights)
            metrics |= {f"{name}/class{index}": area for name, area in areas.items()}
        return metrics | head_metrics.class_means(ids, labels, chosen, predictions, weights)


def regression_head(
    label_name: str | None = None,
    weight_column_name: str | None = None,
    label_dimension: int = 1,
    enable_centered_bias: bool = False,
    head_name: str | None = None,
    link_fn: Any = None,
) -> Any:
    return _RegressionHead(
        label_dimension, label_name, weight_column_name, enable_centered_bias, head_name, link_fn=link_fn
    )


def poisson_regression_head(label_name: str | None = None, weight_column_name: str | None = None,
                            label_dimension: int = 1, enable_centered_bias: bool = False,
                            head_name: str | None = None) -> Any:  # fmt: skip
    head = regression_head(label_name, weight_column_name, label_dimension, enable_centered_bias, head_name, tf.exp)
    head.error_fn = lambda labels, logits: tf.nn.log_poisson_loss(labels, logits, compute_full_loss=True)
    return head


def _check_classes(n_classes: int | None) -> None:
    if n_classes is None or n_classes < 2:
        raise ValueError(f"n_classes must be 2 or more, not {n_classes}")


def multi_class_head(n_classes: int, label_name: str | None = None, weight_column_name: str | None = None,
                     enable_centered_bias: bool = False, head_name: str | None = None, thresholds: Any = None,
                     metric_class_ids: Any = None, loss_fn: Any = None, label_keys: Any = None) -> Any:  # fmt: skip
    _check_classes(n_classes)
    if label_keys and len(label_keys) != n_classes or n_classes == 2 and (label_keys or metric_class_ids):
        raise ValueError("label_keys must name each class. They and metric_class_ids need more than 2 classes.")
    common = label_name, weight_column_name, enable_centered_bias, head_name, thresholds, metric_class_ids, loss_fn
    return _BinaryHead(1, *common) if n_classes == 2 else _MultiClassHead(n_classes, *common, label_keys)


def multi_label_head(n_classes: int, label_name: str | None = None, weight_column_name: str | None = None,
                     enable_centered_bias: bool = False, head_name: str | None = None, thresholds: Any = None,
                     metric_class_ids: Any = None, loss_fn: Any = None) -> Any:  # fmt: skip
    _check_classes(n_classes)
    return _MultiLabelHead(
        n_classes,
        label_name,
        weight_column_name,
        enable_centered_bias,
        head_name,
        thresholds,
        metric_class_ids,
        loss_fn,
    )


def binary_svm_head(
    label_name: str | None = None,
    weight_column_name: str | None = None,
    enable_centered_bias: bool = False,
    head_name: str | None = None,
    thresholds: Any = None,
) -> Any:
    return _SvmHead(1, label_name, weight_column_name, enable_centered_bias, head_name, thresholds)
