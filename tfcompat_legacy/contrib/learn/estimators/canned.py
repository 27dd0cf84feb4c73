"""The ready-made classifiers and regressors."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn.estimators import head_metrics
from tfcompat_legacy.contrib.learn.estimators.estimator import Estimator
from tfcompat_legacy.contrib.learn.estimators.head import multi_class_head, regression_head
from tfcompat_legacy.contrib.learn.estimators.model_fn import ModeKeys, ModelFnOps, PredictionKey, ProblemType
from tfcompat_legacy.contrib.learn.estimators.networks import Deep, Linear, Model
from tfcompat_legacy.runtime import target

Columns = Iterable[Any] | None


def _listed(columns: Columns) -> tuple[Any, ...]:
    if not (listed := tuple(columns or ())):
        raise ValueError("The estimator needs at least one feature column.")
    return listed


class _Canned(Estimator):
    """The weights_ and bias_ properties are those of 0.12 and 1.0."""

    def _dnn_values(self, kind: str) -> list[Any]:
        deep = next(part for part in self._model_fn.parts if isinstance(part, Deep))
        layers = [*(f"hiddenlayer_{index}" for index in range(len(deep.hidden_units))), "logits"]
        return [self.get_variable_value(f"dnn/{layer}/{kind}") for layer in layers]

    @property
    def linear_weights_(self) -> Any:
        names = [name for name in self.get_variable_names() if re.fullmatch(r"linear/[^/]*/_?weights?", name)]
        values = {name: self.get_variable_value(name) for name in names}
        return values[names[0]] if len(names) == 1 else values

    linear_bias_ = property(lambda self: self.get_variable_value("linear/bias_weight"))
    dnn_weights_ = property(lambda self: self._dnn_values("weights"))
    dnn_bias_ = property(lambda self: self._dnn_values("biases"))


class DNNEstimator(_Canned):
    def __init__(
        self,
        head: Any,
        hidden_units: Sequence[int],
        feature_columns: Columns,
        model_dir: str | None = None,
        optimizer: Any = None,
        activation_fn: Any = tf.nn.relu,
        dropout: float | None = None,
        gradient_clip_norm: Any = None,
        config: Any = None,
        feature_engineering_fn: Any = None,
        embedding_lr_multipliers: Any = None,
        input_layer_min_slice_size: int | None = None,
    ) -> None:
        deep = Deep(_listed(feature_columns), hidden_units, optimizer, activation_fn, dropout, embedding_lr_multipliers,
                    input_layer_min_slice_size)  # fmt: skip
        super().__init__(Model(head, [deep], gradient_clip_norm), model_dir, config, None, feature_engineering_fn)

    weights_, bias_ = _Canned.dnn_weights_, _Canned.dnn_bias_


class LinearEstimator(_Canned):
    def __init__(
        self,
        feature_columns: Columns,
        head: Any,
        model_dir: str | None = None,
        weight_column_name: str | None = None,
        optimizer: Any = None,
        gradient_clip_norm: Any = None,
        _joint_weights: bool = False,
        config: Any = None,
        feature_engineering_fn: Any = None,
    ) -> None:
        """`weight_column_name` never had an effect: the head has its own."""
        model = Model(head, [Linear(_listed(feature_columns), optimizer, _joint_weights)], gradient_clip_norm)
        super().__init__(model, model_dir, config, None, feature_engineering_fn)

    weights_, bias_ = _Canned.linear_weights_, _Canned.linear_bias_


class DNNLinearCombinedEstimator(_Canned):
    def __init__(self, head: Any, model_dir: str | None = None, linear_feature_columns: Columns = None,
                 linear_optimizer: Any = None, _joint_linear_weights: bool = False, dnn_feature_columns: Columns = None,
                 dnn_optimizer: Any = None, dnn_hidden_units: Sequence[int] | None = None,
                 dnn_activation_fn: Any = None, dnn_dropout: float | None = None, gradient_clip_norm: Any = None,
                 config: Any = None, feature_engineering_fn: Any = None, embedding_lr_multipliers: Any = None,
                 fix_global_step_increment_bug: bool = False, input_layer_partitioner: Any = None,
                 input_layer_min_slice_size: int | None = None) -> None:  # fmt: skip
        deep, wide = tuple(dnn_feature_columns or ()), tuple(linear_feature_columns or ())
        _listed(deep + wide)
        parts: list[Deep | Linear] = [Linear(wide, linear_optimizer, _joint_linear_weights)] if wide else []
        if deep:
            if not dnn_hidden_units:
                raise ValueError("dnn_feature_columns need dnn_hidden_units.")
            parts.insert(
                0,
                Deep(
                    deep,
                    dnn_hidden_units,
                    dnn_optimizer,
                    dnn_activation_fn or tf.nn.relu,
                    dnn_dropout,
                    embedding_lr_multipliers,
                    input_layer_min_slice_size,
                    input_layer_partitioner,
                ),
            )
        model = Model(head, parts, gradient_clip_norm, combined=True, counts_once=fix_global_step_increment_bug)
        super().__init__(model, model_dir, config, None, feature_engineering_fn)


class _OneOutput(Estimator):
    """Predicts one of its head's outputs, unless asked for others."""

    _main_output: str

    def predict(self, x: Any = None, input_fn: Any = None, batch_size: int | None = None, outputs: Any = None,
                as_iterable: bool = True) -> Any:  # fmt: skip
        if outputs:
            return super().predict(x, input_fn, batch_size, outputs, as_iterable)
        return self._output(self._main_output, x, input_fn, batch_size, as_iterable)

    def _output(self, key: str, x: Any, input_fn: Any, batch_size: int | None, as_iterable: bool) -> Any:
        predictions = super().predict(x, input_fn, batch_size, [key], as_iterable)
        return (prediction[key] for prediction in predictions) if as_iterable else predictions[key]


