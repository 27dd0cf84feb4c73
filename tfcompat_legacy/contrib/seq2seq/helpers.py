"""Helpers tell a BasicDecoder what to sample and what to feed next.

Programs subclass them and read their private attributes, so those keep their old names.
"""

from __future__ import annotations

from abc import ABCMeta, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

from tfcompat_legacy.private import sequences as private
from tfcompat_legacy.runtime.modern import tf


def embedding_function(embedding: Any) -> Callable[[Any], Any]:
    return embedding if callable(embedding) else partial(tf.nn.embedding_lookup, embedding)


def checked_tensor(name: str, value: Any, ranks: tuple[int, ...], dtype: Any = None) -> Any:
    tensor = tf.convert_to_tensor(value, dtype, name=name)
    if tensor.shape.ndims not in (None, *ranks):
        raise ValueError(f"{name} must have rank {' or '.join(map(str, ranks))}, but its shape is {tensor.shape}")
    return tensor


def unstack_steps(steps: Any) -> Any:
    """A TensorArray of the rows of a time-major tensor."""
    return tf.TensorArray(steps.dtype, tf.shape(steps)[0], element_shape=steps.shape[1:]).unstack(steps)


def _time_major(sequences: Any, already: bool) -> Any:
    return sequences if already else private.transpose_batch_time(sequences)


def _draw_symbols(logits: Any, seed: int | None) -> Any:
    rows = tf.reshape(logits, [-1, tf.shape(logits)[-1]])
    return tf.reshape(tf.random.categorical(rows, 1, tf.int32, seed), tf.shape(logits)[:-1])


def _draw_rows(probability: Any, batch_size: Any, seed: int | None) -> Any:
    return tf.random_uniform([batch_size], dtype=probability.dtype, seed=seed) < probability


def _replace_rows(inputs: Any, chosen: Any, make_rows: Callable[[Any], Any], source: Any) -> Any:
    """`inputs`, with the `chosen` rows made from the same rows of `source`."""
    rows = tf.where(chosen)
    return tf.tensor_scatter_nd_update(inputs, rows, make_rows(tf.gather_nd(source, rows)))


class Helper(metaclass=ABCMeta):
    """The interface. The shape and type of a sample have defaults, as helpers did not give them before 1.4."""

    _batch_size: Any = None
    _sample_ids_shape = tf.TensorShape([])
    _sample_ids_dtype = tf.int32

    @property
    def batch_size(self) -> Any:
        if self._batch_size is None:
            raise ValueError(f"{type(self).__name__} has no batch_size: it must define one, or be initialized first")
        return self._batch_size

    @property
    def sample_ids_shape(self) -> Any:
        return self._sample_ids_shape

    @property
    def sample_ids_dtype(self) -> Any:
        return self._sample_ids_dtype

    @abstractmethod
    def initialize(self, name: str | None = None) -> Any:
        """Which sequences are finished from the start, and the first inputs."""

    @abstractmethod
    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        """This step's sample."""

    @abstractmethod
    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None) -> Any:
        """Which sequences are finished, the next inputs and the next state."""


class CustomHelper(Helper):
    """A helper made of three functions."""

    def __init__(
        self,
        initialize_fn: Callable[..., Any],
        sample_fn: Callable[..., Any],
        next_inputs_fn: Callable[..., Any],
        sample_ids_shape: Any = None,
        sample_ids_dtype: Any = None,
    ) -> None:
        self._initialize_fn, self._sample_fn, self._next_inputs_fn = initialize_fn, sample_fn, next_inputs_fn
        self._sample_ids_shape = tf.TensorShape(sample_ids_shape or [])
        self._sample_ids_dtype = sample_ids_dtype or tf.int32

    def initialize(self, name: str | None = None) -> Any:
        finished, inputs = self._initialize_fn()
        self._batch_size = tf.size(finished)
        return finished, inputs

    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        return self._sample_fn(time=time, outputs=outputs, state=state)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None) -> Any:
        return self._next_inputs_fn(time=time, outputs=outputs, state=state, sample_ids=sample_ids)


class TrainingHelper(Helper):
    """Feeds the given inputs, and samples the likeliest symbol."""

    def __init__(self, inputs: Any, sequence_length: Any, time_major: bool = False, name: str | None = None) -> None:
        with tf.name_scope(name, "TrainingHelper", [inputs, sequence_length]):
            self._inputs = tf.convert_to_tensor(inputs, name="inputs")
            self._sequence_length = checked_tensor("sequence_length", sequence_length, (1,))
            self._batch_size = tf.size(self._sequence_length)
            steps = _time_major(self._inputs, time_major)
            self._input_tas = unstack_steps(steps)
            self._zero_inputs = tf.zeros_like(steps[0])

    @property
    def inputs(self) -> Any:
        return self._inputs

    @property
    def sequence_length(self) -> Any:
        return self._sequence_length

    def _read(self, time: Any) -> tuple[Any, Any]:
        finished = self._sequence_length <= tf.cast(time, self._sequence_length.dtype)
        return finished, tf.cond(tf.reduce_all(finished), lambda: self._zero_inputs, lambda: self._input_tas.read(time))

    def initialize(self, name: str | None = None) -> Any:
        return self._read(0)

    def sample(self, time: Any, outputs: Any, state: Any = None, name: str | None = None) -> Any:
        return tf.argmax(outputs, -1, output_type=tf.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: str | None = None) -> Any:
        return *self._read(time + 1), state


