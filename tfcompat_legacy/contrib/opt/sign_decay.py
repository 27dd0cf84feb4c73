"""Schedules for the `sign_decay_fn` of AddSign and PowerSign."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf

__all__ = ["get_cosine_decay_fn", "get_linear_decay_fn", "get_restart_decay_fn"]

Schedule = Callable[[Any], Any]


def _steps_done(global_step: Any, decay_steps: int) -> Any:
    if global_step is None:
        raise ValueError("A sign decay needs the global_step.")
    return tf.minimum(tf.cast(global_step, tf.float32), float(decay_steps))


def _cosine(half_turns: Any, periods: Any, zero_after: float | None) -> Any:
    height = (1 + tf.cos(math.pi * half_turns)) / 2
    return height if zero_after is None else height * tf.cast(periods < zero_after, tf.float32)


def get_linear_decay_fn(decay_steps: int) -> Schedule:
    return lambda global_step: 1 - _steps_done(global_step, decay_steps) / decay_steps


def get_cosine_decay_fn(decay_steps: int, num_periods: float = 0.5, zero_after: float | None = None) -> Schedule:
    def decay(global_step: Any) -> Any:
        periods = num_periods * _steps_done(global_step, decay_steps) / decay_steps
        return _cosine(2 * periods, periods, zero_after)

    return decay


def get_restart_decay_fn(decay_steps: int, num_periods: float = 1, zero_after: float | None = None) -> Schedule:
    def decay(global_step: Any) -> Any:
        steps = num_periods * _steps_done(global_step, decay_steps)
        return _cosine(steps % decay_steps / decay_steps, steps / decay_steps, zero_after)

    return decay
