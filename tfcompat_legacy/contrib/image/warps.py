"""Warps by a flow field, and the splines that make such a field from a few points."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf

_TINY = 1e-10  # stands in for a squared distance of 0


def interpolate_bilinear(grid: Any, query_points: Any, name: str = "interpolate_bilinear", indexing: str = "ij") -> Any:
    """The values of `[batch, height, width, channels]` at `[batch, ..., 2]` points, clamped to the edges."""
    if indexing not in ("ij", "xy"):
        raise ValueError(f"indexing must be 'ij' or 'xy', not {indexing!r}.")
    with tf.name_scope(name):
        grid, points = tf.convert_to_tensor(grid), tf.convert_to_tensor(query_points)
        grid.shape.assert_has_rank(4)
        points = points if indexing == "ij" else points[..., ::-1]
        size = tf.shape(grid)[1:3]
        with tf.control_dependencies([tf.assert_greater_equal(size, 2, message="An image needs 2 rows and columns.")]):
            corner = tf.clip_by_value(tf.floor(points), 0, tf.cast(size - 2, points.dtype))
        # At a whole pixel, this order of arguments gives no gradient to the points, as of old.
        down, across = tf.split(
            tf.minimum(tf.maximum(tf.zeros([], grid.dtype), tf.cast(points - corner, grid.dtype)), 1), 2, -1
        )
        corner = tf.cast(corner, tf.int32)

        def row(offset: int) -> Any:
            left, right = (tf.gather_nd(grid, corner + [offset, column], batch_dims=1) for column in (0, 1))
            return left + across * (right - left)

        top = row(0)
        return top + down * (row(1) - top)


def _pixels(image: Any, dtype: Any) -> Any:
    """Each pixel's row and column, as `[height, width, 2]`."""
    size = tf.shape(image)
    return tf.cast(tf.stack(tf.meshgrid(tf.range(size[1]), tf.range(size[2]), indexing="ij"), -1), dtype)


def dense_image_warp(image: Any, flow: Any, name: str = "dense_image_warp") -> Any:
    """Each output pixel shows the input at its own position minus its flow."""
    with tf.name_scope(name):
        image, flow = tf.convert_to_tensor(image), tf.convert_to_tensor(flow)
        warped = interpolate_bilinear(image, _pixels(image, flow.dtype) - flow)
        warped.set_shape(image.shape)
        return warped


def _basis(points: Any, centers: Any, order: int) -> Any:
    """For each point: its radial term for each center, its coordinates, and 1."""
    point_norms, center_norms = (tf.reduce_sum(tf.square(x), -1) for x in (points, centers))
    products = tf.matmul(points, centers, transpose_b=True)
    squares = tf.maximum(point_norms[:, :, None] + center_norms[:, None, :] - 2 * products, _TINY)
    radial = squares ** (order / 2) * (1 if order % 2 else tf.log(squares) / 2)
    return tf.concat([radial, points, tf.ones_like(points[..., :1])], -1)


def interpolate_spline(train_points: Any, train_values: Any, query_points: Any, order: int,
                       regularization_weight: float = 0.0, name: str = "interpolate_spline") -> Any:  # fmt: skip
    """Fit a polyharmonic spline to `[batch, n, d]` points, and give its values at `query_points`."""
    with tf.name_scope(name):
        centers, values, queries = map(tf.convert_to_tensor, (train_points, train_values, query_points))
        count, linear_terms = tf.shape(centers)[1], tf.shape(centers)[2] + 1
        fit = _basis(centers, centers, order)
        fit += regularization_weight * tf.eye(count, count + linear_terms, dtype=fit.dtype)
        side_conditions = tf.pad(tf.matrix_transpose(fit[..., count:]), [[0, 0], [0, 0], [0, linear_terms]])
        wanted = tf.pad(values, [[0, 0], [0, linear_terms], [0, 0]])
        result = tf.matmul(
            _basis(queries, centers, order), tf.matrix_solve(tf.concat([fit, side_conditions], 1), wanted)
        )
        result.set_shape([None, None, values.shape.as_list()[-1]])
        return result


def sparse_image_warp(image: Any, source_control_point_locations: Any, dest_control_point_locations: Any,
                      interpolation_order: int = 2, regularization_weight: float = 0.0, num_boundary_points: int = 0,
                      name: str = "sparse_image_warp") -> tuple[Any, Any]:  # fmt: skip
    """Move control points, and the image smoothly with them. Returns the image and the flow."""
    with tf.name_scope(name):
        image, places = tf.convert_to_tensor(image), tf.convert_to_tensor(dest_control_point_locations)
        moves = places - source_control_point_locations
        size = tf.shape(image)
        if num_boundary_points > 0:  # points on the border, which stay where they are
            lattice = np.ones([num_boundary_points + 1] * 2)
            lattice[1:-1, 1:-1] = 0
            fractions = tf.constant(np.argwhere(lattice) / num_boundary_points, places.dtype)
            border = tf.tile(fractions[None] * tf.cast(size[1:3] - 1, places.dtype), [size[0], 1, 1])
            places, moves = tf.concat([places, border], 1), tf.concat([moves, tf.zeros_like(border)], 1)
        pixels = tf.tile(tf.reshape(_pixels(image, places.dtype), [1, -1, 2]), [size[0], 1, 1])
        flow = interpolate_spline(places, moves, pixels, interpolation_order, regularization_weight)
        flow = tf.reshape(flow, [size[0], size[1], size[2], 2])
        return dense_image_warp(image, flow), flow
