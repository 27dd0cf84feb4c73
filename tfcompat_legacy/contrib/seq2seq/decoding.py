"""The decoding loop, and the decoder that follows a helper."""

from __future__ import annotations

from abc import ABCMeta, abstractmethod
from collections import namedtuple
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from tfcompat_legacy.contrib.seq2seq.helpers import Helper, checked_tensor
from tfcompat_legacy.private import rnn as private_rnn
from tfcompat_legacy.private import sequences as private
from tfcompat_legacy.runtime import target
from tfcompat_legacy.runtime.modern import tf

BasicDecoderOutput = namedtuple("BasicDecoderOutput", "rnn_output sample_id")


class Decoder(metaclass=ABCMeta):
    """What dynamic_decode runs. Subclasses also define `batch_size`, `output_size` and `output_dtype`."""

    batch_size: Any
    output_size: Any
    output_dtype: Any
    tracks_own_finished = False  # True for one that reorders its sequences, so that a finished row may go on

    @abstractmethod
    def initialize(self, name: str | None = None) -> Any:
        """Which sequences are finished from the start, the first inputs and the first state."""

    @abstractmethod
    def step(self, time: Any, inputs: Any, state: Any, name: str | None = None) -> Any:
        """The outputs, the next state, the next inputs, and which sequences are finished."""

    def finalize(self, outputs: Any, final_state: Any, sequence_lengths: Any) -> Any:
        return outputs, final_state


def layer_output_shape(layer: Any, input_shape: Any) -> Any:
    """Layers written before 1.6 define the method with an underscore."""
    return (getattr(layer, "_compute_output_shape", None) or layer.compute_output_shape)(tf.TensorShape(input_shape))


class CellDecoder(Decoder):
    """A decoder that runs a cell and then an optional output layer."""

    def __init__(self, cell: Any, output_layer: Any) -> None:
        private_rnn.assert_like_rnncell("cell", cell)
        if output_layer is not None and not hasattr(output_layer, "compute_output_shape"):
            raise TypeError(f"output_layer must be a layer, such as tf.layers.Dense(units), but is {output_layer!r}")
        self._cell, self._output_layer = cell, output_layer

    def _rnn_output_size(self) -> Any:
        if self._output_layer is None:
            return self._cell.output_size
        shapes = tf.nest.map_structure(tf.TensorShape([None]).concatenate, self._cell.output_size)
        return tf.nest.map_structure(lambda shape: layer_output_shape(self._output_layer, shape)[1:], shapes)

    def _project(self, outputs: Any) -> Any:
        return outputs if self._output_layer is None else self._output_layer(outputs)


class BasicDecoder(CellDecoder):
    """Runs a cell on the inputs that a helper chooses."""

    def __init__(self, cell: Any, helper: Helper, initial_state: Any, output_layer: Any = None) -> None:
        super().__init__(cell, output_layer)
        if not isinstance(helper, Helper):
            raise TypeError(f"helper must be a Helper, but is {helper!r}")
        self._helper, self._initial_state = helper, initial_state

    @property
    def batch_size(self) -> Any:
        return self._helper.batch_size

    @property
    def output_size(self) -> Any:
        return BasicDecoderOutput(self._rnn_output_size(), self._helper.sample_ids_shape)

    @property
    def output_dtype(self) -> Any:
        dtype = tf.nest.flatten(self._initial_state)[0].dtype
        dtypes = tf.nest.map_structure(lambda _: dtype, self._rnn_output_size())
        return BasicDecoderOutput(dtypes, self._helper.sample_ids_dtype)

    def initialize(self, name: str | None = None) -> Any:
        return *self._helper.initialize(), self._initial_state

    def step(self, time: Any, inputs: Any, state: Any, name: str | None = None) -> Any:
        with tf.name_scope(name, "BasicDecoderStep"):
            outputs, state = self._cell(inputs, state)
            outputs = self._project(outputs)
            ids = self._helper.sample(time=time, outputs=outputs, state=state)
            finished, inputs, state = self._helper.next_inputs(time=time, outputs=outputs, state=state, sample_ids=ids)
        return BasicDecoderOutput(outputs, ids), state, inputs, finished


class _Progress(NamedTuple):
    time: Any
    outputs: Any
    state: Any
    inputs: Any
    finished: Any
    lengths: Any


