"""Monitors: callbacks around each training step."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Mapping
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn.monitor_hook import RunHookAdapterForMonitors, replace_monitors_with_hooks
from tfcompat_legacy.runtime import target

__all__ = [
    "BaseMonitor", "CaptureVariable", "CheckpointSaver", "EveryN", "LoggingTrainable", "NanLoss",
    "NanLossDuringTrainingError", "PrintTensor", "RunHookAdapterForMonitors", "StepCounter", "StopAtStep",
    "SummarySaver", "ValidationMonitor", "get_default_monitors", "replace_monitors_with_hooks",
]  # fmt: skip

Outputs = Mapping[Any, Any]
NanLossDuringTrainingError = tf.train.NanLossDuringTrainingError


class BaseMonitor:
    """step_begin returns what to fetch. step_end gets the values, and returns whether to stop."""

    run_on_all_workers = False
    _estimator: Any = None
    _max_steps: int | None = None

    def set_estimator(self, estimator: Any) -> None:
        self._estimator = estimator

    def begin(self, max_steps: int | None = None) -> None:
        self._max_steps = max_steps

    def end(self, session: Any = None) -> None:
        """Called after the last step."""

    def epoch_begin(self, epoch: int) -> None:
        """For training loops that count epochs. Estimators do not."""

    def epoch_end(self, epoch: int) -> None:
        """For training loops that count epochs. Estimators do not."""

    def step_begin(self, step: int) -> list[Any]:
        return []

    def step_end(self, step: int, output: Outputs) -> bool:
        return False

    def post_step(self, step: int, session: Any) -> None:
        """Called after step_end, for what needs the session."""


class EveryN(BaseMonitor):
    """Calls its every_n_ methods on the first steps, and then once in `every_n_steps`."""

    def __init__(self, every_n_steps: int = 100, first_n_steps: int = 1) -> None:
        self._every_n_steps = every_n_steps
        self._first_n_steps = first_n_steps
        self._last_active_step = self._last_step = 0
        self._is_due = False

    def every_n_step_begin(self, step: int) -> list[Any]:
        return []

    def every_n_step_end(self, step: int, outputs: Outputs) -> bool:
        return False

    def every_n_post_step(self, step: int, session: Any) -> None:
        """Also called for the last step of training."""

    def step_begin(self, step: int) -> list[Any]:
        waited = step - self._last_active_step >= self._every_n_steps
        self._is_due = waited or step <= self._first_n_steps or step == self._max_steps
        return self.every_n_step_begin(step) if self._is_due else []

    def step_end(self, step: int, output: Outputs) -> bool:
        return self._is_due and self.every_n_step_end(step, output)

    def post_step(self, step: int, session: Any) -> None:
        self._last_step = step
        if self._is_due:
            self._last_active_step = step
            self.every_n_post_step(step, session)

    def end(self, session: Any = None) -> None:
        if self._last_step != self._last_active_step:
            self.every_n_post_step(self._last_step, session)


class StopAtStep(BaseMonitor):
    run_on_all_workers = True

    def __init__(self, num_steps: int | None = None, last_step: int | None = None) -> None:
        if (num_steps is None) == (last_step is None):
            raise ValueError("Give exactly one of num_steps and last_step.")
        self._num_steps, self._last_step = num_steps or 0, last_step

    def step_end(self, step: int, output: Outputs) -> bool:
        if self._last_step is None:
            self._last_step = step + self._num_steps - 1
        return step >= self._last_step


def _log(prefix: str, values: Outputs) -> None:
    tf.logging.info("%s: %s", prefix, ", ".join(f"{name} = {value}" for name, value in values.items()))


class PrintTensor(EveryN):
    def __init__(self, tensor_names: Any, every_n: int = 100, first_n: int = 1) -> None:
        super().__init__(every_n, first_n)
        self._tensors = tensor_names if isinstance(tensor_names, dict) else {name: name for name in tensor_names}

    def every_n_step_begin(self, step: int) -> list[Any]:
        return list(self._tensors.values())

    def every_n_step_end(self, step: int, outputs: Outputs) -> bool:
        _log(f"Step {step}", {tag: outputs[tensor] for tag, tensor in self._tensors.items()})
        return False


class LoggingTrainable(PrintTensor):
    def __init__(self, scope: str | None = None, every_n: int = 100, first_n: int = 1) -> None:
        super().__init__({}, every_n, first_n)
        self._scope = scope

    def begin(self, max_steps: int | None = None) -> None:
        super().begin(max_steps)
        self._tensors = {variable.name: variable.value().name for variable in tf.trainable_variables(self._scope)}


class CaptureVariable(EveryN):
    """`values` holds a tensor's values by step."""

    def __init__(self, var_name: str, every_n: int = 100, first_n: int = 1) -> None:
        super().__init__(every_n, first_n)
        self._name = var_name
        self.values: dict[int, Any] = {}

    def every_n_step_begin(self, step: int) -> list[Any]:
        return [self._name]

    def every_n_step_end(self, step: int, outputs: Outputs) -> bool:
        self.values[step] = outputs[self._name]
        return False


