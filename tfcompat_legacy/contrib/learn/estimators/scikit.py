"""The scikit-learn side of the estimators."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

__all__ = ["NotFittedError", "SKCompat"]


class NotFittedError(ValueError, AttributeError):
    """There is no checkpoint to evaluate or predict from."""


class Parameters:
    """get_params and set_params, over the public attributes."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        own = {name: value for name, value in vars(self).items() if not name.startswith("_") and not callable(value)}
        inner = {
            f"{name}__{key}": item
            for name, value in own.items()
            if deep and hasattr(value, "get_params")
            for key, item in value.get_params().items()
        }
        return own | inner

    def set_params(self, **params: Any) -> Any:
        for key, value in params.items():
            name, _, inner = key.partition("__")
            if name not in self.get_params(deep=False):
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}. It has {list(self.get_params())}.")
            if inner:
                getattr(self, name).set_params(**{inner: value})
            else:
                setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{k}={v}' for k, v in self.get_params(deep=False).items())})"


def concatenate(batches: Iterable[Any]) -> Any:
    """One array from batches that are arrays, or one dict of arrays from dicts."""
    parts = list(batches)
    if isinstance(parts[0], dict):
        return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    return np.concatenate(parts)


class SKCompat(Parameters):
    """An estimator that takes arrays, in batches of 128, and predicts arrays."""

    def __init__(self, estimator: Any) -> None:
        self._estimator = estimator

    def fit(self, x: Any, y: Any, batch_size: int | None = 128, steps: int | None = None, max_steps: int | None = None,
            monitors: Any = None) -> SKCompat:  # fmt: skip
        self._estimator.fit(x=x, y=y, batch_size=batch_size, steps=steps, max_steps=max_steps, monitors=monitors)
        return self

    def score(self, x: Any, y: Any, batch_size: int | None = 128, steps: int | None = None, metrics: Any = None,
              name: str | None = None) -> Any:  # fmt: skip
        return self._estimator.evaluate(x=x, y=y, batch_size=batch_size, steps=steps, metrics=metrics, name=name)

    def predict(self, x: Any, batch_size: int | None = 128, outputs: Any = None) -> Any:
        return concatenate(self._estimator._predict_batches(x, None, batch_size, outputs))
