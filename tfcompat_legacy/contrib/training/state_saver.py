"""Truncated backpropagation: cuts sequences into segments, and carries each one's state to the next.

Every segment waits in a barrier under its own key. It lacks only its state, which arrives when the segment
before it is saved, so the segments of a sequence come out in order.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.training.bucketing import QUEUE_CLOSED, SPARSE
from tfcompat_legacy.private import contrib_misc as private

Tensors = Mapping[str, Any]
_Column = tuple[str, str]  # a group ("sequence", "context", "state" or "about"), and a name in it


def _named_tensors(group: str, tensors: Tensors) -> dict[str, Any]:
    if not isinstance(tensors, dict) or not all(isinstance(name, str) for name in tensors):
        raise TypeError(f"The {group} tensors must come in a dict with strings as keys.")
    converted = {name: tf.convert_to_tensor(tensors[name]) for name in sorted(tensors)}
    for name, tensor in converted.items():
        if not tensor.shape[group == "sequence" :].is_fully_defined():
            raise ValueError(f"The shape of the {group} tensor {name!r} is not fully defined: {tensor.shape}")
    return converted


class SequenceQueueingStateSaver:
    """Takes in one sequence at each run of `prefetch_op`, and gives out batches of segments as `next_batch`."""

    def __init__(self, batch_size: Any, num_unroll: int, input_length: Any, input_key: Any, input_sequences: Tensors,
                 input_context: Tensors, initial_states: Tensors, capacity: int | None = None,
                 allow_small_batch: bool = False, name: str | None = None) -> None:  # fmt: skip
        known_size = tf.get_static_value(batch_size)
        if capacity is not None and known_size is not None and capacity < known_size:
            raise ValueError(f"A capacity of {capacity} cannot fill a batch of {known_size}.")
        if not input_sequences or not initial_states:
            raise ValueError("input_sequences and initial_states each need at least one tensor.")
        self.batch_size, self.num_unroll, self._allow_small_batch = batch_size, num_unroll, allow_small_batch
        with tf.name_scope(name, "InputQueueingStateSaver") as self.name:
            keys, columns = self._cut(input_key, input_length, _named_tensors("sequence", input_sequences))
            for label, value in _named_tensors("context", input_context).items():
                columns["context", label] = tf.gather(value[None], tf.zeros_like(keys, tf.int32))
            for label, value in _named_tensors("state", initial_states).items():
                columns["state", label] = value[None]
            self._columns = list(columns)
            self.barrier = private.Barrier(
                [value.dtype for value in columns.values()], [value.shape[1:] for value in columns.values()]
            )
            self._places = tf.FIFOQueue(-1 if capacity is None else capacity, [tf.bool], [[]])  # one a sequence
            inserts = [self._insert(column, keys, value) for column, value in columns.items() if column[0] != "state"]
            with tf.control_dependencies([*inserts, self._places.enqueue(True)]):
                self.prefetch_op = tf.group(
                    [self._insert(column, keys[:1], value) for column, value in columns.items() if column[0] == "state"]
                )

    def _cut(self, key: Any, length: Any, sequences: Tensors) -> tuple[Any, dict[_Column, Any]]:
        """The segments' keys, and a row of each column for each segment."""
        steps = self.num_unroll
        length = tf.convert_to_tensor(length, tf.int32)
        padded, *others = (tf.shape(sequence)[0] for sequence in sequences.values())
        fits = tf.reduce_all([tf.equal(padded % steps, 0), padded > 0, length <= padded,
                              *(tf.equal(padded, other) for other in others)])  # fmt: skip
        problem = f"Sequences must be equally long, a multiple of {steps}, and no shorter than input_length:"
        with tf.control_dependencies([tf.Assert(fits, [problem, padded, *others, length])]):
            count = tf.identity(padded) // steps
        numbers = tf.range(count)
        keys = tf.string_join([tf.as_string(numbers, width=5, fill="0"), "_of_",
                               tf.as_string(count, width=5, fill="0"), ":", key])  # fmt: skip
        columns = {
            ("about", "length"): tf.clip_by_value(length - numbers * steps, 0, steps),
            ("about", "total_length"): tf.fill([count], length),
            ("about", "next_key"): tf.concat([keys[1:], [tf.string_join(["STOP:", key])]], 0),
            ("about", "sequence"): numbers,
            ("about", "sequence_count"): tf.fill([count], count),
        }
        for label, sequence in sequences.items():
            columns["sequence", label] = tf.reshape(sequence, [count, steps, *sequence.shape.as_list()[1:]])
        return keys, columns

    def _insert(self, column: _Column, keys: Any, values: Any) -> Any:
        return self.barrier.insert_many(self._columns.index(column), keys, values)

    @cached_property
    def next_batch(self) -> NextQueuedSequenceBatch:
        with tf.name_scope(self.name):
            return NextQueuedSequenceBatch(self)

    def close(self, cancel_pending_enqueues: bool = False, name: str | None = None) -> Any:
        return tf.group([part.close(cancel_pending_enqueues) for part in (self.barrier, self._places)], name=name)


