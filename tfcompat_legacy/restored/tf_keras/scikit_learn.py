"""Keras models as scikit-learn estimators."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.restored.tf_keras.predictions import most_likely
from tfcompat_legacy.runtime.modern import np, tf

__all__ = ["BaseWrapper", "KerasClassifier", "KerasRegressor"]


def _parameters(function: Callable[..., Any]) -> set[str]:
    return set(inspect.signature(function).parameters)


class BaseWrapper:
    """`build_fn`, or a subclass's `__call__`, makes a compiled model. `sk_params` go to it, or to the model."""

    def __init__(self, build_fn: Any = None, **sk_params: Any) -> None:
        self.build_fn, self.sk_params = build_fn, sk_params
        self.check_params(sk_params)

    @property
    def _builder(self) -> Any:
        return self if self.build_fn is None else self.build_fn

    def check_params(self, params: dict[str, Any]) -> None:
        model = tf.keras.Model
        # Old scripts pass Keras 1's nb_epoch, which was accepted and had no effect.
        known = {"nb_epoch"}.union(*map(_parameters, (self._builder, model.fit, model.predict, model.evaluate)))
        if unknown := sorted(params.keys() - known):
            raise ValueError(f"neither build_fn nor the model's fit, predict or evaluate takes {', '.join(unknown)}")

    def get_params(self, **_: Any) -> dict[str, Any]:
        return {**self.sk_params, "build_fn": self.build_fn}

    def set_params(self, **params: Any) -> BaseWrapper:
        self.check_params(params)
        self.sk_params.update(params)
        return self

    def filter_sk_params(self, fn: Callable[..., Any], override: dict[str, Any] | None = None) -> dict[str, Any]:
        return {name: self.sk_params[name] for name in _parameters(fn) & self.sk_params.keys()} | (override or {})

    def fit(self, x: Any, y: Any, **kwargs: Any) -> Any:
        self.model = self._builder(**self.filter_sk_params(self._builder))
        return self._call(self.model.fit, kwargs, x, self._targets(y))

    def _call(self, method: Callable[..., Any], options: dict[str, Any], *data: Any) -> Any:
        return method(*data, **self.filter_sk_params(method, options))

    def _targets(self, y: Any) -> Any:
        loss = self.model.loss
        wants_rows = getattr(loss, "__name__", getattr(loss, "name", loss)) == "categorical_crossentropy"
        return tf.keras.utils.to_categorical(y, self.model.output_shape[-1]) if wants_rows and np.ndim(y) != 2 else y

    def _scores(self, x: Any, y: Any, options: dict[str, Any]) -> dict[str, Any]:
        values = tf.nest.flatten(self._call(self.model.evaluate, options, x, self._targets(y)))
        return dict(zip(self.model.metrics_names, values, strict=True))

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model")

    def __sklearn_tags__(self) -> Any:
        """Those of a plain estimator: old scikit-learn did not stratify a KerasClassifier's folds."""
        from sklearn.base import BaseEstimator

        return BaseEstimator().__sklearn_tags__()


class KerasClassifier(BaseWrapper):
    def fit(self, x: Any, y: Any, **kwargs: Any) -> Any:
        y = np.asarray(y)
        if y.ndim not in (1, 2):
            raise ValueError(f"y must be labels or one-hot rows, but has shape {y.shape}")
        self.classes_ = np.arange(y.shape[1]) if y.ndim == 2 and y.shape[1] > 1 else np.unique(y)
        self.n_classes_ = len(self.classes_)
        return super().fit(x, np.searchsorted(self.classes_, y) if y.size == len(y) else y, **kwargs)

    def predict(self, x: Any, **kwargs: Any) -> Any:
        return self.classes_[most_likely(self._call(self.model.predict, kwargs, x))]

    def predict_proba(self, x: Any, **kwargs: Any) -> Any:
        chances = self._call(self.model.predict, kwargs, x)
        return np.hstack([1 - chances, chances]) if chances.shape[1] == 1 else chances

    def score(self, x: Any, y: Any, **kwargs: Any) -> Any:
        scores = self._scores(x, np.searchsorted(self.classes_, y), kwargs)
        if (accuracy := scores.get("acc", scores.get("accuracy"))) is None:
            raise ValueError('score needs a model compiled with metrics=["accuracy"]')
        return accuracy


class KerasRegressor(BaseWrapper):
    def predict(self, x: Any, **kwargs: Any) -> Any:
        return np.squeeze(self._call(self.model.predict, kwargs, x))

    def score(self, x: Any, y: Any, **kwargs: Any) -> Any:
        return -self._scores(x, y, kwargs)["loss"]
