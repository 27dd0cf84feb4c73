"""Input functions over data in memory. Unlike those of tf.estimator, they shuffle by default."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.runtime import overlay


def numpy_input_fn(x: Any, y: Any = None, batch_size: int = 128, num_epochs: int | None = 1, shuffle: bool = True,
                   queue_capacity: int = 1000, num_threads: int = 1) -> Any:  # fmt: skip
    make = overlay.resolve("tf.estimator.inputs.numpy_input_fn")
    return make(x, y, batch_size, num_epochs, shuffle, queue_capacity, num_threads)


def pandas_input_fn(x: Any, y: Any = None, batch_size: int = 128, num_epochs: int | None = 1, shuffle: bool = True,
                    queue_capacity: int = 1000, num_threads: int = 1, target_column: str = "target",
                    index_column: str | None = None) -> Any:  # fmt: skip
    make = overlay.resolve("tf.estimator.inputs.pandas_input_fn")
    if index_column is not None:
        x = x.assign(**{index_column: x.index})
    return make(x, y, batch_size, num_epochs, shuffle, queue_capacity, num_threads, target_column)


def generator_input_fn(x: Callable[[], Any], target_key: Any = None, batch_size: int = 128, num_epochs: int | None = 1,
                       shuffle: bool = True, queue_capacity: int = 1000, num_threads: int = 1,
                       pad_value: Any = None) -> Any:  # fmt: skip
    """`x` is a generator function that yields one dict for each example."""
    example = next(x())
    if not isinstance(example, dict):
        raise TypeError(f"x must yield dicts, not {type(example).__name__}")
    targets = [target_key] if isinstance(target_key, str) else list(target_key or ())
    if missing := set(targets) - example.keys():
        raise KeyError(f"The examples lack the target keys {sorted(missing)}")

    def input_fn() -> Any:
        queue = private.enqueue_data(x, queue_capacity, shuffle, num_threads=num_threads, enqueue_size=batch_size,
                                     num_epochs=num_epochs, pad_value=pad_value)  # fmt: skip
        batch = queue.dequeue_many(batch_size) if num_epochs is None else queue.dequeue_up_to(batch_size)
        features = dict(zip(sorted(example), batch if isinstance(batch, list) else [batch], strict=True))
        labels = {key: features.pop(key) for key in targets}
        if not labels:
            return features
        return features, labels if len(labels) > 1 else labels[targets[0]]

    return input_fn
