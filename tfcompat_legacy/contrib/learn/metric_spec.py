"""Connect a metric function to a model's predictions, labels and weights."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from tfcompat_legacy.private import estimator as private

__all__ = ["MetricSpec"]

_LABEL_NAMES = ("labels", "label", "targets", "target")
_PREDICTION_NAMES = ("predictions", "prediction", "logits", "logit")
_WEIGHT_NAMES = ("weights", "weight")


def _pick(what: str, tensors: Any, key: Any) -> Any:
    if not isinstance(tensors, dict):
        if key:
            raise ValueError(f"The MetricSpec has {what}_key={key!r}, but the {what}s are one tensor, not a dict")
        return tensors
    if not key and len(tensors) != 1:
        raise ValueError(f"The MetricSpec needs a {what}_key, to choose from {list(tensors)}")
    if key and key not in tensors:
        raise KeyError(f"The MetricSpec has {what}_key={key!r}, which is not among {list(tensors)}")
    return tensors[key or next(iter(tensors))]


class MetricSpec:
    def __init__(self, metric_fn: Callable[..., Any], prediction_key: Any = None, label_key: Any = None,
                 weight_key: str | None = None) -> None:  # fmt: skip
        self.metric_fn = metric_fn
        self.prediction_key = prediction_key
        self.label_key = label_key
        self.weight_key = weight_key

    def create_metric_ops(self, inputs: Any, labels: Any, predictions: Any) -> Any:
        """Arguments go by name where the function's names tell which is which, and else predictions first."""
        parameters = private.fn_args(self.metric_fn)
        label_name, prediction_name, weight_name = (
            next((name for name in parameters if name in names), None)
            for names in (_LABEL_NAMES, _PREDICTION_NAMES, _WEIGHT_NAMES)
        )
        prediction = _pick("prediction", predictions, self.prediction_key)
        label = _pick("label", labels, self.label_key)
        by_name = {weight_name or "weights": inputs[self.weight_key]} if self.weight_key else {}
        if label_name:
            by_name[label_name] = label
            prediction_name = prediction_name or next(name for name in parameters if name not in by_name)
        if prediction_name:
            return self.metric_fn(**{prediction_name: prediction}, **by_name)
        return self.metric_fn(prediction, **by_name)

    def __repr__(self) -> str:
        return f"MetricSpec({', '.join(f'{key}={value!r}' for key, value in vars(self).items())})"


def metric_ops(metrics: Mapping[Any, Any], features: Any, labels: Any, predictions: Any) -> dict[str, Any]:
    """The ops of evaluate's `metrics`: MetricSpecs, or bare functions under a name or (name, prediction key)."""
    ops = {}
    for key, metric in metrics.items():
        if isinstance(metric, MetricSpec):
            ops[key] = metric.create_metric_ops(features, labels, predictions)
            continue
        name, part = key if isinstance(key, tuple) else (key, None)
        truth = _pick("label", labels, part if isinstance(labels, dict) and part in labels else None)
        ops[name] = metric(_pick("prediction", predictions, part), truth)
    return ops