class NanLoss(EveryN):
    def __init__(self, loss_tensor: Any, every_n_steps: int = 100, fail_on_nan_loss: bool = True) -> None:
        super().__init__(every_n_steps)
        self._loss, self._fail = loss_tensor, fail_on_nan_loss

    def every_n_step_begin(self, step: int) -> list[Any]:
        return [self._loss]

    def every_n_step_end(self, step: int, outputs: Outputs) -> bool:
        diverged = math.isnan(outputs[self._loss])
        if diverged and self._fail:
            raise NanLossDuringTrainingError
        return diverged


class _Writing(EveryN):
    """Writes summaries with the given writer, to the given folder, or else to the estimator's."""

    def __init__(self, every_n_steps: int = 100, output_dir: str | None = None, summary_writer: Any = None) -> None:
        super().__init__(every_n_steps)
        self._folder, self._writer = output_dir, summary_writer

    def _write(self, summary: Any, step: int) -> None:
        self._writer = self._writer or tf.summary.FileWriterCache.get(self._folder or self._estimator.model_dir)
        self._writer.add_summary(summary, step)

    def end(self, session: Any = None) -> None:
        super().end(session)
        if self._writer:
            self._writer.flush()


class SummarySaver(_Writing):
    def __init__(self, summary_op: Any, save_steps: int = 100, output_dir: str | None = None,
                 summary_writer: Any = None, scaffold: Any = None) -> None:  # fmt: skip
        super().__init__(save_steps, output_dir, summary_writer)
        self._summary, self._scaffold = summary_op, scaffold

    def every_n_step_begin(self, step: int) -> list[Any]:
        if self._summary is None and self._scaffold:
            self._summary = self._scaffold.summary_op
        return [] if self._summary is None else [self._summary]

    def every_n_step_end(self, step: int, outputs: Outputs) -> bool:
        if self._summary is not None:
            self._write(outputs[self._summary], step)
        return False


class StepCounter(_Writing):
    _previous: tuple[int, float] | None = None

    def every_n_step_end(self, step: int, outputs: Outputs) -> bool:
        now = time.perf_counter()
        if self._previous:
            rate = (step - self._previous[0]) / (now - self._previous[1])
            self._write(tf.Summary(value=[{"tag": "global_step/sec", "simple_value": rate}]), step)
        self._previous = step, now
        return False


