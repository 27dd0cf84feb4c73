"""Batches of parsed examples, read from files."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.runtime.modern import tf


def batched_features(
    file_pattern: Any,
    batch_size: Any,
    features: Any,
    reader: Any = None,
    reader_args: Any = None,
    randomize_input: bool = True,
    num_epochs: int | None = None,
    capacity: int = 10000,
) -> Any:
    return tf.data.experimental.make_batched_features_dataset(
        file_pattern,
        batch_size,
        features,
        reader or tf.data.TFRecordDataset,
        reader_args=reader_args,
        num_epochs=num_epochs,
        shuffle=randomize_input,
        shuffle_buffer_size=capacity,
    )


def read_batch_features(*args: Any, **kwargs: Any) -> Any:
    """The next batch of `batched_features`."""
    return tf.data.make_one_shot_iterator(batched_features(*args, **kwargs)).get_next()