def _predictor(key: str) -> Any:
    def predict(self: _OneOutput, x: Any = None, input_fn: Any = None, batch_size: int | None = None,
                as_iterable: bool = True) -> Any:  # fmt: skip
        return self._output(key, x, input_fn, batch_size, as_iterable)

    return predict


class _Classifier(_OneOutput):
    _main_output = PredictionKey.CLASSES
    predict_classes = _predictor(PredictionKey.CLASSES)
    predict_proba = _predictor(PredictionKey.PROBABILITIES)


class _Regressor(_OneOutput):
    _main_output = PredictionKey.SCORES
    predict_scores = _predictor(PredictionKey.SCORES)

    def _follow_version(self) -> None:
        """In 0.12, regressors with a deep part shared a model that counted each step once."""
        if target.within("-0.12"):
            self._model_fn.combined = self._model_fn.counts_once = True


class DNNClassifier(_Classifier, DNNEstimator):
    def __init__(self, hidden_units: Sequence[int], feature_columns: Columns, model_dir: str | None = None,
                 n_classes: int = 2, weight_column_name: str | None = None, optimizer: Any = None,
                 activation_fn: Any = tf.nn.relu, dropout: float | None = None, gradient_clip_norm: Any = None,
                 enable_centered_bias: bool = False, config: Any = None, feature_engineering_fn: Any = None,
                 embedding_lr_multipliers: Any = None, input_layer_min_slice_size: int | None = None,
                 label_keys: Any = None) -> None:  # fmt: skip
        head = multi_class_head(n_classes, None, weight_column_name, enable_centered_bias, label_keys=label_keys)
        super().__init__(head, hidden_units, feature_columns, model_dir, optimizer, activation_fn, dropout,
                         gradient_clip_norm, config, feature_engineering_fn, embedding_lr_multipliers,
                         input_layer_min_slice_size)  # fmt: skip


class DNNRegressor(_Regressor, DNNEstimator):
    def __init__(
        self,
        hidden_units: Sequence[int],
        feature_columns: Columns,
        model_dir: str | None = None,
        weight_column_name: str | None = None,
        optimizer: Any = None,
        activation_fn: Any = tf.nn.relu,
        dropout: float | None = None,
        gradient_clip_norm: Any = None,
        enable_centered_bias: bool = False,
        config: Any = None,
        feature_engineering_fn: Any = None,
        label_dimension: int = 1,
        embedding_lr_multipliers: Any = None,
        input_layer_min_slice_size: int | None = None,
    ) -> None:
        head = regression_head(None, weight_column_name, label_dimension, enable_centered_bias)
        super().__init__(head, hidden_units, feature_columns, model_dir, optimizer, activation_fn, dropout,
                         gradient_clip_norm, config, feature_engineering_fn, embedding_lr_multipliers,
                         input_layer_min_slice_size)  # fmt: skip
        self._follow_version()


class LinearClassifier(_Classifier, LinearEstimator):
    def __init__(self, feature_columns: Columns, model_dir: str | None = None, n_classes: int = 2,
                 weight_column_name: str | None = None, optimizer: Any = None, gradient_clip_norm: Any = None,
                 enable_centered_bias: bool = False, _joint_weight: bool = False, config: Any = None,
                 feature_engineering_fn: Any = None, label_keys: Any = None) -> None:  # fmt: skip
        head = multi_class_head(n_classes, None, weight_column_name, enable_centered_bias, label_keys=label_keys)
        super().__init__(feature_columns, head, model_dir, None, optimizer, gradient_clip_norm, _joint_weight, config,
                         feature_engineering_fn)  # fmt: skip


