"""The image ops whose CPU kernels left with tf.contrib. They run in Python, so a saved graph cannot hold them."""

from __future__ import annotations

from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf


def _label(images: np.ndarray) -> np.ndarray:
    from scipy.sparse import coo_matrix, csgraph

    index = np.arange(images.size).reshape(images.shape)
    below, beside = images[..., 1:, :] == images[..., :-1, :], images[..., 1:] == images[..., :-1]
    starts = np.concatenate([index[..., :-1, :][below], index[..., :-1][beside]])
    ends = np.concatenate([index[..., 1:, :][below], index[..., 1:][beside]])
    links = coo_matrix((np.ones(len(starts), bool), (starts, ends)), shape=(images.size, images.size))
    filled = images != (b"" if images.dtype == object else 0)
    regions = csgraph.connected_components(links, directed=False)[1].reshape(images.shape)
    labels = np.zeros(images.shape, np.int32)
    labels[filled] = np.unique(regions[filled], return_inverse=True)[1] + 1  # SciPy numbers them by first pixel
    return labels


def connected_components(images: Any) -> Any:
    """Number the regions of equal, nonzero pixels from 1, in row order, across the whole batch."""
    images = tf.convert_to_tensor(images)
    if images.shape.rank not in (2, 3):
        raise TypeError(f"images must have rank 2 or 3, but have shape {images.shape}.")
    return tf.ensure_shape(tf.py_func(_label, [images], tf.int32, False, "connected_components"), images.shape)


def _match(distances: np.ndarray, valid_rows: np.ndarray, most: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    column_of, row_of = (np.full(size, -1, np.int32) for size in distances.shape)
    distances = distances if valid_rows.item() < 0 else distances[: int(valid_rows.item())]
    left = min(*distances.shape, most.item() if most.item() > 0 else distances.size)
    for row, column in zip(*np.unravel_index(np.argsort(distances, None, "stable"), distances.shape), strict=True):
        if not left:
            break
        if column_of[row] < 0 and row_of[column] < 0:
            column_of[row], row_of[column], left = column, row, left - 1
    return column_of, row_of


def bipartite_match(distance_mat: Any, num_valid_rows: Any, top_k: int = -1, name: str = "bipartite_match") -> Any:
    """Pair rows with columns greedily, nearest first. Returns each row's column and each column's row, or -1."""
    distances = tf.convert_to_tensor(distance_mat, tf.float32)
    matches = tf.py_func(_match, [distances, num_valid_rows, top_k], [tf.int32] * 2, False, name)
    sizes = distances.shape.with_rank(2).as_list()
    return tuple(tf.ensure_shape(match, [size]) for match, size in zip(matches, sizes, strict=True))
