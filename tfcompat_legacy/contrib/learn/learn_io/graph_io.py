"""Batches of records from files, through queues."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import tensorflow.compat.v1 as tf

_KEY = "__key__"


def _matching_files(file_pattern: Any) -> list[str]:
    files = sorted(file for pattern in tf.nest.flatten(file_pattern) for file in tf.io.gfile.glob(pattern))
    if not files:
        raise ValueError(f"No file matches {file_pattern}")
    return files


def read_keyed_batch_examples(file_pattern: Any, batch_size: Any, reader: Callable[[], Any],
                              randomize_input: bool = True, num_epochs: int | None = None, queue_capacity: int = 10000,
                              num_threads: int = 1, read_batch_size: int = 1, parse_fn: Any = None,
                              name: str | None = None, seed: int | None = None) -> tuple[Any, Any]:  # fmt: skip
    if not tf.is_tensor(batch_size) and not 0 < batch_size < queue_capacity:
        raise ValueError(f"batch_size must lie between 0 and queue_capacity, {queue_capacity}, but is {batch_size}")
    many = tf.is_tensor(read_batch_size) or read_batch_size > 1

    def read(files: Any) -> dict[str, Any]:
        keys, records = reader().read_up_to(files, tf.cast(read_batch_size, tf.int64)) if many else reader().read(files)
        parsed = parse_fn(records) if parse_fn else records
        return {_KEY: keys, **(parsed if isinstance(parsed, dict) else {"": parsed})}

    with tf.name_scope(name, "read_batch_examples"):
        files = tf.train.string_input_producer(_matching_files(file_pattern), num_epochs, randomize_input, seed)
        readers = [read(files) for _ in range(num_threads)]
        options = {"enqueue_many": many, "allow_smaller_final_batch": num_epochs is not None}
        if randomize_input:
            kept = (
                int(queue_capacity * 0.4)
                if tf.is_tensor(batch_size)
                else max(queue_capacity - 3 * batch_size, batch_size)
            )
            batch = tf.train.shuffle_batch_join(readers, batch_size, queue_capacity, kept, seed, **options)
        else:
            batch = tf.train.batch_join(readers, batch_size, queue_capacity, **options)
    return batch.pop(_KEY), batch.get("", batch)


def read_batch_examples(*args: Any, **kwargs: Any) -> Any:
    """read_keyed_batch_examples without the keys."""
    return read_keyed_batch_examples(*args, **kwargs)[1]


def queue_parsed_features(parsed_features: Mapping[str, Any], keys: Any = None, feature_queue_capacity: int = 100,
                          num_enqueue_threads: int = 2, name: str | None = None) -> tuple[Any, Any]:  # fmt: skip
    """Compute the features ahead, in threads of their own."""
    batch = {**parsed_features, **({} if keys is None else {_KEY: keys})}
    parts = tf.nest.flatten(batch, expand_composites=True)
    with tf.name_scope(name, "queue_parsed_features"):
        queue = tf.FIFOQueue(feature_queue_capacity, [part.dtype for part in parts])
        ends = (tf.errors.OutOfRangeError, tf.errors.CancelledError)
        runner = tf.train.QueueRunner(
            queue, [queue.enqueue(parts)] * num_enqueue_threads, queue_closed_exception_types=ends
        )
        tf.train.add_queue_runner(runner)
        queued = tf.nest.flatten(queue.dequeue())
    for before, after in zip(parts, queued, strict=True):
        after.set_shape(before.shape)
    features = tf.nest.pack_sequence_as(batch, queued, expand_composites=True)
    return features.pop(_KEY, None), features


def read_keyed_batch_features(file_pattern: Any, batch_size: Any, features: Mapping[str, Any], reader: Any,
                              randomize_input: bool = True, num_epochs: int | None = None, queue_capacity: int = 10000,
                              reader_num_threads: int = 1, feature_queue_capacity: int = 100,
                              num_enqueue_threads: int = 2, parse_fn: Any = None, name: str | None = None,
                              read_batch_size: int | None = None,
                              num_queue_runners: int | None = None) -> tuple[Any, Any]:  # fmt: skip
    with tf.name_scope(name, "read_batch_features"):
        keys, records = read_keyed_batch_examples(
            file_pattern, batch_size, reader, randomize_input, num_epochs, queue_capacity, reader_num_threads,
            batch_size if read_batch_size is None else read_batch_size, parse_fn,
        )  # fmt: skip
        threads = num_queue_runners or num_enqueue_threads or 2
        return queue_parsed_features(tf.parse_example(records, features), keys, feature_queue_capacity, threads)


def read_batch_features(file_pattern: Any, batch_size: Any, features: Mapping[str, Any], reader: Any,
                        randomize_input: bool = True, num_epochs: int | None = None, queue_capacity: int = 10000,
                        feature_queue_capacity: int = 100, reader_num_threads: int = 1, num_enqueue_threads: int = 2,
                        parse_fn: Any = None, name: str | None = None,
                        read_batch_size: int | None = None) -> Any:  # fmt: skip
    return read_keyed_batch_features(
        file_pattern, batch_size, features, reader, randomize_input, num_epochs, queue_capacity, reader_num_threads,
        feature_queue_capacity, num_enqueue_threads, parse_fn, name, read_batch_size,
    )[1]  # fmt: skip


def read_batch_record_features(file_pattern: Any, batch_size: Any, features: Mapping[str, Any],
                               randomize_input: bool = True, num_epochs: int | None = None, queue_capacity: int = 10000,
                               reader_num_threads: int = 1, name: str = "dequeue_record_examples") -> Any:  # fmt: skip
    return read_batch_features(
        file_pattern, batch_size, features, tf.TFRecordReader, randomize_input, num_epochs, queue_capacity,
        reader_num_threads=reader_num_threads, name=name,
    )  # fmt: skip
