"""Projective transforms. A transform is 8 numbers, which map each output pixel to the input pixel it shows."""

from __future__ import annotations

import functools
from typing import Any

import tensorflow.compat.v1 as tf


def _as_batch(what: str, value: Any, rank: int) -> Any:
    """One float32 item of `rank`, or a batch of them, as a batch."""
    value = tf.convert_to_tensor(value, tf.float32)
    if value.shape.rank not in (rank, rank + 1):
        raise TypeError(f"{what} must have rank {rank} or {rank + 1}, but has shape {value.shape}.")
    return value[None] if value.shape.rank == rank else value


def _as_images(images: Any) -> tuple[Any, Any]:
    """The images with rank 4, and the index that gives back their own rank."""
    images = tf.convert_to_tensor(images)
    if images.shape.rank not in (2, 3, 4):
        raise TypeError(f"images must have a known rank of 2, 3 or 4, but have shape {images.shape}.")
    if images.shape.rank == 2:
        return images[None, :, :, None], (0, ..., 0)
    return (images[None], 0) if images.shape.rank == 3 else (images, ...)


def _affine(*entries: Any) -> Any:
    """Flat transforms from the six entries of their top two rows."""
    zeros = tf.zeros_like(entries[2])
    return tf.stack([zeros + entry for entry in (*entries, 0, 0)], 1)


def angles_to_projective_transforms(angles: Any, image_height: Any, image_width: Any, name: str | None = None) -> Any:
    """Rotations about the image's center, counterclockwise in radians."""
    with tf.name_scope(name, "angles_to_projective_transforms"):
        angles = _as_batch("angles", angles, 0)
        cos, sin = tf.cos(angles), tf.sin(angles)
        right, bottom = image_width - 1, image_height - 1
        across, down = (right - (cos * right - sin * bottom)) / 2, (bottom - (sin * right + cos * bottom)) / 2
        return _affine(cos, -sin, across, sin, cos, down)


def translations_to_projective_transforms(translations: Any, name: str | None = None) -> Any:
    with tf.name_scope(name, "translations_to_projective_transforms"):
        shifts = _as_batch("translations", translations, 1)
        return _affine(1, 0, -shifts[:, 0], 0, 1, -shifts[:, 1])


def transform(images: Any, transforms: Any, interpolation: str = "NEAREST", output_shape: Any = None,
              name: str | None = None) -> Any:  # fmt: skip
    """Apply one transform to all images, or one to each. What comes from outside the image is 0."""
    with tf.name_scope(name, "transform"):
        batch, own_rank = _as_images(images)
        result = tf.raw_ops.ImageProjectiveTransformV3(
            images=batch,
            transforms=_as_batch("transforms", transforms, 1),
            output_shape=tf.shape(batch)[1:3] if output_shape is None else output_shape,
            fill_value=0.0,
            interpolation=interpolation.upper(),
        )
        if output_shape is None:
            result.set_shape(batch.shape)
        return result[own_rank]


def rotate(images: Any, angles: Any, interpolation: str = "NEAREST", name: str | None = None) -> Any:
    with tf.name_scope(name, "rotate"):
        size = tf.cast(tf.shape(_as_images(images)[0]), tf.float32)
        return transform(images, angles_to_projective_transforms(angles, size[1], size[2]), interpolation)


def translate(images: Any, translations: Any, interpolation: str = "NEAREST", name: str | None = None) -> Any:
    with tf.name_scope(name, "translate"):
        return transform(images, translations_to_projective_transforms(translations), interpolation)


def flat_transforms_to_matrices(transforms: Any) -> Any:
    return tf.reshape(tf.pad(_as_batch("transforms", transforms, 1), [[0, 0], [0, 1]], constant_values=1), [-1, 3, 3])


def matrices_to_flat_transforms(transform_matrices: Any) -> Any:
    entries = tf.reshape(tf.convert_to_tensor(transform_matrices), [-1, 9])
    return entries[:, :8] / entries[:, 8:]


def compose_transforms(*transforms: Any) -> Any:
    """One transform that has the effect of all, applied from first to last."""
    if not transforms:
        raise ValueError("compose_transforms needs at least one transform.")
    matrices = map(flat_transforms_to_matrices, transforms)
    return matrices_to_flat_transforms(functools.reduce(tf.matmul, matrices))