class ScheduledEmbeddingTrainingHelper(TrainingHelper):
    """Scheduled sampling: at times feeds a drawn symbol's embedding. The sample is -1 where it does not."""

    def __init__(
        self,
        inputs: Any,
        sequence_length: Any,
        embedding: Any,
        sampling_probability: Any,
        time_major: bool = False,
        seed: int | None = None,
        scheduling_seed: int | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(inputs, sequence_length, time_major, name)
        self._embedding_fn = embedding_function(embedding)
        self._sampling_probability = checked_tensor("sampling_probability", sampling_probability, (0, 1))
        self._seed, self._scheduling_seed = seed, scheduling_seed

    def sample(self, time: Any, outputs: Any, state: Any = None, name: str | None = None) -> Any:
        chosen = _draw_rows(self._sampling_probability, self.batch_size, self._scheduling_seed)
        return tf.where_v2(chosen, _draw_symbols(outputs, self._seed), -1)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: str | None = None) -> Any:
        finished, given = self._read(time + 1)
        return finished, _replace_rows(given, sample_ids >= 0, self._embedding_fn, sample_ids), state


class ScheduledOutputTrainingHelper(TrainingHelper):
    """Scheduled sampling: at times feeds the output itself. The sample is 1 where it does, and 0 elsewhere."""

    def __init__(
        self,
        inputs: Any,
        sequence_length: Any,
        sampling_probability: Any,
        time_major: bool = False,
        seed: int | None = None,
        next_inputs_fn: Callable[[Any], Any] | None = None,
        auxiliary_inputs: Any = None,
        name: str | None = None,
    ) -> None:
        self._auxiliary_depth = None if auxiliary_inputs is None else tf.shape(auxiliary_inputs)[-1]
        if auxiliary_inputs is not None:
            inputs = tf.concat([inputs, auxiliary_inputs], -1)
        super().__init__(inputs, sequence_length, time_major, name)
        self._sampling_probability = checked_tensor("sampling_probability", sampling_probability, (0, 1))
        self._seed, self._next_inputs_fn = seed, next_inputs_fn

    def sample(self, time: Any, outputs: Any, state: Any = None, name: str | None = None) -> Any:
        return tf.cast(_draw_rows(self._sampling_probability, self.batch_size, self._seed), tf.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any = None, name: str | None = None) -> Any:
        finished, given = self._read(time + 1)
        chosen = tf.cast(sample_ids, tf.bool)

        def from_outputs(rows: Any) -> Any:
            rows = self._next_inputs_fn(rows) if self._next_inputs_fn else rows
            if self._auxiliary_depth is None:
                return rows
            return tf.concat([rows, tf.boolean_mask(given, chosen)[..., -self._auxiliary_depth :]], -1)

        mix = partial(_replace_rows, given, chosen, from_outputs, outputs)
        return finished, tf.cond(tf.reduce_any(chosen) & ~tf.reduce_all(finished), mix, lambda: given), state


class GreedyEmbeddingHelper(Helper):
    """Feeds the embedding of the likeliest symbol, until that is `end_token`."""

    def __init__(self, embedding: Any, start_tokens: Any, end_token: Any) -> None:
        self._embedding_fn = embedding_function(embedding)
        self._start_tokens = checked_tensor("start_tokens", start_tokens, (1,), tf.int32)
        self._end_token = checked_tensor("end_token", end_token, (0,), tf.int32)
        self._batch_size = tf.size(self._start_tokens)
        self._start_inputs = self._embedding_fn(self._start_tokens)

    def initialize(self, name: str | None = None) -> Any:
        return tf.fill([self._batch_size], False), self._start_inputs

    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        return tf.argmax(outputs, -1, output_type=tf.int32)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None) -> Any:
        finished = tf.equal(sample_ids, self._end_token)
        # The end token need not have an embedding, so it is not looked up once all have ended.
        inputs = tf.cond(tf.reduce_all(finished), lambda: self._start_inputs, lambda: self._embedding_fn(sample_ids))
        return finished, inputs, state


class SampleEmbeddingHelper(GreedyEmbeddingHelper):
    """Feeds the embedding of a drawn symbol."""

    def __init__(
        self, embedding: Any, start_tokens: Any, end_token: Any, softmax_temperature: Any = None, seed: Any = None
    ) -> None:
        super().__init__(embedding, start_tokens, end_token)
        self._softmax_temperature, self._seed = softmax_temperature, seed

    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        temperature = self._softmax_temperature
        return _draw_symbols(outputs if temperature is None else outputs / temperature, self._seed)


class InferenceHelper(Helper):
    """Feeds back whatever `sample_fn` makes of the outputs."""

    def __init__(
        self,
        sample_fn: Callable[[Any], Any],
        sample_shape: Any,
        sample_dtype: Any,
        start_inputs: Any,
        end_fn: Callable[[Any], Any],
        next_inputs_fn: Callable[[Any], Any] | None = None,
    ) -> None:
        self._sample_fn, self._end_fn, self._next_inputs_fn = sample_fn, end_fn, next_inputs_fn
        self._sample_ids_shape, self._sample_ids_dtype = tf.TensorShape(sample_shape), sample_dtype
        self._start_inputs = tf.convert_to_tensor(start_inputs, name="start_inputs")
        self._batch_size = tf.shape(self._start_inputs)[0]

    def initialize(self, name: str | None = None) -> Any:
        return tf.fill([self._batch_size], False), self._start_inputs

    def sample(self, time: Any, outputs: Any, state: Any, name: str | None = None) -> Any:
        return self._sample_fn(outputs)

    def next_inputs(self, time: Any, outputs: Any, state: Any, sample_ids: Any, name: str | None = None) -> Any:
        inputs = self._next_inputs_fn(sample_ids) if self._next_inputs_fn else sample_ids
        return self._end_fn(sample_ids), inputs, state
