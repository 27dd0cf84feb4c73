"""Heads, which turn logits into a loss, predictions and metrics."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.restored.estimator.repairs import api
from tfcompat_legacy.runtime import target

__all__ = [
    "binary_classification_head", "logistic_regression_head", "multi_class_head", "multi_head", "multi_label_head",
    "poisson_regression_head", "regression_head",
]  # fmt: skip

_DEFAULT_SIGNATURE = tf.saved_model.DEFAULT_SERVING_SIGNATURE_DEF_KEY


def _reduction(chosen: str | None) -> str:
    return chosen or (tf.losses.Reduction.SUM if target.within("-1.7") else tf.losses.Reduction.SUM_OVER_BATCH_SIZE)


def multi_class_head(n_classes: int, weight_column: Any = None, label_vocabulary: Any = None,
                     loss_reduction: str | None = None, loss_fn: Any = None,
                     name: str | None = None) -> Any:  # fmt: skip
    reduction = _reduction(loss_reduction)
    return private.multi_class_head(n_classes, weight_column, label_vocabulary, reduction, loss_fn, name)


def binary_classification_head(weight_column: Any = None, thresholds: Any = None, label_vocabulary: Any = None,
                               loss_reduction: str | None = None, loss_fn: Any = None,
                               name: str | None = None) -> Any:  # fmt: skip
    return private.binary_head(weight_column, thresholds, label_vocabulary, _reduction(loss_reduction), loss_fn, name)


def regression_head(weight_column: Any = None, label_dimension: int = 1, loss_reduction: str | None = None,
                    loss_fn: Any = None, inverse_link_fn: Any = None, name: str | None = None) -> Any:  # fmt: skip
    reduction = _reduction(loss_reduction)
    return private.regression_head(weight_column, label_dimension, reduction, loss_fn, inverse_link_fn, name)


def poisson_regression_head(weight_column: Any = None, label_dimension: int = 1, loss_reduction: str | None = None,
                            compute_full_loss: bool = True, name: str | None = None) -> Any:  # fmt: skip
    return regression_head(
        weight_column,
        label_dimension,
        loss_reduction,
        lambda labels, logits: tf.nn.log_poisson_loss(labels, logits, compute_full_loss),
        tf.exp,
        name,
    )


def logistic_regression_head(
    weight_column: Any = None, loss_reduction: str | None = None, name: str | None = None
) -> Any:
    def cross_entropy(labels: Any, logits: Any) -> Any:
        return tf.nn.sigmoid_cross_entropy_with_logits(labels=private.assert_range(labels, 2), logits=logits)

    return regression_head(weight_column, 1, loss_reduction, cross_entropy, tf.sigmoid, name)


def _trainer(optimizer: Any, train_op_fn: Callable[[Any], Any] | None) -> Callable[[Any], Any]:
    def train(loss: Any) -> Any:
        if (optimizer is None) == (train_op_fn is None):
            raise ValueError("To train, a head needs exactly one of optimizer and train_op_fn.")
        return train_op_fn(loss) if train_op_fn else optimizer.minimize(loss, tf.train.get_global_step())

    return train


class _MultiLabelHead(private.Head):  # type: ignore[name-defined]
    """The library kept only the head for Keras optimizers, which this one drives."""

    def __init__(self, head: Any) -> None:
        self._head = head

    name = property(lambda self: self._head.name)
    logits_dimension = property(lambda self: self._head.logits_dimension)

    def create_loss(self, features: Any, mode: str, logits: Any, labels: Any) -> Any:
        logits = tf.convert_to_tensor(logits)
        indicators = self._head._processed_labels(logits, labels)
        losses, weights = self._head._unweighted_loss_and_weights(logits, indicators, features)
        return private.LossSpec(self._head.loss(labels, logits, features, mode), losses, weights, indicators)

    def create_estimator_spec(self, features: Any, mode: str, logits: Any, labels: Any = None, optimizer: Any = None,
                              train_op_fn: Any = None, regularization_losses: Any = None) -> Any:  # fmt: skip
        train = _trainer(optimizer, train_op_fn)
        spec = self._head.create_estimator_spec(
            features, mode, logits, labels, train_op_fn=train, regularization_losses=regularization_losses
        )
        if mode == api.ModeKeys.EVAL:
            spec.eval_metric_ops.update(self._precision_recall_areas(features, logits, labels))
        return spec

    def _precision_recall_areas(self, features: Any, logits: Any, labels: Any) -> dict[str, Any]:
        """By the trapezoid rule, where Keras's metric interpolates."""
        head = self._head
        _, _, weights, truth = self.create_loss(features, api.ModeKeys.EVAL, logits, labels)
        chances = tf.sigmoid(logits)
        classes = [slice(index, index + 1) for index in head._classes_for_class_based_metrics]
        return {
            key: tf.metrics.auc(truth[..., part], chances[..., part], weights, curve="PR")
            for key, part in zip([head._auc_pr_key, *head._auc_pr_keys], [slice(None), *classes], strict=True)
        }


