"""The transformations of tf.contrib.data that did not move to tf.data.experimental."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.private import data as private
from tfcompat_legacy.runtime.modern import tf

__all__ = [
    "assert_element_shape", "batch_and_drop_remainder", "padded_batch_and_drop_remainder", "reduce_dataset",
    "rejection_resample", "sliding_window_batch", "sloppy_interleave",
]  # fmt: skip

Transformation = Callable[[Any], Any]


def batch_and_drop_remainder(batch_size: Any) -> Transformation:
    return lambda dataset: dataset.batch(batch_size, drop_remainder=True)


def padded_batch_and_drop_remainder(batch_size: Any, padded_shapes: Any, padding_values: Any = None) -> Transformation:
    return lambda dataset: dataset.padded_batch(batch_size, padded_shapes, padding_values, drop_remainder=True)


def sloppy_interleave(map_func: Callable[..., Any], cycle_length: Any, block_length: Any = 1) -> Any:
    return tf.data.experimental.parallel_interleave(map_func, cycle_length, block_length, sloppy=True)


def _map_whole(dataset: Any, function: Callable[[Any], Any]) -> Any:
    """`map` without unpacking tuples into arguments."""
    unpacked = type(dataset.element_spec) is tuple
    return dataset.map(lambda *parts: function(parts if unpacked else parts[0]))


def assert_element_shape(expected_shapes: Any) -> Transformation:
    def check(element: Any) -> Any:
        return private.nest.map_structure_up_to(element, tf.ensure_shape, element, expected_shapes)

    return lambda dataset: _map_whole(dataset, check)


def sliding_window_batch(
    window_size: Any, stride: Any = None, window_shift: Any = None, window_stride: Any = 1
) -> Transformation:
    if stride is not None and window_shift is not None:
        raise ValueError("give either `window_shift` or `stride`, its old name")
    shift = next(value for value in (window_shift, stride, 1) if value is not None)

    def slide(dataset: Any) -> Any:
        unpacked = type(dataset.element_spec) is tuple
        windows = dataset.window(window_size, shift, window_stride, drop_remainder=True)
        return windows.flat_map(lambda *parts: tf.data.Dataset.zip(parts if unpacked else parts[0]).batch(window_size))

    return slide


def reduce_dataset(dataset: Any, reducer: Any) -> Any:
    as_one_group = tf.data.experimental.group_by_reducer(lambda *_: tf.constant(0, tf.int64), reducer)
    return tf.data.experimental.get_single_element(dataset.apply(as_one_group))


def rejection_resample(*args: Any, **kwargs: Any) -> Any:
    """Before 1.4 it took the dataset first, and returned a dataset."""
    if args and isinstance(args[0], private.DatasetV2):
        kwargs["dataset"], args = args[0], args[1:]
    dataset = kwargs.pop("dataset", None)
    resample = tf.data.experimental.rejection_resample(*args, **kwargs)
    return resample if dataset is None else dataset.apply(resample)