class CheckpointSaver(BaseMonitor):
    def __init__(self, checkpoint_dir: str, save_secs: float | None = None, save_steps: int | None = None,
                 saver: Any = None, checkpoint_basename: str = "model.ckpt", scaffold: Any = None) -> None:  # fmt: skip
        self._timer = tf.train.SecondOrStepTimer(save_secs, save_steps)
        self._path = os.path.join(checkpoint_dir, checkpoint_basename)
        self._saver, self._scaffold = saver, scaffold
        self._step: int | None = None

    def post_step(self, step: int, session: Any) -> None:
        self._step = step
        if self._timer.should_trigger_for_step(step):
            self._save(session)

    def end(self, session: Any = None) -> None:
        if self._step != self._timer.last_triggered_step():
            self._save(session)

    def _save(self, session: Any) -> None:
        self._timer.update_last_triggered_step(self._step)
        (self._saver or self._scaffold.saver).save(session, self._path, self._step)


class ValidationMonitor(EveryN):
    """Evaluates each new checkpoint, and can stop training when a metric has not improved for some steps."""

    def __init__(self, x: Any = None, y: Any = None, input_fn: Any = None, batch_size: int | None = None,
                 eval_steps: int | None = None, every_n_steps: int = 100, metrics: Any = None, hooks: Any = None,
                 early_stopping_rounds: int | None = None, early_stopping_metric: str = "loss",
                 early_stopping_metric_minimize: bool = True, name: str | None = None,
                 check_interval_secs: float | None = 5) -> None:  # fmt: skip
        if x is None and input_fn is None:
            raise ValueError("Give either x or input_fn.")
        super().__init__(every_n_steps, first_n_steps=-1)
        self.x, self.y, self.input_fn, self.batch_size = x, y, input_fn, batch_size
        self.eval_steps, self.metrics, self.hooks, self.name = eval_steps, metrics, hooks, name
        self.early_stopping_rounds = early_stopping_rounds
        self.early_stopping_metric = early_stopping_metric
        self.early_stopping_metric_minimize = early_stopping_metric_minimize
        self.early_stopped = False
        self.best_step: Any = None
        self.best_value: Any = None
        self.best_metrics: Any = None
        self._pause = 0 if target.within("-1.6") else check_interval_secs or 0
        self._next_check = -math.inf
        self._latest_path: str | None = None

    def _evaluate_estimator(self) -> dict[str, Any]:
        given = {name: getattr(self, name) for name in ("x", "y", "input_fn", "batch_size", "metrics", "hooks", "name")}
        return self._estimator.evaluate(steps=self.eval_steps, **{k: v for k, v in given.items() if v is not None})

    def every_n_step_end(self, step: int, outputs: Outputs) -> bool:
        if time.monotonic() < self._next_check:
            return False
        self._next_check = time.monotonic() + self._pause
        path = tf.train.latest_checkpoint(self._estimator.model_dir)
        if path in (None, self._latest_path):
            return False
        self._latest_path = path
        results = self._evaluate_estimator()
        _log(f"Validation (step {step})", results)
        return self.early_stopping_rounds is not None and self._has_stalled(step, results)

    def _has_stalled(self, step: int, results: dict[str, Any]) -> bool:
        if self.early_stopping_metric not in results:
            raise ValueError(f"early_stopping_metric is {self.early_stopping_metric!r}, not one of {sorted(results)}")
        value, sign = results[self.early_stopping_metric], 1 if self.early_stopping_metric_minimize else -1
        if self.best_value is None or sign * value < sign * self.best_value:
            self.best_step, self.best_value, self.best_metrics = step, value, results
        self.early_stopped = step - self.best_step >= self.early_stopping_rounds
        if self.early_stopped:
            tf.logging.info(
                "Stopping. Best step: %d with %s = %s.", self.best_step, self.early_stopping_metric, self.best_value
            )
        return self.early_stopped


def get_default_monitors(loss_op: Any = None, summary_op: Any = None, save_summary_steps: int = 100,
                         output_dir: str | None = None, summary_writer: Any = None) -> list[BaseMonitor]:  # fmt: skip
    monitors: list[BaseMonitor] = [] if loss_op is None else [PrintTensor({"loss": loss_op.name})]
    if summary_op is not None:
        monitors.append(SummarySaver(summary_op, save_summary_steps, output_dir, summary_writer))
    return monitors
