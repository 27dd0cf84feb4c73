"""The functions that run a cell over a sequence."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from tfcompat_legacy.private import rnn as private
from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import adapts, rename

if TYPE_CHECKING:
    from tfcompat_legacy.migrate.static.calls import Call

rename("tf.nn.rnn", "tf.nn.static_rnn")
rename("tf.nn.bidirectional_rnn", "tf.nn.static_bidirectional_rnn")
rename("tf.nn.state_saving_rnn", "tf.nn.static_state_saving_rnn")


def _with_default_scope(position: int, run: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if len(args) > position:
        return run(*args[:position], args[position] or "RNN", **kwargs)
    return run(*args, **{**kwargs, "scope": kwargs.get("scope") or "RNN"})


def _naming_scope(position: int, call: Call) -> Call | None:
    scope = call.given("scope", position)
    if scope is None:
        return call.adding(scope='"RNN"')
    return call.replacing(scope, '"RNN"') if call.literal(scope) is None else None


for _name, _position in (("static_rnn", 5), ("static_state_saving_rnn", 5), ("dynamic_rnn", 8), ("raw_rnn", 4)):

    @adapts(f"{_name}-scope", f"tf.nn.{_name}", versions="-0.12", modern='scope="RNN"',
            fix=partial(_naming_scope, _position))  # fmt: skip
    def in_capital_scope(run: Callable[..., Any], *args: Any, _position: int = _position, **kwargs: Any) -> Any:
        """The default scope is `RNN`."""
        return _with_default_scope(_position, run, args, kwargs)


@adapts("static_bidirectional_rnn-scope", "tf.nn.static_bidirectional_rnn", versions="-0.12", modern="")
def static_both_ways(
    _: Callable[..., Any],
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    sequence_length: Any = None,
    scope: Any = None,
) -> Any:
    """The scopes are `BiRNN/FW` and `BiRNN/BW`."""
    with tf.variable_scope(scope or "BiRNN"):
        with tf.variable_scope("FW") as forward_scope:
            forward, state_fw = tf.nn.static_rnn(
                cell_fw, inputs, initial_state_fw, dtype, sequence_length, forward_scope
            )
        with tf.variable_scope("BW") as backward_scope:
            backward, state_bw = tf.nn.static_rnn(
                cell_bw, private.reverse_seq(inputs, sequence_length), initial_state_bw, dtype, sequence_length,
                backward_scope,
            )  # fmt: skip
    backward = private.reverse_seq(backward, sequence_length)
    outputs = tf.nest.map_structure(lambda *pair: tf.concat(pair, 1), forward, backward, check_types=False)
    return outputs, state_fw, state_bw


@adapts("bidirectional_dynamic_rnn-scope", "tf.nn.bidirectional_dynamic_rnn", versions="-0.12", modern="")
def dynamic_both_ways(
    _: Callable[..., Any],
    cell_fw: Any,
    cell_bw: Any,
    inputs: Any,
    sequence_length: Any = None,
    initial_state_fw: Any = None,
    initial_state_bw: Any = None,
    dtype: Any = None,
    parallel_iterations: int | None = None,
    swap_memory: bool = False,
    time_major: bool = False,
    scope: Any = None,
) -> Any:
    """The scopes are `BiRNN/FW` and `BiRNN/BW`."""
    time_axis, batch_axis = (0, 1) if time_major else (1, 0)

    def reverse(sequences: Any) -> Any:
        if sequence_length is None:
            return tf.reverse(sequences, [time_axis])
        return tf.reverse_sequence(sequences, sequence_length, time_axis, batch_axis)

    def run(direction: str, cell: Any, sequences: Any, state: Any) -> Any:
        with tf.variable_scope(direction) as inner:
            options = (dtype, parallel_iterations, swap_memory, time_major, inner)
            return tf.nn.dynamic_rnn(cell, sequences, sequence_length, state, *options)

    with tf.variable_scope(scope or "BiRNN"):
        forward, state_fw = run("FW", cell_fw, inputs, initial_state_fw)
        backward, state_bw = run("BW", cell_bw, tf.nest.map_structure(reverse, inputs), initial_state_bw)
    return (forward, tf.nest.map_structure(reverse, backward)), (state_fw, state_bw)
