"""Fit a batch to the compiled loops: padded to one of few sizes, and split among the cores."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from tfcompat_legacy.fast.rnn.loops import product_widths
from tfcompat_legacy.fast.rnn.step import Step
from tfcompat_legacy.runtime.modern import tf

_FEWEST_PADDED_STEPS = 32
_LARGE_HISTORY = 2_000_000  # elements in the products of a run; past it, padding costs more than compiling
_WORK_TO_SPLIT = 1_500_000  # multiplications in one run over time; less does not repay waking a thread
_WEIGHTS_TO_SPLIT = 1_500_000  # with more, few rows spend their time on reading the matrices, which each part repeats
_ROWS_TO_SPLIT_ALWAYS = 64


class Layout(NamedTuple):
    """XLA compiles for each shape. The usual one is exact, and others are padded, at most to twice their size."""

    usual_steps: int  # 0 where they vary
    usual_rows: int  # of one part
    parts: int
    sizes_per_doubling: int = 1  # of the padded steps


UNCOMPILED = Layout(0, 0, 1)  # for TensorFlow's own executor, which takes any size


def matrix_entries(step: Step) -> int:
    return sum(math.prod(step.weight_shapes[number]) for number in step.matrices)


def _cores(config: Any) -> int:
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limits = (config.inter_op_parallelism_threads, config.intra_op_parallelism_threads)
    return max(1, min([available, *(limit for limit in limits if limit)]))


def choose(step: Step, sizes: Sequence[tuple[int, int]], config: Any) -> Layout:
    """The layout for an RNN that has been seen to run with these numbers of steps and rows."""
    steps, rows = map(max, zip(*sizes, strict=True))
    entries, parts = matrix_entries(step), 1
    if rows >= 4 and steps * rows * entries >= _WORK_TO_SPLIT:
        most = max(2, rows // 8) if entries <= _WEIGHTS_TO_SPLIT else rows // _ROWS_TO_SPLIT_ALWAYS
        parts = max(1, min(_cores(config), most, steps * rows * entries // _WORK_TO_SPLIT + 1))
    usual_steps = steps if all(size[0] == steps for size in sizes) else 0
    is_large = steps * rows * sum(product_widths(step, 1)) > _LARGE_HISTORY
    return Layout(usual_steps, max(1, math.ceil(rows / parts)), parts, 3 if is_large else 1)


def _capacity(size: Any, usual: int, least: int, per_doubling: int = 1) -> Any:
    powers = (round(2 ** (exponent / per_doubling)) for exponent in range(31 * per_doubling))
    choices = tf.constant([usual, *(power for power in powers if power >= least and not usual // 2 < power < usual)])
    return tf.reduce_min(tf.where(choices >= size, choices, tf.fill(choices.shape, tf.int32.max)))


class Fitting:
    """The ops that take tensors with `steps` and `rows` to the layout's parts, and back."""

    def __init__(self, layout: Layout, steps: Any, rows: Any) -> None:
        self._parts = layout.parts
        room_for_steps, room_for_rows = steps, rows
        if layout is not UNCOMPILED:
            room_for_steps = _capacity(steps, layout.usual_steps, _FEWEST_PADDED_STEPS, layout.sizes_per_doubling)
            room_for_rows = _capacity((rows + (layout.parts - 1)) // layout.parts, layout.usual_rows, 1) * layout.parts
        self._spare = tf.stack([room_for_steps - steps, room_for_rows - rows, 0])[:, None] * [0, 1]
        self._size = tf.stack([steps, rows, -1])

    def split(self, tensor: Any) -> list[Any]:
        """`tensor` is a sequence, a state, or the lengths."""
        rank = tensor.shape.ndims
        padded = tf.pad(tensor, self._spare if rank == 3 else self._spare[1 : 1 + rank])
        padded.set_shape([None] if rank == 1 else [*[None] * (rank - 1), tensor.shape[-1]])
        return [padded] if self._parts == 1 else list(tf.split(padded, self._parts, int(rank == 3)))

    def join(self, parts: Sequence[Any]) -> Any:
        rank = parts[0].shape.ndims
        padded = parts[0] if self._parts == 1 else tf.concat(list(parts), int(rank == 3))
        return tf.slice(padded, [0] * rank, self._size if rank == 3 else self._size[1:])
