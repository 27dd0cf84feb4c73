"""Schedules of training, evaluation and export, for estimators of either kind."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.learn.monitors import ValidationMonitor, replace_monitors_with_hooks
from tfcompat_legacy.contrib.learn.serving import ExportStrategy
from tfcompat_legacy.private import estimator as private
from tfcompat_legacy.runtime import target

__all__ = ["Experiment"]

Predicate = Callable[..., bool] | None


class _AfterSave(tf.train.CheckpointSaverListener):
    def __init__(self, action: Callable[[], Any]) -> None:
        self._action = action
        self.result: Any = None, None

    def after_save(self, session: Any, global_step_value: int) -> None:
        self.result = self._action()


class Experiment:
    def __init__(self, estimator: Any, train_input_fn: Any, eval_input_fn: Any, eval_metrics: Any = None,
                 train_steps: int | None = None, eval_steps: int | None = 100, train_monitors: Any = None,
                 eval_hooks: Any = None, local_eval_frequency: int | None = None, eval_delay_secs: float = 120,
                 continuous_eval_throttle_secs: float = 60, min_eval_frequency: int | None = None,
                 delay_workers_by_global_step: bool = False, export_strategies: Any = None,
                 train_steps_per_iteration: int | None = None, checkpoint_and_export: bool = False,
                 saving_listeners: Any = None, check_interval_secs: float = 5) -> None:  # fmt: skip
        if hasattr(estimator, "fit") and saving_listeners is not None:
            raise ValueError("saving_listeners need an estimator of tf.estimator.")
        if not hasattr(estimator, "fit") and eval_metrics is not None:
            raise ValueError("eval_metrics need an estimator of tf.contrib.learn. Return eval_metric_ops instead.")
        self._estimator = estimator
        self._train_input_fn, self._eval_input_fn = train_input_fn, eval_input_fn
        self._train_steps, self._eval_steps = train_steps, eval_steps
        self._train_monitors, self._eval_hooks = list(train_monitors or ()), list(eval_hooks or ())
        self._eval_metrics = eval_metrics
        self._local_eval_frequency = local_eval_frequency
        self._min_eval_frequency = 1 if min_eval_frequency is None else min_eval_frequency
        self._eval_delay_secs = eval_delay_secs
        self._continuous_eval_throttle_secs = continuous_eval_throttle_secs
        self._check_interval_secs = check_interval_secs
        self._delay_workers_by_global_step = delay_workers_by_global_step
        self._train_steps_per_iteration = train_steps_per_iteration
        self._checkpoint_and_export = checkpoint_and_export
        self._saving_listeners = saving_listeners
        self._export_strategies: tuple[ExportStrategy, ...] = ()
        self.reset_export_strategies(export_strategies)

    estimator = property(lambda self: self._estimator)
    eval_metrics = property(lambda self: self._eval_metrics)
    eval_steps = property(lambda self: self._eval_steps)
    train_steps = property(lambda self: self._train_steps)

    def extend_train_hooks(self, additional_hooks: Sequence[Any]) -> None:
        self._train_monitors += additional_hooks

    def reset_export_strategies(self, new_export_strategies: Any = None) -> tuple[ExportStrategy, ...]:
        """Returns those that it replaces."""
        new = [new_export_strategies] if isinstance(new_export_strategies, ExportStrategy) else new_export_strategies
        old, self._export_strategies = self._export_strategies, tuple(new or ())
        return old

    def train(self, delay_secs: float | None = None) -> Any:
        """In a cluster, start this task's server. Unless `delay_secs` is given, later workers wait their turn."""
        config, waiting = self._estimator.config, []
        if config.cluster_spec and config.master and getattr(config, "environment", None) not in ("local", "google"):
            self._server = self._start_server()
        if delay_secs is None and self._delay_workers_by_global_step:
            waiting.append(tf.train.GlobalStepWaiterHook(int(8000 * math.log1p(config.task_id))))
        else:
            time.sleep(min(60, 5 * config.task_id) if delay_secs is None else delay_secs)
        return self._train(waiting, max_steps=self._train_steps)

    def evaluate(self, delay_secs: float | None = None, name: str | None = None) -> Any:
        time.sleep(self._eval_delay_secs if delay_secs is None else delay_secs)
        return self._evaluate(name or "one_pass")

    def train_and_evaluate(self) -> Any:
        """Train, with an evaluation of each checkpoint, then evaluate and export."""
        return self._train_and_evaluate(self._min_eval_frequency)

    def local_run(self) -> Any:
        return self._train_and_evaluate(self._local_eval_frequency)

    def continuous_train_and_eval(self, continuous_eval_predicate_fn: Predicate = None) -> tuple[Any, Any]:
        """Train and evaluate in turns, by default ten of them."""
        steps = self._train_steps_per_iteration or (max(1, self._train_steps // 10) if self._train_steps else 1000)
        results = exports = path = None
        while self._goes_on(continuous_eval_predicate_fn, results, path):
            self._train(steps=steps)
            path = self._estimator.latest_checkpoint()
            results, exports = self._evaluate_and_export("one_pass", path)
        return results, exports

    def continuous_eval(self, delay_secs: float | None = None, throttle_delay_secs: float | None = None,
                        evaluate_checkpoint_only_once: bool = True, continuous_eval_predicate_fn: Predicate = None,
                        name: str = "continuous") -> None:  # fmt: skip
        self._watch(lambda path: self._evaluate_and_export(name, path)[0], delay_secs, throttle_delay_secs,
                    continuous_eval_predicate_fn, evaluate_checkpoint_only_once)  # fmt: skip

    def continuous_eval_on_train_data(self, delay_secs: float | None = None, throttle_delay_secs: float | None = None,
                                      continuous_eval_predicate_fn: Predicate = None,
                                      name: str = "continuous_on_train_data") -> None:  # fmt: skip
        self._watch(lambda path: self._evaluate(name, checkpoint_path=path, input_fn=self._train_input_fn), delay_secs,
                    throttle_delay_secs, continuous_eval_predicate_fn)  # fmt: skip

    def run_std_server(self) -> None:
        self._start_server().join()

    def test(self) -> Any:
        """One step of training and one of evaluation, then the exports."""
        self._train(steps=1)
        results = self._evaluate("one_pass", steps=1)
        self._maybe_export(results)
        return results

    def _train_and_evaluate(self, frequency: int | None) -> Any:
        config, monitors = self._estimator.config, self._train_monitors
        interval = config.save_checkpoints_secs, config.save_checkpoints_steps
        listener, extra = None, []
        if self._checkpoint_and_export and any(interval):
            listener = _AfterSave(lambda: self._evaluate_and_export("intermediate_export"))
            extra.append(tf.train.CheckpointSaverHook(self._estimator.model_dir, *interval, listeners=[listener]))
        elif frequency:
            extra.append(ValidationMonitor(
                input_fn=self._eval_input_fn, eval_steps=self._eval_steps, every_n_steps=frequency,
                metrics=self._eval_metrics, hooks=self._eval_hooks, check_interval_secs=self._check_interval_secs,
            ))  # fmt: skip
        self._train_monitors = monitors + extra
        try:
            self.train(delay_secs=0)
        finally:
            self._train_monitors = monitors
        results, exports = listener.result if listener else self._evaluate_and_export(None)
        return results if target.within("-0.12") else (results, exports)

    def _watch(self, evaluate: Callable[[str], Any], delay: float | None, period: float | None, predicate: Predicate,
               only_new: bool = True) -> None:  # fmt: skip
        """Evaluate the checkpoints that another process writes."""
        time.sleep(self._eval_delay_secs if delay is None else delay)
        results, seen = None, None
        due = time.monotonic()
        while self._goes_on(predicate, results, seen):
            time.sleep(max(0, due - time.monotonic()))
            due = time.monotonic() + (self._continuous_eval_throttle_secs if period is None else period)
            path = self._estimator.latest_checkpoint()
            results = evaluate(path) if path and not (only_new and path == seen) else {}
            seen = path

    def _goes_on(self, predicate: Predicate, results: Any, path: str | None) -> bool:
        if predicate is not None:
            extra = {"checkpoint_path": path} if "checkpoint_path" in private.fn_args(predicate) else {}
            if not predicate(results, **extra):
                return False
        return not (results and self._train_steps and results["global_step"] >= self._train_steps)

    def _train(self, extra_hooks: Sequence[Any] = (), **limit: int | None) -> Any:
        hooks = replace_monitors_with_hooks([*self._train_monitors, *extra_hooks], self._estimator)
        if hasattr(self._estimator, "fit"):
            return self._estimator.fit(input_fn=self._train_input_fn, monitors=hooks, **limit)
        return self._estimator.train(self._train_input_fn, hooks, saving_listeners=self._saving_listeners, **limit)

    def _evaluate(self, name: str | None, **changes: Any) -> Any:
        options = {"input_fn": self._eval_input_fn, "steps": self._eval_steps, "hooks": self._eval_hooks, "name": name}
        if self._eval_metrics is not None:
            options["metrics"] = self._eval_metrics
        return self._estimator.evaluate(**options | changes)

    def _evaluate_and_export(self, name: str | None, checkpoint_path: str | None = None) -> tuple[Any, list[Any]]:
        results = self._evaluate(name, checkpoint_path=checkpoint_path)
        return results, self._maybe_export(results, checkpoint_path)

    def _maybe_export(self, eval_result: Any, checkpoint_path: str | None = None) -> list[Any]:
        folder = os.path.join(self._estimator.model_dir, "export")
        return [
            strategy.export(
                self._estimator, os.fsencode(os.path.join(folder, strategy.name)), checkpoint_path, eval_result
            )
            for strategy in self._export_strategies
        ]

    def _start_server(self) -> Any:
        config = self._estimator.config
        if not (config.cluster_spec and config.task_type and config.master):
            raise ValueError("To start a server, TF_CONFIG must give a cluster and this process's task.")
        settings = getattr(config, "tf_config", config.session_config)
        return tf.train.Server(config.cluster_spec, config.task_type, config.task_id, config=settings)