def multi_label_head(n_classes: int, weight_column: Any = None, thresholds: Any = None, label_vocabulary: Any = None,
                     loss_reduction: str | None = None, loss_fn: Any = None,
                     classes_for_class_based_metrics: Any = None, name: str | None = None) -> Any:  # fmt: skip
    reduction = _reduction(loss_reduction).removeprefix("weighted_")
    classes = classes_for_class_based_metrics
    return _MultiLabelHead(
        api.MultiLabelHead(n_classes, weight_column, thresholds, label_vocabulary, reduction, loss_fn, classes, name)
    )


class _MultiHead(private.Head):  # type: ignore[name-defined]
    def __init__(self, heads: Sequence[Any], weights: Sequence[float]) -> None:
        self._heads = {head.name: head for head in heads}
        self._weights = dict(zip(self._heads, weights, strict=True))

    name = property(lambda self: "_".join(self._heads))
    logits_dimension = property(lambda self: sum(head.logits_dimension for head in self._heads.values()))

    def _by_head(self, logits: Any) -> Any:
        if isinstance(logits, dict):
            return logits
        widths = [head.logits_dimension for head in self._heads.values()]
        return dict(zip(self._heads, tf.split(logits, widths, axis=-1), strict=True))

    def _total(self, losses: dict[str, Any]) -> Any:
        return tf.add_n([losses[name] * weight for name, weight in self._weights.items()])

    def create_loss(self, features: Any, mode: str, logits: Any, labels: Any) -> Any:
        logits = self._by_head(logits)
        parts = {
            name: head.create_loss(features, mode, logits[name], labels[name]) for name, head in self._heads.items()
        }
        return private.LossSpec(
            self._total({name: part.training_loss for name, part in parts.items()}),
            {name: part.unreduced_loss * self._weights[name] for name, part in parts.items()},
            {name: part.weights * self._weights[name] for name, part in parts.items()},
            {name: part.processed_labels for name, part in parts.items()},
        )

    def create_estimator_spec(self, features: Any, mode: str, logits: Any, labels: Any = None, optimizer: Any = None,
                              train_op_fn: Any = None) -> Any:  # fmt: skip
        if labels is not None and not isinstance(labels, dict):
            raise ValueError(f"labels must be a dict by the names of the heads, {list(self._heads)}")
        logits = self._by_head(logits)
        specs = {
            name: head.create_estimator_spec(
                features, mode, logits[name], labels and labels[name], train_op_fn=lambda loss: tf.no_op()
            )
            for name, head in self._heads.items()
        }
        predictions = {(name, key): value for name, spec in specs.items() for key, value in spec.predictions.items()}
        if mode == api.ModeKeys.PREDICT:
            return api.EstimatorSpec(mode, predictions, export_outputs=_joint_signatures(specs))
        loss = self._total({name: spec.loss for name, spec in specs.items()})
        if mode == api.ModeKeys.TRAIN:
            return api.EstimatorSpec(mode, predictions, loss, _trainer(optimizer, train_op_fn)(loss))
        metrics = {key: metric for spec in specs.values() for key, metric in spec.eval_metric_ops.items()}
        metrics |= {f"loss/{name}": tf.metrics.mean(spec.loss) for name, spec in specs.items()}
        return api.EstimatorSpec(mode, predictions, loss, eval_metric_ops=metrics)


def _joint_signatures(specs: dict[str, Any]) -> dict[str, Any]:
    """Each head's signatures under its name. The first head's is the default, and "predict" has all outputs."""
    signatures = {
        name if key == _DEFAULT_SIGNATURE else f"{name}/{key}": output
        for name, spec in specs.items()
        for key, output in spec.export_outputs.items()
    }
    outputs = {f"{name}/{key}": value for name in specs for key, value in signatures[f"{name}/predict"].outputs.items()}
    return {
        **signatures,
        _DEFAULT_SIGNATURE: signatures[next(iter(specs))],
        "predict": api.export.PredictOutput(outputs),
    }


def multi_head(heads: Sequence[Any], head_weights: Sequence[float] | None = None) -> Any:
    names = [head.name for head in heads]
    if not names or not all(names) or len(set(names)) < len(names):
        raise ValueError(f"multi_head needs one or more heads, each with a name of its own, but got {names}")
    if head_weights and len(head_weights) != len(heads):
        raise ValueError(f"Got {len(head_weights)} head_weights for {len(heads)} heads")
    return _MultiHead(heads, head_weights or [1.0] * len(heads))
