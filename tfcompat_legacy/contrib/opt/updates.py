"""What the optimizers share: one way to update both reference and resource variables."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.private import contrib_misc as private


def value_of(setting: Any) -> Any:
    """A hyperparameter, which in eager programs may be a function."""
    return setting() if callable(setting) else setting


def like(variable: Any, *settings: Any) -> list[Any]:
    """The hyperparameters as tensors of the variable's type."""
    return [tf.cast(value_of(setting), variable.dtype.base_dtype) for setting in settings]


def apply_kernel(kernel: str, variables: dict[str, Any], **arguments: Any) -> Any:
    """Run one of TensorFlow's training kernels, such as "ApplyAdam". Arguments that are not flags are cast."""
    first = variables["var"]
    if hasattr(first, "handle"):
        kernel, variables = f"Resource{kernel}", {name: variable.handle for name, variable in variables.items()}
    for name, value in arguments.items():
        if not isinstance(value, bool) and name != "indices":
            (arguments[name],) = like(first, value)
    return getattr(tf.raw_ops, kernel)(**variables, **arguments)


class Updates:
    """An optimizer's four kinds of update, from `_update` for whole variables and `_update_rows` for slices."""

    _use_locking: bool

    def _update(self, grad: Any, var: Any) -> Any:
        raise NotImplementedError

    def _update_rows(self, grad: Any, var: Any, rows: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} takes no sparse gradients.")

    def _apply_dense(self, grad: Any, var: Any) -> Any:
        return self._update(grad, var)

    def _resource_apply_dense(self, grad: Any, var: Any) -> Any:
        return self._update(grad, var)

    def _apply_sparse(self, grad: Any, var: Any) -> Any:
        return self._update_rows(grad.values, var, grad.indices)

    def _resource_apply_sparse(self, grad: Any, var: Any, indices: Any) -> Any:
        return self._update_rows(grad, var, indices)

    def _decay_and_add(self, slot: Any, decay: Any, rows: Any, values: Any) -> Any:
        """Decay a whole moving average, and add `values` to some rows. Returns the new average."""
        with tf.control_dependencies([tf.assign(slot, slot * decay, use_locking=self._use_locking)]):
            return tf.identity(tf.scatter_add(slot, rows, (1 - decay) * values, self._use_locking))


def swapped_saver(named: Any, swap: Any, name: str, **kwargs: Any) -> Any:
    """A saver that writes `swap(variable)` under each variable's name."""
    named = named if isinstance(named, dict) else private.variables_by_name(named, convert_variable_to_tensor=False)
    swapped = {key: [swap(part) for part in value] if isinstance(value, list) else swap(value)
               for key, value in named.items()}  # fmt: skip
    return tf.train.Saver(swapped, name=name, **kwargs)
