"""The Wishart distribution of positive definite matrices."""

from __future__ import annotations

import math
from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import Family, checked, remember
from tfcompat_legacy.private import distributions as private


def _log_det(root: Any) -> Any:
    return 2 * tf.reduce_sum(tf.log(tf.matrix_diag_part(root)), -1)


class WishartCholesky(Family):
    """`scale` is a Cholesky factor. With `cholesky_input_output_matrices`, samples and statistics are too."""

    def __init__(self, df: Any, scale: Any, cholesky_input_output_matrices: bool = False, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "WishartCholesky") -> None:  # fmt: skip
        self._root = tf.matrix_band_part(scale, -1, 0)
        self.cholesky_input_output_matrices = cholesky_input_output_matrices
        self.dimension = tf.cast(tf.shape(self._root)[-1], self._root.dtype)
        freedom = tf.convert_to_tensor(df, self._root.dtype)
        self.df = checked(validate_args, freedom, freedom >= self.dimension, "df is less than the matrices' size.")
        self._half_dfs = (self.df[..., None] - tf.range(self.dimension)) / 2  # one for each row
        super().__init__(locals(), self._root + self.df[..., None, None], 2, smooth=True)

    def _from_root(self, root: Any) -> Any:
        return root if self.cholesky_input_output_matrices else tf.matmul(root, root, transpose_b=True)

    def scale(self) -> Any:
        return self._from_root(self._root)

    def _sample_n(self, n: Any, seed: int | None = None) -> Any:
        """Bartlett's decomposition."""
        below = tf.matrix_band_part(tf.random_normal(self._shape_of(n), dtype=self.dtype, seed=seed), -1, 0)
        shapes = self._half_dfs + tf.zeros_like(self._like[..., 0])
        squares = tf.random_gamma([n], shapes, 0.5, self.dtype, private.util.gen_new_seed(seed, "wishart"))
        return self._from_root(tf.matmul(self._root, tf.matrix_set_diag(below, tf.sqrt(squares))))

    def log_normalization(self, name: str = "log_normalization") -> Any:
        size = self.dimension
        gammas = tf.reduce_sum(tf.lgamma(self._half_dfs), -1) + size * (size - 1) / 4 * math.log(math.pi)
        return tf.add(self.df / 2 * (_log_det(self._root) + size * math.log(2)), gammas, name)

    log_normalizing_constant = log_normalization

    def mean_log_det(self, name: str = "mean_log_det") -> Any:
        return tf.add(tf.reduce_sum(tf.digamma(self._half_dfs) + math.log(2), -1), _log_det(self._root), name)

    def _log_prob(self, x: Any) -> Any:
        root = x if self.cholesky_input_output_matrices else tf.cholesky(x)
        trace = tf.reduce_sum(tf.square(tf.linalg.triangular_solve(self._root, root)), [-2, -1])
        return ((self.df - self.dimension - 1) * _log_det(root) - trace) / 2 - self.log_normalization()

    def _entropy(self) -> Any:
        expected = (self.df - self.dimension - 1) * self.mean_log_det() - self.df * self.dimension
        return self.log_normalization() - expected / 2

    def _times_scale(self, factor: Any) -> Any:
        return self._from_root(tf.sqrt(factor)[..., None, None] * self._root)

    def _mean(self) -> Any:
        return self._times_scale(self.df)

    def _mode(self) -> Any:
        return self._times_scale(self.df - self.dimension - 1)

    def _variance(self) -> Any:
        matrix = tf.matmul(self._root, self._root, transpose_b=True)
        diagonal = tf.matrix_diag_part(matrix)
        variance = self.df[..., None, None] * (tf.square(matrix) + diagonal[..., None] * diagonal[..., None, :])
        return tf.cholesky(variance) if self.cholesky_input_output_matrices else variance

    def _stddev(self) -> Any:
        if self.cholesky_input_output_matrices:
            raise ValueError("stddev is undefined with cholesky_input_output_matrices.")
        return tf.cholesky(self._variance())


class WishartFull(WishartCholesky):
    def __init__(self, df: Any, scale: Any, cholesky_input_output_matrices: bool = False, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "WishartFull") -> None:  # fmt: skip
        super().__init__(df, tf.cholesky(scale), cholesky_input_output_matrices, validate_args, allow_nan_stats, name)
        remember(self, locals())
