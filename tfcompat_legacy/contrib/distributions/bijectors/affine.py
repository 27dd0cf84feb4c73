"""Bijectors that scale and shift."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import checked
from tfcompat_legacy.contrib.distributions.bijectors.base import Bijector


def scale_operator(like: Any, multiplier: Any = None, diag: Any = None, tril: Any = None, factor: Any = None,
                   factor_diag: Any = None) -> Any:  # fmt: skip
    """`multiplier * I + diag + tril + factor @ factor_diag @ factor.T`. Without the first three, they are I.

    Where no other part tells the size, the last axis of `like` does.
    """
    rows = [x[..., 0] for x in (tf.convert_to_tensor(x) for x in (tril, factor) if x is not None)]
    sized = next((tf.convert_to_tensor(x) for x in (diag, *rows, like) if x is not None), None)
    if sized is None:
        raise ValueError("The size of an event is unknown. Give a location, a diagonal or a matrix.")
    if multiplier is None and diag is None and tril is None:
        multiplier = 1
    diagonal = tf.ensure_shape(tf.zeros(tf.shape(sized)[-1:], sized.dtype), sized.shape[-1:]) if diag is None else sized
    if multiplier is not None:
        diagonal += tf.convert_to_tensor(multiplier, sized.dtype)[..., None]
    if tril is None:
        operator = tf.linalg.LinearOperatorDiag(diagonal, is_non_singular=True)
    else:
        operator = tf.linalg.LinearOperatorLowerTriangular(tril + tf.matrix_diag(diagonal), is_non_singular=True)
    if factor is None:
        return operator
    return tf.linalg.LinearOperatorLowRankUpdate(operator, factor, factor_diag, is_non_singular=True)


class AffineLinearOperator(Bijector):
    """`scale @ x + shift`, where `scale` is a LinearOperator."""

    def __init__(self, shift: Any = None, scale: Any = None, validate_args: bool = False,
                 name: str = "affine_linear_operator", event_ndims: int = 1) -> None:  # fmt: skip
        if event_ndims not in (0, 1):
            raise ValueError(f"event_ndims must be 0 or 1, not {event_ndims}.")
        self.shift, self.scale = None if shift is None else tf.convert_to_tensor(shift), scale
        super().__init__(None, True, validate_args, None, event_ndims, name=name, event_ndims=event_ndims)

    def _operator(self, vectors: Any) -> Any:
        return scale_operator(vectors) if self.scale is None else self.scale

    def _as_vectors(self, x: Any) -> Any:
        return x if self.event_ndims else x[..., None]

    def _apply(self, method: str, x: Any) -> Any:
        vectors = self._as_vectors(x)
        operator = self._operator(vectors)
        with tf.control_dependencies([operator.assert_non_singular()] if self.validate_args else []):
            result = getattr(operator, method)(vectors)
        return result if self.event_ndims else result[..., 0]

    def _forward(self, x: Any) -> Any:
        return self._apply("matvec", x) + (0 if self.shift is None else self.shift)

    def _inverse(self, y: Any) -> Any:
        return self._apply("solvevec", y - (0 if self.shift is None else self.shift))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return self._operator(self._as_vectors(x)).log_abs_determinant()

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        return -self._forward_log_det_jacobian(y)


class Affine(AffineLinearOperator):
    def __init__(self, shift: Any = None, scale_identity_multiplier: Any = None, scale_diag: Any = None,
                 scale_tril: Any = None, scale_perturb_factor: Any = None, scale_perturb_diag: Any = None,
                 validate_args: bool = False, name: str = "affine", event_ndims: int = 1) -> None:  # fmt: skip
        matrix = scale_diag, scale_tril, scale_perturb_factor, scale_perturb_diag
        self._fits_any_size = all(part is None for part in matrix)
        scale = scale_identity_multiplier
        if not self._fits_any_size:
            scale = scale_operator(None, scale_identity_multiplier, *matrix)
        super().__init__(shift, scale, validate_args, name, event_ndims)

    def _operator(self, vectors: Any) -> Any:
        return scale_operator(vectors, self.scale) if self._fits_any_size else self.scale


class ScaleAndShift(AffineLinearOperator):
    """0.12's affine map. For vectors, `scale` is a lower triangular matrix."""

    def __init__(self, shift: Any, scale: Any, event_ndims: int = 0, validate_args: bool = False,
                 name: str = "scale_and_shift") -> None:  # fmt: skip
        super().__init__(shift, tf.convert_to_tensor(scale), validate_args, name, event_ndims)

    def _operator(self, vectors: Any) -> Any:
        return scale_operator(None, tril=self.scale) if self.event_ndims else scale_operator(vectors, self.scale)


class AffineScalar(Bijector):
    def __init__(self, shift: Any = None, scale: Any = None, validate_args: bool = False,
                 name: str = "affine_scalar") -> None:  # fmt: skip
        self.shift, self.scale = shift, scale
        super().__init__(None, True, validate_args, None, 0, name=name)

    def _parts(self, like: Any) -> tuple[Any, Any]:
        shift = tf.convert_to_tensor(0 if self.shift is None else self.shift, like.dtype)
        scale = tf.convert_to_tensor(1 if self.scale is None else self.scale, like.dtype)
        return shift, checked(self.validate_args, scale, tf.not_equal(scale, 0), "scale cannot be 0.")

    def _forward(self, x: Any) -> Any:
        shift, scale = self._parts(x)
        return scale * x + shift

    def _inverse(self, y: Any) -> Any:
        shift, scale = self._parts(y)
        return (y - shift) / scale

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.log(tf.abs(self._parts(x)[1]))
