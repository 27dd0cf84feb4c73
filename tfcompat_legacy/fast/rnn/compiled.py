"""The loops, compiled by XLA. Equal steps share their code, across layers, directions and graphs."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from tfcompat_legacy.fast.rnn import loops
from tfcompat_legacy.fast.rnn.step import Step
from tfcompat_legacy.runtime.modern import tf

_KEPT = 64
# A tiny loop becomes one kernel, elementwise kernels stay on their thread (the batch is split among the cores
# already), and LLVM skips two passes that add a third to the time of compiling and nothing to the speed.
_FLAGS = {
    "2.22": "--xla_cpu_multi_thread_eigen=false --xla_cpu_prefer_vector_width=512 "
    "--xla_cpu_experimental_ynn_fusion_type= "
    "--xla_backend_extra_options=xla_cpu_small_while_loop_byte_threshold=24000,"
    "xla_cpu_disable_loop_unrolling,xla_cpu_disable_slp_vectorizer"
}


@contextmanager
def options() -> Iterator[None]:
    """XLA reads its flags from the environment once, when it first compiles. It aborts on one that it does not know."""
    flags = _FLAGS.pop(".".join(tf.version.VERSION.split(".")[:2]), None)
    if flags is None or "XLA_FLAGS" in os.environ:
        yield
        return
    os.environ["XLA_FLAGS"] = flags
    try:
        yield
    finally:
        del os.environ["XLA_FLAGS"]


def _specs(step: Step, rank: int, widths: Sequence[int]) -> list[Any]:
    return [tf.TensorSpec([*[None] * (rank - 1), width], step.dtype) for width in widths]


def _batch_spec(step: Step, has_lengths: bool) -> loops.Batch:
    inputs, *noises = _specs(step, 3, [step.input_width, *step.noise_widths])
    weights = [tf.TensorSpec(shape, step.dtype) for shape in step.weight_shapes]
    lengths = tf.TensorSpec([None], tf.int32) if has_lengths else None
    return loops.Batch(inputs, noises, weights, lengths, tf.TensorSpec([], tf.int32))


def _compile(function: Callable[..., Any], with_xla: bool, *specs: Any) -> Any:
    return tf.function(function, autograph=False, jit_compile=with_xla).get_concrete_function(*specs)


@lru_cache(_KEPT)
def forward(step: Step, has_lengths: bool, keep_history: bool, with_xla: bool) -> Any:
    def rnn_forward(batch: loops.Batch, initial: list[Any]) -> Any:
        return loops.forward(step, batch, initial, keep_history)

    return _compile(rnn_forward, with_xla, _batch_spec(step, has_lengths), _specs(step, 2, step.state_widths))


@lru_cache(_KEPT)
def backward(step: Step, has_lengths: bool, wanted: loops.Wanted, with_xla: bool) -> Any:
    def rnn_backward(batch: loops.Batch, history: loops.History, to_outputs: Any, to_last: list[Any]) -> Any:
        return loops.backward(step, batch, history, to_outputs, to_last, wanted)

    history = loops.History(_specs(step, 3, step.state_widths), _specs(step, 3, loops.product_widths(step, 1)))
    arriving = _specs(step, 3, [step.output_width])[0], _specs(step, 2, step.state_widths)
    return _compile(rnn_backward, with_xla, _batch_spec(step, has_lengths), history, *arriving)
