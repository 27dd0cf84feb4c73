"""The model functions of the canned estimators: a deep network, a linear model, and their sum."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.layers import feature_column_ops
from tfcompat_legacy.contrib.layers.column_base import Column
from tfcompat_legacy.contrib.learn.estimators.model_fn import ModeKeys
from tfcompat_legacy.runtime import overlay, target

_DEEP_RATE, _LINEAR_RATE = 0.05, 0.2
_LARGE_SLICE = 64 << 20  # bytes
_ACTIVATIONS = {"relu": tf.nn.relu, "sigmoid": tf.sigmoid, "tanh": tf.tanh}


def _layers(name: str) -> Any:
    return overlay.resolve(f"tf.contrib.layers.{name}")


def _partitioner(config: Any, **options: int) -> Any:
    return tf.min_max_variable_partitioner(config.num_ps_replicas, **options)


def _are_contrib(columns: Sequence[Any]) -> bool:
    return all(isinstance(column, Column) for column in columns)


@dataclass
class Deep:
    columns: Sequence[Any]
    hidden_units: Sequence[int]
    optimizer: Any
    activation_fn: Any
    dropout: float | None
    rate_multipliers: Mapping[Any, float] | None
    min_slice_size: int | None = None
    input_partitioner: Any = None

    name = "dnn"
    rate = _DEEP_RATE
    default_optimizer = "Adagrad"

    def scope(self, config: Any) -> Any:
        # Up to 1.0 the name scope was left for the optimizer, and the names of 0.12's slots show it.
        return tf.variable_scope(
            self.name, partitioner=_partitioner(config), auxiliary_name_scope=target.within("1.1-")
        )

    def logits(self, features: Any, outputs: int, mode: str, config: Any) -> Any:
        slices = self.input_partitioner or _partitioner(config, min_slice_size=self.min_slice_size or _LARGE_SLICE)
        with tf.variable_scope("input_from_feature_columns", partitioner=slices) as scope:
            if _are_contrib(self.columns):
                net = feature_column_ops.input_from_feature_columns(features, self.columns, [self.name], scope=scope)
            else:
                net = tf.feature_column.input_layer(features, self.columns, [self.name])
        activation = _ACTIVATIONS.get(self.activation_fn, self.activation_fn)
        if isinstance(activation, str):
            raise ValueError(f"activation_fn must be a function or one of {sorted(_ACTIVATIONS)}, not {activation!r}")
        for index, units in enumerate(self.hidden_units):
            net = self._layer(net, units, activation, f"hiddenlayer_{index}")
            if self.dropout is not None and mode == ModeKeys.TRAIN:
                net = _layers("dropout")(net, keep_prob=1.0 - self.dropout)
        return self._layer(net, outputs, None, "logits")

    def _layer(self, net: Any, units: int, activation: Any, name: str) -> Any:
        net = _layers("fully_connected")(net, units, activation, variables_collections=[self.name], scope=name)
        tf.summary.scalar(f"{name}_fraction_of_zero_values", tf.nn.zero_fraction(net))
        tf.summary.histogram(f"{name}_activation", net)
        return net

    def multipliers(self) -> dict[Any, float] | None:
        by_variable = {}
        for column, factor in (self.rate_multipliers or {}).items():
            variables = tf.get_collection(self.name, f"{self.name}/input_from_feature_columns/{column.name}/")
            if not variables:
                raise ValueError(
                    f"embedding_lr_multipliers names {column.name}, which is not an embedding of this model"
                )
            by_variable.update(dict.fromkeys(variables, factor))
        return by_variable or None


@dataclass
class Linear:
    columns: Sequence[Any]
    optimizer: Any
    joint_weights: bool

    name = "linear"
    default_optimizer = "Ftrl"

    @property
    def rate(self) -> float:
        return min(_LINEAR_RATE, 1 / math.sqrt(len(self.columns)))

    def scope(self, config: Any) -> Any:
        return tf.variable_scope(self.name, partitioner=_partitioner(config, min_slice_size=_LARGE_SLICE))

    def logits(self, features: Any, outputs: int, mode: str, config: Any) -> Any:
        if not _are_contrib(self.columns):
            return tf.feature_column.linear_model(features, self.columns, outputs, weight_collections=[self.name])
        add: Callable[..., Any] = feature_column_ops.weighted_sum_from_feature_columns
        if self.joint_weights:
            add = feature_column_ops.joint_weighted_sum_from_feature_columns
        return add(features, self.columns, outputs, [self.name], scope=tf.get_variable_scope())[0]

    def multipliers(self) -> None:
        return None


def _optimizer(part: Deep | Linear) -> Any:
    """An optimizer, or the name of one."""
    return part.optimizer() if callable(part.optimizer) else part.optimizer or part.default_optimizer


def _step_with_rate_variable(part: Deep | Linear, loss: Any, clip_norm: Any, variables: Any, counts: bool) -> Any:
    """A step through optimize_loss, which keeps the learning rate in the checkpoint."""
    return _layers("optimize_loss")(
        loss, tf.train.get_global_step(), part.rate, _optimizer(part), gradient_multipliers=part.multipliers(),
        clip_gradients=float(clip_norm) if isinstance(clip_norm, int) else clip_norm, variables=variables,
        name=part.name, summaries=[], increment_global_step=counts,
    )  # fmt: skip


def _plain_step(part: Deep | Linear, loss: Any, clip_norm: Any, rate: float, step: Any = None) -> Any:
    optimizer = _optimizer(part)
    if isinstance(optimizer, str):
        optimizer = _layers("OPTIMIZER_CLS_NAMES")[optimizer](learning_rate=rate)
    variables = tf.get_collection(part.name)
    gradients = tf.gradients(loss, variables, gate_gradients=True)
    if clip_norm:
        gradients, _ = tf.clip_by_global_norm(gradients, clip_norm)
    return optimizer.apply_gradients(zip(gradients, variables, strict=True), step)


@dataclass
class Model:
    """A model function. `combined` models train each part by itself, and so count a step for each, unless fixed."""

    head: Any
    parts: Sequence[Deep | Linear]
    clip_norm: Any
    combined: bool = False
    counts_once: bool = False

    def __call__(self, features: Any, labels: Any, mode: str, config: Any) -> Any:
        features = features if isinstance(features, dict) else {"": features}
        logits = []
        with contextlib.ExitStack() as scopes:
            for part in self.parts:
                scopes.enter_context(part.scope(config))
                logits.append(part.logits(features, self.head.logits_dimension, mode, config))
                if self.combined or target.within("-1.0"):  # otherwise the head's variables lie in the part's scope
                    scopes.close()
            return self.head.create_model_fn_ops(features, mode, labels, self._train, sum(logits[1:], logits[0]))

    def _train(self, loss: Any) -> Any:
        step, first = tf.train.get_global_step(), self.parts[0]
        if not self.combined:
            if isinstance(first, Deep):
                return _step_with_rate_variable(first, loss, self.clip_norm, None, counts=True)
            return _plain_step(first, loss, self.clip_norm, _LINEAR_RATE if first.optimizer else first.rate, step)
        if self.counts_once and target.within("-0.12"):
            updates = [_plain_step(part, loss, self.clip_norm, part.rate) for part in self.parts]
        else:
            updates = [
                _step_with_rate_variable(part, loss, self.clip_norm, tf.get_collection(part.name), not self.counts_once)
                for part in self.parts
            ]
        with tf.control_dependencies(updates):
            return tf.assign_add(step, 1).op if self.counts_once else tf.no_op()
