"""Bijectors on whole vectors and matrices."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import checked
from tfcompat_legacy.contrib.distributions.bijectors.affine import AffineScalar
from tfcompat_legacy.contrib.distributions.bijectors.base import Bijector, Chain
from tfcompat_legacy.contrib.distributions.bijectors.elementwise import Softplus
from tfcompat_legacy.private import distributions as private
from tfcompat_legacy.runtime import target


class _Structured(Bijector):
    """Maps events of `_ranks[0]` axes to events of `_ranks[1]`."""

    _ranks = (1, 1)
    _keeps_volume = False

    def __init__(self, validate_args: bool = False, name: str | None = None) -> None:
        super().__init__(None, self._keeps_volume, validate_args, None, *self._ranks, name)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.zeros([], x.dtype)

    def _inverse_log_det_jacobian(self, y: Any) -> Any:
        """The base class's own way to this sums over the wrong axes where the two ranks differ."""
        return -self._forward_log_det_jacobian(y if self._keeps_volume else self.inverse(y))


class _Reshaping(_Structured):
    """Works out the shapes of events by mapping a tensor that has the shape."""

    def _static(self, function: Callable[[Any], Any], shape: Any) -> Any:
        return function(tf.placeholder_with_default(tf.ones([n or 1 for n in shape.as_list()]), shape)).shape

    def _forward_event_shape(self, shape: Any) -> Any:
        return shape if shape.rank is None else self._static(self._forward, shape)

    def _inverse_event_shape(self, shape: Any) -> Any:
        shape = tf.TensorShape(shape)
        return shape if shape.rank is None else self._static(self._inverse, shape)

    def _forward_event_shape_tensor(self, shape: Any) -> Any:
        return tf.shape(self._forward(tf.ones(shape)))

    def _inverse_event_shape_tensor(self, shape: Any) -> Any:
        return tf.shape(self._inverse(tf.ones(shape)))


class SoftmaxCentered(_Reshaping):
    """A softmax with one more logit, which is 0. Until 1.7 it took single numbers by default."""

    def __init__(self, validate_args: bool = False, name: str = "softmax_centered",
                 event_ndims: int | None = None) -> None:  # fmt: skip
        self._ranks = (int(not target.within("-1.7")) if event_ndims is None else event_ndims, 1)
        super().__init__(validate_args, name)

    def _logits(self, x: Any) -> Any:
        x = x if self._ranks[0] else x[..., None]
        return tf.concat([x, tf.zeros_like(x[..., :1])], -1)

    def _forward(self, x: Any) -> Any:
        return tf.nn.softmax(self._logits(x))

    def _inverse(self, y: Any) -> Any:
        logits = tf.log(y[..., :-1]) - tf.log(y[..., -1:])
        return logits if self._ranks[0] else logits[..., 0]

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return tf.reduce_sum(tf.nn.log_softmax(self._logits(x)), -1)


class SigmoidCentered(SoftmaxCentered):
    def __init__(self, validate_args: bool = False, name: str = "sigmoid_centered") -> None:
        super().__init__(validate_args, name, 0)


class Ordered(_Structured):
    """Maps a rising vector to its first entry and the logarithms of its gaps."""

    def _log_gaps(self, x: Any) -> Any:
        gaps = x[..., 1:] - x[..., :-1]
        return tf.log(checked(self.validate_args, gaps, gaps > 0, "The vector must rise strictly."))

    def _forward(self, x: Any) -> Any:
        return tf.concat([x[..., :1], self._log_gaps(x)], -1)

    def _inverse(self, y: Any) -> Any:
        return tf.cumsum(tf.concat([y[..., :1], tf.exp(y[..., 1:])], -1), -1)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return -tf.reduce_sum(self._log_gaps(x), -1)


class Permute(_Structured):
    _keeps_volume = True

    def __init__(self, permutation: Any, validate_args: bool = False, name: str | None = None) -> None:
        self.permutation = tf.convert_to_tensor(permutation)
        known = tf.get_static_value(self.permutation)
        if known is not None and sorted(known) != list(range(len(known))):
            raise ValueError(f"{known} does not hold each of 0 to {len(known) - 1} once.")
        super().__init__(validate_args, name)

    def _forward(self, x: Any) -> Any:
        return tf.gather(x, self.permutation, axis=-1)

    def _inverse(self, y: Any) -> Any:
        return tf.gather(y, tf.invert_permutation(self.permutation), axis=-1)


