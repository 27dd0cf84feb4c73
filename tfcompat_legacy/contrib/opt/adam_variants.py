"""Variants of Adam. All keep Adam's slots, `m` and `v`."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.opt.updates import Updates, apply_kernel, like


class _Adam(Updates, tf.train.AdamOptimizer):
    _nesterov = False

    def _slots_of(self, var: Any) -> dict[str, Any]:
        return {"var": var, "m": self.get_slot(var, "m"), "v": self.get_slot(var, "v")}

    def _settings(self) -> dict[str, Any]:
        return {"lr": self._lr_t, "beta1": self._beta1_t, "beta2": self._beta2_t, "epsilon": self._epsilon_t}

    def _add_slots(self, var_list: list[Any]) -> None:
        for variable in var_list:
            for slot in "mv":
                self._zeros_slot(variable, slot, self._name)

    def _update(self, grad: Any, var: Any) -> Any:
        first, second = self._get_beta_accumulators()
        return apply_kernel("ApplyAdam", self._slots_of(var), grad=grad, beta1_power=first, beta2_power=second,
                            use_nesterov=self._nesterov, use_locking=self._use_locking, **self._settings())  # fmt: skip

    def _corrected(self, var: Any) -> list[Any]:
        """The learning rate with its bias correction, both betas, and epsilon."""
        rate, *others, first, second = like(var, *self._settings().values(), *self._get_beta_accumulators())
        return [rate * tf.sqrt(1 - second) / (1 - first), *others]

    def _move_rows(self, var: Any, rows: Any, m: Any, v: Any, step: Any) -> Any:
        """Store new values in some rows of the slots, and take `step` from those of the variable."""
        with tf.control_dependencies([step]):
            return tf.group(
                tf.scatter_update(self.get_slot(var, "m"), rows, m, self._use_locking),
                tf.scatter_update(self.get_slot(var, "v"), rows, v, self._use_locking),
                tf.scatter_sub(var, rows, step, self._use_locking),
            )

    def _slot_rows(self, var: Any, rows: Any) -> list[Any]:
        return [tf.gather(self.get_slot(var, slot), rows) for slot in "mv"]


class LazyAdamOptimizer(_Adam):
    """Adam, except that a sparse gradient changes only its own rows, in the slots too."""

    def _update_rows(self, grad: Any, var: Any, rows: Any) -> Any:
        rate, beta1, beta2, epsilon = self._corrected(var)
        m, v = self._slot_rows(var, rows)
        m, v = beta1 * m + (1 - beta1) * grad, beta2 * v + (1 - beta2) * tf.square(grad)
        return self._move_rows(var, rows, m, v, rate * m / (tf.sqrt(v) + epsilon))


class NadamOptimizer(_Adam):
    """Adam with Nesterov momentum."""

    _nesterov = True

    def _update_rows(self, grad: Any, var: Any, rows: Any) -> Any:
        rate, beta1, beta2, epsilon = self._corrected(var)
        m = tf.gather(self._decay_and_add(self.get_slot(var, "m"), beta1, rows, grad), rows)
        v = tf.gather(self._decay_and_add(self.get_slot(var, "v"), beta2, rows, tf.square(grad)), rows)
        ahead = beta1 * m + (1 - beta1) * grad
        return tf.scatter_sub(var, rows, rate * ahead / (tf.sqrt(v) + epsilon), self._use_locking)


class AdaMaxOptimizer(_Adam):
    """Adam on the infinity norm."""

    def __init__(self, learning_rate: Any = 0.001, beta1: Any = 0.9, beta2: Any = 0.999, epsilon: Any = 1e-8,
                 use_locking: bool = False, name: str = "AdaMax") -> None:  # fmt: skip
        super().__init__(learning_rate, beta1, beta2, epsilon, use_locking, name)

    def _get_beta_accumulators(self) -> Any:
        return self._get_non_slot_variable("beta1_power", None if tf.executing_eagerly() else tf.get_default_graph())

    def _create_slots(self, var_list: list[Any]) -> None:
        self._create_non_slot_variable(self._beta1, "beta1_power", min(var_list, key=lambda variable: variable.name))
        self._add_slots(var_list)

    def _update(self, grad: Any, var: Any) -> Any:
        return apply_kernel("ApplyAdaMax", self._slots_of(var), grad=grad, beta1_power=self._get_beta_accumulators(),
                            use_locking=self._use_locking, **self._settings())  # fmt: skip

    def _update_rows(self, grad: Any, var: Any, rows: Any) -> Any:
        rate, beta1, beta2, epsilon, power = like(var, *self._settings().values(), self._get_beta_accumulators())
        m, v = self._slot_rows(var, rows)
        m, v = beta1 * m + (1 - beta1) * grad, tf.maximum(beta2 * v, tf.abs(grad))
        return self._move_rows(var, rows, m, v, rate / (1 - power) * m / (v + epsilon))

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        power = self._get_beta_accumulators()
        with tf.control_dependencies(update_ops):
            return tf.group(power.assign(power * self._beta1_t, self._use_locking), name=name_scope)


class AdamGSOptimizer(_Adam):
    """Adam that corrects its bias by the global step, and so keeps no powers of the betas."""

    def __init__(self, global_step: Any = 0, learning_rate: Any = 0.001, beta1: Any = 0.9, beta2: Any = 0.999,
                 epsilon: Any = 1e-8, use_locking: bool = False, name: str = "Adam") -> None:  # fmt: skip
        super().__init__(learning_rate, beta1, beta2, epsilon, use_locking, name)
        self._global_step = global_step

    def _create_slots(self, var_list: list[Any]) -> None:
        self._add_slots(var_list)

    def _prepare(self) -> None:
        super()._prepare()
        self._step_number = tf.cast(self._global_step, tf.float32) + 1

    def _get_beta_accumulators(self) -> tuple[Any, Any]:
        return self._beta1_t**self._step_number, self._beta2_t**self._step_number

    def _update_rows(self, grad: Any, var: Any, rows: Any) -> Any:
        return self._apply_sparse_shared(grad, var, rows, lambda *args: tf.scatter_add(*args, self._use_locking))

    def _finish(self, update_ops: list[Any], name_scope: str) -> Any:
        return tf.group(*update_ops, name=name_scope)


class LazyAdamGSOptimizer(LazyAdamOptimizer, AdamGSOptimizer):
    """AdamGSOptimizer with lazy sparse updates."""