class LinearRegressor(_Regressor, LinearEstimator):
    def __init__(self, feature_columns: Columns, model_dir: str | None = None, weight_column_name: str | None = None,
                 optimizer: Any = None, gradient_clip_norm: Any = None, enable_centered_bias: bool = False,
                 label_dimension: int = 1, _joint_weights: bool = False, config: Any = None,
                 feature_engineering_fn: Any = None) -> None:  # fmt: skip
        head = regression_head(None, weight_column_name, label_dimension, enable_centered_bias)
        super().__init__(feature_columns, head, model_dir, None, optimizer, gradient_clip_norm, _joint_weights, config,
                         feature_engineering_fn)  # fmt: skip


class DNNLinearCombinedClassifier(_Classifier, DNNLinearCombinedEstimator):
    def __init__(self, model_dir: str | None = None, n_classes: int = 2, weight_column_name: str | None = None,
                 linear_feature_columns: Columns = None, linear_optimizer: Any = None,
                 _joint_linear_weights: bool = False, dnn_feature_columns: Columns = None, dnn_optimizer: Any = None,
                 dnn_hidden_units: Sequence[int] | None = None, dnn_activation_fn: Any = tf.nn.relu,
                 dnn_dropout: float | None = None, gradient_clip_norm: Any = None, enable_centered_bias: bool = False,
                 config: Any = None, feature_engineering_fn: Any = None, embedding_lr_multipliers: Any = None,
                 input_layer_min_slice_size: int | None = None, label_keys: Any = None,
                 fix_global_step_increment_bug: bool = False) -> None:  # fmt: skip
        head = multi_class_head(n_classes, None, weight_column_name, enable_centered_bias, label_keys=label_keys)
        super().__init__(head, model_dir, linear_feature_columns, linear_optimizer, _joint_linear_weights,
                         dnn_feature_columns, dnn_optimizer, dnn_hidden_units, dnn_activation_fn, dnn_dropout,
                         gradient_clip_norm, config, feature_engineering_fn, embedding_lr_multipliers,
                         fix_global_step_increment_bug, None, input_layer_min_slice_size)  # fmt: skip


class DNNLinearCombinedRegressor(_Regressor, DNNLinearCombinedEstimator):
    def __init__(self, model_dir: str | None = None, weight_column_name: str | None = None,
                 linear_feature_columns: Columns = None, linear_optimizer: Any = None,
                 _joint_linear_weights: bool = False, dnn_feature_columns: Columns = None, dnn_optimizer: Any = None,
                 dnn_hidden_units: Sequence[int] | None = None, dnn_activation_fn: Any = tf.nn.relu,
                 dnn_dropout: float | None = None, gradient_clip_norm: Any = None, enable_centered_bias: bool = False,
                 label_dimension: int = 1, config: Any = None, feature_engineering_fn: Any = None,
                 embedding_lr_multipliers: Any = None, input_layer_min_slice_size: int | None = None,
                 fix_global_step_increment_bug: bool = False) -> None:  # fmt: skip
        head = regression_head(None, weight_column_name, label_dimension, enable_centered_bias)
        super().__init__(head, model_dir, linear_feature_columns, linear_optimizer, _joint_linear_weights,
                         dnn_feature_columns, dnn_optimizer, dnn_hidden_units, dnn_activation_fn, dnn_dropout,
                         gradient_clip_norm, config, feature_engineering_fn, embedding_lr_multipliers,
                         fix_global_step_increment_bug, None, input_layer_min_slice_size)  # fmt: skip
        self._follow_version()


def LogisticRegressor(model_fn: Any, thresholds: Sequence[float] | None = None, model_dir: str | None = None,
                      config: Any = None, feature_engineering_fn: Any = None) -> Estimator:  # fmt: skip
    """An estimator with the metrics of a binary classifier, for a `model_fn` that predicts probabilities."""

    def with_metrics(features: Any, labels: Any, mode: str) -> Any:
        chances, loss, train_op = model_fn(features, labels, mode)
        metrics = head_metrics.binary(labels, chances, None, thresholds) if mode == ModeKeys.EVAL else None
        served = {"head": (ProblemType.LOGISTIC_REGRESSION, {"predictions": chances})}
        return ModelFnOps(mode, chances, loss, train_op, metrics, served)

    return Estimator(with_metrics, model_dir, config, None, feature_engineering_fn)