class NextQueuedSequenceBatch:
    """A batch of segments. Run `save_state` for every state with it, or their sequences never go on."""

    def __init__(self, state_saver: SequenceQueueingStateSaver) -> None:
        self._saver = saver = state_saver
        self.insertion_index, self.key, values = saver.barrier.take_many(saver.batch_size, saver._allow_small_batch)
        groups: dict[str, dict[str, Any]] = {"about": {}, "sequence": {}, "context": {}, "state": {}}
        for (group, label), value in zip(saver._columns, values, strict=True):
            groups[group][label] = value
        about = groups["about"]
        self.length, self.total_length, self.next_key = about["length"], about["total_length"], about["next_key"]
        self.sequence, self.sequence_count = about["sequence"], about["sequence_count"]
        self.sequences, self.context = groups["sequence"], groups["context"]
        self.batch_size = tf.size(self.key)
        self._goes_on = self.sequence + 1 < self.sequence_count
        ended = tf.count_nonzero(~self._goes_on, dtype=tf.int32)
        with tf.control_dependencies([saver._places.dequeue_many(ended)]):
            self._states = {label: tf.identity(state) for label, state in groups["state"].items()}

    def state(self, state_name: str) -> Any:
        return self._states[state_name]

    def save_state(self, state_name: str, value: Any, name: str | None = None) -> Any:
        """The op that hands `value` to each sequence's next segment."""
        before = self.state(state_name)
        with tf.name_scope(name, "InputQueueingStateSaver_SaveState"), tf.control_dependencies([before]):
            value = tf.ensure_shape(value, before.shape)
            keys, values = (tf.boolean_mask(rows, self._goes_on) for rows in (self.next_key, value))
            return self._saver._insert(("state", state_name), keys, values)


def _steps_in(sequence: Any) -> Any:
    return tf.cast(sequence.dense_shape[0], tf.int32) if isinstance(sequence, SPARSE) else tf.shape(sequence)[0]


def _padded(sequence: Any, steps: Any) -> Any:
    if isinstance(sequence, SPARSE):
        shape = tf.concat([[tf.cast(steps, tf.int64)], sequence.dense_shape[1:]], 0)
        return tf.SparseTensor(sequence.indices, sequence.values, shape)
    sequence = tf.convert_to_tensor(sequence)
    filler = tf.zeros(tf.concat([[steps - _steps_in(sequence)], tf.shape(sequence)[1:]], 0), sequence.dtype)
    return tf.concat([sequence, filler], 0)


def batch_sequences_with_states(input_key: Any, input_sequences: Tensors, input_context: Tensors, input_length: Any,
                                initial_states: Tensors, num_unroll: int, batch_size: Any, num_threads: int = 3,
                                capacity: int = 1000, allow_small_batch: bool = True, pad: bool = True,
                                make_keys_unique: bool = False, make_keys_unique_seed: int | None = None,
                                name: str | None = None) -> NextQueuedSequenceBatch:  # fmt: skip
    """Batches of segments of `num_unroll` steps, which a queue runner keeps ready."""
    with tf.name_scope(name, "batch_sequences_with_states"):
        sequences = dict(input_sequences)
        dense = [sequence for sequence in sequences.values() if not isinstance(sequence, SPARSE)]
        lengths = tf.stack([_steps_in(sequence) for sequence in dense or sequences.values()])
        same = tf.assert_equal(lengths, lengths[0], message="Sequence lengths differ.") if dense else tf.no_op()
        with tf.control_dependencies([same]):
            length = tf.reduce_max(lengths)
        if pad:
            sequences = {label: _padded(x, length + -length % num_unroll) for label, x in sequences.items()}
        if make_keys_unique:
            suffix = tf.random_uniform((), 0, 10**8, tf.int32, make_keys_unique_seed)
            input_key = tf.string_join([input_key, tf.as_string(suffix)])
        # Sparse tensors pass through the barrier as strings.
        saver = SequenceQueueingStateSaver(
            batch_size, num_unroll, length if input_length is None else input_length, input_key,
            {label: tf.serialize_many_sparse(x) if isinstance(x, SPARSE) else x for label, x in sequences.items()},
            {label: tf.serialize_sparse(x) if isinstance(x, SPARSE) else x for label, x in input_context.items()},
            initial_states, capacity, allow_small_batch,
        )  # fmt: skip
        ready = tf.cast(saver.barrier.ready_size(), tf.float32)
        tf.summary.scalar(f"queue/{saver.barrier.name}/ready_segment_batches_", ready)
        threads = [saver.prefetch_op] * num_threads
        tf.train.add_queue_runner(tf.train.QueueRunner(saver, threads, queue_closed_exception_types=QUEUE_CLOSED))
        batch = saver.next_batch
        for given, received in ((sequences, batch.sequences), (input_context, batch.context)):
            for label, x in given.items():
                if isinstance(x, SPARSE):
                    received[label] = tf.raw_ops.DeserializeSparse(
                        serialized_sparse=received[label], dtype=tf.as_dtype(x.values.dtype)
                    )
                    received[label] = tf.SparseTensor(*received[label])
        return batch
