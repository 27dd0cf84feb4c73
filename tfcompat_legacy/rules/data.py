"""Datasets and iterators."""

from __future__ import annotations

import functools
import sys
from collections.abc import Callable
from typing import Any

from tfcompat_legacy.inference.source import Use
from tfcompat_legacy.private import data as private
from tfcompat_legacy.runtime import firing, target
from tfcompat_legacy.runtime.callers import is_legacy_caller
from tfcompat_legacy.runtime.modern import np, tf
from tfcompat_legacy.runtime.table import evidence, if_given, patches, setup
from tfcompat_legacy.runtime.versions import span_of

_BOTH_CLASSES = ("tf.data.Dataset", "tfcompat_legacy.private.data:DatasetV2")
_VERSION_1_ATTRIBUTES = {
    "make_one_shot_iterator", "make_initializable_iterator", "output_types", "output_shapes", "output_classes",
}  # fmt: skip


def _methods(name: str) -> str:
    return " ".join(f"{owner}.{name}" for owner in _BOTH_CLASSES)


@setup("dataset-methods", modern="tf.compat.v1.data.make_one_shot_iterator(dataset) and its like")
def restore_dataset_methods() -> None:
    """Every dataset has `make_one_shot_iterator`, `output_types` and the rest, and the methods of 1.2 to 1.4."""

    def old_attribute(dataset: Any, name: str) -> Any:
        is_old = name in _VERSION_1_ATTRIBUTES and not isinstance(dataset, tf.data.Dataset)
        if is_old and is_legacy_caller(sys._getframe(1)):
            firing.note("dataset-methods", f"Dataset.{name}")
            return getattr(private.DatasetV1Adapter(dataset), name)
        return object.__getattribute__(dataset, name)  # raises the usual error

    def dense_to_sparse_batch(dataset: Any, batch_size: Any, row_shape: Any) -> Any:
        return dataset.apply(tf.data.experimental.dense_to_sparse_batch(batch_size, row_shape))

    def read_batch_features(*args: Any, **kwargs: Any) -> Any:
        from tfcompat_legacy.contrib.data.readers import batched_features

        return batched_features(*args, **kwargs)

    def dispose_op(iterator: Any, name: str | None = None) -> Any:
        return tf.raw_ops.DestroyResourceOp(resource=iterator._iterator_resource, ignore_lookup_error=True, name=name)

    private.DatasetV2.__getattr__ = old_attribute
    restore = functools.partial(firing.restore, "dataset-methods")
    restore(tf.data.Dataset, dense_to_sparse_batch=dense_to_sparse_batch)
    restore(tf.data.Dataset, read_batch_features=staticmethod(read_batch_features))
    restore(tf.data.Iterator, from_dataset=staticmethod(tf.data.make_initializable_iterator), dispose_op=dispose_op)


@patches("dataset-map-threads", _methods("map"), modern="map(f, num_parallel_calls=n).prefetch(size)",
         seen=".map", fix=if_given("num_threads", "output_buffer_size"))  # fmt: skip
def map_with_threads(map: Callable[..., Any], dataset: Any, *args: Any, **kwargs: Any) -> Any:
    """`map` takes `num_threads` and `output_buffer_size`."""
    if len(args) > 2 and not isinstance(args[2], bool):
        kwargs |= dict(zip(("num_threads", "output_buffer_size", "num_parallel_calls"), args[1:], strict=False))
        args = args[:1]
    threads, buffer_size = kwargs.pop("num_threads", None), kwargs.pop("output_buffer_size", None)
    if threads is not None and kwargs.get("num_parallel_calls") is None:
        kwargs["num_parallel_calls"] = threads
    mapped = map(dataset, *args, **kwargs)
    return mapped if buffer_size is None else mapped.prefetch(tf.cast(buffer_size, tf.int64))


def _order_is_left_open(file_pattern: Any, shuffle: Any = None, *args: Any, **kwargs: Any) -> bool:
    return shuffle is None


@patches(
    "list_files-order",
    "tf.data.Dataset.list_files",
    versions="1.3-1.6",
    changes_numbers=True,
    when=_order_is_left_open,
    modern="list_files(pattern, shuffle=False)",
)
def list_files_in_order(list_files: Callable[..., Any], file_pattern: Any, shuffle: None = None, **kwargs: Any) -> Any:
    """`list_files` does not shuffle."""
    return list_files(file_pattern, False, **kwargs)


def _seed_of(dataset: Any, buffer_size: Any, seed: Any = None, *args: Any, **kwargs: Any) -> int | None:
    return seed if isinstance(seed, int | np.integer) and not tf.executing_eagerly() else None


@patches(
    "seeded-shuffle",
    "tf.data.Dataset.shuffle",
    when=lambda *args, **kwargs: _seed_of(*args, **kwargs) is not None,
    modern="",
)
def shuffle_in_old_order(
    shuffle: Callable[..., Any],
    dataset: Any,
    buffer_size: Any,
    seed: int,
    reshuffle_each_iteration: Any = None,
    name: Any = None,
) -> Any:
    """A seeded `shuffle` has its old order: up to 1.5, and where `repeat` comes next, from 1.13."""
    from tfcompat_legacy.restored.seeded_shuffle import shuffled

    reshuffles = reshuffle_each_iteration is not False
    in_old_order = functools.partial(shuffled, dataset, buffer_size, int(seed), reshuffles)
    if target.decide(span_of("-1.5" if reshuffles else "-1.12"), "The order of a seeded shuffle"):
        return in_old_order()
    result = shuffle(dataset, buffer_size, seed, reshuffle_each_iteration, name)
    if (reshuffles or target.within("1.13")) and not target.may_be_within(span_of("-1.12")):

        def repeat(count: Any = None) -> Any:  # these releases fused the two
            firing.note("seeded-shuffle")
            return in_old_order().repeat(count)

        result.repeat = repeat
    return result


def _as_tuples(structure: Any) -> Any:
    return tuple(map(_as_tuples, structure)) if type(structure) in (list, tuple) else structure


@patches("zip-of-list", "tf.data.Dataset.zip", modern="Dataset.zip((a, b))")
def zip_list(zip: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """`zip` takes a list of datasets."""
    return zip(*_as_tuples(args), **{key: _as_tuples(value) for key, value in kwargs.items()})


def _is_list_of_arrays(tensors: Any, name: Any = None) -> bool:
    return isinstance(tensors, list) and all(tf.is_tensor(item) or isinstance(item, np.ndarray) for item in tensors)


@patches(
    "list-as-components",
    "tf.data.Dataset.from_tensor_slices tf.data.Dataset.from_tensors",
    versions="1.2",
    changes_numbers=True,
    when=_is_list_of_arrays,
    modern="from_tensor_slices((a, b))",
)
def list_as_components(make: Callable[..., Any], tensors: Any, name: Any = None) -> Any:
    """A list of arrays is the components of each element, and is not stacked."""
    return make(tuple(tensors), name)


@evidence("dataset-buffer", ".map")
def maps_with_threads(use: Use) -> str | None:
    """Gives Dataset.map its first keywords."""
    return "1.2-1.6" if use.keywords.keys() & {"num_threads", "output_buffer_size"} else None