class Reshape(_Reshaping):
    _keeps_volume = True

    def __init__(self, event_shape_out: Any, event_shape_in: Any = (-1,), validate_args: bool = False,
                 name: str | None = None) -> None:  # fmt: skip
        self._in, self._out = (tf.cast(shape, tf.int32) for shape in (event_shape_in, event_shape_out))
        self._ranks = self._in.shape.num_elements(), self._out.shape.num_elements()
        super().__init__(validate_args, name)

    def _with_event(self, x: Any, old_rank: int, event: Any) -> Any:
        return tf.reshape(x, tf.concat([tf.shape(x)[: -old_rank or None], event], 0))

    def _forward(self, x: Any) -> Any:
        return self._with_event(x, self._ranks[0], self._out)

    def _inverse(self, y: Any) -> Any:
        return self._with_event(y, self._ranks[1], self._in)


class FillTriangular(_Reshaping):
    _ranks, _keeps_volume = (1, 2), True

    def __init__(self, upper: bool = False, validate_args: bool = False, name: str = "fill_triangular") -> None:
        self._upper = upper
        super().__init__(validate_args, name)

    def _forward(self, x: Any) -> Any:
        return private.util.fill_triangular(x, self._upper)

    def _inverse(self, y: Any) -> Any:
        return private.util.fill_triangular_inverse(y, self._upper)


class TransformDiagonal(_Structured):
    _ranks = (2, 2)

    def __init__(self, diag_bijector: Any, validate_args: bool = False, name: str = "transform_diagonal") -> None:
        self._diagonal = diag_bijector
        super().__init__(validate_args, name)

    def _forward(self, x: Any) -> Any:
        return tf.matrix_set_diag(x, self._diagonal.forward(tf.matrix_diag_part(x)))

    def _inverse(self, y: Any) -> Any:
        return tf.matrix_set_diag(y, self._diagonal.inverse(tf.matrix_diag_part(y)))

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        return self._diagonal.forward_log_det_jacobian(tf.matrix_diag_part(x), 1)


class ScaleTriL(Chain):
    """Maps any vector to a lower triangular matrix with a positive diagonal."""

    def __init__(self, diag_bijector: Any = None, diag_shift: Any = 1e-5, validate_args: bool = False,
                 name: str = "scale_tril") -> None:  # fmt: skip
        diagonal = Chain([AffineScalar(diag_shift), diag_bijector or Softplus(validate_args=validate_args)])
        super().__init__([TransformDiagonal(diagonal), FillTriangular()], validate_args, name)


class CholeskyOuterProduct(_Structured):
    """Maps a lower triangular `x` to `x @ x.T`. With `event_ndims=0`, it squares numbers."""

    def __init__(self, validate_args: bool = False, name: str = "cholesky_outer_product", event_ndims: int = 2) -> None:
        if event_ndims not in (0, 2):
            raise ValueError(f"event_ndims must be 0 or 2, not {event_ndims}.")
        self._ranks = event_ndims, event_ndims
        super().__init__(validate_args, name)

    def _forward(self, x: Any) -> Any:
        if not self._ranks[0]:
            return tf.square(x)
        lower = tf.matrix_band_part(x, -1, 0)
        return tf.matmul(lower, lower, transpose_b=True)

    def _inverse(self, y: Any) -> Any:
        return tf.cholesky(y) if self._ranks[0] else tf.sqrt(y)

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        diagonal = tf.matrix_diag_part(x) if self._ranks[0] else x[..., None]
        uses = tf.cumsum(tf.ones_like(diagonal), -1, reverse=True)
        return tf.reduce_sum(uses * tf.log(diagonal) + math.log(2), -1)


class MatrixInverseTriL(_Structured):
    _ranks = (2, 2)

    def _forward(self, x: Any) -> Any:
        return tf.linalg.triangular_solve(x, tf.matrix_diag(tf.ones_like(x[..., 0])))

    _inverse = _forward

    def _forward_log_det_jacobian(self, x: Any) -> Any:
        size = tf.cast(tf.shape(x)[-1], x.dtype)
        return -2 * size * tf.reduce_sum(tf.log(tf.abs(tf.matrix_diag_part(x))), -1)
