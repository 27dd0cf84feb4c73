"""A hook that lets an Estimator's input go on from where it stopped."""

from __future__ import annotations

import os
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import estimator as private


class CheckpointInputPipelineHook(tf.train.SessionRunHook):
    """Saves the state of every iterator as `input.ckpt`, as often as the estimator saves its model."""

    def __init__(self, estimator: Any) -> None:
        config = estimator.config
        name = f"input_{config.task_type}_{config.task_id}" if config.num_worker_replicas > 1 else "input"
        self._folder = estimator.model_dir
        self._prefix = os.path.join(self._folder, f"{name}.ckpt")
        self._state_file = f"checkpoint_{name}"
        self._timer = tf.train.SecondOrStepTimer(config.save_checkpoints_secs, config.save_checkpoints_steps)

    def begin(self) -> None:
        iterators = tf.get_collection(private.GLOBAL_ITERATORS)
        policy = tf.data.experimental.ExternalStatePolicy.FAIL
        self._saver = tf.train.Saver([private.IteratorSaveable(each, each.name, policy) for each in iterators])
        self._step = tf.train.get_global_step()
        self._timer.reset()

    def before_run(self, run_context: Any) -> None:
        # Not in after_create_session: the hook that initializes the iterators may run after this one.
        if self._timer.last_triggered_step() is None:
            session = run_context.session
            if saved := tf.train.latest_checkpoint(self._folder, self._state_file):
                self._saver.restore(session, saved)
            self._timer.update_last_triggered_step(session.run(self._step))

    def after_run(self, run_context: Any, run_values: Any) -> None:
        step = run_context.session.run(self._step)
        if self._timer.should_trigger_for_step(step):
            self._save(run_context.session, step)

    def end(self, session: Any) -> None:
        if (step := session.run(self._step)) != self._timer.last_triggered_step():
            self._save(session, step)

    def _save(self, session: Any, step: int) -> None:
        self._timer.update_last_triggered_step(step)
        self._saver.save(session, self._prefix, step, self._state_file)
