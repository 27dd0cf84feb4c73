"""Heads that train together."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn.estimators.head import Head, no_op_train_fn
from tfcompat_legacy.contrib.learn.estimators.model_fn import ModeKeys, ModelFnOps


@dataclass(eq=False)
class _LossOnlyHead(Head):
    loss_fn: Callable[[], Any]
    head_name: str
    logits_dimension = 0

    def create_model_fn_ops(self, features: Any, mode: str, labels: Any = None, train_op_fn: Any = None,
                            logits: Any = None, logits_input: Any = None, scope: Any = None) -> Any:  # fmt: skip
        if mode == ModeKeys.INFER:
            return ModelFnOps(mode, {})
        with tf.variable_scope(scope, self.head_name):
            loss = tf.add_n(tf.nest.flatten(self.loss_fn()))
            return ModelFnOps(mode, {}, loss, train_op_fn(loss) if mode == ModeKeys.TRAIN else None)


@dataclass(eq=False)
class _MultiHead(Head):
    heads: Sequence[Any]
    loss_weights: Sequence[float]

    @property
    def logits_dimension(self) -> int:
        return sum(head.logits_dimension for head in self.heads)

    def create_model_fn_ops(self, features: Any, mode: str, labels: Any = None, train_op_fn: Any = None,
                            logits: Any = None, logits_input: Any = None, scope: Any = None) -> Any:  # fmt: skip
        if logits is None or isinstance(logits, dict):
            shares = [(logits or {}).get(head.head_name) for head in self.heads]
        else:
            shares = tf.split(logits, [head.logits_dimension for head in self.heads], axis=1)
        models = {
            head.head_name: head.create_model_fn_ops(features, mode, labels, no_op_train_fn, share, logits_input, scope)
            for head, share in zip(self.heads, shares, strict=True)
        }
        predictions = {(name, key): value for name, model in models.items() for key, value in model.predictions.items()}
        parts = list(models.values())
        if mode == ModeKeys.INFER:
            served = {name: output for part in parts for name, output in (part.output_alternatives or {}).items()}
            return ModelFnOps(mode, predictions, output_alternatives=served)
        loss = tf.add_n([part.loss * weight for part, weight in zip(parts, self.loss_weights, strict=True)])
        train_op = tf.group(train_op_fn(loss), *(part.train_op for part in parts)) if mode == ModeKeys.TRAIN else None
        metrics = {key: metric for part in parts for key, metric in part.eval_metric_ops.items()}
        return ModelFnOps(mode, predictions, loss, train_op, metrics)


def loss_only_head(loss_fn: Callable[[], Any], head_name: str | None = None) -> Head:
    return _LossOnlyHead(loss_fn, head_name or "loss_only_head")


def multi_head(heads: Sequence[Any], loss_weights: Sequence[float] | None = None) -> Head:
    if not all(head.head_name for head in heads):
        raise ValueError("Each head of a multi_head needs a head_name.")
    if loss_weights and len(loss_weights) != len(heads):
        raise ValueError(f"Got {len(loss_weights)} loss_weights for {len(heads)} heads")
    return _MultiHead(heads, loss_weights or [1.0] * len(heads))
