"""Run the network that a vector of parameters describes."""

from __future__ import annotations

from functools import partial
from typing import Any

from tfcompat_legacy.contrib.cudnn_rnn.cells import affine_maps, cudnn_gru_step
from tfcompat_legacy.contrib.cudnn_rnn.formats import Converter
from tfcompat_legacy.contrib.rnn import block_kernels
from tfcompat_legacy.contrib.rnn.fused import reverse_in_time
from tfcompat_legacy.restored.cell_bases import RNNCell
from tfcompat_legacy.restored.cell_math import lstm_step
from tfcompat_legacy.runtime.modern import tf


class _GivenCell(RNNCell):
    """One direction of one layer, with its weights given. Its state is (output,) or (output, memory)."""

    def __init__(self, form: Converter, kernels: list[Any], biases: list[Any], projection: Any) -> None:
        self._form, self._kernels, self._biases, self._projection = form, kernels, biases, projection

    @property
    def state_size(self) -> Any:
        return (self.output_size, self._form.num_units) if self._form.rnn_mode == "lstm" else (self.output_size,)

    @property
    def output_size(self) -> Any:
        return self._form.output_size

    def __call__(self, inputs: Any, state: Any, scope: Any = None) -> Any:
        maps = affine_maps(self._kernels, self._biases)
        mode, (output, *rest) = self._form.rnn_mode, state
        if mode == "gru":
            output = cudnn_gru_step(inputs, output, *maps)
        elif mode == "lstm":
            rest[0], output = lstm_step(tf.split(maps[0]([inputs, output]), 4, 1), rest[0], 0)
            output = output if self._projection is None else tf.matmul(output, self._projection)
        else:
            output = (tf.tanh if mode == "rnn_tanh" else tf.nn.relu)(maps[0]([inputs, output]))
        return output, (output, *rest)

    def run(self, steps: Any, state: tuple[Any, ...], lengths: Any) -> tuple[Any, Any]:
        if self._form.rnn_mode != "lstm" or self._projection is not None or steps.dtype != tf.float32:
            return tf.nn.dynamic_rnn(self, steps, lengths, state, time_major=True)
        (output, memory), weights = state, block_kernels.kernel_arguments(self._kernels[0], self._biases[0])
        history = block_kernels.lstm_over_time(
            steps, memory, output, lengths, forget_bias=0, cell_clip=block_kernels.NO_CLIP, **weights
        )
        outputs, (memory, output) = block_kernels.within_lengths((memory, output), history, lengths)
        return outputs, (output, memory)


def run_network(
    form: Converter,
    params: Any,
    inputs: Any,
    state: tuple[Any, ...],
    lengths: Any,
    time_major: bool,
    dropout: Any,
    seed: int | None,
) -> tuple[Any, tuple[Any, ...]]:
    """The top layer's outputs and the last state. Each part of a state is [cells, batch, units].

    Without `time_major`, the batch comes first in the states too. Dropout applies between layers.
    """

    def laid_out(tensor: Any) -> Any:
        tensor = tf.convert_to_tensor(tensor, params.dtype.base_dtype)
        return tensor if time_major else tf.transpose(tensor, [1, 0, 2])

    steps = tf.ensure_shape(laid_out(inputs), [None, None, form.input_size])
    starts = zip(*(tf.unstack(laid_out(part), form.num_cells) for part in state), strict=True)
    cells = iter(zip(form.cells(params), starts, strict=True))
    ends = []
    for layer in range(form.num_layers):
        if layer and (tf.is_tensor(dropout) or dropout):
            steps = tf.nn.dropout(steps, rate=dropout, seed=None if seed is None else seed + layer)
        directions = []
        for backward in range(form.num_dirs):
            weights, start = next(cells)
            order = partial(reverse_in_time, lengths=lengths) if backward else tf.identity
            outputs, end = _GivenCell(form, *weights).run(order(steps), start, lengths)
            directions.append(order(outputs))
            ends.append(end)
        steps = tf.concat(directions, 2)
    return laid_out(steps), tuple(laid_out(tf.stack(parts)) for parts in zip(*ends, strict=True))


def training_dropout(rate: float, training: Any) -> Any:
    if not rate:
        return 0
    return rate * tf.cast(training, tf.float32) if tf.is_tensor(training) else rate * bool(training)
