"""Batches whose examples come from one bucket."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import tensorflow.compat.v1 as tf

QUEUE_CLOSED = (tf.errors.OutOfRangeError, tf.errors.CancelledError)
SPARSE = (tf.SparseTensor, tf.SparseTensorValue)


def _listed(tensors: Any) -> list[Any]:
    return [tensors[key] for key in sorted(tensors, key=str)] if isinstance(tensors, dict) else list(tensors)


def _shaped_like(tensors: Any, values: Sequence[Any]) -> Any:
    return dict(zip(sorted(tensors, key=str), values, strict=True)) if isinstance(tensors, dict) else list(values)


def _per_bucket(what: str, value: Any, count: int) -> list[Any]:
    values = list(value) if isinstance(value, list | tuple) else [value] * count
    if len(values) != count:
        raise ValueError(f"{what} has {len(values)} elements for {count} buckets.")
    return values


def _closer(queues: Sequence[Any], cancel: bool) -> Any:
    return tf.group(*(queue.close(cancel_pending_enqueues=cancel) for queue in queues))


def _keep_filled(queues: Sequence[Any], enqueues: list[Any]) -> None:
    runner = tf.train.QueueRunner(queues[0], enqueues, _closer(queues, False), _closer(queues, True), QUEUE_CLOSED)
    tf.train.add_queue_runner(runner)


def bucket(tensors: Any, which_bucket: Any, batch_size: Any, num_buckets: int, num_threads: int = 1,
           capacity: int = 32, bucket_capacities: Sequence[int] | None = None, shapes: Any = None,
           dynamic_pad: bool = False, allow_smaller_final_batch: bool = False, keep_input: Any = True,
           shared_name: str | None = None, name: str | None = None) -> tuple[Any, Any]:  # fmt: skip
    """Queue each example in the bucket `which_bucket`. Returns the next full bucket's number and its batch."""
    sizes = _per_bucket("batch_size", batch_size, num_buckets)
    rooms = _per_bucket("bucket_capacities", capacity if bucket_capacities is None else bucket_capacities, num_buckets)
    given = _listed(tensors)
    if not given:
        raise ValueError("bucket needs at least one tensor.")
    with tf.name_scope(name, "bucket"):
        example = [tf.serialize_sparse(x) if isinstance(x, SPARSE) else tf.convert_to_tensor(x) for x in given]
        dtypes = [x.dtype for x in example]
        shapes = [tf.TensorShape(shape) for shape in shapes or [x.shape for x in example]]
        make_queue = tf.PaddingFIFOQueue if dynamic_pad else tf.FIFOQueue
        buckets = [
            make_queue(room, dtypes, shapes, shared_name=shared_name and f"{shared_name}_{i}", name=f"bucket_queue_{i}")
            for i, room in enumerate(rooms)
        ]
        size_varies = allow_smaller_final_batch or isinstance(batch_size, list | tuple)
        rows = tf.TensorShape([None if size_varies else tf.get_static_value(batch_size)])
        batches = tf.PaddingFIFOQueue(capacity, [tf.int32, *dtypes], [[], *map(rows.concatenate, shapes)],
                                      shared_name=shared_name, name="top_queue")  # fmt: skip

        full_buckets = []
        for number, (queue, size) in enumerate(zip(buckets, sizes, strict=True)):
            take = queue.dequeue_up_to if allow_smaller_final_batch else queue.dequeue_many
            full_buckets.append(batches.enqueue([number, *tf.nest.flatten(take(size))]))
            tf.summary.scalar(f"bucket/{queue.name}/size", tf.cast(batches.size(), tf.float32))
        tf.summary.scalar(f"bucket/{batches.name}/fraction_of_{capacity}_full",
                          tf.cast(batches.size(), tf.float32) / capacity)  # fmt: skip
        _keep_filled([batches], full_buckets)

        which = tf.convert_to_tensor(which_bucket, tf.int32)
        wanted = tf.logical_and(True if keep_input is None else keep_input, (which >= 0) & (which < num_buckets))
        sort_one = tf.cond(wanted, lambda: tf.QueueBase.from_list(which, buckets).enqueue(example), tf.no_op)
        _keep_filled(buckets, [sort_one] * num_threads)

        number, *columns = batches.dequeue(name="dequeue_top")
        batch = [
            tf.deserialize_many_sparse(column, x.values.dtype) if isinstance(x, SPARSE) else column
            for x, column in zip(given, columns, strict=True)
        ]
    return number, batch[0] if len(batch) == 1 and not isinstance(tensors, dict) else _shaped_like(tensors, batch)


def bucket_by_sequence_length(input_length: Any, tensors: Any, batch_size: Any, bucket_boundaries: Sequence[int],
                              num_threads: int = 1, capacity: int = 32,
                              bucket_capacities: Sequence[int] | None = None, shapes: Any = None,
                              dynamic_pad: bool = False, allow_smaller_final_batch: bool = False,
                              keep_input: Any = True, shared_name: str | None = None,
                              name: str | None = None) -> tuple[Any, Any]:  # fmt: skip
    """Batch examples whose lengths lie between the same two boundaries. Returns the lengths and the batch."""
    if not isinstance(bucket_boundaries, list | tuple):
        raise TypeError(f"bucket_boundaries must be a list or a tuple, not {bucket_boundaries!r}.")
    if not bucket_boundaries or any(low >= high for low, high in itertools.pairwise(bucket_boundaries)):
        raise ValueError(f"bucket_boundaries must be one or more rising lengths, not {bucket_boundaries}.")
    with tf.name_scope(name, "bucket_by_sequence_length"):
        length = tf.convert_to_tensor(input_length, tf.int32)
        passed = tf.count_nonzero(length >= list(bucket_boundaries), dtype=tf.int32)
        _, (lengths, *batch) = bucket(
            [length, *_listed(tensors)], passed, batch_size, len(bucket_boundaries) + 1, num_threads, capacity,
            bucket_capacities, shapes and [[], *shapes], dynamic_pad, allow_smaller_final_batch, keep_input, shared_name
        )  # fmt: skip
    return lengths, _shaped_like(tensors, batch)
