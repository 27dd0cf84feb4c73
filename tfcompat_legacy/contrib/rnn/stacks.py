"""Stacks of bidirectional layers, where each layer reads both directions of the one below."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from tfcompat_legacy.runtime import overlay, target
from tfcompat_legacy.runtime.modern import tf

Stacked = tuple[Any, tuple[Any, ...], tuple[Any, ...]]  # the top outputs, and each direction's last states


def _stack(run_layer: Callable[..., Any], inputs: Any, scope: Any, **per_layer: Sequence[Any] | None) -> Stacked:
    """Call `run_layer` in each layer's scope, with its inputs and its item of each list."""
    counts = {name: len(items) for name, items in per_layer.items() if items is not None}
    if len(set(counts.values())) != 1 or not counts.get("cell_fw") or not counts.get("cell_bw"):
        raise ValueError(f"a stack needs at least one layer, and as many cells and states of each kind: got {counts}")
    default_scope, prefix = ("StackRNN", "Layer") if target.within("-0.12") else ("stack_bidirectional_rnn", "cell_")
    states = []
    with tf.variable_scope(scope or default_scope):
        for index in range(counts["cell_fw"]):
            own = {name: items[index] for name, items in per_layer.items() if items is not None}
            with tf.variable_scope(f"{prefix}{index}"):
                inputs, *pair = run_layer(inputs, **own)
            states.append(pair)
    forward, backward = zip(*states, strict=True)
    return inputs, forward, backward


def stack_bidirectional_rnn(
    cells_fw: Sequence[Any],
    cells_bw: Sequence[Any],
    inputs: Sequence[Any],
    initial_states_fw: Sequence[Any] | None = None,
    initial_states_bw: Sequence[Any] | None = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> Stacked:
    """A stack over a list of steps."""

    def run_layer(steps: Any, **layer: Any) -> Any:
        own_scope = None if target.within("-0.12") else tf.get_variable_scope()
        run = overlay.resolve("tf.nn.static_bidirectional_rnn")
        return run(inputs=steps, dtype=dtype, sequence_length=sequence_length, scope=own_scope, **layer)

    return _stack(run_layer, inputs, scope, cell_fw=cells_fw, cell_bw=cells_bw,
                  initial_state_fw=initial_states_fw, initial_state_bw=initial_states_bw)  # fmt: skip


def stack_bidirectional_dynamic_rnn(
    cells_fw: Sequence[Any],
    cells_bw: Sequence[Any],
    inputs: Any,
    initial_states_fw: Sequence[Any] | None = None,
    initial_states_bw: Sequence[Any] | None = None,
    dtype: Any = None,
    sequence_length: Any = None,
    parallel_iterations: int | None = None,
    time_major: bool = False,
    scope: Any = None,
    swap_memory: bool = False,
) -> Stacked:
    """A stack over one tensor of steps."""

    def run_layer(sequences: Any, **layer: Any) -> Any:
        outputs, states = overlay.resolve("tf.nn.bidirectional_dynamic_rnn")(
            inputs=sequences, sequence_length=sequence_length, dtype=dtype, parallel_iterations=parallel_iterations,
            swap_memory=swap_memory, time_major=time_major, **layer,
        )  # fmt: skip
        return tf.concat(outputs, 2), *states

    return _stack(run_layer, inputs, scope, cell_fw=cells_fw, cell_bw=cells_bw,
                  initial_state_fw=initial_states_fw, initial_state_bw=initial_states_bw)  # fmt: skip
