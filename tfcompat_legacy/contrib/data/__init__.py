"""tf.contrib.data. Most of it moved to tf.data and tf.data.experimental."""

from __future__ import annotations

from typing import Any

from tfcompat_legacy.contrib.data import readers, transformations
from tfcompat_legacy.runtime.modern import tf

_IN_DATA = ["Dataset", "FixedLengthRecordDataset", "TFRecordDataset", "TextLineDataset"]
_IN_EXPERIMENTAL = [
    "AUTOTUNE", "Counter", "CsvDataset", "RandomDataset", "Reducer", "SqlDataset", "TFRecordWriter",
    "bucket_by_sequence_length", "choose_from_datasets", "copy_to_device", "dense_to_sparse_batch",
    "enumerate_dataset", "get_single_element", "group_by_reducer", "group_by_window", "ignore_errors",
    "make_batched_features_dataset", "make_csv_dataset", "make_saveable_from_iterator", "map_and_batch",
    "parallel_interleave", "parse_example_dataset", "prefetch_to_device", "sample_from_datasets", "scan",
    "shuffle_and_repeat", "unbatch", "unique",
]  # fmt: skip
_HOMES = {
    **dict.fromkeys(_IN_DATA, tf.data),
    **dict.fromkeys(_IN_EXPERIMENTAL, tf.data.experimental),
    **dict.fromkeys(transformations.__all__, transformations),
    "read_batch_features": readers,
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(name)
    return getattr(_HOMES[name], name)
