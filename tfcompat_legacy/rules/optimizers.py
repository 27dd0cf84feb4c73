"""The updates that optimizers made."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tfcompat_legacy.runtime.modern import tf
from tfcompat_legacy.runtime.table import if_given, patches

_CHANGED: dict[str, Any] = {"changes_numbers": True, "everyone": True}


def _methods(optimizers: str, methods: str) -> str:
    return " ".join(f"tf.train.{name}Optimizer.{method}" for name in optimizers.split() for method in methods.split())


@patches(
    "sparse-repeats",
    "tf.train.Optimizer._apply_sparse_duplicate_indices",
    versions="-0.12",
    **_CHANGED,
    modern="",
    seen="tf.nn.embedding_lookup",
    fix=lambda call: call.leave() if call.program.files_with(r"(?<!GradientDescent)Optimizer\b") else None,
)
def apply_each_occurrence(_: Callable[..., Any], optimizer: Any, gradient: Any, variable: Any) -> Any:
    """A row that a sparse gradient repeats is updated once for each occurrence, not once with their sum."""
    kernels_in_parallel = ("Adadelta", "Adagrad", "Ftrl", "ProximalAdagrad")
    if not any(isinstance(optimizer, getattr(tf.train, f"{name}Optimizer")) for name in kernels_in_parallel):
        return optimizer._apply_sparse(gradient, variable)
    # Their kernels would race on a repeated row. So round k applies every row's k-th occurrence.
    _, groups, counts = tf.unique_with_counts(gradient.indices)
    by_row = tf.argsort(groups, stable=True)
    occurrence = tf.range(tf.size(groups)) - tf.gather(tf.cumsum(counts, exclusive=True), tf.gather(groups, by_row))
    by_round = tf.gather(by_row, tf.argsort(occurrence, stable=True))
    round_ends = tf.pad(tf.cumsum(tf.bincount(occurrence)), [[1, 0]])

    def apply_round(number: Any) -> Any:
        chosen = by_round[round_ends[number] : round_ends[number + 1]]
        rows = tf.IndexedSlices(tf.gather(gradient.values, chosen), tf.gather(gradient.indices, chosen))
        with tf.control_dependencies([optimizer._apply_sparse(rows, variable)]):
            return number + 1

    rounds = tf.size(round_ends) - 1
    return tf.while_loop(lambda number: number < rounds, apply_round, [0], parallel_iterations=1, back_prop=False).op


def _rows(gradient: Any, indices: Any) -> tuple[Any, Any]:
    """A gradient's values, and the rows that they are for: None for all."""
    return (gradient.values, gradient.indices) if isinstance(gradient, tf.IndexedSlices) else (gradient, indices)


def _read(variable: Any, rows: Any) -> Any:
    return variable.read_value() if rows is None else tf.gather(variable, rows)


def _write(variable: Any, rows: Any, values: Any) -> Any:
    return tf.assign(variable, values) if rows is None else tf.scatter_update(variable, rows, values)


_EVERY_UPDATE = "_apply_dense _apply_sparse _resource_apply_dense _resource_apply_sparse"


@patches("adadelta-order", _methods("Adadelta", _EVERY_UPDATE), versions="-1.4", **_CHANGED, modern="",
         seen="tf.train.AdadeltaOptimizer")  # fmt: skip
def adadelta(_: Callable[..., Any], optimizer: Any, gradient: Any, variable: Any, indices: Any = None) -> Any:
    """Adadelta's step uses the accumulator of updates as it stands after this step."""
    gradient, rows = _rows(gradient, indices)
    rate, rho, epsilon = (
        tf.cast(value, gradient.dtype.base_dtype) for value in (optimizer._lr_t, optimizer._rho_t, optimizer._epsilon_t)
    )
    squares_slot, updates_slot = optimizer.get_slot(variable, "accum"), optimizer.get_slot(variable, "accum_update")
    with tf.control_dependencies([gradient]):
        squares, updates, weights = (_read(stored, rows) for stored in (squares_slot, updates_slot, variable))
    squares = rho * squares + (1 - rho) * tf.square(gradient)
    direction = gradient * tf.rsqrt(squares + epsilon)
    updates = rho * updates + (1 - rho) * (updates + epsilon) * tf.square(direction)
    weights -= rate * tf.sqrt(updates + epsilon) * direction
    with tf.control_dependencies([weights]):
        results = ((squares_slot, squares), (updates_slot, updates), (variable, weights))
        return tf.group(*(_write(stored, rows, values) for stored, values in results))


def _shrinks(optimizer: Any, *args: Any) -> bool:
    return bool(optimizer._l2_shrinkage_regularization_strength > 0)


@patches("ftrl-shrinkage", _methods("Ftrl", _EVERY_UPDATE), versions="1.3-1.10", **_CHANGED, when=_shrinks, modern="",
         seen="tf.train.FtrlOptimizer", fix=if_given("l2_shrinkage_regularization_strength"))  # fmt: skip
def ftrl(apply: Callable[..., Any], optimizer: Any, gradient: Any, variable: Any, *indices: Any) -> Any:
    """FTRL's L2 shrinkage is added to the gradient, and so reaches the accumulator too."""
    strength = optimizer._l2_shrinkage_regularization_strength
    values, rows = _rows(gradient, indices[0] if indices else None)
    before = values + 2 * strength * _read(variable, rows)
    optimizer._l2_shrinkage_regularization_strength = 0.0
    try:
        shrunk = tf.IndexedSlices(before, rows) if isinstance(gradient, tf.IndexedSlices) else before
        update = apply(optimizer, shrunk, variable, *indices)
    finally:
        optimizer._l2_shrinkage_regularization_strength = strength
    with tf.control_dependencies([update]):  # the accumulator got the shrinkage of the updated weights
        after = values + 2 * strength * _read(variable, rows)
        squares = optimizer.get_slot(variable, "accum")
        return _write(squares, rows, _read(squares, rows) + tf.square(after) - tf.square(before)).op


@patches(
    "proximal-sign",
    _methods("ProximalGradientDescent ProximalAdagrad", "_apply_dense _apply_sparse"),
    versions="-1.0",
    **_CHANGED,
    modern="",
    seen="tf.train.ProximalGradientDescentOptimizer tf.train.ProximalAdagradOptimizer",
)
def proximal(apply: Callable[..., Any], optimizer: Any, gradient: Any, variable: Any) -> Any:
    """With an L1 term, the proximal optimizers' step loses the weights' signs."""
    _, rows = _rows(gradient, None)
    with tf.control_dependencies([apply(optimizer, gradient, variable)]):
        weights = _read(variable, rows)
        loses_sign = tf.cast(tf.greater(optimizer._l1_regularization_strength, 0), weights.dtype)
        return _write(variable, rows, weights + loses_sign * (tf.abs(weights) - weights)).op
