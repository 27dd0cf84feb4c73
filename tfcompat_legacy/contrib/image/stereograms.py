"""Random dot stereograms, after Thimbleby, Inglis and Witten. They are drawn in Python, and are never seeded."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import tensorflow.compat.v1 as tf


def _separation(depth: Any, mu: float, eyes: float) -> Any:
    """How many pixels apart the two eyes see a point. Depth 0 is far, and 1 is near."""
    return np.round((1 - mu * depth) * eyes / (2 - mu * depth)).astype(int)


def _seen_by_both_eyes(depth: np.ndarray, mu: float, eyes: float) -> np.ndarray:
    seen, reach = np.ones(depth.shape, bool), int(mu * eyes / 2) + 1
    wide = np.pad(depth, [(0, 0), (reach, reach)], "edge")
    for offset in range(1, reach + 1):
        sight_line = depth + 2 * (2 - mu * depth) * offset / (mu * eyes)
        for start in (reach - offset, reach + offset):
            seen &= wide[:, start : start + depth.shape[1]] < sight_line
    return seen


def _repeat_colors(pixels: np.ndarray, separation: np.ndarray, seen: np.ndarray) -> None:
    """Give the two pixels that show a point the same color."""
    height, width = separation.shape
    rows, columns = np.indices(separation.shape)
    left = columns - separation // 2
    shown = seen & (left >= 0) & (left + separation < width)
    source = columns.copy()
    source[rows[shown], (left + separation)[shown]] = left[shown]
    for column in range(width):
        pixels[:, column] = pixels[np.arange(height), source[:, column]]


def single_image_random_dot_stereograms(
    depth_values: Any, hidden_surface_removal: bool = True, convergence_dots_size: int = 8, dots_per_inch: int = 72,
    eye_separation: float = 2.5, mu: float = 0.3333, normalize: bool = True, normalize_max: float = -100,
    normalize_min: float = 100, border_level: float = 0, number_colors: int = 256,
    output_image_shape: Sequence[int] = (1024, 768, 1), output_data_window: Sequence[int] = (1022, 757),
) -> Any:  # fmt: skip
    """A uint8 image that shows the depth map. The two shapes start with the width."""
    width, height, channels = output_image_shape
    channels = 3 if number_colors > 256 else channels
    data_width, data_height = output_data_window
    if data_width > width or data_height > height:
        raise ValueError(f"output_data_window {output_data_window} does not fit in {output_image_shape}.")
    eyes, dot = eye_separation * dots_per_inch, convergence_dots_size
    top, left = max(0, (height - data_height - dot) // 2), (width - data_width) // 2

    def draw(values: np.ndarray) -> np.ndarray:
        if normalize:
            low, high = (
                (normalize_min, normalize_max) if normalize_min < normalize_max else (values.min(), values.max())
            )
            values = (values - low) / ((high - low) or 1)
        nearest = (
            np.arange(new) * old // new for new, old in zip((data_height, data_width), values.shape, strict=True)
        )
        depth = np.full((height, width), float(border_level))
        depth[top : top + data_height, left : left + data_width] = values[np.ix_(*nearest)].clip(0, 1)
        levels = min(number_colors, 256)
        pixels = np.random.default_rng().integers(levels, size=(height, width, channels)) * (255 // (levels - 1))
        seen = _seen_by_both_eyes(depth, mu, eyes) if hidden_surface_removal else np.ones(depth.shape, bool)
        _repeat_colors(pixels, _separation(depth, mu, eyes), seen)
        for side in (-1, 1):
            start = max(0, (width + side * _separation(0, mu, eyes) - dot) // 2)
            pixels[height - dot - 1 : height - 1, start : start + dot] = 0
        return pixels.astype(np.uint8)

    depths = tf.ensure_shape(tf.cast(depth_values, tf.float64), [None, None])
    return tf.ensure_shape(tf.py_func(draw, [depths], tf.uint8), [height, width, channels])
