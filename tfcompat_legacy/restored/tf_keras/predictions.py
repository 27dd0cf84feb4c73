"""The methods that Sequential had for classifiers."""

from __future__ import annotations

from typing import Any


def most_likely(chances: Any) -> Any:
    return chances.argmax(axis=-1) if chances.shape[-1] > 1 else (chances > 0.5).astype("int32")


def predict_proba(model: Any, x: Any, batch_size: int | None = 32, verbose: int = 0) -> Any:
    return model.predict(x, batch_size=batch_size, verbose=verbose)


def predict_classes(model: Any, x: Any, batch_size: int | None = 32, verbose: int = 0) -> Any:
    return most_likely(predict_proba(model, x, batch_size, verbose))
