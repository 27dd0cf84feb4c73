"""0.12's positive definite operators, which tf.linalg's LinearOperator replaced."""

from __future__ import annotations

from typing import Any

import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import checked


class OperatorPDCholesky:
    """The matrices `chol @ chol.T`."""

    def __init__(self, chol: Any, verify_pd: bool = True, name: str = "OperatorPDCholesky") -> None:
        root = tf.matrix_band_part(chol, -1, 0)
        self._root = checked(verify_pd, root, tf.matrix_diag_part(root) > 0, "The diagonal must be positive.")
        self.name, self.verify_pd, self.dtype, self.inputs = name, verify_pd, root.dtype, [root]

    def get_shape(self) -> Any:
        return self._root.shape

    def get_batch_shape(self) -> Any:
        return self._root.shape[:-2]

    def get_vector_shape(self) -> Any:
        return self._root.shape[:-1]

    def shape(self, name: str = "shape") -> Any:
        return tf.shape(self._root, name)

    def rank(self, name: str = "rank") -> Any:
        return tf.rank(self._root, name)

    def batch_shape(self, name: str = "batch_shape") -> Any:
        return self.shape(name)[:-2]

    def vector_shape(self, name: str = "vector_shape") -> Any:
        return self.shape(name)[:-1]

    def vector_space_dimension(self, name: str = "vector_space_dimension") -> Any:
        return self.shape(name)[-1]

    def sqrt_to_dense(self, name: str = "sqrt_to_dense") -> Any:
        return tf.identity(self._root, name)

    def to_dense(self, name: str = "to_dense") -> Any:
        return tf.matmul(self._root, self._root, transpose_b=True, name=name)

    def add_to_tensor(self, mat: Any, name: str = "add_to_tensor") -> Any:
        return tf.add(self.to_dense(), mat, name)

    def sqrt_log_det(self, name: str = "sqrt_log_det") -> Any:
        return tf.reduce_sum(tf.log(tf.matrix_diag_part(self._root)), -1, name=name)

    def log_det(self, name: str = "log_det") -> Any:
        return tf.multiply(self.sqrt_log_det(), 2, name)

    def det(self, name: str = "det") -> Any:
        return tf.exp(self.log_det(), name)

    def matmul(self, x: Any, transpose_x: bool = False, name: str = "matmul") -> Any:
        return tf.matmul(self.to_dense(), x, transpose_b=transpose_x, name=name)

    def sqrt_matmul(self, x: Any, transpose_x: bool = False, name: str = "sqrt_matmul") -> Any:
        return tf.matmul(self._root, x, transpose_b=transpose_x, name=name)

    def solve(self, rhs: Any, name: str = "solve") -> Any:
        return tf.cholesky_solve(self._root, rhs, name)

    def sqrt_solve(self, rhs: Any, name: str = "sqrt_solve") -> Any:
        return tf.linalg.triangular_solve(self._root, rhs, name=name)

    def inv_quadratic_form_on_vectors(self, x: Any, name: str = "inv_quadratic_form_on_vectors") -> Any:
        return tf.reduce_sum(tf.square(self.sqrt_solve(tf.expand_dims(x, -1))), [-2, -1], name=name)


class OperatorPDFull(OperatorPDCholesky):
    def __init__(self, matrix: Any, verify_pd: bool = True, name: str = "OperatorPDFull") -> None:
        super().__init__(tf.cholesky(matrix), verify_pd, name)
