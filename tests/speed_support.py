"""Run the same code with the fast paths on and off, in one process."""

from contextlib import contextmanager
from unittest import mock

import numpy as np
import tensorflow as tf

from tfcompat_legacy.fast import calls, log
from tfcompat_legacy.fast.rnn import fusion, recording


@contextmanager
def plain():
    no_cache = mock.patch.object(calls, "cache_of", lambda session: None)
    with no_cache, mock.patch.object(recording, "_registry_for", lambda cell: None):
        yield


@contextmanager
def fusing_at_once():
    """RNNs are compiled for a step's second call. Yields the steps for which that happens. No fast path may fail."""
    fused, faults, say = [], [], log.note

    def note(message):
        fused.extend([message] * message.endswith("runs its RNNs compiled"))
        say(message)

    free = {"SECONDS_BEFORE_FUSING": 0, "_SECONDS_TO_PREPARE": 0, "_SECONDS_TO_COMPILE_OP": 0}
    with (
        mock.patch.multiple(fusion, CALLS_BEFORE_FUSING=1, **free),
        mock.patch.multiple(log, note=note, note_fault=lambda _, error: faults.append(error)),
    ):
        yield fused
    assert not faults


def in_new_session(program):
    with tf.Graph().as_default():
        tf.set_random_seed(7)
        with tf.Session() as session:
            return program(session)


def assert_close(got, want, tolerance=2e-5):
    tf.nest.assert_same_structure(got, want)
    for one, other in zip(tf.nest.flatten(got), tf.nest.flatten(want), strict=True):
        assert type(one) is type(other)
        if isinstance(one, np.ndarray | np.generic) and one.dtype.kind == "f":
            assert (one.dtype, one.shape) == (other.dtype, other.shape)
            scale = np.abs(other[np.isfinite(other)]).max(initial=0)
            np.testing.assert_allclose(one, other, rtol=0, atol=tolerance * scale + 1e-9)
        else:
            np.testing.assert_equal(one, other)


def assert_same_on_and_off(program, fused=None, tolerance=2e-5):
    """`program(session)` returns the same either way. `fused` says whether it must run a compiled RNN."""
    with plain():
        want = in_new_session(program)
    with fusing_at_once() as steps:
        got = in_new_session(program)
    assert_close(got, want, tolerance)
    assert fused is None or bool(steps) == fused
    return got


def outcome(action):
    """What it returns, or the type and message of its error, without the traceback of the op."""
    try:
        return action()
    except Exception as error:
        message = getattr(error, "message", str(error))
        lines = [
            line for line in message.partition("Original stack trace")[0].splitlines() if not line.startswith("  ")
        ]
        return type(error).__name__, getattr(getattr(error, "op", None), "name", None), "\n".join(lines)
