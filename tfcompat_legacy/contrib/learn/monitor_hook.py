"""Run monitors, the forerunners of session hooks, as a hook."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import estimator as private


class RunHookAdapterForMonitors(tf.train.SessionRunHook):
    """Monitors number a step as the global step will stand after it."""

    def __init__(self, monitors: Sequence[Any]) -> None:
        self._monitors = monitors

    def begin(self) -> None:
        self._global_step = tf.train.get_global_step()
        for monitor in self._monitors:
            monitor.begin(max_steps=None)

    def before_run(self, run_context: Any) -> Any:
        self._step = int(run_context.session.run(self._global_step)) + 1
        wanted = [request for monitor in self._monitors for request in monitor.step_begin(self._step) or ()]
        self._requests = list(dict.fromkeys(wanted))
        return tf.train.SessionRunArgs(
            [f"{each}:0" if isinstance(each, str) and ":" not in each else each for each in self._requests]
        )

    def after_run(self, run_context: Any, run_values: Any) -> None:
        outputs = dict(zip(self._requests, run_values.results or (), strict=True))
        for monitor in self._monitors:
            if monitor.step_end(self._step, outputs):
                run_context.request_stop()
        for monitor in self._monitors:
            monitor.post_step(self._step, run_context.session)

    def end(self, session: Any) -> None:
        for monitor in self._monitors:
            monitor.end(**({"session": session} if "session" in private.fn_args(monitor.end) else {}))


def replace_monitors_with_hooks(monitors_or_hooks: Sequence[Any] | None, estimator: Any) -> list[Any]:
    hooks, monitors = [], []
    for each in monitors_or_hooks or ():
        if isinstance(each, tf.train.SessionRunHook):
            hooks.append(each)
        elif estimator.config.is_chief or each.run_on_all_workers:
            each.set_estimator(estimator)
            monitors.append(each)
    return [*hooks, RunHookAdapterForMonitors(monitors)] if monitors else hooks
