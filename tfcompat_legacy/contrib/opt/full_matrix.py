"""Shampoo and GGT, which precondition gradients with matrices."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.opt.updates import Updates, like
from tfcompat_legacy.runtime import target


class ShampooOptimizer(Updates, tf.train.Optimizer):
    """Keeps a preconditioner for each axis of a variable: a matrix, or its diagonal for a long axis.

    Most settings may be functions of the step. Roots are exact with or without `use_iterative_root`.
    """

    def __init__(self, global_step: Any = 0, max_matrix_size: int = 768, gbar_decay: Any = 0.0, gbar_weight: Any = 1.0,
                 mat_gbar_decay: Any = 1.0, mat_gbar_weight: Any = 1.0, learning_rate: Any = 1.0,
                 svd_interval: int = 1, precond_update_interval: Any = 1, epsilon: float = 1e-4, alpha: Any = 0.5,
                 use_iterative_root: bool = False, use_locking: bool = False,
                 name: str = "Shampoo") -> None:  # fmt: skip
        super().__init__(use_locking, name)
        self._step = tf.cast(global_step, tf.float32) + 1
        self._largest, self._epsilon, self._root_interval = max_matrix_size, epsilon, svd_interval
        self._momentum = gbar_decay, gbar_weight
        self._memory = mat_gbar_decay, mat_gbar_weight
        self._learning_rate, self._alpha, self._update_interval = learning_rate, alpha, precond_update_interval

    def _now(self, setting: Any) -> Any:
        return setting(self._step) if callable(setting) else setting

    def _is_due(self, interval: Any) -> Any:
        return self._step % self._now(interval) < 1

    def _create_slots(self, var_list: list[Any]) -> None:
        for variable in var_list:
            self._zeros_slot(variable, "gbar", self._name)
            for axis, size in enumerate(variable.shape.as_list()):
                is_matrix = size <= self._largest
                if is_matrix and self._root_interval > 1:
                    self._get_or_make_slot(variable, tf.eye(size), f"H_{axis}", self._name)
                self._get_or_make_slot(variable, tf.zeros([size] * (1 + is_matrix)), f"Gbar_{axis}", self._name)

    def _blend(self, slot: Any, settings: tuple[Any, Any], value: Any) -> Any:
        decay, weight = map(self._now, settings)
        return weight * value if settings[0] == 0 else tf.identity(slot.assign(decay * slot + weight * value))

    def _matrix(self, var: Any, axis: int, grad: Any, others: list[int], power: Any) -> Any:
        sums, size = self.get_slot(var, f"Gbar_{axis}"), var.shape.as_list()[axis]

        def add_gradient() -> Any:
            outer = tf.tensordot(grad, grad, (others, others)) * self._now(self._update_interval)
            return self._blend(sums, self._memory, outer)

        mean = tf.cond(self._is_due(self._update_interval), add_gradient, sums.read_value) / size

        def root() -> Any:
            values, left, right = tf.svd(mean + self._epsilon * tf.eye(size))
            return tf.matmul(right * tf.maximum(values, self._epsilon) ** power, left, transpose_b=True)

        if self._root_interval == 1:
            return root()
        kept = self.get_slot(var, f"H_{axis}")
        return tf.cond(self._is_due(self._root_interval), lambda: tf.identity(kept.assign(root())), kept.read_value)

    def _diagonal(self, var: Any, axis: int, grad: Any, others: list[int], power: Any, rows: Any) -> Any:
        sums, squares = self.get_slot(var, f"Gbar_{axis}"), tf.reduce_sum(tf.square(grad), others)
        if rows is None and others:
            squares /= var.shape.as_list()[axis]
        if rows is None or axis:
            total = self._blend(sums, self._memory, squares)
        elif self._memory[0] == 1:
            total = tf.gather(tf.identity(tf.scatter_add(sums, rows, self._now(self._memory[1]) * squares)), rows)
        else:
            raise ValueError("Sparse gradients of a large variable need mat_gbar_decay=1.")
        if target.within("-1.12"):
            return (total + self._epsilon) ** power
        return tf.where(total > 0, total**power, tf.zeros_like(total))

    def _direction(self, start: Any, grad: Any, var: Any, rows: Any = None) -> Any:
        """Apply each axis's preconditioner. Each turn moves the first axis to the end."""
        sizes = var.shape.as_list()
        for axis, size in enumerate(sizes):
            others = [other for other in range(len(sizes)) if other != axis]
            power = -self._now(self._alpha) / len(sizes)
            if size <= self._largest:
                start = tf.tensordot(start, self._matrix(var, axis, grad, others, power), ([0], [0]))
            else:
                turned = tf.transpose(start, [*range(1, len(sizes)), 0])
                start = turned * self._diagonal(var, axis, grad, others, power, rows)
        return self._now(self._learning_rate) * start

    def _update(self, grad: Any, var: Any) -> Any:
        return var.assign_sub(self._direction(self._blend(self.get_slot(var, "gbar"), self._momentum, grad), grad, var))

    def _update_rows(self, grad: Any, var: Any, rows: Any) -> Any:
        if var.shape.as_list()[0] > self._largest and self._momentum[0] == 0:
            return tf.scatter_sub(var, rows, self._direction(grad, grad, var, rows))
        return self._update(tf.scatter_nd(rows[:, None], grad, tf.shape(var, out_type=rows.dtype)), var)


