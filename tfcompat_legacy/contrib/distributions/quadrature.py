"""Compound distributions, whose integral over a normal parameter is a mixture over a grid."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

from tfcompat_legacy.contrib.distributions.base import positive, remember
from tfcompat_legacy.contrib.distributions.discrete import Poisson
from tfcompat_legacy.contrib.distributions.mixtures import MixtureSameFamily
from tfcompat_legacy.contrib.distributions.vectors import LinearVector
from tfcompat_legacy.runtime import target

Grid = tuple[Any, Any]  # points along the last axis, and their weights


def _normal(loc: Any, scale: Any, validate_args: bool) -> Any:
    loc = tf.convert_to_tensor(loc)
    return tf.distributions.Normal(loc[..., None], positive(validate_args, "scale", scale, loc.dtype)[..., None])


def _hermite(normal: Any, size: int, given: Grid | None = None) -> Grid:
    points, weights = (tf.cast(x, normal.dtype) for x in given or np.polynomial.hermite.hermgauss(size))
    return normal.loc + math.sqrt(2) * normal.scale * points, weights / tf.reduce_sum(weights, -1, keepdims=True)


def _between_quantiles(normal: Any, size: int, transform: Callable[[Any], Any]) -> Grid:
    edges = transform(normal.quantile(tf.constant(np.arange(1, size + 2) / (size + 2), normal.dtype)))
    return (edges[..., 1:] + edges[..., :-1]) / 2, tf.constant(1 / size, normal.dtype, [size])


def _shares(logits: Any) -> Any:
    """A softmax over the axis before the grid's, with one more class whose logit is 0."""
    return tf.nn.softmax(tf.concat([logits, tf.zeros_like(logits[..., :1, :])], -2), axis=-2)


def quadrature_scheme_lognormal_gauss_hermite(loc: Any, scale: Any, quadrature_size: int, validate_args: bool = False,
                                              name: str | None = None) -> Grid:  # fmt: skip
    with tf.name_scope(name, "lognormal_gauss_hermite"):
        return _hermite(_normal(loc, scale, validate_args), quadrature_size)


def quadrature_scheme_lognormal_quantiles(loc: Any, scale: Any, quadrature_size: int, validate_args: bool = False,
                                          name: str | None = None) -> Grid:  # fmt: skip
    with tf.name_scope(name, "lognormal_quantiles"):
        return _between_quantiles(_normal(loc, scale, validate_args), quadrature_size, tf.exp)


def quadrature_scheme_softmaxnormal_gauss_hermite(normal_loc: Any, normal_scale: Any, quadrature_size: int,
                                                  validate_args: bool = False,
                                                  name: str | None = None) -> Grid:  # fmt: skip
    with tf.name_scope(name, "softmaxnormal_gauss_hermite"):
        points, weights = _hermite(_normal(normal_loc, normal_scale, validate_args), quadrature_size)
        return tf.roll(_shares(-points), 1, -2), weights


def quadrature_scheme_softmaxnormal_quantiles(normal_loc: Any, normal_scale: Any, quadrature_size: int,
                                              validate_args: bool = False,
                                              name: str | None = None) -> Grid:  # fmt: skip
    with tf.name_scope(name, "softmaxnormal_quantiles"):
        return _between_quantiles(_normal(normal_loc, normal_scale, validate_args), quadrature_size, _shares)


class PoissonLogNormalQuadratureCompound(MixtureSameFamily):
    """A Poisson distribution with a log-normal rate."""

    def __init__(self, loc: Any, scale: Any, quadrature_size: int = 8,
                 quadrature_fn: Any = quadrature_scheme_lognormal_quantiles, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "PoissonLogNormalQuadratureCompound",
                 quadrature_grid_and_probs: Grid | None = None) -> None:  # fmt: skip
        self.loc, self.scale, self.quadrature_size = *map(tf.convert_to_tensor, (loc, scale)), quadrature_size
        if target.within("-1.5"):
            points, weights = _hermite(_normal(loc, scale, validate_args), quadrature_size, quadrature_grid_and_probs)
        else:
            points, weights = quadrature_fn(self.loc, self.scale, quadrature_size, validate_args)
        self.distribution = Poisson(log_rate=points, validate_args=validate_args)
        chooser = tf.distributions.Categorical(tf.log(weights))
        super().__init__(chooser, self.distribution, validate_args, allow_nan_stats, name)
        remember(self, locals())


class VectorDiffeomixture(MixtureSameFamily):
    """Noise under an affine map that lies between two given ones, at a logistic-normal fraction of the way."""

    def __init__(self, mix_loc: Any, temperature: Any = None, distribution: Any = None, loc: Any = None,
                 scale: Sequence[Any] = (), quadrature_size: int = 8,
                 quadrature_fn: Any = quadrature_scheme_softmaxnormal_quantiles, validate_args: bool = False,
                 allow_nan_stats: bool = True, name: str = "VectorDiffeomixture", mix_scale: Any = None,
                 quadrature_grid_and_probs: Grid | None = None) -> None:  # fmt: skip
        if len(scale or ()) != 2 or len(loc or scale) != 2:
            raise ValueError("VectorDiffeomixture needs two scales, and two locations or none.")
        dtype, self.distribution = scale[0].dtype, distribution
        center = tf.convert_to_tensor(mix_loc, dtype)
        if mix_scale is None:
            spread = 1 / tf.convert_to_tensor(temperature, dtype)
            self.grid, weights = quadrature_fn(center * spread, spread, quadrature_size, validate_args)
        else:
            normal = _normal(center, mix_scale, validate_args)
            points, weights = _hermite(normal, quadrature_size, quadrature_grid_and_probs)
            self.grid = _shares(points)
        share = self.grid[..., 0, :, None]
        first, second = (tf.convert_to_tensor([0] if x is None else x, dtype)[..., None, :] for x in loc or [None] * 2)
        matrices = [operator.to_dense()[..., None, :, :] for operator in scale]
        blend = tf.linalg.LinearOperatorFullMatrix(matrices[1] + share[..., None] * (matrices[0] - matrices[1]))
        parts = LinearVector(distribution, second + share * (first - second), blend)
        super().__init__(tf.distributions.Categorical(tf.log(weights)), parts, validate_args, allow_nan_stats, name)
        remember(self, locals())
