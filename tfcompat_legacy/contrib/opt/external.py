"""Minimizes a graph's loss with an optimizer from outside TensorFlow, such as SciPy's L-BFGS-B."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.runtime import target


class ExternalOptimizerInterface:
    """Shows the variables to an optimizer as one vector. A subclass defines `_minimize`."""

    def __init__(self, loss: Any, var_list: Any = None, equalities: Any = None, inequalities: Any = None,
                 var_to_bounds: Mapping[Any, Any] | None = None, **optimizer_kwargs: Any) -> None:  # fmt: skip
        self._loss, self._equalities, self._inequalities = loss, equalities or [], inequalities or []
        self._vars = tf.trainable_variables() if var_list is None else list(var_list)
        if not self._vars:
            raise ValueError("There are no variables to optimize.")
        self.optimizer_kwargs = optimizer_kwargs
        self._shapes = [variable.shape.as_list() for variable in self._vars]
        ends = list(itertools.accumulate((variable.shape.num_elements() for variable in self._vars), initial=0))
        self._packing_slices = [slice(*pair) for pair in itertools.pairwise(ends)]
        self._packed_bounds = None if var_to_bounds is None else self._bounds(var_to_bounds)
        self._update_placeholders = [tf.placeholder(variable.dtype.base_dtype) for variable in self._vars]
        self._var_updates = [
            variable.assign(tf.reshape(value, shape))
            for variable, value, shape in zip(self._vars, self._update_placeholders, self._shapes, strict=True)
        ]
        self._packed_var = self._pack(self._vars)
        self._packed_loss_grad = self._gradient(loss)
        self._packed_equality_grads = [self._gradient(tensor) for tensor in self._equalities]
        self._packed_inequality_grads = [self._gradient(tensor) for tensor in self._inequalities]

    @staticmethod
    def _pack(tensors: Sequence[Any]) -> Any:
        return tf.concat([tf.reshape(tensor, [-1]) for tensor in tensors], 0)

    def _gradient(self, tensor: Any) -> Any:
        pairs = zip(tf.gradients(tensor, self._vars), self._vars, strict=True)
        return self._pack([tf.zeros_like(variable) if gradient is None else gradient for gradient, variable in pairs])

    def _bounds(self, var_to_bounds: Mapping[Any, Any]) -> list[tuple[Any, ...]]:
        bounds: list[tuple[Any, ...]] = []
        for variable, shape in zip(self._vars, self._shapes, strict=True):
            sides = var_to_bounds.get(variable, (-np.inf, np.inf))
            bounds += zip(*(np.broadcast_to(side, shape).flat for side in sides), strict=True)
        return bounds

    def _unpack(self, vector: Any) -> list[Any]:
        return [vector[part].reshape(shape) for part, shape in zip(self._packing_slices, self._shapes, strict=True)]

    def _make_eval_func(self, tensors: Any, session: Any, feed_dict: Any, fetches: Any,
                        callback: Any = None) -> Callable[[Any], list[Any]]:  # fmt: skip
        """Computes `tensors` at a vector. The vector is fed, so the variables keep their values meanwhile."""
        wanted = tensors if isinstance(tensors, list) else [tensors]

        def evaluate(vector: Any) -> list[Any]:
            feeds = {**dict(zip(self._vars, self._unpack(vector), strict=True)), **feed_dict}
            values = session.run([*wanted, *fetches], feed_dict=feeds)
            if callback is not None:
                callback(*values[len(wanted) :])
            return values[: len(wanted)]

        return evaluate

    def minimize(self, session: Any = None, feed_dict: Any = None, fetches: Any = None, step_callback: Any = None,
                 loss_callback: Any = None, **run_kwargs: Any) -> None:  # fmt: skip
        """Run the optimizer to its end, and store the result in the variables.

        `loss_callback` gets the values of `fetches` at each evaluation, and `step_callback` the vector at each step.
        """
        session = session or tf.get_default_session()
        if session is None:
            raise ValueError("minimize needs a session: pass one, or make one the default.")
        context = session, feed_dict or {}, fetches or []

        def functions(tensors: Sequence[Any]) -> list[Any]:
            return [self._make_eval_func(tensor, *context) for tensor in tensors]

        bounded = self._packed_bounds is not None or target.within("1.3-")  # older subclasses take no bounds
        best = self._minimize(
            initial_val=session.run(self._packed_var),
            loss_grad_func=self._make_eval_func([self._loss, self._packed_loss_grad], *context, loss_callback),
            equality_funcs=functions(self._equalities),
            equality_grad_funcs=functions(self._packed_equality_grads),
            inequality_funcs=functions(self._inequalities),
            inequality_grad_funcs=functions(self._packed_inequality_grads),
            step_callback=step_callback or (lambda vector: None),
            optimizer_kwargs=self.optimizer_kwargs,
            **({"packed_bounds": self._packed_bounds} if bounded else {}),
        )
        feeds = dict(zip(self._update_placeholders, self._unpack(best), strict=True))
        session.run(self._var_updates, feed_dict=feeds, **run_kwargs)

    def _minimize(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("A subclass of ExternalOptimizerInterface must define _minimize.")


class ScipyOptimizerInterface(ExternalOptimizerInterface):
    """Runs scipy.optimize.minimize, to which the other keyword arguments go."""

    _DEFAULT_METHOD = "L-BFGS-B"

    def _minimize(self, initial_val: Any, loss_grad_func: Any, equality_funcs: Any, equality_grad_funcs: Any,
                  inequality_funcs: Any, inequality_grad_funcs: Any, packed_bounds: Any = None,
                  step_callback: Any = None, optimizer_kwargs: Any = ()) -> Any:  # fmt: skip
        from scipy import optimize

        def loss_and_gradient(vector: Any) -> tuple[Any, Any]:
            loss, gradient = loss_grad_func(vector)
            return np.float64(np.squeeze(loss)), gradient.astype(np.float64)

        constraints = [
            {"type": kind, "fun": _in_double(value, -1), "jac": _in_double(gradient, (1, -1))}
            for kind, values, gradients in (
                ("eq", equality_funcs, equality_grad_funcs),
                ("ineq", inequality_funcs, inequality_grad_funcs),
            )
            for value, gradient in zip(values, gradients, strict=True)
        ]
        ours = {"jac": True, "callback": step_callback, "constraints": constraints, "bounds": packed_bounds}
        theirs = {"method": self._DEFAULT_METHOD, **dict(optimizer_kwargs)}
        if target.within("1.3-") and (clash := ours.keys() & theirs.keys()):
            raise ValueError(f"{', '.join(sorted(clash))} cannot be given here. Bounds go in var_to_bounds.")
        # Old SciPy worked in double precision whatever the starting point's type.
        result = optimize.minimize(loss_and_gradient, initial_val.astype(np.float64), **(ours | theirs))
        counts = ", ".join(f"{key}={result[key]}" for key in ("nit", "nfev") if key in result)
        tf.logging.info("SciPy stopped at a loss of %f (%s): %s", result.fun, counts, result.message)
        return result.x


def _in_double(function: Callable[[Any], Any], shape: Any) -> Callable[[Any], Any]:
    return lambda vector: np.asarray(function(vector), np.float64).reshape(shape)
