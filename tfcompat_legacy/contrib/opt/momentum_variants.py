"""AddSign, PowerSign, LARS and RegAdagrad."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Iterator, Sequence
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.opt.updates import Updates, apply_kernel, like
from tfcompat_legacy.runtime import target


class _SignOptimizer(Updates, tf.train.Optimizer):
    """Scales each gradient by whether its sign agrees with that of its moving average."""

    _kernel: str

    def __init__(self, rate: Any, beta: Any, decay_fn: Any, use_locking: bool, name: str, **own: Any) -> None:
        super().__init__(use_locking, name)
        self._lr, self._beta, self._sign_decay_fn, self._own = rate, beta, decay_fn, own

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        self._sign_decay = self._sign_decay_fn(global_step) if self._sign_decay_fn else 1.0
        return super().apply_gradients(grads_and_vars, global_step, name)

    def _create_slots(self, var_list: list[Any]) -> None:
        for variable in var_list:
            self._zeros_slot(variable, "m", self._name)

    def _update(self, grad: Any, var: Any) -> Any:
        return apply_kernel(self._kernel, {"var": var, "m": self.get_slot(var, "m")}, grad=grad, lr=self._lr,
                            beta=self._beta, sign_decay=self._sign_decay, use_locking=self._use_locking,
                            **self._own)  # fmt: skip

    def _update_rows(self, grad: Any, var: Any, rows: Any) -> Any:
        rate, beta, decay, own = like(var, self._lr, self._beta, self._sign_decay, *self._own.values())
        average = tf.gather(self._decay_and_add(self.get_slot(var, "m"), beta, rows, grad), rows)
        factor = self._factor(own, decay * tf.sign(average) * tf.sign(grad))
        return tf.scatter_sub(var, rows, rate * factor * grad, self._use_locking)


class AddSignOptimizer(_SignOptimizer):
    _kernel = "ApplyAddSign"

    def __init__(self, learning_rate: Any = 0.1, alpha: Any = 1.0, beta: Any = 0.9, sign_decay_fn: Any = None,
                 use_locking: bool = False, name: str = "AddSignOptimizer") -> None:  # fmt: skip
        super().__init__(learning_rate, beta, sign_decay_fn, use_locking, name, alpha=alpha)

    def _factor(self, alpha: Any, agreement: Any) -> Any:
        return alpha + agreement


class PowerSignOptimizer(_SignOptimizer):
    _kernel = "ApplyPowerSign"

    def __init__(self, learning_rate: Any = 0.1, base: float = math.e, beta: Any = 0.9, sign_decay_fn: Any = None,
                 use_locking: bool = False, name: str = "PowerSignOptimizer") -> None:  # fmt: skip
        super().__init__(learning_rate, beta, sign_decay_fn, use_locking, name, logbase=math.log(base))

    def _factor(self, logbase: Any, agreement: Any) -> Any:
        return tf.exp(logbase * agreement)


class LARSOptimizer(Updates, tf.train.MomentumOptimizer):
    """Momentum with a rate for each variable, from the ratio of its norm to its gradient's."""

    def __init__(self, learning_rate: Any, momentum: float = 0.9, weight_decay: float = 0.0001, eeta: float = 0.001,
                 epsilon: float = 0.0, name: str = "LARSOptimizer", skip_list: Sequence[str] | None = None,
                 use_nesterov: bool = False) -> None:  # fmt: skip
        if min(momentum, weight_decay) < 0:
            raise ValueError(f"momentum and weight_decay cannot be negative: got {momentum} and {weight_decay}.")
        super().__init__(learning_rate, momentum, name=name, use_nesterov=use_nesterov)
        self._weight_decay, self._eeta, self._epsilon, self._skip_list = weight_decay, eeta, epsilon, skip_list or ()

    def _step(self, kernel: str, var: Any, **arguments: Any) -> Any:
        return apply_kernel(kernel, {"var": var, "accum": self.get_slot(var, "momentum")}, momentum=self._momentum,
                            use_nesterov=self._use_nesterov, **arguments)  # fmt: skip

    def _update(self, grad: Any, var: Any) -> Any:
        (rate,) = like(var, self._learning_rate)
        decayed = grad
        if not any(part in var.name for part in self._skip_list):
            size, slope = tf.norm(var), tf.norm(grad)
            trust = self._eeta * size / (slope + self._weight_decay * size + self._epsilon)
            rate *= tf.where((size > 0) & (slope > 0), trust, tf.ones_like(trust))
            decayed = grad + self._weight_decay * var
        if target.within("-1.14"):  # the decay entered only the ratio, and the momentum held plain gradients
            return self._step("ApplyMomentum", var, lr=rate, grad=grad)
        return self._step("ApplyMomentum", var, lr=1.0, grad=rate * decayed)

    def _update_rows(self, grad: Any, var: Any, rows: Any) -> Any:
        return self._step("SparseApplyMomentum", var, lr=self._learning_rate, grad=grad, indices=rows)


class RegAdagradOptimizer(Updates, tf.train.AdagradOptimizer):
    """Adagrad whose accumulators can be left alone, as for a regularizer's updates."""

    def __init__(self, learning_rate: Any, initial_accumulator_value: float = 0.1, use_locking: bool = False,
                 name: str = "RegAdagrad") -> None:  # fmt: skip
        super().__init__(learning_rate, initial_accumulator_value, use_locking, name)
        self._accumulates = True

    @contextlib.contextmanager
    def avoid_updating_slots(self) -> Iterator[None]:
        before, self._accumulates = self._accumulates, False
        try:
            yield
        finally:
            self._accumulates = before

    def _update(self, grad: Any, var: Any, kernel: str = "ApplyAdagrad", **rows: Any) -> Any:
        return apply_kernel(kernel, {"var": var, "accum": self.get_slot(var, "accumulator")}, lr=self._learning_rate,
                            grad=grad, update_slots=self._accumulates, use_locking=self._use_locking,
                            **rows)  # fmt: skip

    def _update_rows(self, grad: Any, var: Any, rows: Any) -> Any:
        return self._update(grad, var, "SparseApplyAdagrad", indices=rows)