def _output_array(batch_size: Any, size: Any, dtype: Any) -> Any:
    """A scalar's shape is left open: helpers that declare one may give more."""
    shape = None
    if isinstance(size, tf.TensorShape) and size.ndims:
        shape = tf.TensorShape([tf.get_static_value(tf.convert_to_tensor(batch_size))]).concatenate(size)
    return tf.TensorArray(dtype, size=0, dynamic_size=True, element_shape=shape)


def _shaped_like(new: Any, old: Any) -> Any:
    """A loop variable keeps its first shape, of which TensorFlow now infers more than it did."""
    if isinstance(old, tf.TensorArray):
        return new
    new = tf.convert_to_tensor(new, dtype_hint=old.dtype)
    if new.shape.is_compatible_with(old.shape):
        new.set_shape(old.shape)
    return new


def _held(finished: Any, new: Any, old: Any) -> Any:
    """The old state of the finished sequences. What has no row for each sequence moves on."""
    return new if isinstance(new, tf.TensorArray) or new.shape.ndims == 0 else tf.where(finished, old, new)


def _advance(decoder: Decoder, impute_finished: bool, limit: Any, *variables: Any) -> _Progress:
    now = _Progress(*variables)
    outputs, state, inputs, finished = decoder.step(now.time, now.inputs, now.state)
    state = tf.nest.map_structure(_shaped_like, state, now.state, check_types=False)
    inputs = tf.nest.map_structure(_shaped_like, inputs, now.inputs, check_types=False)
    if not (decoder.tracks_own_finished and target.within("1.5-")):
        finished = tf.logical_or(finished, now.finished)
    counted = ~now.finished
    if target.within("-1.8"):  # a length was set only as its sequence ended, which differs when beams are reordered
        finished = finished if limit is None else tf.logical_or(finished, now.time + 1 >= limit)
        counted &= finished
    if impute_finished:
        outputs = tf.nest.map_structure(lambda output: tf.where(now.finished, tf.zeros_like(output), output), outputs)
        state = tf.nest.map_structure(partial(_held, now.finished), state, now.state, check_types=False)
    arrays = tf.nest.map_structure(lambda array, output: array.write(now.time, output), now.outputs, outputs)
    lengths = _shaped_like(tf.where_v2(counted, now.time + 1, now.lengths), now.lengths)
    return _Progress(now.time + 1, arrays, state, inputs, _shaped_like(finished, now.finished), lengths)


def dynamic_decode(
    decoder: Decoder,
    output_time_major: bool = False,
    impute_finished: bool = False,
    maximum_iterations: Any = None,
    parallel_iterations: int = 32,
    swap_memory: bool = False,
    scope: Any = None,
) -> tuple[Any, ...]:
    """Step `decoder` until every sequence is finished. Gives the outputs, the last state and, from 1.2, the lengths."""
    if not isinstance(decoder, Decoder):
        raise TypeError(f"decoder must be a Decoder, but is {decoder!r}")
    first_release = target.within("-1.1")
    with tf.variable_scope(scope or ("decoder" if first_release else None), "decoder") as variables:
        if variables.caching_device is None and private.should_cache():
            variables.set_caching_device(lambda op: op.device)
        limit = maximum_iterations
        if limit is not None:
            limit = checked_tensor("maximum_iterations", limit, (0,), tf.int32)
        finished, inputs, state = decoder.initialize()
        arrays = tf.nest.map_structure(
            partial(_output_array, decoder.batch_size), decoder.output_size, decoder.output_dtype
        )
        end = tf.while_loop(
            lambda *now: ~tf.reduce_all(_Progress(*now).finished),
            partial(_advance, decoder, impute_finished, limit),
            _Progress(tf.constant(0), arrays, state, inputs, finished, tf.zeros_like(finished, tf.int32)),
            parallel_iterations=parallel_iterations,
            swap_memory=swap_memory,
            maximum_iterations=limit,
        )
        outputs, state = tf.nest.map_structure(lambda array: array.stack(), end.outputs), end.state
        with suppress(NotImplementedError):
            outputs, state = decoder.finalize(outputs, state, end.lengths)
        if not output_time_major:
            outputs = tf.nest.map_structure(private.transpose_batch_time, outputs)
    return (outputs, state) if first_release else (outputs, state, end.lengths)
