"""Feed the `x` and `y` of an estimator's methods, batch by batch."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn.learn_io.pandas_io import extract_pandas_data, extract_pandas_labels

_SHUFFLE_SEED = 42


def _each(function: Callable[[Any], Any], data: Any) -> Any:
    """Apply `function` to an array, or to each array of a dict. None stays None."""
    if isinstance(data, dict):
        return {key: function(value) for key, value in data.items()}
    return None if data is None else function(data)


def _as_features(values: Any) -> np.ndarray:
    array = np.asarray(values)
    return array[:, None] if array.ndim == 1 else array


def _as_labels(values: Any) -> np.ndarray:
    array = np.asarray(values)
    return array[:, 0] if array.shape[1:2] == (1,) else array


def _array_batches(x: Any, y: Any, batch_size: int | None, training: bool) -> Iterator[tuple[Any, Any]]:
    data = _each(_as_features, extract_pandas_data(x)), _each(_as_labels, extract_pandas_labels(y))
    lengths = {len(array) for array in tf.nest.flatten(data) if array is not None}
    if len(lengths) != 1 or 0 in lengths:
        raise ValueError(f"x and y must have one number of rows, above 0, but have {sorted(lengths)}")
    (rows,), random = lengths, np.random.RandomState(_SHUFFLE_SEED)
    size = batch_size or rows
    for order in (random.permutation(rows) for _ in itertools.count()) if training else [np.arange(rows)]:
        for start in range(0, rows, size):
            yield tuple(_each(lambda array, at=order[start : start + size]: array[at], part) for part in data)  # type: ignore[misc]


def _stack(rows: list[Any]) -> Any:
    return {key: [row[key] for row in rows] for key in rows[0]} if isinstance(rows[0], dict) else rows


def _stream_batches(x: Iterator[Any], y: Any, batch_size: int | None) -> Iterator[tuple[Any, Any]]:
    if y is not None and not isinstance(y, Iterator):
        raise ValueError("x is an iterator, so y must be one too")
    while rows := list(itertools.islice(x, batch_size or 1)):
        labels = None if y is None else _stack(list(itertools.islice(y, len(rows))))
        yield _each(_as_features, _stack(rows)), _each(_as_labels, labels)


def _placeholders(batch: Any, name: str) -> Any:
    if isinstance(batch, dict):
        return {key: _placeholders(array, f"{name}_{key}") for key, array in batch.items()}
    return None if batch is None else tf.placeholder(tf.as_dtype(batch.dtype), [None, *batch.shape[1:]], name)


class Feeder:
    """For `training`, arrays repeat for ever, shuffled anew on each pass. Otherwise there is one pass, in order."""

    def __init__(self, x: Any, y: Any, batch_size: int | None, training: bool = False) -> None:
        if tf.is_tensor(x) or tf.is_tensor(y):
            raise ValueError("x and y cannot be tensors: return them from an input_fn")
        if batch_size is not None and batch_size <= 0:
            raise ValueError(f"batch_size must be positive, not {batch_size}")
        streaming = isinstance(x, Iterator)
        batches = _stream_batches(x, y, batch_size) if streaming else _array_batches(x, y, batch_size, training)
        self._first: Any = next(batches, None)
        if self._first is None:
            raise ValueError("x is an iterator that has run out")
        self._batches = itertools.chain([self._first], batches)

    def input_fn(self) -> tuple[Any, Any]:
        self._inputs = _placeholders(self._first[0], "input"), _placeholders(self._first[1], "output")
        return self._inputs

    def feed_fn(self) -> dict[Any, np.ndarray]:
        """Raises StopIteration at the end, which a monitored session takes as the end of its input."""
        pairs = zip(tf.nest.flatten(self._inputs), tf.nest.flatten(next(self._batches)), strict=True)
        return {placeholder: array for placeholder, array in pairs if placeholder is not None}
