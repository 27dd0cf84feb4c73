"""Run the schedule of an Experiment that suits this process's task."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.contrib.learn.experiment import Experiment

__all__ = ["run"]

_SCHEDULES = {"master": "train_and_evaluate", "ps": "run_std_server", "worker": "train"}


def _default_schedule(config: Any) -> str:
    if not config.cluster_spec or sum(map(len, config.cluster_spec.as_dict().values())) <= 1:
        return "train_and_evaluate"
    if config.task_type not in _SCHEDULES:
        raise ValueError(f"Give a schedule: only tasks of type {sorted(_SCHEDULES)} have one, not {config.task_type!r}")
    return _SCHEDULES[config.task_type]


def run(experiment_fn: Callable[..., Any], output_dir: str | None = None, schedule: str | None = None,
        run_config: Any = None, hparams: Any = None) -> Any:  # fmt: skip
    """Call `experiment_fn(output_dir)` or `experiment_fn(run_config, hparams)`, and then the method `schedule`."""
    if bool(output_dir) == (run_config is not None) or output_dir and hparams is not None:
        raise ValueError("Give either output_dir, or run_config and perhaps hparams.")
    if run_config is not None and not run_config.model_dir:
        raise ValueError("run_config must have a model_dir.")
    experiment = experiment_fn(output_dir=output_dir) if output_dir else experiment_fn(run_config, hparams)
    if not isinstance(experiment, Experiment):
        raise TypeError(f"experiment_fn must return an Experiment, not {type(experiment).__name__}")
    schedule = schedule or _default_schedule(run_config or experiment.estimator.config)
    if not callable(getattr(experiment, schedule, None)):
        methods = [name for name in dir(experiment) if not name.startswith("_") and callable(getattr(experiment, name))]
        raise ValueError(f"The schedule {schedule!r} is not a method of the experiment. It has {methods}.")
    return getattr(experiment, schedule)()
