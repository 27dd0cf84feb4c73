"""An estimator's settings, and its place in a cluster as TF_CONFIG gives it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.restored.estimator.repairs import api

__all__ = ["ClusterConfig", "Environment", "RunConfig", "TaskType"]

_NOT_IN_UID = (
    "tf_random_seed", "save_summary_steps", "save_checkpoints_steps", "save_checkpoints_secs", "session_config",
    "keep_checkpoint_max", "keep_checkpoint_every_n_hours", "log_step_count_steps",
)  # fmt: skip


class Environment:
    CLOUD = "cloud"
    GOOGLE = "google"
    LOCAL = "local"


class TaskType:
    MASTER = "master"
    PS = "ps"
    WORKER = "worker"


def _tf_config() -> dict[str, Any]:
    return json.loads(os.environ.get("TF_CONFIG") or "{}")


def _stored(name: str) -> property:
    return property(lambda self: getattr(self, f"_{name}"))


class ClusterConfig:
    def __init__(self, master: str | None = None, evaluation_master: str | None = None) -> None:
        settings = _tf_config()
        jobs = settings.get("cluster", {})
        self._cluster_spec = tf.train.ClusterSpec(jobs)
        self._environment = settings.get("environment", Environment.LOCAL)
        self._task_type = settings.get("task", {}).get("type")
        self._task_id = self.get_task_id()
        self._num_ps_replicas = len(jobs.get(TaskType.PS, ()))
        self._num_worker_replicas = len(jobs.get(TaskType.WORKER, ())) + len(jobs.get(TaskType.MASTER, ()))
        leader = TaskType.MASTER if self._environment == Environment.CLOUD else TaskType.WORKER
        self._is_chief = self._task_id == 0 and self._task_type in (None, leader)
        if master is None and self._task_type and sum(map(len, jobs.values())) > 1:
            master = f"grpc://{self._cluster_spec.task_address(self._task_type, self._task_id)}"
        self._master = master or ""
        self._evaluation_master = evaluation_master or ""

    cluster_spec = _stored("cluster_spec")
    environment = _stored("environment")
    evaluation_master = _stored("evaluation_master")
    is_chief = _stored("is_chief")
    master = _stored("master")
    num_ps_replicas = _stored("num_ps_replicas")
    num_worker_replicas = _stored("num_worker_replicas")
    task_id = _stored("task_id")
    task_type = _stored("task_type")

    @staticmethod
    def get_task_id() -> int:
        return int(_tf_config().get("task", {}).get("index") or 0)


class RunConfig(ClusterConfig, api.RunConfig):  # type: ignore[name-defined]
    """Also a tf.estimator.RunConfig, so that it serves both kinds of estimator."""

    def __init__(self, master: str | None = None, num_cores: int = 0, log_device_placement: bool = False,
                 gpu_memory_fraction: float = 1, tf_random_seed: int | None = None, save_summary_steps: int = 100,
                 save_checkpoints_secs: float | None = 0, save_checkpoints_steps: int | None = None,
                 keep_checkpoint_max: int = 5, keep_checkpoint_every_n_hours: float = 10000,
                 log_step_count_steps: int = 100, protocol: str | None = None, evaluation_master: str = "",
                 model_dir: str | None = None, session_config: Any = None,
                 session_creation_timeout_secs: float = 7200) -> None:  # fmt: skip
        if save_checkpoints_secs == 0:
            save_checkpoints_secs = 600 if save_checkpoints_steps is None else None
        api.RunConfig.__init__(
            self, model_dir, tf_random_seed, save_summary_steps, save_checkpoints_steps, save_checkpoints_secs,
            session_config, keep_checkpoint_max, keep_checkpoint_every_n_hours, log_step_count_steps, protocol=protocol,
            session_creation_timeout_secs=session_creation_timeout_secs,
        )  # fmt: skip
        ClusterConfig.__init__(self, master, evaluation_master)
        self._tf_config = tf.ConfigProto(
            log_device_placement=log_device_placement,
            inter_op_parallelism_threads=num_cores,
            intra_op_parallelism_threads=num_cores,
            gpu_options={"per_process_gpu_memory_fraction": gpu_memory_fraction},
        )

    tf_config = _stored("tf_config")

    def _init_distributed_setting_from_environment_var(self, tf_config: Any) -> None:
        """ClusterConfig reads TF_CONFIG, by looser rules than tf.estimator's."""
        super()._init_distributed_setting_from_environment_var({})

    def uid(self, whitelist: Iterable[str] | None = None) -> str:
        """A text that is equal for configs that differ only in the settings of `whitelist`."""
        free = {f"_{name}" for name in (_NOT_IN_UID if whitelist is None else whitelist)}
        return ", ".join(f"{key}={value!r}" for key, value in sorted(vars(self).items()) if key not in free)
