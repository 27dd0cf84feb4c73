"""Optimizers that add a step to another optimizer's update."""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Mapping
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.opt.updates import swapped_saver


class Wrapper(tf.train.Optimizer):
    """Leaves gradients and slots to the optimizer inside."""

    def __init__(self, opt: Any, use_locking: bool, name: str) -> None:
        super().__init__(use_locking, name)
        self._opt = self._optimizer = opt

    def compute_gradients(self, *args: Any, **kwargs: Any) -> Any:
        return self._opt.compute_gradients(*args, **kwargs)

    def get_slot(self, var: Any, name: str) -> Any:
        return self._opt.get_slot(var, name)

    def get_slot_names(self) -> list[str]:
        return self._opt.get_slot_names()

    def variables(self) -> list[Any]:
        return self._opt.variables()


class MovingAverageOptimizer(Wrapper):
    """Keeps a moving average of each variable that it updates."""

    def __init__(self, opt: Any, average_decay: float = 0.9999, num_updates: Any = None,
                 sequential_update: bool = True) -> None:  # fmt: skip
        super().__init__(opt, False, "MovingAverage")
        self._ema = tf.train.ExponentialMovingAverage(average_decay, num_updates)
        self._sequential = sequential_update
        self._partners: dict[str, Any] = {}

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        pairs = list(grads_and_vars)
        update = self._opt.apply_gradients(pairs, global_step=global_step, name=name)
        trained = [variable for gradient, variable in pairs if gradient is not None]
        with tf.control_dependencies([update] if self._sequential else []):
            averaging = self._ema.apply(trained)
        for variable in trained:
            average = self._ema.average(variable)
            self._partners |= {variable.name: average, average.name: variable}
        return tf.group(update, averaging, name="train_with_avg")

    def swapping_saver(self, var_list: Any = None, name: str = "swapping_saver", **kwargs: Any) -> Any:
        """A saver that writes each average under its variable's name, and the other way round."""
        if not self._partners:
            raise RuntimeError("Call minimize or apply_gradients before swapping_saver.")
        saved = tf.global_variables() if var_list is None else var_list
        return swapped_saver(saved, lambda variable: self._partners.get(variable.name, variable), name, **kwargs)


class VariableClippingOptimizer(Wrapper):
    """After each update, limits the norms of some variables along the given axes."""

    def __init__(self, opt: Any, vars_to_clip_dims: Mapping[Any, Any], max_norm: Any, use_locking: bool = False,
                 colocate_clip_ops_with_vars: bool = False, name: str = "VariableClipping") -> None:  # fmt: skip
        super().__init__(opt, use_locking, name)
        self._axes = {variable: list(axes) for variable, axes in vars_to_clip_dims.items()}
        self._max_norm, self._colocate = max_norm, colocate_clip_ops_with_vars

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        pairs = list(grads_and_vars)
        with tf.name_scope(name, self._name) as scope:
            update = self._opt.apply_gradients(pairs, global_step=global_step)
            with tf.control_dependencies([update]):
                clips = [self._clip(grad, var) for grad, var in pairs if grad is not None and var in self._axes]
            return tf.group(update, *clips, name=scope)

    def _clip(self, grad: Any, var: Any) -> Any:
        axes = self._axes[var]
        with tf.colocate_with(var) if self._colocate else contextlib.nullcontext():
            rows = tf.unique(grad.indices).y if isinstance(grad, tf.IndexedSlices) and 0 not in axes else None
            value = var.read_value() if rows is None else tf.gather(var, rows)
            excess = value - tf.clip_by_norm(value, self._max_norm, axes)
        if rows is None:
            return var.assign_sub(excess, self._use_locking)
        return tf.scatter_sub(var, rows, excess, self._use_locking)


class DropStaleGradientOptimizer(Wrapper):
    """Skips an update if other workers took more than `staleness` steps while its gradients were computed."""

    def __init__(self, opt: Any, staleness: int, use_locking: bool = False, name: str = "DropStaleGradient") -> None:
        super().__init__(opt, use_locking, name)
        self._staleness = staleness

    def compute_gradients(self, loss: Any, *args: Any, **kwargs: Any) -> Any:
        with tf.colocate_with(loss):
            self._started_at = tf.train.get_global_step() + 0  # a copy, where a read could see later steps
        with tf.control_dependencies([self._started_at]):
            return super().compute_gradients(tf.identity(loss), *args, **kwargs)

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        pairs = list(grads_and_vars)
        with tf.colocate_with(global_step):
            dropped = tf.get_variable("stale_counter", [], initializer=tf.zeros_initializer(), trainable=False)
            with tf.control_dependencies([gradient.op for gradient, _ in pairs if gradient is not None]):
                stale = tf.reshape(global_step.read_value() - self._started_at, []) > self._staleness
        update = tf.cond(stale, tf.no_op, lambda: tf.group(self._opt.apply_gradients(pairs, global_step, name)))
        tf.summary.scalar("Gradient staleness percentage", dropped / tf.cast(global_step + 1, tf.float32))
        with tf.control_dependencies([update]):
            return dropped.assign_add(tf.cast(stale, tf.float32))


def _unless_zero(update: Callable[..., Any], grad: Any, *args: Any, **kwargs: Any) -> Any:
    values = grad.values if isinstance(grad, tf.IndexedSlices) else grad
    return tf.cond(tf.count_nonzero(values) > 0, lambda: tf.group(update(grad, *args, **kwargs)), tf.no_op)


class MultitaskOptimizerWrapper:
    """Changes `opt`, so that a gradient of all zeros moves neither its variable nor that variable's slots."""

    def __init__(self, opt: Any) -> None:
        if not isinstance(opt, tf.train.Optimizer):
            raise TypeError(f"opt must be a tf.train.Optimizer, not {type(opt).__name__}.")
        self._opt = opt
        for method in ("_apply_dense", "_apply_sparse", "_resource_apply_dense", "_resource_apply_sparse"):
            setattr(opt, method, functools.partial(_unless_zero, getattr(opt, method)))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._opt, name)


def clip_gradients_by_global_norm(gradients_variables: Any, clip_norm: Any = 20.0) -> tuple[list[Any], Any]:
    """The pairs with their gradients clipped together, and the norm before clipping."""
    gradients, variables = zip(*gradients_variables, strict=True)
    clipped, norm = tf.clip_by_global_norm(gradients, clip_norm)
    return list(zip(clipped, variables, strict=True)), norm