class GGTOptimizer(tf.train.Optimizer):
    """Full-matrix Adagrad over all variables at once, from a window of recent gradients."""

    def __init__(self, learning_rate: Any = 0.001, beta1: Any = 0.9, use_locking: bool = False, name: str = "GGT",
                 window: int = 10, eps: Any = 1e-4, svd_eps: Any = 1e-6, sigma_eps: Any = 1e-2) -> None:  # fmt: skip
        super().__init__(use_locking, name)
        self._window, self._settings = window, (learning_rate, beta1, eps, svd_eps, sigma_eps)

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None) -> Any:
        pairs = sorted((pair for pair in grads_and_vars if pair[0] is not None), key=lambda pair: pair[1].name)
        if not pairs:
            raise ValueError("No gradients provided for any variable.")
        variables = [variable for _, variable in pairs]
        sizes = [variable.shape.num_elements() for variable in variables]
        total = sum(sizes)
        shapes = {"global_step": [], "grad_buffer": [self._window, total], "moment1": [total], "flat_grad": [total]}
        with tf.init_scope():
            count, recent, moment, latest = (
                self._create_non_slot_variable(tf.zeros(shape, variables[0].dtype.base_dtype), label, variables[0])
                for label, shape in shapes.items()
            )
        with tf.name_scope(name, self._name) as scope:
            rate, beta1, *epsilons = like(variables[0], *self._settings)
            flat = latest.assign(tf.concat([tf.reshape(gradient, [-1]) for gradient, _ in pairs], 0))
            average, steps = moment.assign(beta1 * moment + (1 - beta1) * flat), count.assign_add(1)
            window = tf.scatter_update(recent, tf.cast(steps - 1, tf.int32) % self._window, average)
            step = rate * _whitened(average, window * tf.rsqrt(tf.minimum(steps, self._window)), *epsilons)
            updates = [
                variable.assign_sub(tf.reshape(part, variable.shape), self._use_locking)
                for variable, part in zip(variables, tf.split(step, sizes), strict=True)
            ]
            with tf.control_dependencies(updates):
                return tf.group([] if global_step is None else global_step.assign_add(1), name=scope)


def _whitened(vector: Any, rows: Any, eps: Any, svd_eps: Any, sigma_eps: Any) -> Any:
    """`vector` times the inverse square root of `rows.T @ rows`, through the small matrix `rows @ rows.T`."""
    gram = tf.matmul(rows, rows, transpose_b=True)
    squares, basis, _ = tf.svd(gram + svd_eps * tf.eye(tf.shape(gram)[0], dtype=gram.dtype))
    directions = tf.matmul(basis, rows, transpose_a=True)
    along, values = tf.linalg.matvec(directions, vector), tf.sqrt(squares)
    inside = tf.linalg.matvec(directions, along / (values + sigma_eps) ** 3, transpose_a=True)
    outside = vector - tf.linalg.matvec(directions, along / squares, transpose_a=True)
    smallest = tf.reduce_min(values)
    return tf.cond(smallest > eps, lambda: inside + outside / smallest, lambda: inside)
