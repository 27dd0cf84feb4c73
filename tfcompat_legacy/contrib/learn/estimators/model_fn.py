"""What a model function returns, and the keys that it uses."""

from __future__ import annotations

import collections
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.runtime import overlay

__all__ = ["MetricKey", "ModeKeys", "ModelFnOps", "PredictionKey", "ProblemType"]


class ModeKeys:
    TRAIN = "train"
    EVAL = "eval"
    INFER = "infer"

    @classmethod
    def validate(cls, key: str) -> None:
        if key not in (cls.TRAIN, cls.EVAL, cls.INFER):
            raise ValueError(f"mode must be one of ModeKeys' TRAIN, EVAL and INFER, not {key!r}")


class ProblemType:
    UNSPECIFIED, CLASSIFICATION, LINEAR_REGRESSION, LOGISTIC_REGRESSION = range(4)


class PredictionKey:
    CLASSES = "classes"
    GENERIC = "output"
    LOGISTIC = "logistic"
    LOGITS = "logits"
    PROBABILITIES = "probabilities"
    SCORES = "scores"
    TOP_K = "top_k"


class MetricKey:
    ACCURACY = "accuracy"
    ACCURACY_BASELINE = "accuracy/baseline_label_mean"
    ACCURACY_MEAN = "accuracy/threshold_%f_mean"
    AUC = "auc"
    AUC_PR = "auc_precision_recall"
    LABEL_MEAN = "labels/actual_label_mean"
    LOSS = "loss"
    PRECISION_MEAN = "precision/positive_threshold_%f_mean"
    PREDICTION_MEAN = "labels/prediction_mean"
    RECALL_MEAN = "recall/positive_threshold_%f_mean"
    CLASS_AUC = f"{AUC}/class%d"
    CLASS_AUC_PR = f"{AUC_PR}/class%d"
    CLASS_LABEL_MEAN = f"{LABEL_MEAN}/class%d"
    CLASS_LOGITS_MEAN = "labels/logits_mean/class%d"
    CLASS_PREDICTION_MEAN = f"{PREDICTION_MEAN}/class%d"
    CLASS_PROBABILITY_MEAN = "labels/probability_mean/class%d"


_REQUIRED = {
    ModeKeys.TRAIN: ("loss", "train_op"),
    ModeKeys.EVAL: ("loss", "predictions"),
    ModeKeys.INFER: ("predictions",),
}
_FIELDS = (
    "predictions loss train_op eval_metric_ops output_alternatives training_chief_hooks training_hooks scaffold mode"
)
_Fields = collections.namedtuple("_Fields", _FIELDS)  # type: ignore[misc]


class ModelFnOps(_Fields):
    def __new__(cls, mode: str, predictions: Any = None, loss: Any = None, train_op: Any = None,
                eval_metric_ops: Any = None, output_alternatives: Any = None, training_chief_hooks: Any = None,
                training_hooks: Any = None, scaffold: Any = None) -> Any:  # fmt: skip
        ModeKeys.validate(mode)
        given = {"predictions": predictions, "loss": loss, "train_op": train_op}
        if missing := [name for name in _REQUIRED[mode] if given[name] is None]:
            raise ValueError(f"In mode {mode!r}, the model function must return {' and '.join(missing)}")
        if isinstance(predictions, dict):
            predictions = {key: tf.convert_to_tensor_or_sparse_tensor(value) for key, value in predictions.items()}
        elif predictions is not None:
            predictions = tf.convert_to_tensor_or_sparse_tensor(predictions)
        if loss is not None:
            loss = tf.convert_to_tensor(loss)
            if loss.shape.num_elements() not in (None, 1):
                raise ValueError(f"The loss must be one number, but has shape {loss.shape}")
            loss = loss if loss.shape.ndims == 0 else tf.reshape(loss, [])
        if train_op is not None and not isinstance(train_op, tf.Operation):
            train_op = tf.convert_to_tensor(train_op).op
        hooks = list(training_chief_hooks or ()), list(training_hooks or ())
        fields = predictions, loss, train_op, dict(eval_metric_ops or {}), output_alternatives, *hooks, scaffold, mode
        return tuple.__new__(cls, fields)

    def estimator_spec(self: Any, default_serving_output_alternative_key: str | None = None) -> Any:
        """The same model for tf.estimator."""
        from tfcompat_legacy.contrib.learn.serving import export_output

        outputs = {key: export_output(*output) for key, output in (self.output_alternatives or {}).items()}
        if len(outputs) > 1:
            outputs.setdefault("serving_default", outputs.get(default_serving_output_alternative_key))
        metrics = {key: metric for key, metric in self.eval_metric_ops.items() if key != MetricKey.LOSS}
        return overlay.resolve("tf.estimator.EstimatorSpec")(
            self.mode, self.predictions, self.loss, self.train_op, metrics, outputs or None, self.training_chief_hooks,
            self.training_hooks, self.scaffold,
        )  # fmt: skip
