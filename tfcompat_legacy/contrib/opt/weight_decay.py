"""Weight decay that is applied to the variables, apart from the gradient."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.opt.updates import like


class DecoupledWeightDecayExtension:
    """Put before an optimizer's class, this shrinks each variable just before its update."""

    _use_locking: bool

    def __init__(self, weight_decay: Any, *args: Any, **kwargs: Any) -> None:
        self._weight_decay = weight_decay
        self._decayed: set[int] = set()
        super().__init__(*args, **kwargs)

    @property
    def _base(self) -> Any:
        return super()

    def minimize(self, loss: Any, global_step: Any = None, var_list: Any = None, gate_gradients: int = 1,
                 aggregation_method: Any = None, colocate_gradients_with_ops: bool = False, name: str | None = None,
                 grad_loss: Any = None, decay_var_list: Any = None) -> Any:  # fmt: skip
        """As in every release that had it, this decays all variables: only apply_gradients heeds `decay_var_list`."""
        if decay_var_list:
            tf.logging.warning("As in TensorFlow 1, minimize ignores decay_var_list. Give it to apply_gradients.")
        return self._base.minimize(loss, global_step, var_list, gate_gradients, aggregation_method,
                                   colocate_gradients_with_ops, name, grad_loss)  # fmt: skip

    def apply_gradients(self, grads_and_vars: Any, global_step: Any = None, name: str | None = None,
                        decay_var_list: Any = None) -> Any:  # fmt: skip
        self._decayed = {id(variable) for variable in decay_var_list or ()}
        return self._base.apply_gradients(grads_and_vars, global_step=global_step, name=name)

    def _after_decay(self, var: Any, rows: Any = None) -> Any:
        if self._decayed and id(var) not in self._decayed:
            return tf.control_dependencies([])
        (decay,) = like(var, self._weight_decay)
        if rows is None:
            return tf.control_dependencies([var.assign_sub(decay * var, self._use_locking)])
        return tf.control_dependencies([tf.scatter_sub(var, rows, decay * tf.gather(var, rows), self._use_locking)])

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        with self._after_decay(var):
            return self._base._apply_dense(grad, var)

    def _resource_apply_dense(self, grad: Any, var: Any) -> Any:
        with self._after_decay(var):
            return self._base._resource_apply_dense(grad, var)

    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        with self._after_decay(var, grad.indices):
            return self._base._apply_sparse(grad, var)

    def _resource_apply_sparse(self, grad: Any, var: Any, indices: Any) -> Any:
        with self._after_decay(var, indices):
            return self._base._resource_apply_sparse(grad, var, indices)


def extend_with_decoupled_weight_decay(base_optimizer: type) -> type:
    """A subclass of `base_optimizer` that takes `weight_decay` as its first argument."""
    return type("OptimizerWithDecoupledWeightDecay", (DecoupledWeightDecayExtension, base_optimizer), {})


class AdamWOptimizer(DecoupledWeightDecayExtension, tf.train.AdamOptimizer):
    def __init__(self, weight_decay: Any, learning_rate: Any = 0.001, beta1: Any = 0.9, beta2: Any = 0.999,
                 epsilon: Any = 1e-8, use_locking: bool = False, name: str = "AdamW") -> None:  # fmt: skip
        super().__init__(weight_decay, learning_rate, beta1, beta2, epsilon, use_locking, name)


class MomentumWOptimizer(DecoupledWeightDecayExtension, tf.train.MomentumOptimizer):
    def __init__(self, weight_decay: Any, learning_rate: Any, momentum: Any, use_locking: bool = False,
                 name: str = "MomentumW", use_nesterov: bool = False) -> None:  # fmt: skip
        super().__init__(weight_decay, learning_rate, momentum, use_locking, name, use_nesterov)
