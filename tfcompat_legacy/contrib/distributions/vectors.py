"""Vectors that are a linear map of independent noise: multivariate normals and their like."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions import bijectors
from tfcompat_legacy.contrib.distributions.base import checked, remember
from tfcompat_legacy.contrib.distributions.bijectors.affine import scale_operator
from tfcompat_legacy.contrib.distributions.continuous import skewed_noise
from tfcompat_legacy.contrib.distributions.transformed import TransformedDistribution
from tfcompat_legacy.private import distributions as private
from tfcompat_legacy.runtime import target


class LinearVector(TransformedDistribution):
    """`loc + scale @ noise`, where `scale` is a LinearOperator and `noise` has independent entries."""

    def __init__(self, noise: Any, loc: Any, scale: Any, validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str | None = None) -> None:  # fmt: skip
        self.loc, self.scale = None if loc is None else tf.convert_to_tensor(loc, scale.dtype), scale
        like = tf.zeros(scale.shape_tensor()[:-1], scale.dtype)
        like = tf.ensure_shape(like, scale.shape[:-1]) + (0 if loc is None else self.loc)
        stretch = bijectors.AffineLinearOperator(self.loc, scale, validate_args)
        super().__init__(noise, stretch, tf.shape(like)[:-1], tf.shape(like)[-1:], validate_args, name)
        self._like, self._allow_nan_stats = like, allow_nan_stats

    def _mean(self) -> Any:
        return self.bijector.forward(self._full(self.distribution.mean()))

    def _mode(self) -> Any:
        return self.bijector.forward(self._full(self.distribution.mode()))

    def _covariance(self) -> Any:
        matrix = self.scale.to_dense()
        return self.distribution.variance() * tf.matmul(matrix, matrix, transpose_b=True)

    def _variance(self) -> Any:
        if isinstance(self.scale, tf.linalg.LinearOperatorDiag):
            return self.distribution.variance() * tf.square(self.scale.diag)
        return self.distribution.variance() * tf.reduce_sum(tf.square(self.scale.to_dense()), -1)


def _unit(family: Any, scale: Any) -> Any:
    return family(tf.zeros([], scale.dtype), tf.ones([], scale.dtype))


class MultivariateNormalLinearOperator(LinearVector):
    def __init__(self, loc: Any = None, scale: Any = None, validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "MultivariateNormalLinearOperator") -> None:  # fmt: skip
        super().__init__(_unit(tf.distributions.Normal, scale), loc, scale, validate_args, allow_nan_stats, name)
        remember(self, locals())

    def _sample_n(self, n: Any, seed: int | None = None, **conditions: Any) -> Any:
        if not target.within("-1.0"):
            return super()._sample_n(n, seed, **conditions)
        noise = tf.random_normal(tf.concat([tf.shape(self._like), [n]], 0), dtype=self.dtype, seed=seed)
        return private.util.rotate_transpose(noise, 1)

    def log_sigma_det(self, name: str = "log_sigma_det") -> Any:
        return tf.multiply(self.scale.log_abs_determinant(), 2, name)

    def sigma_det(self, name: str = "sigma_det") -> Any:
        return tf.exp(self.log_sigma_det(), name)


@tf.distributions.RegisterKL(MultivariateNormalLinearOperator, MultivariateNormalLinearOperator)
def _between_normals(first: Any, second: Any, name: str | None = None) -> Any:
    with tf.name_scope(name, "kl_mvn"):
        if all(isinstance(normal.scale, tf.linalg.LinearOperatorDiag) for normal in (first, second)):
            spread = tf.square(first.scale.diag / second.scale.diag)
        else:
            spread = tf.reduce_sum(tf.square(second.scale.solve(first.scale.to_dense())), -1)
        offset = tf.square(second.scale.solvevec(first.mean() - second.mean()))
        volumes = second.scale.log_abs_determinant() - first.scale.log_abs_determinant()
        return volumes + tf.reduce_sum(spread + offset - 1, -1) / 2


class MultivariateNormalDiag(MultivariateNormalLinearOperator):
    def __init__(self, loc: Any = None, scale_diag: Any = None, scale_identity_multiplier: Any = None,
                 validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "MultivariateNormalDiag") -> None:  # fmt: skip
        scale = scale_operator(loc, scale_identity_multiplier, scale_diag)
        super().__init__(loc, scale, validate_args, allow_nan_stats, name)
        remember(self, locals())


class MultivariateNormalDiagWithSoftplusScale(MultivariateNormalDiag):
    def __init__(self, loc: Any, scale_diag: Any, validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str = "MultivariateNormalDiagWithSoftplusScale") -> None:  # fmt: skip
        super().__init__(loc, tf.nn.softplus(scale_diag), None, validate_args, allow_nan_stats, name)
        remember(self, locals())


class MultivariateNormalDiagPlusLowRank(MultivariateNormalLinearOperator):
    def __init__(self, loc: Any = None, scale_diag: Any = None, scale_identity_multiplier: Any = None,
                 scale_perturb_factor: Any = None, scale_perturb_diag: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "MultivariateNormalDiagPlusLowRank") -> None:  # fmt: skip
        scale = scale_operator(loc, scale_identity_multiplier, scale_diag, None, scale_perturb_factor,
                               scale_perturb_diag)  # fmt: skip
        super().__init__(loc, scale, validate_args, allow_nan_stats, name)
        remember(self, locals())


class MultivariateNormalDiagPlusVDVT(MultivariateNormalDiagPlusLowRank):
    def __init__(self, mu: Any, diag_large: Any, v: Any, diag_small: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "MultivariateNormalDiagPlusVDVT") -> None:  # fmt: skip
        super().__init__(mu, diag_large, None, v, diag_small, validate_args, allow_nan_stats, name)
        remember(self, locals())


class MultivariateNormalTriL(MultivariateNormalLinearOperator):
    def __init__(self, loc: Any = None, scale_tril: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "MultivariateNormalTriL") -> None:  # fmt: skip
        super().__init__(loc, scale_operator(loc, tril=scale_tril), validate_args, allow_nan_stats, name)
        remember(self, locals())


class MultivariateNormalFullCovariance(MultivariateNormalTriL):
    def __init__(self, loc: Any = None, covariance_matrix: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "MultivariateNormalFullCovariance") -> None:  # fmt: skip
        root = None
        if covariance_matrix is not None:
            matrix = tf.convert_to_tensor(covariance_matrix)
            symmetric = tf.abs(matrix - tf.matrix_transpose(matrix)) <= 1e-6 * (1 + tf.abs(matrix))
            root = tf.cholesky(checked(validate_args, matrix, symmetric, "covariance_matrix must be symmetric."))
        super().__init__(loc, root, validate_args, allow_nan_stats, name)
        remember(self, locals())


class _DiagonalVector(LinearVector):
    def __init__(self, loc: Any = None, scale_diag: Any = None, scale_identity_multiplier: Any = None,
                 validate_args: bool = False, allow_nan_stats: bool = True,
                 name: str | None = None) -> None:  # fmt: skip
        scale = scale_operator(loc, scale_identity_multiplier, scale_diag)
        super().__init__(self._noise(scale), loc, scale, validate_args, allow_nan_stats, name)
        remember(self, locals())


class VectorLaplaceDiag(_DiagonalVector):
    def _noise(self, scale: Any) -> Any:
        return _unit(tf.distributions.Laplace, scale)


class VectorExponentialDiag(_DiagonalVector):
    def _noise(self, scale: Any) -> Any:
        return tf.distributions.Exponential(tf.ones([], scale.dtype))

    def _mode(self) -> Any:
        return self.bijector.forward(self._full(0))


class VectorSinhArcsinhDiag(TransformedDistribution):
    def __init__(self, loc: Any = None, scale_diag: Any = None, scale_identity_multiplier: Any = None,
                 skewness: Any = None, tailweight: Any = None, distribution: Any = None, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "VectorSinhArcsinhDiag") -> None:  # fmt: skip
        self.loc, self.scale = loc, scale_operator(loc, scale_identity_multiplier, scale_diag)
        noise, bend, factor = skewed_noise(distribution, skewness, tailweight, self.scale.dtype)
        self.skewness, self.tailweight, bend.event_ndims = bend.skewness, bend.tailweight, 1
        stretch = bijectors.Affine(loc, scale_diag=factor * self.scale.diag, validate_args=validate_args)
        shape = tf.shape(self.scale.diag + (0 if loc is None else loc))
        super().__init__(noise, bijectors.Chain([stretch, bend]), shape[:-1], shape[-1:], validate_args, name)
        self._allow_nan_stats = allow_nan_stats
        remember(self, locals())
